//! Quoted strings, heredocs and template files.
//!
//! A template is read as a flat run of pieces first, because strip markers and a heredoc's indentation act across
//! directives. The pieces are then nested.

use std::borrow::Cow;
use std::vec::IntoIter;

use crate::cursor::Cursor;
use crate::{Expr, ExprKind, Loop, Parsed, TemplatePart};

enum Piece<'t> {
    /// At most one line, since a strip marker reaches no further.
    Text(Cow<'t, str>),
    Interpolation(Expr),
    If(Expr),
    For(Loop),
    Closer(Closer),
}

#[derive(Clone, Copy, PartialEq)]
enum Closer {
    Else,
    EndIf,
    EndFor,
}

#[derive(Clone, Copy, PartialEq)]
enum Form<'t> {
    Quoted,
    Heredoc { marker: &'t str },
    Bare,
}

impl<'t> Cursor<'t> {
    pub(crate) fn quoted_template(&mut self) -> Parsed<Expr> {
        let start = self.position;
        self.position += 1;
        let plain = self.plain_text(Form::Quoted);
        if self.take("\"") {
            return Ok(Expr { kind: ExprKind::String(plain.into()), span: self.span_from(start) });
        }
        self.position = start + 1;
        let pieces = self.pieces(Form::Quoted, start)?;
        self.assemble(pieces, start)
    }

    pub(crate) fn heredoc(&mut self) -> Parsed<Expr> {
        let start = self.position;
        self.position += "<<".len();
        let is_indented = self.take("-");
        let marker = self.expect_identifier("the heredoc's marker")?;
        if !(self.take("\n") || self.take("\r\n")) {
            return self.error("expected a line break after the heredoc's marker");
        }
        let mut pieces = self.pieces(Form::Heredoc { marker }, start)?;
        if is_indented {
            remove_indentation(&mut pieces);
        }
        self.assemble(pieces, start)
    }

    pub(crate) fn bare_template(&mut self) -> Parsed<Expr> {
        let pieces = self.pieces(Form::Bare, 0)?;
        self.assemble(pieces, 0)
    }

