//! Walks over the tree: every expression, and the references that they make.

use crate::{Body, Expr, ExprKind, Step, StepKind, TemplatePart};

impl Body {
    /// Calls `visit` on the expression of each attribute, those of nested blocks too.
    pub fn for_each_value<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        self.attributes.iter().for_each(|attribute| visit(&attribute.value));
        self.blocks.iter().for_each(|block| block.body.for_each_value(visit));
    }
}

impl Expr {
    /// Calls `visit` on this expression and on every one inside it.
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        visit(self);
        match &self.kind {
            ExprKind::Null | ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::String(_) | ExprKind::Name(_) => {}
            ExprKind::Template(parts) => walk_parts(parts, visit),
            ExprKind::Tuple(elements) => elements.iter().for_each(|element| element.walk(visit)),
            ExprKind::Object(items) => {
                items.iter().flat_map(|item| [&item.key, &item.value]).for_each(|e| e.walk(visit))
            }
            ExprKind::Traversal(base, steps) => {
                base.walk(visit);
                walk_steps(steps, visit);
            }
            ExprKind::Call(call) => call.arguments.iter().for_each(|argument| argument.walk(visit)),
            ExprKind::Unary(_, inner) | ExprKind::Parenthesized(inner) => inner.walk(visit),
            ExprKind::Binary(_, operands) => operands.iter().for_each(|operand| operand.walk(visit)),
            ExprKind::Conditional(parts) => parts.iter().for_each(|part| part.walk(visit)),
            ExprKind::For(each) => {
                let parts = [Some(&each.over.collection), each.key.as_ref(), Some(&each.value), each.filter.as_ref()];
                parts.into_iter().flatten().for_each(|part| part.walk(visit));
            }
        }
    }

    /// The first name and the steps after it, for an expression such as `var.tags["a"]` or `aws`.
    pub fn as_reference(&self) -> Option<(&str, &[Step])> {
        match &self.kind {
            ExprKind::Name(name) => Some((name, &[])),
            ExprKind::Traversal(base, steps) => match &base.kind {
                ExprKind::Name(name) => Some((name, steps)),
                _ => None,
            },
            _ => None,
        }
    }

    /// Calls `visit` on every reference that has steps. Names that a `for` binds are among them.
    pub fn for_each_reference<'a>(&'a self, visit: &mut dyn FnMut(&'a str, &'a [Step])) {
        self.walk(&mut |expr| match expr.as_reference() {
            Some((name, steps)) if !steps.is_empty() => visit(name, steps),
            _ => {}
        });
    }
}

fn walk_steps<'a>(steps: &'a [Step], visit: &mut dyn FnMut(&'a Expr)) {
    for step in steps {
        match &step.kind {
            StepKind::Attribute(_) => {}
            StepKind::Index(key) => key.walk(visit),
            StepKind::Splat(each) => walk_steps(each, visit),
        }
    }
}

fn walk_parts<'a>(parts: &'a [TemplatePart], visit: &mut dyn FnMut(&'a Expr)) {
    for part in parts {
        match part {
            TemplatePart::Text(_) => {}
            TemplatePart::Interpolation(expr) => expr.walk(visit),
            TemplatePart::If(condition, then, otherwise) => {
                condition.walk(visit);
                walk_parts(then, visit);
                walk_parts(otherwise, visit);
            }
            TemplatePart::For(over, body) => {
                over.collection.walk(visit);
                walk_parts(body, visit);
            }
        }
    }
}
