//! Values from JSON.

use serde_json::Value as Json;

use crate::{Number, Value};

impl Value {
    /// Arrays become tuples, and objects stay objects.
    pub fn from_json(json: &Json) -> Value {
        match json {
            Json::Null => Value::null(),
            Json::Bool(flag) => Value::bool(*flag),
            Json::Number(number) => Value::number(Number::parse(number.as_str())),
            Json::String(text) => Value::string(text),
            Json::Array(items) => Value::tuple(items.iter().map(Value::from_json).collect()),
            Json::Object(entries) => {
                Value::object(entries.iter().map(|(key, item)| (key.into(), Value::from_json(item))).collect())
            }
        }
    }
}
