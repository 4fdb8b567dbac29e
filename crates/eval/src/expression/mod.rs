//! Expressions.

mod call;
mod conditional;
mod failed;
mod loops;
mod operators;
mod reference;
mod statement;
mod template;
mod traversal;

use ekslint_syntax::{Expr, ExprKind, ObjectItem, Span};
use ekslint_value::{Fault, Hidden, MAX_DEPTH, MAX_WEIGHT, Number, Role, SmolStr, Type, Value, Waypoint};

use crate::evaluator::{Evaluated, Evaluator, Stop};
use crate::expansion::Member;
use crate::instance::Instance;
pub(crate) use loops::elements;

/// Where an expression is evaluated.
#[derive(Clone, Copy)]
pub(crate) struct Scope<'s> {
    pub evaluator: &'s Evaluator<'s>,
    pub instance: &'s Instance,
    names: Option<&'s Binding<'s>>,
    /// Present in a template file, whose spans point into no source and which sees only these variables.
    template_variables: Option<&'s Value>,
    /// Resources with `count` or `for_each` have no instances, as at the end of a destroy.
    is_torn_down: bool,
    /// A part that fails gives an unknown value, and evaluation goes on.
    outlives_errors: bool,
}

/// A name that a `for`, a `dynamic` block, `count` or `for_each` gives.
struct Binding<'s> {
    name: &'s str,
    value: Value,
    outer: Option<&'s Binding<'s>>,
}

impl<'s> Scope<'s> {
    pub fn new(evaluator: &'s Evaluator<'s>, instance: &'s Instance) -> Scope<'s> {
        Scope {
            evaluator,
            instance,
            names: None,
            template_variables: None,
            is_torn_down: false,
            outlives_errors: false,
        }
    }

    /// The same module instance, with no names bound.
    pub fn top(&self) -> Scope<'s> {
        Scope::new(self.evaluator, self.instance)
    }

    pub fn with<T>(&self, name: &str, value: Value, then: impl FnOnce(&Scope) -> T) -> T {
        then(&Scope { names: Some(&Binding { name, value, outer: self.names }), ..*self })
    }

    pub fn with_member<T>(&self, member: &Member, then: impl FnOnce(&Scope) -> T) -> T {
        match &member.binding {
            Some((name, value)) => self.with(name, value.clone(), then),
            None => then(self),
        }
    }

    fn bound(&self, name: &str) -> Option<&Value> {
        let mut bindings = std::iter::successors(self.names, |binding| binding.outer);
        bindings.find(|binding| binding.name == name).map(|binding| &binding.value)
    }

    pub fn evaluate(&self, expr: &Expr) -> Evaluated {
        if self.outlives_errors { self.evaluate_past_errors(expr) } else { self.evaluate_by_kind(expr) }
    }

    fn evaluate_by_kind(&self, expr: &Expr) -> Evaluated {
        self.evaluator.nested(expr.span, || match &expr.kind {
            ExprKind::Null => Ok(Value::null()),
            ExprKind::Bool(flag) => {
                Ok(self.literal(Value::bool(*flag), if *flag { "true" } else { "false" }.into(), expr))
            }
            ExprKind::Number(digits) => Ok(self.literal(Value::number(Number::parse(digits)), digits.clone(), expr)),
            ExprKind::String(text) => Ok(self.literal(Value::string(text.clone()), text.clone(), expr)),
            ExprKind::Template(parts) => self.template(parts, expr.span),
            ExprKind::Name(name) => self.reference(name, &[], expr.span),
            ExprKind::Tuple(elements) => {
                let items = elements.iter().map(|element| self.evaluate(element)).collect::<Evaluated<_>>()?;
                self.lift(Value::tuple(items).within_limits(), expr.span)
            }
            ExprKind::Object(items) => self.object(items, expr.span),
            ExprKind::Traversal(base, steps) => match &base.kind {
                ExprKind::Name(name) => self.reference(name, steps, expr.span),
                _ => self.traverse(self.evaluate(base)?, steps),
            },
            ExprKind::Call(call) => self.call(call, expr.span),
            ExprKind::Unary(operator, operand) => self.unary(*operator, operand),
            ExprKind::Binary(operator, operands) => self.binary(*operator, operands, expr.span),
            ExprKind::Conditional(parts) => self.conditional(parts),
            ExprKind::For(each) => self.for_expression(each, expr.span),
            ExprKind::Parenthesized(inner) => self.evaluate(inner),
        })
    }

