//! What all functions share: checking and converting arguments, and what a hidden argument does to the result.

use std::ops::Deref;

use ekslint_value::{Fault, Hidden, MAX_WEIGHT, Number, Origin, Reason, Type, Value};

use crate::Host;

/// A hidden list remembers no more of its elements.
const MAX_MEMBERS: usize = 64;

pub(crate) type Outcome = Result<Value, Fault>;

/// The type of a parameter or of a result.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sort {
    Any,
    /// The only sort that takes null.
    AnyOrNull,
    Text,
    Numeric,
    Flag,
    Texts,
    Flags,
    List,
    Set,
}

impl Sort {
    fn ty(self) -> Type {
        match self {
            Sort::Any | Sort::AnyOrNull => Type::Dynamic,
            Sort::Text => Type::String,
            Sort::Numeric => Type::Number,
            Sort::Flag => Type::Bool,
            Sort::Texts => Type::list(Type::String),
            Sort::Flags => Type::list(Type::Bool),
            Sort::List => Type::list(Type::Dynamic),
            Sort::Set => Type::set(Type::Dynamic),
        }
    }
}

/// How much of its arguments a body needs. Where that is hidden, so is the result.
#[derive(Clone, Copy, PartialEq)]
enum Needs {
    /// The result is a new value, made from all of them.
    Everything,
    /// The body moves elements about, and they keep their own origins.
    Outermost,
    Nothing,
}

pub(crate) struct Function {
    pub name: &'static str,
    parameters: &'static [Sort],
    repeated: Option<Sort>,
    result: Sort,
    needs: Needs,
    body: fn(&Call) -> Outcome,
}

pub(crate) const fn function(
    name: &'static str,
    parameters: &'static [Sort],
    result: Sort,
    body: fn(&Call) -> Outcome,
) -> Function {
    Function { name, parameters, repeated: None, result, needs: Needs::Everything, body }
}

impl Function {
    /// Takes any number of further arguments.
    pub const fn then(self, sort: Sort) -> Function {
        Function { repeated: Some(sort), ..self }
    }

    /// Works on collections whose elements are hidden.
    pub const fn shallow(self) -> Function {
        Function { needs: Needs::Outermost, ..self }
    }

    /// Deals with hidden arguments itself.
    pub const fn sees_hidden(self) -> Function {
        Function { needs: Needs::Nothing, ..self }
    }

    pub fn call(&self, mut arguments: Vec<Value>, host: &dyn Host) -> Outcome {
        if arguments.len() < self.parameters.len() {
            return Err(Fault::invalid("a function has too few arguments"));
        }
        for (position, argument) in arguments.iter_mut().enumerate() {
            let sort = self.parameters.get(position).copied().or(self.repeated);
            let sort = sort.ok_or(Fault::invalid("a function has too many arguments"))?;
            if argument.is_null() && sort != Sort::AnyOrNull {
                return Err(Fault::invalid("a function's argument is null"));
            }
            if !matches!(sort, Sort::Any | Sort::AnyOrNull) {
                *argument = argument.convert(&sort.ty())?;
            }
        }
        let call = Call { function: self, arguments: &arguments, host };
        let culprit = match self.needs {
            Needs::Everything => hidden_part(&arguments),
            Needs::Outermost => outermost_hidden(&arguments),
            Needs::Nothing => None,
        };
        match (culprit, self.needs) {
            (Some(culprit), _) => Ok(call.hidden(&culprit, self.result.ty())),
            (None, Needs::Everything) => Ok((self.body)(&call)?.computed_from(&arguments)),
            (None, _) => (self.body)(&call),
        }
    }
}

/// An unknown part at any depth, or else an undecided one.
pub(crate) fn hidden_part(values: &[Value]) -> Option<Value> {
    Value::first_unknown(values).or_else(|| values.iter().find_map(Value::find_undecided))
}

/// One of the values that is itself hidden, an unknown one first.
pub(crate) fn outermost_hidden(values: &[Value]) -> Option<Value> {
    hidden_part(&values.iter().filter(|value| !value.is_known()).cloned().collect::<Vec<_>>())
}

/// A call's arguments, converted to the sorts of the parameters.
pub(crate) struct Call<'a> {
    function: &'a Function,
    arguments: &'a [Value],
    pub host: &'a dyn Host,
}

impl Deref for Call<'_> {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        self.arguments
    }
}

impl Call<'_> {
    pub fn text(&self, position: usize) -> &str {
        self.get(position).and_then(Value::as_str).unwrap_or_default()
    }

    pub fn number(&self, position: usize) -> Number {
        self.get(position).and_then(Value::as_number).cloned().unwrap_or(Number::Small(0))
    }

    pub fn whole(&self, position: usize) -> Result<i64, Fault> {
        self.number(position).as_i64().ok_or(Fault::invalid("a function needs a whole number"))
    }

    /// The result where `culprit` keeps it from being known.
    pub fn hidden(&self, culprit: &Value, ty: Type) -> Value {
        // Terraform gives up on the type too when it does not know an argument's.
        let has_untyped = self.iter().any(|argument| argument.is_unknown() && argument.ty() == Type::Dynamic);
        let is_typed = ty != Type::Dynamic && !(has_untyped && self.function.needs != Needs::Nothing);
        let mut hidden = if is_typed { Hidden::not_null(ty) } else { Hidden::default() };
        if matches!(self.function.name, "compact" | "concat" | "distinct" | "setunion") {
            hidden.members = Some(self.iter().flat_map(Value::members).take(MAX_MEMBERS).collect());
        }
        self.hidden_as(culprit, hidden)
    }

    pub fn hidden_as(&self, culprit: &Value, hidden: Hidden) -> Value {
        Value::hidden_result(self.function.name, self, culprit, hidden)
    }

    /// The result of a call that ekslint cannot predict.
    pub fn unpredictable(&self) -> Outcome {
        let ty = self.function.result.ty();
        let hidden = if ty == Type::Dynamic { Hidden::default() } else { Hidden::not_null(ty) };
        Ok(self.hidden_as(&Value::anything(Reason::Function(self.function.name.into())), hidden))
    }

    /// The result of a function that is unknown in every plan.
    pub fn unknown_until_apply(&self) -> Outcome {
        let cause = ekslint_value::Cause::Function(self.function.name.into());
        Ok(Value::unknown(cause, Hidden::not_null(self.function.result.ty())))
    }

    /// Marks a collection as put together from the arguments' elements.
    pub fn assembled(&self, collection: Value) -> Outcome {
        let origin = Origin::computed_from(self.iter().map(|argument| argument.origin.clone()));
        Ok(Value { origin, ..collection }.sensitive_if(self.iter().any(|argument| argument.sensitive)))
    }
}

pub(crate) fn invalid<T>(message: &'static str) -> Result<T, Fault> {
    Err(Fault::invalid(message))
}

pub(crate) fn string(text: impl AsRef<str>) -> Outcome {
    Ok(Value::string(text.as_ref()))
}

pub(crate) fn strings<T: AsRef<str>>(texts: impl IntoIterator<Item = T>) -> Value {
    Value::list(Type::String, texts.into_iter().map(|text| Value::string(text.as_ref())).collect())
}

/// Refuses, before it is built, a result of so many elements and bytes that it would pass the limit.
pub(crate) fn afford(elements: usize, bytes: usize) -> Result<(), Fault> {
    if elements.saturating_add(bytes / 64) > MAX_WEIGHT as usize { Err(Fault::TooLarge) } else { Ok(()) }
}
