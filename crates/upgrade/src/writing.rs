//! Adds, removes and comments out items, in the layout of the text around them.

use ekslint_syntax::{Expr, ExprKind, Span};

use crate::folder::{Edited, Folder};
use crate::objects::{Item, Literal};

/// A key as HCL writes it.
pub(crate) fn key_text(key: &str) -> String {
    let is_name = key.starts_with(|c: char| c.is_ascii_alphabetic())
        && key.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    if is_name && key != "for" { key.into() } else { format!("{key:?}") }
}

/// Indents all lines but the first. A heredoc's text must stay as it is.
pub(crate) fn indented(text: &str, indent: &str) -> String {
    if text.contains("<<") { text.into() } else { text.replace('\n', &format!("\n{indent}")) }
}

/// Whether it is a literal false, null or empty value.
pub(crate) fn is_off(value: &Expr) -> bool {
    match &value.kind {
        ExprKind::Null => true,
        ExprKind::Tuple(elements) => elements.is_empty(),
        ExprKind::Object(items) => items.is_empty(),
        _ => value.as_bool() == Some(false) || value.as_str() == Some(""),
    }
}

impl Folder {
    fn line_start(&self, span: Span) -> usize {
        self.whole_text(span.file)[..span.start as usize].rfind('\n').map_or(0, |at| at + 1)
    }

    /// The white space that starts the span's line.
    pub fn indent(&self, span: Span) -> &str {
        let line = &self.whole_text(span.file)[self.line_start(span)..];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    fn starts_line(&self, span: Span) -> bool {
        self.line_start(span) + self.indent(span).len() == span.start as usize
    }

    /// An expression's text, as if it started a line with no indent.
    pub fn portable(&self, span: Span) -> String {
        let text = self.text(span).replace("\r\n", "\n");
        match text.contains("<<") {
            // A heredoc's closing word needs its line to itself.
            true if text.starts_with("<<") => format!("({}\n)", text.trim_end()),
            true => text,
            false => text.replace(&format!("\n{}", self.indent(span)), "\n"),
        }
    }

    pub fn replace_value(&mut self, span: Span, text: &str) -> Edited {
        self.replace(span, &indented(text, self.indent(span)))
    }

    pub fn insert(&mut self, literal: &Literal, name: &str, value: &str) -> Edited {
        let closing = Span { start: literal.span.end - 1, ..literal.span };
        let at = |offset: usize| Span::new(literal.span.file, offset..offset);
        let outer = self.indent(literal.span).to_owned();
        let last = literal.items.last().map(Item::span);
        let inner =
            last.filter(|&last| self.starts_line(last)).map_or(format!("{outer}  "), |last| self.indent(last).into());
        let line = format!("{inner}{} = {}\n", key_text(name), indented(value, &inner));
        match last {
            _ if self.starts_line(closing) => self.replace(at(self.line_start(closing)), &line),
            Some(last) => {
                self.replace(at(last.end as usize), &format!(", {} = {}", key_text(name), indented(value, &outer)))
            }
            None => self.replace(at(closing.start as usize), &format!("\n{line}{outer}")),
        }
    }

    /// The item with its comma, and what follows that on its line.
    fn with_comma(&self, item: &Item) -> (Span, &str) {
        let (span, text) = (item.span(), self.whole_text(item.name_span.file));
        let end = span.start as usize + self.text(span).trim_end().len();
        let rest = text[end..].trim_start_matches([' ', '\t']);
        let rest = rest.strip_prefix(',').map_or(rest, |rest| rest.trim_start_matches([' ', '\t']));
        (Span { end: (text.len() - rest.len()) as u32, ..span }, rest.split_inclusive('\n').next().unwrap_or_default())
    }

    /// A comment after the item stays.
    pub fn remove(&mut self, item: &Item) -> Edited {
        let (span, rest) = self.with_comma(item);
        let lines = Span::new(span.file, self.line_start(span)..span.end as usize + rest.len());
        self.replace(if self.starts_line(span) && rest.trim().is_empty() { lines } else { span }, "")
    }

    pub fn comment_out(&mut self, item: &Item) -> Edited {
        let (span, rest) = self.with_comma(item);
        let (text, indent) = (self.text(span), self.indent(span));
        let ends_line = rest.trim().is_empty() || rest.starts_with(['#', '/']);
        let commented = if self.starts_line(span) && ends_line {
            let lines = text.split('\n').map(|line| format!("# {}", line.strip_prefix(indent).unwrap_or(line)));
            lines.collect::<Vec<_>>().join(&format!("\n{indent}"))
        } else {
            format!("/* {} */ ", text.trim_end().replace("*/", "* /"))
        };
        self.replace(span, &commented)
    }
}
