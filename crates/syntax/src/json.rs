//! The JSON form of HCL, to the same tree as the native syntax.
//!
//! JSON does not say which properties are blocks, so Terraform's own blocks are listed here. A provider's nested blocks
//! stay attributes, and the evaluator sorts them out with the provider's schema.

use serde::de::{Deserialize, Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::cursor::Cursor;
use crate::{Attribute, Block, Body, Expr, ExprKind, File, FileId, ObjectItem, Parsed, Span, SyntaxError};

/// The same limit as serde_json's.
const MAX_JSON_NESTING: usize = 128;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum JsonKind {
    /// A `.tf.json` file: blocks, whose strings are templates.
    Configuration,
    /// A `.tfvars.json` file: attributes, whose strings are plain text.
    Values,
}

/// Parses a file in the JSON syntax.
pub fn parse_json(text: &str, file: FileId, kind: JsonKind) -> Parsed<File> {
    if let Err(error) = serde_json::from_str::<IgnoredAny>(text) {
        let line_start: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let at = text.floor_char_boundary(line_start + error.column().saturating_sub(1));
        let message = error.to_string();
        let cause = message.split(" at line").next().unwrap_or_default();
        return Err(SyntaxError { span: Span::new(file, at..at), message: format!("not valid JSON: {cause}") });
    }
    let reader = Reader { text, file };
    let top = reader.literal(text.trim(), 0)?;
    let body = reader.body(top, if kind == JsonKind::Values { "values" } else { "" })?;
    Ok(File { body, comments: Vec::new() })
}

/// How many labels a property takes if it is a block inside a block of kind `parent`.
fn label_count(parent: &str, name: &str) -> Option<usize> {
    match (parent, name) {
        ("", "resource" | "data" | "ephemeral") | ("check", "data") => Some(2),
        ("", "variable" | "output" | "module" | "provider" | "check") | ("terraform", "backend") => Some(1),
        ("", "terraform" | "locals" | "moved" | "import" | "removed") => Some(0),
        ("terraform", "required_providers" | "cloud") | ("variable", "validation") | ("dynamic", "content") => Some(0),
        ("resource" | "data", "lifecycle" | "connection") | ("lifecycle" | "output", "precondition") => Some(0),
        ("resource" | "data" | "provider" | "content", "dynamic") | ("resource", "provisioner") => Some(1),
        ("provider", "default_tags" | "assume_role") => Some(0),
        _ => None,
    }
}

/// What the strings in an attribute mean.
#[derive(Clone, Copy)]
enum Strings {
    Text,
    Templates,
    Expressions,
}

fn strings_in(parent: &str, name: &str) -> Strings {
    match (parent, name) {
        ("variable", "type")
        | ("resource" | "data" | "module" | "output", "depends_on" | "provider" | "providers")
        | ("moved" | "import" | "removed", "from" | "to")
        | ("lifecycle", "ignore_changes")
        | ("dynamic", "iterator") => Strings::Expressions,
        ("values" | "variable" | "terraform" | "required_providers" | "backend" | "cloud" | "", _)
        | ("output", "description") => Strings::Text,
        _ => Strings::Templates,
    }
}

struct Reader<'t> {
    text: &'t str,
    file: FileId,
}

