//! Values that stay as text until they are read. A run reads few of a large plan's attributes.

use std::cell::RefCell;
use std::fmt;

use ekslint_facts::provider::{self, Shape};
use ekslint_model::ResourceAddress;
use ekslint_value::{Cause, Number, Reason, Reference, Rest, SmolStr, Type, Unresolved, Value};
use jiter::Peek;
use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use crate::change::Side;
use crate::mask::Mask;
use crate::members::Members;
use crate::reader::{Read, Reader, slice};

/// A resource's attributes before or after the apply, with their masks.
struct Object {
    address: SmolStr,
    values: Members,
    unknown: Mask,
    sensitive: Mask,
}

pub(crate) fn object(address: &ResourceAddress, side: Side) -> Value {
    let Side { values: Some(values), unknown, sensitive } = side else { return Value::null() };
    Value::open(Object { address: address.text(), values, unknown, sensitive })
}

impl Rest for Object {
    fn attribute(&self, name: &str) -> Value {
        let unknown = self.unknown.get(name);
        let mut sensitive = self.sensitive.get(name);
        // The provider copies `tags` into `tags_all` without their marks.
        if name == "tags_all" && has_mark(self.sensitive.get("tags")) {
            sensitive = &Json::Bool(true);
        }
        if *unknown == true {
            let reference = Reference { resource: self.address.clone(), attribute: name.into() };
            return Value::unknown(Cause::Plan, Unresolved::attribute(Type::Dynamic, reference))
                .sensitive_if(*sensitive == true);
        }
        let value = self.values.value(name, |reader| masked(reader, unknown, sensitive).ok());
        value.flatten().unwrap_or_else(|| Value::anything(Reason::Provider))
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

/// Reads a value, and applies its two masks.
fn masked(reader: &mut Reader, unknown: &Json, sensitive: &Json) -> Read<Value> {
    let unknown_value = || Value::unknown(Cause::Plan, Unresolved::default());
    let value = match reader.peek()? {
        _ if *unknown == true => {
            reader.pass()?;
            unknown_value()
        }
        Peek::String => Value::string(reader.string()?),
        Peek::Array => {
            let mut items = Vec::new();
            reader.array(|reader| {
                let position = items.len();
                items.push(masked(reader, &unknown[position], &sensitive[position])?);
                Ok(())
            })?;
            Value::tuple(items)
        }
        Peek::Object => {
            let mut entries = Vec::new();
            reader.object(|reader, key| {
                entries.push((key.into(), masked(reader, &unknown[key], &sensitive[key])?));
                Ok(())
            })?;
            // An unknown entry is only in the mask.
            for (key, _) in unknown.as_object().into_iter().flatten().filter(|(_, mask)| **mask == true) {
                entries.push((key.into(), unknown_value().sensitive_if(sensitive[key] == true)));
            }
            Value::object(entries)
        }
        _ => match slice(reader.text(), &reader.skip()?) {
            "null" => Value::null(),
            flag @ ("true" | "false") => Value::bool(flag == "true"),
            digits => Value::number(Number::parse(digits)),
        },
    };
    Ok(value.sensitive_if(*sensitive == true))
}

/// The expressions of a block in the plan's `configuration`.
pub(crate) struct Arguments {
    /// None if the plan leaves them out.
    pub expressions: Option<Members>,
    pub type_name: SmolStr,
    /// All instances of the block ask for the same few.
    pub known: RefCell<FxHashMap<SmolStr, Value>>,
}

impl Rest for Arguments {
    fn attribute(&self, name: &str) -> Value {
        self.known.borrow_mut().entry(name.into()).or_insert_with(|| self.read(name)).clone()
    }
}

impl Arguments {
    fn read(&self, name: &str) -> Value {
        let attribute = provider::resource(&self.type_name).and_then(|schema| schema.attribute(name));
        // The plan leaves dynamic blocks out, so only an attribute's absence proves anything.
        let is_block = attribute.is_some_and(|attribute| matches!(attribute.shape, Shape::Blocks(_)));
        match self.expressions.as_ref().and_then(|expressions| expressions.parse(name)) {
            // A constant has no mark of its own, and may be what the plan's values mark as sensitive.
            Some(expression) => constant(&expression).sensitive_if(attribute.is_none_or(|a| a.sensitive)),
            None if is_block || self.expressions.is_none() => Value::anything(Reason::Provider),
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