    fn is_users(&self, span: Span) -> bool {
        self.template_variables.is_none() && self.evaluator.configuration().sources.is_users(span)
    }

    fn literal(&self, value: Value, name: SmolStr, expr: &Expr) -> Value {
        match self.is_users(expr.span) {
            true => value.through(Waypoint { role: Role::Literal, name, span: expr.span, is_users: false }),
            false => value,
        }
    }

    /// Adds a place to a value's origin.
    pub fn pass(&self, value: Value, role: Role, name: SmolStr, span: Span) -> Value {
        if self.template_variables.is_some() {
            value
        } else {
            value.through(Waypoint { role, name, span, is_users: self.is_users(span) })
        }
    }

    fn object(&self, items: &[ObjectItem], span: Span) -> Evaluated {
        let (mut entries, mut culprits, mut is_sensitive) = (Vec::with_capacity(items.len()), Vec::new(), false);
        for item in items {
            let key = match &item.key.kind {
                ExprKind::String(key) => Value::string(key.clone()),
                _ => self.evaluate_as(&item.key, &Type::String)?,
            };
            let value = self.evaluate(&item.value)?;
            is_sensitive |= key.sensitive;
            match key.as_str().map(SmolStr::from) {
                Some(name) => {
                    let shown = if key.sensitive { key.to_string().into() } else { name.clone() };
                    entries.push((name, self.pass(value, Role::Key, shown, item.span())));
                }
                None => culprits.push(self.pass(key, Role::Key, "a key".into(), item.span())),
            }
        }
        match culprit(&culprits) {
            Some(culprit) => Ok(culprit.hide_as(Hidden::default())),
            None => self.lift(Value::object(entries).sensitive_if(is_sensitive).within_limits(), span),
        }
    }

    /// Evaluates an operand, which may not be null.
    fn evaluate_as(&self, expr: &Expr, ty: &Type) -> Evaluated {
        self.converted(&self.evaluate(expr)?, ty, expr.span)
    }

    /// The same where Terraform does not look at the type of an unknown value.
    fn evaluate_loosely(&self, expr: &Expr, ty: &Type) -> Evaluated {
        self.converted_loosely(&self.evaluate(expr)?, ty, expr.span)
    }

    fn converted_loosely(&self, value: &Value, ty: &Type, span: Span) -> Evaluated {
        let converted = self.converted(value, ty, span);
        if converted.is_err() && value.is_unknown() { Ok(value.hide_as(Hidden::of(ty.clone()))) } else { converted }
    }

    /// Converts an operand, which may not be null.
    pub fn converted(&self, value: &Value, ty: &Type, span: Span) -> Evaluated {
        if value.is_null() {
            return Err(Stop::Invalid(span, "a value is null where one is needed".into()));
        }
        if value.hidden().is_some_and(|hidden| !hidden.bounds.not_null || hidden.ty != *ty) {
            self.risk_if(value.is_undecided());
        }
        self.lift(value.convert(ty), span)
    }

    /// Notes a step that fails for some values of an undecided operand.
    fn risk_if(&self, is_risky: bool) {
        self.evaluator.risks.update(|risks| risks + u64::from(is_risky));
    }

    fn lift(&self, result: Result<Value, Fault>, span: Span) -> Evaluated {
        result.map_err(|fault| match fault {
            Fault::Invalid(message) => Stop::Invalid(span, message),
            Fault::NothingToCoalesce => Stop::Invalid(span, "coalesce has nothing to return".into()),
            Fault::TooLarge => {
                let message = format!("a value passes ekslint's limit of {MAX_WEIGHT} parts or {MAX_DEPTH} levels");
                self.evaluator.refuse(span, message)
            }
        })
    }
}

/// Of several hidden values that each keep a result from being known, the one to name: an unknown one if there is any.
fn culprit(hidden: &[Value]) -> Option<Value> {
    Value::first_unknown(hidden).or_else(|| hidden.first().cloned())
}

/// Sets aside an error that Terraform reports only if it comes to need the value.
fn tentatively(result: Evaluated) -> Evaluated<Evaluated> {
    if matches!(result, Err(Stop::Abort)) { Err(Stop::Abort) } else { Ok(result) }
}
