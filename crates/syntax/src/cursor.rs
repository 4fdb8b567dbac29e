//! The parser's position in the text, and the reading of single tokens.

use crate::{FileId, MAX_NESTING, Parsed, Span, SyntaxError};

pub(crate) struct Cursor<'t> {
    text: &'t str,
    file: FileId,
    /// Where the text starts in its file.
    offset: usize,
    pub position: usize,
    /// Inside brackets a line break is only space; in a body or an object it ends the item.
    pub ignores_newlines: bool,
    pub depth: usize,
    pub comments: Vec<Span>,
}

impl<'t> Cursor<'t> {
    pub fn new(text: &'t str, file: FileId) -> Self {
        Cursor { text, file, offset: 0, position: 0, ignores_newlines: false, depth: 0, comments: Vec::new() }
    }

    /// For a text that is embedded in its file, as in a JSON string.
    pub fn starting_at(self, offset: usize) -> Self {
        Cursor { offset, ..self }
    }

    pub fn rest(&self) -> &'t str {
        self.text.get(self.position..).unwrap_or_default()
    }

    pub fn byte_at(&self, offset: usize) -> Option<u8> {
        self.text.as_bytes().get(self.position + offset).copied()
    }

    pub fn text_from(&self, start: usize) -> &'t str {
        self.text.get(start..self.position).unwrap_or_default()
    }

    pub fn span_from(&self, start: usize) -> Span {
        Span::new(self.file, self.offset + start..self.offset + self.position)
    }

    pub fn error<T>(&self, message: impl Into<String>) -> Parsed<T> {
        self.error_at(self.position, message)
    }

    pub fn error_at<T>(&self, position: usize, message: impl Into<String>) -> Parsed<T> {
        let at = self.offset + position;
        Err(SyntaxError { span: Span::new(self.file, at..at), message: message.into() })
    }

    /// Moves past space and comments, and gives the next byte.
    pub fn peek(&mut self) -> Option<u8> {
        loop {
            match (self.byte_at(0)?, self.byte_at(1)) {
                (b' ' | b'\t', _) | (b'\r', Some(b'\n')) => self.position += 1,
                (b'\n', _) if self.ignores_newlines => self.position += 1,
                (b'#', _) | (b'/', Some(b'/')) => {
                    let rest = self.rest();
                    self.skip_comment(memchr::memchr(b'\n', rest.as_bytes()).unwrap_or(rest.len()));
                }
                (b'/', Some(b'*')) => match self.rest().get(2..).and_then(|inside| inside.find("*/")) {
                    Some(length) => self.skip_comment(length + 4),
                    None => return Some(b'/'),
                },
                (byte, _) => return Some(byte),
            }
        }
    }

    fn skip_comment(&mut self, length: usize) {
        let start = self.position;
        self.position += length;
        // Looking ahead passes a comment twice.
        if self.comments.last().is_none_or(|last| (last.start as usize) < start) {
            self.comments.push(self.span_from(start));
        }
    }

    /// Like `peek`, and moves past line breaks too.
    pub fn peek_past_newlines(&mut self) -> Option<u8> {
        while self.peek()? == b'\n' {
            self.position += 1;
        }
        self.byte_at(0)
    }

    /// Takes `token` if it is the very next text.
    pub fn take(&mut self, token: &str) -> bool {
        let found = self.rest().starts_with(token);
        if found {
            self.position += token.len();
        }
        found
    }

    /// Takes `token` if it comes next after any space.
    pub fn eat(&mut self, token: &str) -> bool {
        self.peek();
        self.take(token)
    }

    pub fn expect(&mut self, token: &str, purpose: &str) -> Parsed<()> {
        if self.eat(token) { Ok(()) } else { self.error(format!("expected `{token}` {purpose}")) }
    }

    pub fn identifier(&mut self) -> Option<&'t str> {
        self.peek();
        let rest = self.rest();
        if !rest.starts_with(|first| first == '_' || unicode_ident::is_xid_start(first)) {
            return None;
        }
        let continues = |c: char| c.is_ascii_alphanumeric() || c == '-' || unicode_ident::is_xid_continue(c);
        let (name, _) = rest.split_at(rest.find(|c| !continues(c)).unwrap_or(rest.len()));
        self.position += name.len();
        Some(name)
    }

    pub fn expect_identifier(&mut self, what: &str) -> Parsed<&'t str> {
        self.identifier().map_or_else(|| self.error(format!("expected {what}")), Ok)
    }

    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.peek();
        let start = self.position;
        let found = self.identifier() == Some(keyword);
        if !found {
            self.position = start;
        }
        found
    }

    /// Counts one more level of the tree, so that nothing that walks it can exhaust the stack.
    pub fn descend(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            return self.error(format!("nested more than {MAX_NESTING} levels deep, which is ekslint's limit"));
        }
        Ok(())
    }

    /// Parses something one level down, with its own treatment of line breaks.
    pub fn nested<T>(&mut self, ignores_newlines: bool, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let outer = (self.ignores_newlines, self.depth);
        self.ignores_newlines = ignores_newlines;
        self.descend()?;
        let parsed = parse(self);
        (self.ignores_newlines, self.depth) = outer;
        parsed
    }
}
