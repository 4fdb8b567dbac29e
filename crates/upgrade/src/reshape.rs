//! Turns lists into the maps and objects that later versions take.

use ekslint_facts::upgrade::Shape;
use ekslint_syntax::{Expr, ExprKind, TemplatePart};

use crate::folder::Folder;
use crate::writing::{indented, key_text};

impl Folder {
    /// The new text of a value; none if it needs no change.
    pub fn reshaped(&self, value: &Expr, shape: Shape, partition: &str) -> Option<String> {
        let text = self.portable(value.span);
        let elements = match &value.kind {
            ExprKind::Tuple(elements) => elements,
            ExprKind::Object(_) | ExprKind::Null => return None,
            ExprKind::For(each) if each.key.is_some() => return None,
            _ => return Some(computed(&text, shape)),
        };
        let entry = |(position, element): (usize, &Expr)| {
            let part = |name| element.item(name).map(|item| &item.value);
            let key = match shape {
                Shape::OnlyElement => return None,
                Shape::KeyedByName => {
                    part("name").map_or(key_text(&format!("item{position}")), |name| self.as_key(name))
                }
                Shape::KeyedByPolicy => key_text(&self.policy(element, partition).1),
                Shape::Tags => return Some((self.as_key(part("key")?), self.portable(part("value")?.span))),
            };
            Some((key, self.portable(element.span)))
        };
        let is_literal =
            |element: &Expr| matches!(shape, Shape::KeyedByPolicy) || matches!(element.kind, ExprKind::Object(_));
        let entries = elements.iter().enumerate().map(entry).collect::<Option<Vec<_>>>();
        // Writing the list anew would lose the comments between its elements.
        let has_comments =
            |from: u32, to: u32| self.whole_text(value.span.file)[from as usize..to as usize].contains(['#', '/']);
        let ends = std::iter::once(value.span.start).chain(elements.iter().map(|element| element.span.end));
        let is_commented = ends
            .zip(elements.iter().map(|element| element.span.start).chain([value.span.end]))
            .any(|(from, to)| has_comments(from, to));
        Some(match (shape, elements.as_slice(), entries) {
            (_, [], _) => "{}".into(),
            (Shape::OnlyElement, [only], _) if !is_commented => self.portable(only.span),
            (_, _, Some(entries)) if elements.iter().all(is_literal) && is_commented => {
                self.keyed_in_place(value, elements, &entries, shape)?
            }
            (_, _, Some(entries)) if elements.iter().all(is_literal) => {
                let lines: String =
                    entries.iter().map(|(key, value)| format!("  {key} = {}\n", indented(value, "  "))).collect();
                format!("{{\n{lines}}}")
            }
            _ => computed(&text, shape),
        })
    }

    /// The list's own text, with braces for its brackets and a key before each element.
    fn keyed_in_place(
        &self,
        list: &Expr,
        elements: &[Expr],
        entries: &[(String, String)],
        shape: Shape,
    ) -> Option<String> {
        if matches!(shape, Shape::Tags) {
            return Some(computed(&self.portable(list.span), shape));
        }
        let mut text = format!("{{{}}}", self.text(list.span).strip_prefix('[')?.strip_suffix(']')?);
        for (element, (key, _)) in elements.iter().zip(entries).rev() {
            text.insert_str((element.span.start - list.span.start) as usize, &format!("{key} = "));
        }
        Some(if text.contains("<<") { text } else { text.replace(&format!("\n{}", self.indent(list.span)), "\n") })
    }

    fn as_key(&self, name: &Expr) -> String {
        name.as_str().map_or_else(|| format!("({})", self.text(name.span)), key_text)
    }

    /// A policy's ARN, if the source spells it, and a name for it.
    pub fn policy(&self, written: &Expr, partition: &str) -> (Option<String>, String) {
        let piece = |part: &TemplatePart| match part {
            TemplatePart::Text(text) => Some(text.to_string()),
            TemplatePart::Interpolation(expr) => {
                self.text(expr.span).ends_with("partition").then(|| partition.to_owned())
            }
            _ => None,
        };
        let arn = match &written.kind {
            ExprKind::Template(parts) => parts.iter().map(piece).collect(),
            _ => written.as_str().map(str::to_owned),
        };
        let from_code = || {
            self.text(written.span)
                .trim_end_matches(".arn")
                .replace(|c: char| !c.is_ascii_alphanumeric(), "_")
                .trim_matches('_')
                .to_owned()
        };
        let name = arn.as_deref().and_then(|arn| arn.rsplit('/').next()).map_or_else(from_code, str::to_owned);
        (arn, name)
    }
}

/// An expression that reshapes a value which is not written out.
fn computed(text: &str, shape: Shape) -> String {
    match shape {
        Shape::OnlyElement => format!("merge({text}...)"),
        Shape::KeyedByName => format!("{{ for key, item in {text} : try(item.name, key) => item }}"),
        Shape::KeyedByPolicy => format!("{{ for arn in {text} : basename(arn) => arn }}"),
        Shape::Tags => format!("{{ for tag in {text} : tag.key => tag.value }}"),
    }
}