    fn pieces(&mut self, form: Form, start: usize) -> Parsed<Vec<Piece<'t>>> {
        let mut pieces = Vec::new();
        let (mut strips_next, mut starts_line) = (false, true);
        while !self.take_end(form, starts_line, start)? {
            let is_interpolation = self.take("${");
            if is_interpolation || self.take("%{") {
                if self.take("~")
                    && let Some(Piece::Text(before)) = pieces.last_mut()
                {
                    *before = before.trim_end().to_owned().into();
                }
                let (piece, strips) = self.nested(true, |cursor| cursor.sequence(is_interpolation))?;
                pieces.push(piece);
                (strips_next, starts_line) = (strips, false);
            } else {
                let text = self.text(form)?;
                starts_line = text.ends_with('\n');
                pieces.push(Piece::Text(if strips_next { text.trim_start().to_owned().into() } else { text }));
                strips_next = false;
            }
        }
        Ok(pieces)
    }

    fn take_end(&mut self, form: Form, starts_line: bool, start: usize) -> Parsed<bool> {
        match (form, self.byte_at(0)) {
            (Form::Bare, next) => Ok(next.is_none()),
            (Form::Quoted, None | Some(b'\n' | b'\r')) => self.error_at(start, "this string is not closed on its line"),
            (Form::Quoted, _) => Ok(self.take("\"")),
            (Form::Heredoc { .. }, None) => {
                self.error_at(start, "this heredoc is never closed by its marker and a line break")
            }
            (Form::Heredoc { .. }, _) if !starts_line => Ok(false),
            (Form::Heredoc { marker }, _) => {
                let last_line = self.rest().split_once('\n').filter(|(line, _)| line.trim() == marker);
                self.position += last_line.map_or(0, |(line, _)| line.trim_end_matches('\r').len());
                Ok(last_line.is_some())
            }
        }
    }

    /// Text up to the next byte that may mean something.
    fn plain_text(&mut self, form: Form) -> &'t str {
        let start = self.position;
        let is_plain = |byte: &u8| match byte {
            b'$' | b'%' | b'\n' => false,
            b'"' | b'\\' | b'\r' => form != Form::Quoted,
            _ => true,
        };
        self.position += self.rest().bytes().take_while(is_plain).count();
        self.text_from(start)
    }

    /// Text with its escapes resolved, up to a sequence or the end of the line.
    fn text(&mut self, form: Form) -> Parsed<Cow<'t, str>> {
        let mut text = Cow::Borrowed(self.plain_text(form));
        loop {
            match (self.byte_at(0), self.byte_at(1)) {
                _ if self.take("$${") => text += "${",
                _ if self.take("%%{") => text += "%{",
                (Some(b'$' | b'%'), Some(b'{')) => return Ok(text),
                _ if self.take("$") => text += "$",
                _ if self.take("%") => text += "%",
                _ if self.take("\\") => text.to_mut().push(self.escape()?),
                _ if form != Form::Quoted && self.take("\n") => return Ok(text + "\n"),
                _ => return Ok(text),
            }
            text += self.plain_text(form);
        }
    }

    fn escape(&mut self) -> Parsed<char> {
        let code_point = |digits: usize| {
            let hex = self.rest().get(1..=digits).filter(|hex| !hex.starts_with('+'))?;
            Some((char::from_u32(u32::from_str_radix(hex, 16).ok()?)?, digits + 1))
        };
        let escape = match self.byte_at(0) {
            Some(b'n') => Some(('\n', 1)),
            Some(b'r') => Some(('\r', 1)),
            Some(b't') => Some(('\t', 1)),
            Some(byte @ (b'"' | b'\\')) => Some((byte.into(), 1)),
            Some(b'u') => code_point(4),
            Some(b'U') => code_point(8),
            _ => None,
        };
        let Some((character, length)) = escape else {
            return self.error_at(self.position - 1, "not an escape sequence; write a backslash as `\\\\`");
        };
        self.position += length;
        Ok(character)
    }

    /// What follows `${` or `%{`, and whether it ends with a strip marker.
    fn sequence(&mut self, is_interpolation: bool) -> Parsed<(Piece<'t>, bool)> {
        let piece = if is_interpolation {
            Piece::Interpolation(self.expression()?)
        } else {
            match self.identifier() {
                Some("if") => Piece::If(self.expression()?),
                Some("for") => Piece::For(self.loop_header()?),
                Some("else") => Piece::Closer(Closer::Else),
                Some("endif") => Piece::Closer(Closer::EndIf),
                Some("endfor") => Piece::Closer(Closer::EndFor),
                _ => return self.error("expected `if`, `else`, `endif`, `for` or `endfor`"),
            }
        };
        let strips = self.eat("~}");
        if !strips {
            self.expect("}", "to close the interpolation or directive")?;
        }
        Ok((piece, strips))
    }

    fn assemble(&mut self, pieces: Vec<Piece>, start: usize) -> Parsed<Expr> {
        let piece_count = pieces.len();
        let (mut parts, _) = self.parts_until(&mut pieces.into_iter(), &[None], start)?;
        let kind = match parts.pop() {
            None => ExprKind::String("".into()),
            Some(TemplatePart::Text(text)) if parts.is_empty() => ExprKind::String(text),
            Some(TemplatePart::Interpolation(only)) if piece_count == 1 => ExprKind::Parenthesized(Box::new(only)),
            Some(last) => {
                parts.push(last);
                ExprKind::Template(parts)
            }
        };
        Ok(Expr { kind, span: self.span_from(start) })
    }

    /// Nests pieces up to one of `closers`, where `None` is the end of the template.
    fn parts_until(
        &mut self,
        pieces: &mut IntoIter<Piece>,
        closers: &[Option<Closer>],
        start: usize,
    ) -> Parsed<(Vec<TemplatePart>, Option<Closer>)> {
        let mut parts = Vec::new();
        let closer = loop {
            let mut text = String::new();
            let next = pieces.find(|piece| match piece {
                Piece::Text(line) => {
                    text.push_str(line);
                    false
                }
                _ => true,
            });
            if !text.is_empty() {
                parts.push(TemplatePart::Text(text.into()));
            }
            let mut inside = |closers| self.nested(true, |cursor| cursor.parts_until(pieces, closers, start));
            parts.push(match next {
                None | Some(Piece::Text(_)) => break None,
                Some(Piece::Closer(closer)) => break Some(closer),
                Some(Piece::Interpolation(expr)) => TemplatePart::Interpolation(expr),
                Some(Piece::For(over)) => TemplatePart::For(Box::new(over), inside(&[Some(Closer::EndFor)])?.0),
                Some(Piece::If(condition)) => {
                    let (then, closer) = inside(&[Some(Closer::Else), Some(Closer::EndIf)])?;
                    let has_else = closer == Some(Closer::Else);
                    let otherwise = if has_else { inside(&[Some(Closer::EndIf)])?.0 } else { Vec::new() };
                    TemplatePart::If(Box::new(condition), then, otherwise)
                }
            });
        };
        if !closers.contains(&closer) {
            return self.error_at(start, "the `%{ if }` and `%{ for }` directives of this template are not balanced");
        }
        Ok((parts, closer))
    }
}

/// Removes the indentation that all lines share. Blank lines neither count nor change.
fn remove_indentation(pieces: &mut [Piece]) {
    let (mut starts_line, mut shared) = (true, usize::MAX);
    let mut lines = Vec::new();
    for piece in pieces {
        let is_first = starts_line;
        starts_line = matches!(piece, Piece::Text(text) if text.ends_with('\n'));
        match piece {
            _ if !is_first => {}
            Piece::Text(text) if starts_line && text.trim().is_empty() => {}
            Piece::Text(text) => {
                shared = shared.min(text.chars().take_while(|c| c.is_whitespace()).count());
                lines.push(text);
            }
            _ => shared = 0,
        }
    }
    for line in lines {
        *line = line.chars().skip(shared).collect::<String>().into();
    }
}
