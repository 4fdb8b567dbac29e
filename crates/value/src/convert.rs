//! Conversion to a type.

use std::mem::discriminant;

use smol_str::{SmolStr, ToSmolStr};

use crate::mixture::is_unmodelled_mixture;
use crate::{Bounds, Fault, Field, Form, Hidden, Kind, Number, Type, Value, unify};

/// Whether the defaults of `optional()` apply, which they do only for a variable's own type.
#[derive(Clone, Copy, PartialEq)]
enum Defaults {
    Fill,
    Ignore,
}

impl Value {
    /// Converts as an operator, a function or a provider's argument does. The origin and sensitivity stay.
    pub fn convert(&self, target: &Type) -> Result<Value, Fault> {
        convert(self, target, Defaults::Ignore)
    }

    /// Converts to a variable's type, filling in optional attributes.
    pub fn conform(&self, constraint: &Type) -> Result<Value, Fault> {
        convert(self, constraint, Defaults::Fill)
    }
}

const WRONG_TYPE: &str = "a value does not have the required type";

fn convert(value: &Value, target: &Type, defaults: Defaults) -> Result<Value, Fault> {
    let converted = match (&value.kind, target) {
        (_, Type::Dynamic)
        | (Kind::String(_), Type::String)
        | (Kind::Number(_), Type::Number)
        | (Kind::Bool(_), Type::Bool) => return Ok(value.clone()),
        (Kind::Null(ty), _) if may_convert(ty, target) => Value::of(Kind::Null(settle(ty, target))),
        (Kind::Unknown(_, hidden), _) if may_convert(&hidden.ty, target) => {
            return Ok(convert_hidden(value, hidden, target));
        }
        (Kind::Undecided(_, hidden), _) => return Ok(convert_hidden(value, hidden, target)),
        (Kind::Number(number), Type::String) => Value::string(number.to_smolstr()),
        (Kind::Bool(flag), Type::String) => Value::string(flag.to_smolstr()),
        (Kind::String(text), Type::Number) if text.parse::<f64>().is_ok() && !text.eq_ignore_ascii_case("nan") => {
            Value::number(Number::parse(text))
        }
        (Kind::String(text), Type::Bool) if matches!(text.as_str(), "true" | "1" | "false" | "0") => {
            Value::bool(text == "true" || text == "1")
        }
        // Even an empty collection has a type.
        (Kind::Sequence(_) | Kind::Mapping(_), _) if has_unfit_element_type(value, target) => {
            return Err(Fault::invalid(WRONG_TYPE));
        }
        _ if target.element() == Some(&Type::Dynamic) && is_unmodelled_mixture(value) => {
            return Ok(value.hide_as(Hidden::default()));
        }
        (Kind::Sequence(_), Type::List(_)) if let Some(member) = value.unsettled_member() => {
            let bounds =
                Bounds { not_null: true, min: Some(1), max: Some(value.items().len() as i64), ..Bounds::default() };
            // Terraform keeps nothing of what it knew about the set.
            let bounds = if member.is_unknown() { Bounds::default() } else { bounds };
            let hidden = Hidden { bounds, ..Hidden::of(settle(&value.ty(), target)) };
            return Ok(Value::hidden_result("tolist", std::slice::from_ref(value), &member, hidden));
        }
        (Kind::Sequence(sequence), Type::List(element) | Type::Set(element)) => {
            let known_element = value.ty().element().cloned();
            let (element, items) = convert_all(sequence.items.iter(), known_element, element, defaults)?;
            Value::sequence(
                if matches!(target, Type::Set(_)) { Form::Set(element) } else { Form::List(element) },
                items,
            )
        }
        (Kind::Sequence(sequence), Type::Tuple(elements)) if sequence.items.len() == elements.len() => {
            let items = sequence.items.iter().zip(elements.iter()).map(|(item, ty)| convert(item, ty, defaults));
            Value::tuple(items.collect::<Result<_, _>>()?)
        }
        (Kind::Mapping(mapping), Type::Map(_)) if mapping.rest.is_some() => return Ok(value.hide_as(Hidden::default())),
        (Kind::Mapping(mapping), Type::Map(element)) => {
            let items = mapping.entries.iter().map(|(_, item)| item);
            let (element, items) = convert_all(items, mapping.element.clone(), element, defaults)?;
            Value::map(element, mapping.entries.iter().map(|(key, _)| key.clone()).zip(items).collect())
        }
        (Kind::Mapping(_), Type::Object(fields)) => {
            // Without the origin, which the result keeps.
            let bare = Value::of(value.kind.clone());
            Value::object(fields.iter().map(|field| convert_field(&bare, field, defaults)).collect::<Result<_, _>>()?)
        }
        _ => return Err(Fault::invalid(WRONG_TYPE)),
    };
    Ok(value.with_kind(converted.kind).sensitive_if(converted.sensitive))
}

