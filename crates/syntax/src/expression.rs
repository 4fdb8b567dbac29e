//! Expressions: operators, traversals, calls and collections.

use smol_str::SmolStr;

use crate::cursor::{Cursor, Newlines};
use crate::{BinaryOp, Call, Expr, ExprKind, For, Loop, ObjectItem, Parsed, Step, StepKind, UnaryOp};

/// A binary operator as it is written.
struct Operator {
    kind: BinaryOp,
    length: usize,
    /// A higher number binds tighter.
    precedence: u8,
}

impl Cursor<'_> {
    pub(crate) fn whole_expression(&mut self) -> Parsed<Expr> {
        self.newlines = Newlines::AreSpace;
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
        self.deeper(1, |cursor| {
            let if_true = cursor.expression()?;
            cursor.expect(":", "and the result for a false condition")?;
            let if_false = cursor.expression()?;
            let span = condition.span.to(if_false.span);
            Ok(Expr { kind: ExprKind::Conditional(Box::new([condition, if_true, if_false])), span })
        })
    }

    /// Operators that bind tighter than `weakest`, grouped from the left.
    fn binary(&mut self, weakest: u8) -> Parsed<Expr> {
        let mut left = self.operand()?;
        // Each operator in a chain puts the first operand one level deeper.
        let mut chain_length = 0;
        while let Some(operator) = self.operator()
            && operator.precedence > weakest
        {
            self.position += operator.length;
            chain_length += 1;
            let right = self.deeper(chain_length, |cursor| cursor.binary(operator.precedence))?;
            let span = left.span.to(right.span);
            left = Expr { kind: ExprKind::Binary(operator.kind, Box::new([left, right])), span };
        }
        Ok(left)
    }

    /// The operator that comes next, without taking it.
    fn operator(&mut self) -> Option<Operator> {
        let operator = match (self.peek()?, self.byte_at(1)) {
            (b'|', Some(b'|')) => Operator { kind: BinaryOp::Or, length: 2, precedence: 1 },
            (b'&', Some(b'&')) => Operator { kind: BinaryOp::And, length: 2, precedence: 2 },
            (b'=', Some(b'=')) => Operator { kind: BinaryOp::Equal, length: 2, precedence: 3 },
            (b'!', Some(b'=')) => Operator { kind: BinaryOp::NotEqual, length: 2, precedence: 3 },
            (b'<', Some(b'=')) => Operator { kind: BinaryOp::LessOrEqual, length: 2, precedence: 4 },
            (b'>', Some(b'=')) => Operator { kind: BinaryOp::GreaterOrEqual, length: 2, precedence: 4 },
            (b'<', _) => Operator { kind: BinaryOp::Less, length: 1, precedence: 4 },
            (b'>', _) => Operator { kind: BinaryOp::Greater, length: 1, precedence: 4 },
            (b'+', _) => Operator { kind: BinaryOp::Add, length: 1, precedence: 5 },
            (b'-', _) => Operator { kind: BinaryOp::Subtract, length: 1, precedence: 5 },
            (b'*', _) => Operator { kind: BinaryOp::Multiply, length: 1, precedence: 6 },
            (b'/', _) => Operator { kind: BinaryOp::Divide, length: 1, precedence: 6 },
            (b'%', _) => Operator { kind: BinaryOp::Remainder, length: 1, precedence: 6 },
            _ => return None,
        };
        Some(operator)
    }

    fn operand(&mut self) -> Parsed<Expr> {
        let operator = match self.peek() {
            Some(b'!') => UnaryOp::Not,
            Some(b'-') => UnaryOp::Negate,
            _ => return self.traversal(),
        };
        let start = self.position;
        self.position += 1;
        let operand = self.deeper(1, Self::operand)?;
        Ok(Expr { span: self.span_from(start).to(operand.span), kind: ExprKind::Unary(operator, Box::new(operand)) })
    }

    fn traversal(&mut self) -> Parsed<Expr> {
        let base = self.term()?;
        let steps = self.steps()?;
        let Some(last) = steps.last() else { return Ok(base) };
        let span = base.span.to(last.span);
        Ok(Expr { kind: ExprKind::Traversal(Box::new(base), steps), span })
    }

    fn steps(&mut self) -> Parsed<Vec<Step>> {
        let mut steps = Vec::new();
        loop {
            let step = if self.at_dot() {
                self.dotted_step()?
            } else if self.peek() == Some(b'[') {
                self.bracketed_step()?
            } else {
                return Ok(steps);
            };
            // Most references have one step, and a first push would make room for four.
            if steps.is_empty() {
                steps.reserve_exact(1);
            }
            steps.push(step);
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
        let mut each = Vec::new();
        let mut span = self.span_from(start);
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
            let each = self.deeper(1, Self::steps)?;
            return Ok(Step { span: each.last().map_or(span, |last| span.to(last.span)), kind: StepKind::Splat(each) });
        }
        let key = self.enclosed("]", "to close the index")?;
        Ok(Step { kind: StepKind::Index(Box::new(key)), span: self.span_from(start) })
    }

    fn enclosed(&mut self, closer: &str, purpose: &str) -> Parsed<Expr> {
        self.nested(Newlines::AreSpace, |cursor| {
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
            Some(b'<') if self.byte_at(1) == Some(b'<') => return self.heredoc(),
            Some(b'(') => {
                self.position += 1;
                ExprKind::Parenthesized(Box::new(self.enclosed(")", "to close the parentheses")?))
            }
            Some(b'[') => {
                self.position += 1;
                self.nested(Newlines::AreSpace, Self::tuple)?
            }
            Some(b'{') => {
                self.position += 1;
                self.nested(Newlines::AreSpace, Self::object)?
            }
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
            let has_sign = matches!(self.byte_at(1), Some(b'+' | b'-'));
            self.digits_after(if has_sign { 2 } else { 1 });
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
        let word = self.expect_identifier("an expression")?;
        let span = self.span_from(start);
        if !matches!(self.peek(), Some(b'(')) && !self.rest().starts_with("::") {
            let kind = match word {
                "null" => ExprKind::Null,
                "true" => ExprKind::Bool(true),
                "false" => ExprKind::Bool(false),
                _ => ExprKind::Name(word.into()),
            };
            return Ok(Expr { kind, span });
        }
        let name = self.function_name(word)?;
        self.expect("(", "after the function name")?;
        let call = self.nested(Newlines::AreSpace, |cursor| cursor.call(name))?;
        Ok(Expr { kind: ExprKind::Call(Box::new(call)), span: self.span_from(start) })
    }

    /// The whole of a name such as `provider::aws::arn_parse`, without the space that may surround each `::`.
    fn function_name(&mut self, first_word: &str) -> Parsed<SmolStr> {
        if !self.rest().starts_with("::") {
            return Ok(first_word.into());
        }
        let mut name = String::from(first_word);
        while self.eat("::") {
            name.push_str("::");
            name.push_str(self.expect_identifier("a function name after `::`")?);
        }
        Ok(name.into())
    }

    fn call(&mut self, name: SmolStr) -> Parsed<Call> {
        let mut call = Call { name, arguments: Vec::new(), expands_last: false };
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
        self.newlines = Newlines::EndItems;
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
        let mut key = None;
        if closer == "}" {
            key = Some(self.expression()?);
            self.expect("=>", "between the key and its value")?;
        }
        let value = self.expression()?;
        let groups = key.is_some() && self.eat("...");
        let filter = if self.eat_keyword("if") { Some(self.expression()?) } else { None };
        self.expect(closer, "to close the `for` expression")?;
        Ok(ExprKind::For(Box::new(For { over, key, value, groups, filter })))
    }

    /// What follows `for`, up to the end of the collection.
    pub(crate) fn loop_header(&mut self) -> Parsed<Loop> {
        let mut key_name = None;
        let mut value_name = self.expect_identifier("a name after `for`")?.into();
        if self.eat(",") {
            key_name = Some(value_name);
            value_name = self.expect_identifier("a second name")?.into();
        }
        if !self.eat_keyword("in") {
            return self.error("expected `in` after the names");
        }
        Ok(Loop { key_name, value_name, collection: self.expression()? })
    }
}
