//! `yamldecode` and `yamlencode`.

use ekslint_value::{Fault, Kind, Number, SmolStr, Type, Value};
use rustc_hash::FxHashMap;
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

use crate::call::{Call, Outcome, string};
use crate::signature::{Function, function};
use crate::sort::Sort::{Any, AnyOrNull, Text};

const MAX_NESTING: usize = 200;
/// Terraform folds a longer line, in a way that is not modelled.
const FOLDING_WIDTH: usize = 80;

pub(crate) const FUNCTIONS: &[Function] = &[
    function("yamldecode", &[Text], Any, decode),
    function("yamlencode", &[AnyOrNull], Text, |call| match encode(&call[0], 0, 0) {
        Some(text) if call[0].as_mapping().is_some() || call[0].as_sequence().is_some() => string(text + "\n"),
        _ => call.unpredictable(),
    })
    .may_give_null(),
];

/// Parsers differ in what they refuse, so a text that this one refuses is undecided and no fault.
fn decode(call: &Call) -> Outcome {
    let parser = Parser::new_from_str(call.text(0));
    let mut decoder = Decoder { parser, anchors: FxHashMap::default(), is_too_large: false };
    match decoder.document() {
        Some(value) => Ok(value),
        None if decoder.is_too_large => Err(Fault::TooLarge),
        None => call.unpredictable(),
    }
}

struct Decoder<'a> {
    parser: Parser<std::str::Chars<'a>>,
    anchors: FxHashMap<usize, Value>,
    is_too_large: bool,
}

impl Decoder<'_> {
    fn next(&mut self) -> Option<Event> {
        self.parser.next_token().ok().map(|(event, _)| event)
    }

    fn document(&mut self) -> Option<Value> {
        let (Event::StreamStart, Event::DocumentStart, first) = (self.next()?, self.next()?, self.next()?) else {
            return None;
        };
        let value = self.node(first, 0)?;
        matches!((self.next()?, self.next()?), (Event::DocumentEnd, Event::StreamEnd)).then_some(value)
    }

    fn node(&mut self, event: Event, depth: usize) -> Option<Value> {
        let (value, anchor) = match event {
            _ if depth > MAX_NESTING => return None,
            Event::Alias(anchor) => return self.anchors.get(&anchor).cloned(),
            Event::Scalar(text, TScalarStyle::Plain, anchor, None) => (plain(&text), anchor),
            Event::Scalar(text, _, anchor, None) => (Value::string(text), anchor),
            Event::SequenceStart(anchor, None) => (Value::tuple(self.children(depth)?), anchor),
            Event::MappingStart(anchor, None) => (object(&self.children(depth)?)?, anchor),
            _ => return None,
        };
        let value = value.within_limits().inspect_err(|_| self.is_too_large = true).ok()?;
        self.anchors.insert(anchor, value.clone());
        Some(value)
    }

    fn children(&mut self, depth: usize) -> Option<Vec<Value>> {
        let mut children = Vec::new();
        loop {
            match self.next()? {
                Event::SequenceEnd | Event::MappingEnd => return Some(children),
                event => children.push(self.node(event, depth + 1)?),
            }
        }
    }
}

fn object(keys_and_values: &[Value]) -> Option<Value> {
    let mut entries: Vec<(SmolStr, Value)> = Vec::new();
    for pair in keys_and_values.chunks_exact(2) {
        match pair[0].convert(&Type::String).ok()?.as_str()? {
            "<<" => entries.extend(pair[1].as_mapping()?.entries.iter().cloned()),
            key => entries.push((key.into(), pair[1].clone())),
        }
    }
    Some(Value::object(entries))
}

/// An unquoted scalar. Terraform follows YAML 1.1, in which `yes` and `off` are booleans.
fn plain(text: &str) -> Value {
    let digits = text.trim_start_matches(['-', '+']);
    let has_leading_zero = digits.len() > 1 && digits.starts_with('0') && !digits.starts_with("0.");
    let looks_like_date = text.len() >= 8 && text.bytes().take(4).all(|b| b.is_ascii_digit()) && &text[4..] < ".";
    let is_numeric = digits.starts_with(|c: char| c.is_ascii_digit() || c == '.');
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::null(),
        "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" | "true" | "True" | "TRUE" => Value::bool(true),
        "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" | "false" | "False" | "FALSE" => Value::bool(false),
        _ if is_numeric && (has_leading_zero || looks_like_date || text.contains('_') || digits.starts_with('.')) => {
            Value::anything(ekslint_value::Reason::NotModelled)
        }
        _ if is_numeric && text.parse::<f64>().is_ok() => Value::number(Number::parse(text)),
        _ => Value::string(text),
    }
}

/// A value whose first line starts at `column` and whose others are indented by `indent`. None where it is not
/// modelled.
fn encode(value: &Value, indent: usize, column: usize) -> Option<String> {
    let line_break = format!("\n{}", " ".repeat(indent));
    let is_nested = |item: &Value| item.items().len() + item.entries().len() > 0;
    let lines: Option<Vec<String>> = match &value.kind {
        Kind::String(text) => return quoted(text, column),
        _ if !is_nested(value) => return Some(crate::to_json(value)),
        Kind::Sequence(list) => {
            list.items.iter().map(|item| Some(format!("- {}", encode(item, indent + 2, indent + 2)?))).collect()
        }
        _ => (value.entries())
            .map(|(key, item)| {
                let key = quoted(&key, indent).filter(|key| key.len() < FOLDING_WIDTH)?;
                Some(match &item.kind {
                    _ if !is_nested(&item) => format!("{key}: {}", encode(&item, indent, indent + key.len() + 2)?),
                    Kind::Sequence(_) => format!("{key}:{line_break}{}", encode(&item, indent, indent)?),
                    _ => format!("{key}:{line_break}  {}", encode(&item, indent + 2, indent + 2)?),
                })
            })
            .collect(),
    };
    Some(lines?.join(&line_break))
}

fn quoted(text: &str, column: usize) -> Option<String> {
    let may_fold = column + text.len() >= FOLDING_WIDTH - 2 && text.contains(' ');
    let is_simple = !may_fold && text.chars().all(|c| c.is_ascii() && !c.is_control());
    is_simple.then(|| serde_json::Value::from(text).to_string())
}
