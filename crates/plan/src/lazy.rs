//! Values that stay as the plan's text until they are read. A run reads few of a large plan's attributes.

use std::cell::OnceCell;
use std::fmt;
use std::ops::Range;
use std::rc::Rc;

use ekslint_value::{Cause, Hidden, Reason, Reference, Rest, SmolStr, Type, Value};
use serde::Deserializer;
use serde::de::{MapAccess, Visitor};
use serde_json::Value as Json;
use serde_json::value::RawValue;

/// Where a borrowed part lies in `text`. An absent part is empty. The limit on a plan's size keeps it within 32 bits.
pub(crate) fn range_in(text: &str, part: Option<&RawValue>) -> Range<u32> {
    part.map_or(0..0, |part| {
        let start = (part.get().as_ptr().addr() - text.as_ptr().addr()) as u32;
        start..start + part.get().len() as u32
    })
}

pub(crate) fn slice<'a>(text: &'a str, range: &Range<u32>) -> &'a str {
    &text[range.start as usize..range.end as usize]
}

/// A JSON object in the plan's text, whose members are located on first use.
pub(crate) struct Members {
    whole: Range<u32>,
    located: OnceCell<Box<[[Range<u32>; 2]]>>,
}

impl Members {
    pub fn new(text: &str, object: Option<&RawValue>) -> Members {
        Members { whole: range_in(text, object), located: OnceCell::new() }
    }

    /// A mask mostly marks nothing, and a search is far quicker than a parse.
    pub fn of_sensitive(text: &str, mask: Option<&RawValue>) -> Members {
        Members::new(text, mask.filter(|mask| mask.get().contains("true")))
    }

    /// The same as `get`, and quicker where the member is mostly absent.
    fn search<'a>(&self, text: &'a str, name: &str) -> Option<&'a str> {
        let whole = slice(text, &self.whole);
        (self.located.get().is_some() || whole == "true" || whole.contains(name)).then(|| self.get(text, name))?
    }

    /// A member's text. A mask that is just `true` has that for every member.
    fn get<'a>(&self, text: &'a str, name: &str) -> Option<&'a str> {
        let locate = || {
            serde_json::Deserializer::from_str(slice(text, &self.whole))
                .deserialize_map(Locate(text))
                .unwrap_or_default()
        };
        let is_named = |[key, _]: &&[Range<u32>; 2]| {
            key.len() == name.len() + 2 && text.as_bytes()[key.start as usize + 1..].starts_with(name.as_bytes())
        };
        match self.whole.len() {
            0 => None,
            4 if slice(text, &self.whole) == "true" => Some("true"),
            _ => self.located.get_or_init(locate).iter().find(is_named).map(|[_, value]| slice(text, value)),
        }
    }
}

struct Locate<'a>(&'a str);

impl<'de> Visitor<'de> for Locate<'_> {
    type Value = Box<[[Range<u32>; 2]]>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut members = Vec::with_capacity(32);
        while let Some((key, value)) = map.next_entry::<&RawValue, &RawValue>()? {
            members.push([key, value].map(|part| range_in(self.0, Some(part))));
        }
        Ok(members.as_slice().into())
    }
}

/// A resource's attributes before or after the apply, with their masks.
pub(crate) struct Object {
    pub text: Rc<String>,
    pub address: SmolStr,
    pub values: Members,
    pub unknown: Members,
    pub sensitive: Members,
}

impl Object {
    pub fn into_value(self) -> Value {
        if self.values.whole.is_empty() { Value::null() } else { Value::open(self) }
    }
}

fn parse(part: Option<&str>) -> Json {
    part.and_then(|text| serde_json::from_str(text).ok()).unwrap_or_default()
}

impl Rest for Object {
    fn attribute(&self, name: &str) -> Value {
        let mut sensitive = self.sensitive.get(&self.text, name);
        // The provider copies `tags` into `tags_all` without their marks.
        if name == "tags_all" && has_mark(&parse(self.sensitive.get(&self.text, "tags"))) {
            sensitive = Some("true");
        }
        let (text, is_sensitive) = (self.values.get(&self.text, name), sensitive == Some("true"));
        // Most attributes are short strings, which no mask can make unknown.
        if let Some(plain) =
            text.and_then(|text| text.strip_prefix('"')?.strip_suffix('"')).filter(|plain| !plain.contains('\\'))
        {
            return Value::string(plain).sensitive_if(is_sensitive);
        }
        match (text, self.unknown.search(&self.text, name)) {
            (_, Some("true")) => {
                let reference = Reference { resource: self.address.clone(), attribute: name.into() };
                Value::unknown(Cause::Plan, Hidden::attribute(Type::Dynamic, reference)).sensitive_if(is_sensitive)
            }
            (Some("[]"), None | Some("[]")) => Value::tuple(Vec::new()).sensitive_if(is_sensitive),
            (Some("null"), _) => Value::null().sensitive_if(is_sensitive),
            // Only nesting past the parser's limit fails here.
            (Some(text), unknown) if let Ok(json) = serde_json::from_str(text) => {
                masked(&json, &parse(unknown.filter(|mask| mask.contains("true"))), &parse(sensitive))
            }
            _ => Value::anything(Reason::Provider),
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
    pub expressions: Members,
    pub type_name: SmolStr,
}

impl Rest for Arguments {
    fn attribute(&self, name: &str) -> Value {
        let attribute = ekslint_facts::provider::resource(&self.type_name).and_then(|schema| schema.attribute(name));
        // The plan leaves dynamic blocks out, so only an attribute's absence proves anything.
        let is_block = attribute.is_some_and(|a| matches!(a.shape, ekslint_facts::provider::Shape::Blocks(_)));
        match self.expressions.get(&self.text, name) {
            // A constant has no mark of its own, and may be what the plan's values mark as sensitive.
            Some(expression) => constant(&parse(Some(expression))).sensitive_if(attribute.is_none_or(|a| a.sensitive)),
            None if is_block || self.expressions.whole.is_empty() => Value::anything(Reason::Provider),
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
