//! Expressions: operators, traversals, calls and collections.

use crate::cursor::Cursor;
use crate::{BinaryOp, Call, Expr, ExprKind, For, Loop, ObjectItem, Parsed, Step, StepKind, UnaryOp};

impl Cursor<'_> {
    pub(crate) fn whole_expression(&mut self) -> Parsed<Expr> {
        self.ignores_newlines = true;
        let expr = self.expression()?;
        match self.peek() {
            None => Ok(expr),
            Some(_) => self.error("expected the end of the expression"),
        }
    }

    pub(crate) fn expression(&mut self) -> Parsed<Expr> {
        let condition = self.binary(0)?;
        if !self.eat("?") {
            return Ok(condition);
        }
        self.nested(self.ignores_newlines, |cursor| {
            let if_true = cursor.expression()?;
            cursor.expect(":", "and the result for a false condition")?;
            let if_false = cursor.expression()?;
            let span = condition.span.to(if_false.span);
            Ok(Expr { kind: ExprKind::Conditional(Box::new([condition, if_true, if_false])), span })
        })
    }

    /// Operators that bind tighter than `weakest`, grouped from the left.
    fn binary(&mut self, weakest: u8) -> Parsed<Expr> {
        let depth = self.depth;
        let mut left = self.operand()?;
        while let Some((operator, length, strength)) = self.operator().filter(|found| found.2 > weakest) {
            self.position += length;
            self.descend()?;
            let right = self.binary(strength)?;
            left = Expr { span: left.span.to(right.span), kind: ExprKind::Binary(operator, Box::new([left, right])) };
        }
        self.depth = depth;
        Ok(left)
    }

    /// The next operator, with its length and how tightly it binds.
    fn operator(&mut self) -> Option<(BinaryOp, usize, u8)> {
        Some(match (self.peek()?, self.byte_at(1)) {
            (b'|', Some(b'|')) => (BinaryOp::Or, 2, 1),
            (b'&', Some(b'&')) => (BinaryOp::And, 2, 2),
            (b'=', Some(b'=')) => (BinaryOp::Equal, 2, 3),
            (b'!', Some(b'=')) => (BinaryOp::NotEqual, 2, 3),
            (b'<', Some(b'=')) => (BinaryOp::LessOrEqual, 2, 4),
            (b'>', Some(b'=')) => (BinaryOp::GreaterOrEqual, 2, 4),
            (b'<', _) => (BinaryOp::Less, 1, 4),
            (b'>', _) => (BinaryOp::Greater, 1, 4),
            (b'+', _) => (BinaryOp::Add, 1, 5),
            (b'-', _) => (BinaryOp::Subtract, 1, 5),
            (b'*', _) => (BinaryOp::Multiply, 1, 6),
            (b'/', _) => (BinaryOp::Divide, 1, 6),
            (b'%', _) => (BinaryOp::Remainder, 1, 6),
            _ => return None,
        })
    }

    fn operand(&mut self) -> Parsed<Expr> {
        let operator = match self.peek() {
            Some(b'!') => UnaryOp::Not,
            Some(b'-') => UnaryOp::Negate,
            _ => return self.traversal(),
        };
        let start = self.position;
        self.position += 1;
        let operand = self.nested(self.ignores_newlines, Self::operand)?;
        Ok(Expr { span: self.span_from(start).to(operand.span), kind: ExprKind::Unary(operator, Box::new(operand)) })
    }

    fn traversal(&mut self) -> Parsed<Expr> {
        let base = self.term()?;
        let steps = self.steps()?;
        Ok(match steps.last() {
            None => base,
            Some(last) => Expr { span: base.span.to(last.span), kind: ExprKind::Traversal(Box::new(base), steps) },
        })
    }

    fn steps(&mut self) -> Parsed<Vec<Step>> {
        let mut steps = Vec::new();
        loop {
            if self.at_dot() {
                steps.push(self.dotted_step()?);
            } else if self.peek() == Some(b'[') {
                steps.push(self.bracketed_step()?);
            } else {
                return Ok(steps);
            }
        }
    }

    fn at_dot(&mut self) -> bool {
        self.peek() == Some(b'.') && !self.rest().starts_with("...")
    }

    fn dotted_step(&mut self) -> Parsed<Step> {
        let start = self.position;
        self.position += 1;
        if !self.eat("*") {
            return self.name_or_digits(start);
        }
        // The old splat covers only the dotted steps after it.
        let (mut each, mut span) = (Vec::new(), self.span_from(start));
        while self.at_dot() {
            self.position += 1;
            each.push(self.name_or_digits(self.position - 1)?);
            span = self.span_from(start);
        }
        Ok(Step { kind: StepKind::Splat(each), span })
    }

    fn name_or_digits(&mut self, start: usize) -> Parsed<Step> {
        let kind = if self.peek().is_some_and(|byte| byte.is_ascii_digit()) {
            let digits = self.position;
            let index = self.number();
            if self.text_from(digits).contains('.') {
                return self.error_at(digits, "indexes written with dots cannot be chained; use brackets");
            }
            StepKind::Index(Box::new(index))
        } else {
            StepKind::Attribute(self.expect_identifier("an attribute name after the dot")?.into())
        };
        Ok(Step { kind, span: self.span_from(start) })
    }

    fn bracketed_step(&mut self) -> Parsed<Step> {
        let start = self.position;
        self.position += 1;
        if self.eat("*") {
            self.expect("]", "to close the splat")?;
            let span = self.span_from(start);
            let each = self.nested(self.ignores_newlines, Self::steps)?;
            return Ok(Step { span: each.last().map_or(span, |last| span.to(last.span)), kind: StepKind::Splat(each) });
        }
        let key = self.enclosed("]", "to close the index")?;
        Ok(Step { kind: StepKind::Index(Box::new(key)), span: self.span_from(start) })
    }

    fn enclosed(&mut self, closer: &str, purpose: &str) -> Parsed<Expr> {
        self.nested(true, |cursor| {
            let inner = cursor.expression()?;
            cursor.expect(closer, purpose)?;
            Ok(inner)
        })
    }

    fn term(&mut self) -> Parsed<Expr> {
        let first = self.peek();
        let start = self.position;
        let kind = match first {
            Some(b'"') => return self.quoted_template(),
            Some(b'0'..=b'9') => return Ok(self.number()),
            Some(b'\'') => return self.error("strings take double quotes, not single quotes"),
            _ if self.rest().starts_with("<<") => return self.heredoc(),
            _ if self.take("(") => ExprKind::Parenthesized(Box::new(self.enclosed(")", "to close the parentheses")?)),
            _ if self.take("[") => self.nested(true, Self::tuple)?,
            _ if self.take("{") => self.nested(true, Self::object)?,
            _ => return self.name_or_call(),
        };
        Ok(Expr { kind, span: self.span_from(start) })
    }

    fn number(&mut self) -> Expr {
        let start = self.position;
        self.digits_after(0);
        if self.byte_at(0) == Some(b'.') {
            self.digits_after(1);
        }
        if matches!(self.byte_at(0), Some(b'e' | b'E')) {
            self.digits_after(if matches!(self.byte_at(1), Some(b'+' | b'-')) { 2 } else { 1 });
        }
        Expr { kind: ExprKind::Number(self.text_from(start).into()), span: self.span_from(start) }
    }

    /// Moves past `prefix` bytes and the digits after them, if there are such digits.
    fn digits_after(&mut self, prefix: usize) {
        let digits = self.rest().bytes().skip(prefix).take_while(u8::is_ascii_digit).count();
        if digits > 0 {
            self.position += prefix + digits;
        }
    }

    fn name_or_call(&mut self) -> Parsed<Expr> {
        let start = self.position;
        let mut name = self.expect_identifier("an expression")?;
        while self.take("::") {
            self.expect_identifier("a function name after `::`")?;
            name = self.text_from(start);
        }
        let span = self.span_from(start);
        if self.eat("(") {
            let call = self.nested(true, |cursor| cursor.call(name))?;
            return Ok(Expr { kind: ExprKind::Call(Box::new(call)), span: self.span_from(start) });
        }
        let kind = match name {
            "null" => ExprKind::Null,
            "true" | "false" => ExprKind::Bool(name == "true"),
            _ if name.contains(':') => return self.error("expected `(` after the function name"),
            _ => ExprKind::Name(name.into()),
        };
        Ok(Expr { kind, span })
    }

    fn call(&mut self, name: &str) -> Parsed<Call> {
        let mut call = Call { name: name.into(), arguments: Vec::new(), expands_last: false };
        while !self.eat(")") {
            call.arguments.push(self.expression()?);
            call.expands_last = self.eat("...");
            if call.expands_last || !self.eat(",") {
                self.expect(")", "to close the call, or a comma before the next argument")?;
                break;
            }
        }
        Ok(call)
    }

    fn tuple(&mut self) -> Parsed<ExprKind> {
        if self.eat_keyword("for") {
            return self.for_expression("]");
        }
        let mut elements = Vec::new();
        while !self.eat("]") {
            elements.push(self.expression()?);
            if !self.eat(",") {
                self.expect("]", "to close the list, or a comma before the next element")?;
                break;
            }
        }
        Ok(ExprKind::Tuple(elements))
    }

    fn object(&mut self) -> Parsed<ExprKind> {
        let opening = self.position - 1;
        if self.eat_keyword("for") {
            return self.for_expression("}");
        }
        self.ignores_newlines = false;
        let mut items = Vec::new();
        while self.peek_past_newlines().is_some() {
            if self.take("}") {
                return Ok(ExprKind::Object(items));
            }
            let key = self.object_key()?;
            if !self.eat(":") {
                self.expect("=", "between the key and its value")?;
            }
            items.push(ObjectItem { key, value: self.expression()? });
            if !matches!(self.peek(), None | Some(b'\n' | b'}')) && !self.take(",") {
                return self.error("expected a comma or a line break before the next key");
            }
        }
        self.error_at(opening, "this object is never closed")
    }

    /// A bare word is the key itself, not a reference.
    fn object_key(&mut self) -> Parsed<Expr> {
        let Expr { kind, span } = self.expression()?;
        let kind = match kind {
            ExprKind::Name(word) => ExprKind::String(word),
            ExprKind::Null => ExprKind::String("null".into()),
            ExprKind::Bool(word) => ExprKind::String(word.to_string().into()),
            other => other,
        };
        Ok(Expr { kind, span })
    }

    fn for_expression(&mut self, closer: &str) -> Parsed<ExprKind> {
        let over = self.loop_header()?;
        self.expect(":", "after the collection")?;
        let (mut key, mut value) = (None, self.expression()?);
        if closer == "}" {
            self.expect("=>", "between the key and its value")?;
            key = Some(std::mem::replace(&mut value, self.expression()?));
        }
        let groups = key.is_some() && self.eat("...");
        let filter = if self.eat_keyword("if") { Some(self.expression()?) } else { None };
        self.expect(closer, "to close the `for` expression")?;
        Ok(ExprKind::For(Box::new(For { over, key, value, groups, filter })))
    }

    /// What follows `for`, up to the end of the collection.
    pub(crate) fn loop_header(&mut self) -> Parsed<Loop> {
        let (mut key_name, mut value_name) = (None, self.expect_identifier("a name after `for`")?.into());
        if self.eat(",") {
            key_name = Some(std::mem::replace(&mut value_name, self.expect_identifier("a second name")?.into()));
        }
        if !self.eat_keyword("in") {
            return self.error("expected `in` after the names");
        }
        Ok(Loop { key_name, value_name, collection: self.expression()? })
    }
}
