//! Values that stay as the plan's text until they are read. A run reads few of a large plan's attributes.

use std::fmt;
use std::ops::Range;
use std::rc::Rc;

use ekslint_value::{Cause, Hidden, Reason, Reference, Rest, SmolStr, Type, Value};
use serde::Deserializer;
use serde::de::{DeserializeSeed, IgnoredAny, MapAccess, Visitor};
use serde_json::Value as Json;
use serde_json::value::RawValue;

/// Where a borrowed part lies in `text`. An absent part is empty.
pub(crate) fn range_in(text: &str, part: Option<&RawValue>) -> Range<usize> {
    part.map_or(0..0, |part| {
        let start = part.get().as_ptr().addr() - text.as_ptr().addr();
        start..start + part.get().len()
    })
}

/// A resource's attributes before or after the apply, with their masks.
pub(crate) struct Object {
    pub text: Rc<String>,
    pub address: SmolStr,
    pub values: Range<usize>,
    pub unknown: Range<usize>,
    pub sensitive: Range<usize>,
}

impl Object {
    pub fn into_value(self) -> Value {
        if self.values.is_empty() { Value::null() } else { Value::open(self) }
    }

    fn member(&self, part: &Range<usize>, name: &str) -> Json {
        match &self.text[part.clone()] {
            "true" => Json::Bool(true),
            object => member(object, name).unwrap_or_default(),
        }
    }
}

impl Rest for Object {
    fn attribute(&self, name: &str) -> Value {
        let unknown = self.member(&self.unknown, name);
        let mut sensitive = self.member(&self.sensitive, name);
        // The provider copies `tags` into `tags_all` without their marks.
        if name == "tags_all" && has_mark(&self.member(&self.sensitive, "tags")) {
            sensitive = Json::Bool(true);
        }
        if unknown == true {
            let reference = Reference { resource: self.address.clone(), attribute: name.into() };
            let hidden = Hidden::attribute(Type::Dynamic, reference);
            return Value::unknown(Cause::Plan, hidden).sensitive_if(sensitive == true);
        }
        match member(&self.text[self.values.clone()], name) {
            Some(json) => masked(&json, &unknown, &sensitive),
            None => Value::anything(Reason::Provider),
        }
    }
}

impl fmt::Debug for Object {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.address)
    }
}

fn has_mark(mask: &Json) -> bool {
    match mask {
        Json::Array(items) => items.iter().any(has_mark),
        Json::Object(entries) => entries.values().any(has_mark),
        _ => *mask == true,
    }
}

fn masked(json: &Json, unknown: &Json, sensitive: &Json) -> Value {
    let value = match json {
        _ if *unknown == true => Value::unknown(Cause::Plan, Hidden::default()),
        Json::Array(items) => Value::tuple(
            items.iter().enumerate().map(|(at, item)| masked(item, &unknown[at], &sensitive[at])).collect(),
        ),
        Json::Object(entries) => {
            // An unknown entry is only in the mask.
            let unknown_keys = unknown.as_object().into_iter().flatten().filter(|(_, mask)| **mask == true);
            let keys = entries.keys().chain(unknown_keys.map(|(key, _)| key));
            Value::object(keys.map(|key| (key.into(), masked(&json[key], &unknown[key], &sensitive[key]))).collect())
        }
        _ => Value::from_json(json),
    };
    value.sensitive_if(*sensitive == true)
}

/// The expressions of a block in the plan's `configuration`.
pub(crate) struct Arguments {
    pub text: Rc<String>,
    pub expressions: Range<usize>,
    pub type_name: SmolStr,
}

impl Rest for Arguments {
    fn attribute(&self, name: &str) -> Value {
        let attribute = ekslint_facts::provider::resource(&self.type_name).and_then(|schema| schema.attribute(name));
        // The plan leaves dynamic blocks out, so only an attribute's absence proves anything.
        let is_block = attribute.is_some_and(|a| matches!(a.shape, ekslint_facts::provider::Shape::Blocks(_)));
        match member(&self.text[self.expressions.clone()], name) {
            // A constant has no mark of its own, and may be what the plan's values mark as sensitive.
            Some(expression) => constant(&expression).sensitive_if(attribute.is_none_or(|a| a.sensitive)),
            None if is_block || self.expressions.is_empty() => Value::anything(Reason::Provider),
            None => Value::null(),
        }
    }
}

impl fmt::Debug for Arguments {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.type_name)
    }
}

/// The value of an expression or of nested blocks, undecided wherever it is not a constant.
pub(crate) fn constant(expression: &Json) -> Value {
    match expression {
        Json::Array(blocks) => Value::tuple(blocks.iter().map(constant).collect()),
        Json::Object(parts) if let Some(value) = parts.get("constant_value") => Value::from_json(value),
        Json::Object(parts) if !parts.is_empty() && !parts.contains_key("references") => {
            Value::object(parts.iter().map(|(name, part)| (name.into(), constant(part))).collect())
        }
        _ => Value::anything(Reason::Provider),
    }
}

/// Parses one member of a JSON object, and skips the others.
fn member(object: &str, name: &str) -> Option<Json> {
    // Most masks lack the name, and a search is far quicker than a parse.
    memchr::memmem::find(object.as_bytes(), name.as_bytes())?;
    let mut found = None;
    // The visitor stops at the member, which the parser takes for an error.
    let _ = serde_json::Deserializer::from_str(object).deserialize_map(Member { name, found: &mut found });
    found
}

struct Member<'a> {
    name: &'a str,
    found: &'a mut Option<Json>,
}

impl<'de> Visitor<'de> for Member<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(is_wanted) = map.next_key_seed(IsKey(self.name))? {
            if is_wanted {
                *self.found = Some(map.next_value()?);
                break;
            }
            map.next_value::<IgnoredAny>()?;
        }
        Ok(())
    }
}

/// Compares a key without copying it.
struct IsKey<'a>(&'a str);

impl<'de> DeserializeSeed<'de> for IsKey<'_> {
    type Value = bool;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<bool, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl Visitor<'_> for IsKey<'_> {
    type Value = bool;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a key")
    }

    fn visit_str<E>(self, key: &str) -> Result<bool, E> {
        Ok(key == self.0)
    }
}