impl Reader<'_> {
    /// `json` is a slice of the file's text, which gives its span.
    fn literal(&self, json: &str, depth: usize) -> Parsed<Expr> {
        let start = json.as_ptr().addr() - self.text.as_ptr().addr();
        let span = Span::new(self.file, start..start + json.len());
        if depth > MAX_JSON_NESTING {
            return Err(error(
                span,
                &format!("nested more than {MAX_JSON_NESTING} levels deep, which is ekslint's limit"),
            ));
        }
        let invalid = |_| error(span, "not valid JSON");
        let child = |raw: &RawValue| self.literal(raw.get(), depth + 1);
        let kind = match json.bytes().next() {
            Some(b'{') => {
                let Properties(properties) = serde_json::from_str(json).map_err(invalid)?;
                let item = |(key, value)| Ok(ObjectItem { key: child(key)?, value: child(value)? });
                ExprKind::Object(properties.into_iter().map(item).collect::<Parsed<_>>()?)
            }
            Some(b'[') => {
                let elements: Vec<&RawValue> = serde_json::from_str(json).map_err(invalid)?;
                ExprKind::Tuple(elements.into_iter().map(child).collect::<Parsed<_>>()?)
            }
            Some(b'"') => ExprKind::String(serde_json::from_str::<String>(json).map_err(invalid)?.into()),
            Some(b'n') => ExprKind::Null,
            Some(b't' | b'f') => ExprKind::Bool(json == "true"),
            _ => ExprKind::Number(json.into()),
        };
        Ok(Expr { kind, span })
    }

    fn body(&self, object: Expr, parent: &str) -> Parsed<Body> {
        let mut body = Body::default();
        for ObjectItem { key, mut value } in objects(object)?.into_iter().flat_map(|(items, _)| items) {
            let name = key.as_str().unwrap_or_default();
            if name == "//" {
                continue;
            }
            if let Some(labels) = label_count(parent, name) {
                let (header, span) = (key.span, key.span);
                let block = Block { kind: name.into(), labels: Vec::new(), body: Body::default(), header, span };
                self.blocks(block, labels, value, &mut body.blocks)?;
            } else {
                self.interpret(&mut value, strings_in(parent, name))?;
                body.attributes.push(Attribute { name: name.into(), name_span: key.span, value });
            }
        }
        Ok(body)
    }

    /// Each label is one more level of objects, and an array at any level repeats the block.
    fn blocks(&self, partial: Block, labels_left: usize, value: Expr, blocks: &mut Vec<Block>) -> Parsed<()> {
        for (items, span) in objects(value)? {
            if labels_left == 0 {
                let body = self.body(Expr { kind: ExprKind::Object(items), span }, &partial.kind)?;
                blocks.push(Block { body, span: partial.header.to(span), ..partial.clone() });
                continue;
            }
            for ObjectItem { key, value } in items.into_iter().filter(|item| item.key.as_str() != Some("//")) {
                let mut labelled = Block { header: key.span, ..partial.clone() };
                labelled.labels.push(key.as_str().unwrap_or_default().into());
                self.blocks(labelled, labels_left - 1, value, blocks)?;
            }
        }
        Ok(())
    }

    /// Parses the strings inside `expr` as templates or expressions.
    fn interpret(&self, expr: &mut Expr, strings: Strings) -> Parsed<()> {
        match (&mut expr.kind, strings) {
            (_, Strings::Text) => {}
            (ExprKind::Tuple(elements), _) => elements.iter_mut().try_for_each(|e| self.interpret(e, strings))?,
            (ExprKind::Object(items), _) => {
                for item in items {
                    self.interpret(&mut item.key, Strings::Templates)?;
                    self.interpret(&mut item.value, strings)?;
                }
            }
            (ExprKind::String(text), _) => {
                // Escapes shift the positions inside a string, so inner spans are near, not exact.
                let mut cursor = Cursor::new(text, self.file).starting_at(expr.span.start as usize + 1);
                let is_template = matches!(strings, Strings::Templates) || text.starts_with("${");
                expr.kind = if is_template { cursor.bare_template() } else { cursor.whole_expression() }?.kind;
            }
            _ => {}
        }
        Ok(())
    }
}

fn error(span: Span, message: &str) -> SyntaxError {
    SyntaxError { span, message: message.into() }
}

/// The items and span of an object, or of each object in an array.
fn objects(expr: Expr) -> Parsed<Vec<(Vec<ObjectItem>, Span)>> {
    match expr.kind {
        ExprKind::Object(items) => Ok(vec![(items, expr.span)]),
        ExprKind::Null => Ok(Vec::new()),
        ExprKind::Tuple(elements) => {
            let nested = elements.into_iter().map(objects).collect::<Parsed<Vec<_>>>()?;
            Ok(nested.into_iter().flatten().collect())
        }
        _ => Err(error(expr.span, "expected a JSON object here")),
    }
}

/// An object's properties in order, repeated ones too.
struct Properties<'t>(Vec<(&'t RawValue, &'t RawValue)>);

impl<'t> Deserialize<'t> for Properties<'t> {
    fn deserialize<D: Deserializer<'t>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Properties(Vec::new()))
    }
}

impl<'t> Visitor<'t> for Properties<'t> {
    type Value = Self;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'t>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(property) = map.next_entry()? {
            self.0.push(property);
        }
        Ok(self)
    }
}
