//! One call of a function, as its body sees it.

use std::ops::Deref;

use ekslint_value::{Fault, Hidden, MAX_WEIGHT, Number, Origin, Reason, Type, Value};

use crate::Host;
use crate::signature::Function;

/// A hidden list remembers no more of its elements.
const MAX_MEMBERS: usize = 64;

pub(crate) type Outcome = Result<Value, Fault>;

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
    pub function: &'a Function,
    pub arguments: &'a [Value],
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
        let is_typed = ty != Type::Dynamic && (self.function.takes_untyped() || !has_untyped);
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
