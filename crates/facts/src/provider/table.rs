//! Reads a provider table. A run touches few of its types, so each line is parsed on first use.

use std::ops::RangeInclusive;
use std::str::Split;
use std::sync::OnceLock;

use super::{Attribute, Schema, Shape, Unset};
use crate::split::split_at_each;

pub(super) struct Table {
    rows: Vec<Row>,
}

struct Row {
    type_name: &'static str,
    fields: &'static str,
    schema: OnceLock<Option<Schema>>,
}

type Fields = Split<'static, char>;

impl Table {
    pub(super) fn new(text: &'static str) -> Self {
        let rows = split_at_each(b'\n', text).filter_map(|line| line.trim_end_matches('\r').split_once('\t'));
        Self { rows: rows.map(|(type_name, fields)| Row { type_name, fields, schema: OnceLock::new() }).collect() }
    }

    pub(super) fn get(&self, type_name: &str) -> Option<&Schema> {
        let row = self.rows.get(self.rows.binary_search_by_key(&type_name, |row| row.type_name).ok()?)?;
        row.schema.get_or_init(|| schema(&mut row.fields.split('\t'))).as_ref()
    }
}

/// Reads attributes up to the `}` that closes their block, or the end of the line.
fn schema(fields: &mut Fields) -> Option<Schema> {
    let mut attributes = Vec::new();
    while let Some(field) = fields.next().filter(|field| !matches!(*field, "}" | "")) {
        attributes.push(attribute(field, fields)?);
    }
    Some(Schema { attributes })
}

/// Reads `name:shape[marks][@majors][=default]`, and the nested attributes that follow a block.
fn attribute(field: &'static str, following: &mut Fields) -> Option<Attribute> {
    let (name, description) = field.split_once(':')?;
    let mut parts = description.splitn(2, '=');
    let before_default = parts.next()?;
    let default = parts.next();
    let (code, range) = before_default.split_once('@').unwrap_or((before_default, ".."));
    let unset = match default {
        Some(text) => Unset::Default(text),
        None if code.contains('?') => Unset::Unknown,
        None if code.contains('-') => Unset::Null,
        None if code.contains('0') => Unset::Empty,
        None => Unset::Undecided,
    };
    Some(Attribute {
        name,
        shape: shape(code, following)?,
        unset,
        sensitive: code.contains('!'),
        rewritten: code.contains('~'),
        majors: majors(range)?,
    })
}

fn shape(code: &str, following: &mut Fields) -> Option<Shape> {
    let (letter, element) = code.split_at_checked(1)?;
    Some(match letter {
        "s" => Shape::String,
        "n" => Shape::Number,
        "b" => Shape::Bool,
        "o" => Shape::Other,
        "L" => Shape::List(Box::new(shape(element, following)?)),
        "S" => Shape::Set(Box::new(shape(element, following)?)),
        "M" => Shape::Map(Box::new(shape(element, following)?)),
        "{" => Shape::Blocks(schema(following)?),
        _ => return None,
    })
}

fn majors(range: &str) -> Option<RangeInclusive<u64>> {
    let bound = |text: &str, open| if text.is_empty() { Some(open) } else { text.parse().ok() };
    let (first, last) = range.split_once("..")?;
    Some(bound(first, 0)?..=bound(last, u64::MAX)?)
}
