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
    /// A string, with no conversion.
    OnlyText,
    Numeric,
    Flag,
    Texts,
    Flags,
    List,
    Set,
    /// A list, tuple or set, as it is.
    Sequence,
    /// A list or tuple, as it is.
    Ordered,
    /// A map or object, as it is.
    Mapping,
    TextsByKey,
    /// For a result: the type of the first argument, if that is a list or set.
    Same,
    /// For a result: the type of the first argument's elements.
    Element,
    /// For a result: a list of those.
    Elements,
    /// For a result: a map of the last argument's elements.
    ElementsByKey,
}

impl Sort {
    /// Whether a value has the outer shape that is needed, as far as its type is known.
    pub fn admits(self, value: &Value) -> bool {
        let (is_ordered, is_set, is_mapping) = match value.hidden().map(|hidden| &hidden.ty) {
            Some(ty) if *ty == Type::Dynamic || value.is_undecided() => return true,
            Some(ty) => (
                matches!(ty, Type::List(_) | Type::Tuple(_)),
                matches!(ty, Type::Set(_)),
                matches!(ty, Type::Map(_) | Type::Object(_)),
            ),
            None => (value.as_sequence().is_some() && !value.is_set(), value.is_set(), value.as_mapping().is_some()),
        };
        match self {
            Sort::Sequence => is_ordered || is_set,
            Sort::Ordered => is_ordered,
            Sort::Mapping => is_mapping,
            Sort::OnlyText => value.ty() == Type::String,
            _ => true,
        }
    }

    fn of_result(self, arguments: &[Value]) -> Type {
        let first = || arguments.first().map(Value::ty).unwrap_or_default();
        match self {
            Sort::Same => {
                let lists: Vec<Type> = arguments.iter().map(Value::ty).filter(|ty| *ty != Type::Number).collect();
                let are_lists = lists.iter().all(|ty| ty.element().is_some());
                ekslint_value::unify(&lists).filter(|_| are_lists).unwrap_or_default()
            }
            Sort::Element => first().element().cloned().unwrap_or_default(),
            Sort::Elements => first().element().cloned().map(Type::list).unwrap_or_default(),
            Sort::ElementsByKey => {
                arguments.last().and_then(|last| last.ty().element().cloned()).map(Type::map).unwrap_or_default()
            }
            _ => self.ty(),
        }
    }

    fn ty(self) -> Type {
        match self {
            Sort::Any | Sort::AnyOrNull | Sort::Sequence | Sort::Ordered | Sort::Mapping => Type::Dynamic,
            Sort::OnlyText | Sort::Same | Sort::Element | Sort::Elements | Sort::ElementsByKey => Type::Dynamic,
            Sort::TextsByKey => Type::map(Type::list(Type::String)),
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
        let mut follows_untyped = false;
        for (position, argument) in arguments.iter_mut().enumerate() {
            let sort = self.parameters.get(position).copied().or(self.repeated);
            let sort = sort.ok_or(Fault::invalid("a function has too many arguments"))?;
            if argument.is_null() && sort != Sort::AnyOrNull && !follows_untyped {
                return Err(Fault::invalid("a function's argument is null"));
            }
            // Terraform checks no further once it meets a collection whose type it does not know.
            let is_fit = follows_untyped || sort.admits(argument);
            follows_untyped |= argument.is_unknown()
                && argument.ty() == Type::Dynamic
                && sort.ty() == Type::Dynamic
                && self.needs != Needs::Nothing;
            if !is_fit {
                return Err(Fault::invalid("a function's argument is the wrong kind of collection"));
            }
            if sort.ty() != Type::Dynamic {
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
            (Some(culprit), _) if self.result == Sort::Element => {
                Ok(call.hidden_as(&culprit, Hidden::of(self.result.of_result(&call))))
            }
            (Some(culprit), _) => Ok(call.hidden(&culprit, self.result.of_result(&call))),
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
        hidden.bounds.not_null &= self.function.name != "yamlencode";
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