fn has_unfit_element_type(value: &Value, target: &Type) -> bool {
    let element = match &value.kind {
        Kind::Sequence(sequence) if let Form::List(element) | Form::Set(element) = &sequence.form => Some(element),
        Kind::Mapping(mapping) => mapping.element.as_ref(),
        _ => None,
    };
    element.zip(target.element()).is_some_and(|(from, to)| !may_convert(from, to))
}

fn convert_field(object: &Value, field: &Field, defaults: Defaults) -> Result<(SmolStr, Value), Fault> {
    let default = field.default.as_ref().filter(|_| defaults == Defaults::Fill);
    let value = match (object.get(&field.name), default) {
        (Some(given), Some(default)) if given.is_null() && !default.is_null() => default.clone(),
        (Some(given), Some(default)) if given.is_undecided() && !default.is_null() => {
            let is_null_possible = given.hidden().is_some_and(|hidden| !hidden.bounds.not_null);
            if is_null_possible {
                given.hide_as(Hidden::not_null(field.ty.clone()))
            } else {
                given.convert(&field.ty)?
            }
        }
        (Some(given), _) => convert(&given, &field.ty, defaults)?,
        (None, Some(default)) => default.clone(),
        (None, None) => return Err(Fault::invalid("an object lacks a required attribute")),
    };
    Ok((field.name.clone(), value))
}

/// Converts the elements of a collection, which must end up with one type. Gives that type too.
fn convert_all<'a>(
    items: impl Iterator<Item = &'a Value>,
    known_element: Option<Type>,
    target: &Type,
    defaults: Defaults,
) -> Result<(Type, Vec<Value>), Fault> {
    let items = items.map(|item| convert(item, target, defaults)).collect::<Result<Vec<_>, _>>()?;
    if !target.has_dynamic() {
        return Ok((target.clone(), items));
    }
    if items.is_empty() {
        return Ok((settle(&known_element.unwrap_or_default(), target), items));
    }
    let element = unify(&items.iter().map(Value::ty).collect::<Vec<_>>())
        .ok_or(Fault::invalid("the elements of a collection do not all have one type"))?;
    let items = items.iter().map(|item| item.convert(&element)).collect::<Result<_, _>>()?;
    Ok((element, items))
}

fn convert_hidden(value: &Value, hidden: &Hidden, target: &Type) -> Value {
    let ty = settle(&hidden.ty, target);
    if ty == hidden.ty {
        return value.clone();
    }
    let length = match &hidden.ty {
        Type::Tuple(elements) => Some(elements.len() as i64),
        Type::Object(fields) => Some(fields.len() as i64),
        _ => None,
    };
    let mut bounds = Bounds { not_null: hidden.bounds.not_null, is_vague: hidden.bounds.is_vague, ..Bounds::default() };
    if ty.element().is_some() {
        (bounds.min, bounds.max) = (length.or(hidden.bounds.min), length.or(hidden.bounds.max));
        if matches!(ty, Type::Set(_)) {
            bounds.min = bounds.min.map(|min| min.min(1));
        }
    }
    // Lints ask whether two values are the same thing, which a change of type does not alter.
    let converted = value.hide_as(Hidden { ty, bounds, ..hidden.clone() });
    if length.is_some() && value.is_unknown() { converted.with_known_length() } else { converted }
}

/// Whether some value of type `from` may convert to `to`.
fn may_convert(from: &Type, to: &Type) -> bool {
    match (from, to) {
        (Type::List(from) | Type::Set(from), Type::List(to) | Type::Set(to)) | (Type::Map(from), Type::Map(to)) => {
            may_convert(from, to)
        }
        (Type::Tuple(elements), Type::List(to) | Type::Set(to)) => elements.iter().all(|from| may_convert(from, to)),
        (Type::Dynamic, _)
        | (_, Type::Dynamic)
        | (Type::Number | Type::Bool, Type::String)
        | (Type::String, Type::Number | Type::Bool)
        | (Type::Object(_) | Type::Map(_), Type::Object(_) | Type::Map(_)) => true,
        _ => discriminant(from) == discriminant(to),
    }
}

/// The target type, with what it leaves open taken from the type that is converted.
fn settle(from: &Type, target: &Type) -> Type {
    let element = |target: &Type| match from {
        Type::Tuple(elements) => settle(&unify(elements).unwrap_or_default(), target),
        Type::Object(fields) => {
            settle(&unify(&fields.iter().map(|field| field.ty.clone()).collect::<Vec<_>>()).unwrap_or_default(), target)
        }
        _ => settle(from.element().unwrap_or(&Type::Dynamic), target),
    };
    match target {
        Type::Dynamic => from.clone(),
        _ if *from == Type::Dynamic || !target.has_dynamic() => target.clone(),
        Type::List(inner) => Type::list(element(inner)),
        Type::Set(inner) => Type::set(element(inner)),
        Type::Map(inner) => Type::map(element(inner)),
        _ => target.clone(),
    }
}
