//! What all functions share: checking and converting arguments, and what a hidden argument does to the result.

use std::ops::Deref;

use ekslint_value::{Fault, Hidden, MAX_WEIGHT, Number, Origin, Reason, Type, Value};

use crate::Host;

/// A hidden list remembers no more of its elements.
const MAX_MEMBERS: usize = 64;

pub(crate) type Outcome = Result<Value, Fault>;
type Typing = fn(&Call) -> Result<Type, Fault>;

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

    fn ty(self) -> Type {
        match self {
            Sort::Any | Sort::AnyOrNull | Sort::OnlyText | Sort::Sequence | Sort::Ordered | Sort::Mapping => {
                Type::Dynamic
            }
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
    /// The result's type, where the arguments tell more than `result` does.
    typing: Option<Typing>,
    may_give_null: bool,
    keeps_members: bool,
    keeps_shape: bool,
    needs: Needs,
    body: fn(&Call) -> Outcome,
}

pub(crate) const fn function(
    name: &'static str,
    parameters: &'static [Sort],
    result: Sort,
    body: fn(&Call) -> Outcome,
) -> Function {
    Function {
        name,
        parameters,
        repeated: None,
        result,
        typing: None,
        may_give_null: false,
        keeps_members: false,
        keeps_shape: false,
        needs: Needs::Everything,
        body,
    }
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

    /// Works out the type of a hidden result from the arguments, and refuses those whose types do not fit together.
    pub const fn typed(self, typing: Typing) -> Function {
        Function { typing: Some(typing), ..self }
    }

    /// Terraform does not promise that a hidden result is not null.
    pub const fn may_give_null(self) -> Function {
        Function { may_give_null: true, ..self }
    }

    /// A hidden result will hold the arguments' elements, unless they turn out empty.
    pub const fn keeps_members(self) -> Function {
        Function { keeps_members: true, ..self }
    }

    /// See [`Call::by_shape`].
    pub const fn keeps_shape(self) -> Function {
        Function { keeps_shape: true, ..self }
    }

    /// Checks and converts the arguments. False where Terraform's verdict on them is not modelled.
    fn prepare(&self, arguments: &mut [Value]) -> Result<bool, Fault> {
        if arguments.len() < self.parameters.len() {
            return Err(Fault::invalid("a function has too few arguments"));
        }
        if arguments.len() > self.parameters.len() && self.repeated.is_none() {
            return Err(Fault::invalid("a function has too many arguments"));
        }
        let sorts = self.parameters.iter().copied().chain(self.repeated.into_iter().cycle());
        // Of a collection whose type Terraform does not know, it checks only that no argument before it is null.
        let is_untyped = |(argument, sort): (&Value, Sort)| {
            argument.is_untyped_unknown() && sort.ty() == Type::Dynamic && sort != Sort::AnyOrNull
        };
        let first_untyped = arguments.iter().zip(sorts.clone()).position(is_untyped);
        let mut is_modelled = true;
        for (position, (argument, sort)) in arguments.iter_mut().zip(sorts).enumerate() {
            if first_untyped.is_none_or(|first| position < first) && argument.is_null() && sort != Sort::AnyOrNull {
                return Err(Fault::invalid("a function's argument is null"));
            }
            if first_untyped.is_none() && !sort.admits(argument) {
                return Err(Fault::invalid("a function's argument is the wrong kind of collection"));
            }
            let wanted = sort.ty();
            if wanted == Type::Dynamic {
                continue;
            }
            // Terraform refuses to convert the elements of a set if it does not know how many there are.
            if matches!(sort, Sort::Texts | Sort::Flags)
                && argument.unsettled_member().is_some_and(|member| member.is_unknown())
            {
                is_modelled &= argument.ty().element() == wanted.element();
            }
            let converted = argument.convert(&wanted)?;
            is_modelled &= argument.has_undecided() || !converted.is_undecided();
            *argument = converted;
        }
        Ok(is_modelled)
    }

    pub fn call(&self, mut arguments: Vec<Value>, host: &dyn Host) -> Outcome {
        let is_modelled = self.prepare(&mut arguments)?;
        let call = Call { function: self, arguments: &arguments, host };
        if !is_modelled {
            return call.unpredictable();
        }
        let culprit = match self.needs {
            Needs::Everything => hidden_part(&arguments),
            Needs::Outermost => outermost_hidden(&arguments),
            Needs::Nothing => None,
        };
        match (culprit, self.needs) {
            (Some(_), _)
                if self.keeps_shape
                    && let Some(outcome) = call.by_shape() =>
            {
                outcome
            }
            (Some(culprit), _) => call.typed_hidden(&culprit),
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

/// An unknown tuple or object as a known one with unknown parts.
fn unfolded(value: &Value) -> Option<Value> {
    let part = |ty: &Type| value.hide_as(Hidden::of(ty.clone()));
    match &value.hidden().filter(|_| value.is_unknown())?.ty {
        Type::Tuple(types) => Some(Value::tuple(types.iter().map(part).collect())),
        Type::Object(fields) => {
            Some(Value::object(fields.iter().map(|field| (field.name.clone(), part(&field.ty))).collect()))
        }
        _ => None,
    }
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

    /// The type of an unknown tuple or object lists its parts, and so gives the result's type: `keys(merge(object, {}))`
    /// is known. None if no argument is such a value.
    pub fn by_shape(&self) -> Option<Outcome> {
        let culprit = self.iter().find(|argument| unfolded(argument).is_some())?;
        let arguments = self.iter().map(|argument| unfolded(argument).unwrap_or_else(|| argument.clone())).collect();
        Some(
            self.function
                .call(arguments, self.host)
                .map(|result| self.hidden(if result.is_undecided() { &result } else { culprit }, result.ty())),
        )
    }

    /// The result where `culprit` keeps it from being known, with the type that the signature gives it.
    pub fn typed_hidden(&self, culprit: &Value) -> Outcome {
        let ty = self.function.typing.map_or(Ok(self.function.result.ty()), |typing| typing(self));
        // The type of an undecided argument is only a best guess.
        let ty = if self.iter().any(Value::has_undecided) { ty.unwrap_or_default() } else { ty? };
        Ok(self.hidden(culprit, ty))
    }

    /// The result where `culprit` keeps it from being known.
    pub fn hidden(&self, culprit: &Value, ty: Type) -> Value {
        // Terraform gives up on the type too when it does not know an argument's.
        let has_untyped = self.iter().any(Value::is_untyped_unknown);
        let takes_untyped = self.function.needs == Needs::Nothing || self.function.parameters == [Sort::AnyOrNull];
        let is_typed = ty != Type::Dynamic && (takes_untyped || !has_untyped);
        let mut hidden = if is_typed { Hidden::not_null(ty) } else { Hidden::default() };
        hidden.bounds.not_null &= !self.function.may_give_null;
        if self.function.keeps_members {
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
