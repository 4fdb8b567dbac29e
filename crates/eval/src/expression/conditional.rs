//! `condition ? a : b`. Both results are evaluated, since each one's type bears on the other.

use ekslint_syntax::{Expr, ExprKind};
use ekslint_value::{Bounds, Cause, Hidden, Kind, Reason, Type, Value, leaves_a_collection_open, unify};

use super::{Scope, tentatively};
use crate::evaluator::{Evaluated, Stop};

impl Scope<'_> {
    pub(super) fn conditional(&self, [condition, if_true, if_false]: &[Expr; 3]) -> Evaluated {
        let span = condition.span.to(if_false.span);
        let condition = self.evaluate_loosely(condition, &Type::Bool)?;
        let Some(is_true) = condition.as_bool() else {
            let results = [tentatively(self.evaluate(if_true))?, tentatively(self.evaluate(if_false))?];
            self.risk_if(condition.is_undecided() && results.iter().any(Result::is_err));
            let or_stand_in = |result: Evaluated, expr: &Expr| {
                // Of a conditional that fails, Terraform keeps more than the type.
                let is_modelled = !is_conditional(expr) || condition.is_undecided();
                let culprit = || if is_modelled { condition.clone() } else { Value::anything(Reason::NotModelled) };
                result.or_else(|_| Ok(culprit().hide_as(Hidden::of(self.type_of_failed(expr)?))))
            };
            let [first, second] = results;
            let results = [or_stand_in(first, if_true)?, or_stand_in(second, if_false)?];
            self.evaluator.spend(results.iter().map(|result| result.contents().weight as usize / 4).sum(), span)?;
            return self.either(&condition, &results).ok_or(Stop::Invalid(span, MISMATCH.into()));
        };
        let (taken, other) = if is_true { (if_true, if_false) } else { (if_false, if_true) };
        let taken = self.evaluate(taken)?.sensitive_if(condition.sensitive);
        let risks = self.evaluator.risks.get();
        let result = tentatively(self.evaluate(other))?;
        self.evaluator.risks.set(risks);
        let other =
            result.or_else(|_| self.type_of_failed(other).map(|ty| Value::unknown(Cause::Plan, Hidden::of(ty))))?;
        if matches!(other.kind, Kind::Null(Type::Dynamic)) && !taken.is_null() {
            return Ok(taken);
        }
        self.evaluator.spend((taken.contents().weight + other.contents().weight) as usize / 4, span)?;
        // Terraform knows the type of a corner that is not modelled, and may refuse it.
        self.risk_if(other.reason() == Some(Reason::NotModelled));
        let common = common_type(&taken, &other);
        self.risk_if_mixed([&taken, &other], common.as_ref());
        // A tuple lends `toset([])` no type.
        if matches!(common, Some(Type::Set(_)))
            && taken.ty() == Type::set(Type::Dynamic)
            && matches!(other.ty(), Type::Tuple(_))
        {
            return Ok(taken);
        }
        match common.map(|ty| if ty == taken.ty() { Ok(taken.clone()) } else { taken.convert(&ty) }) {
            Some(Ok(converted)) => Ok(converted),
            _ if self.may_agree(&taken, &other) => Ok(taken),
            _ => Err(Stop::Invalid(span, MISMATCH.into())),
        }
    }

    /// Terraform mostly refuses to make a list of collections and values of no type.
    fn risk_if_mixed(&self, results: [&Value; 2], common: Option<&Type>) {
        if let Some(list @ Type::List(_)) = common {
            let is_mixed = |result: &Value| !result.has_undecided() && leaves_a_collection_open(&result.ty(), list);
            self.risk_if(results.into_iter().any(|result| !result.is_null() && is_mixed(result)));
        }
    }

    /// Whether two types that do not unify here may do so for Terraform, through parts whose type is open.
    fn may_agree(&self, a: &Value, b: &Value) -> bool {
        let outer = |value: &Value| match value.ty() {
            Type::List(_) | Type::Set(_) | Type::Tuple(_) => 1,
            Type::Map(_) | Type::Object(_) => 2,
            _ => 0,
        };
        let is_open = outer(a) == outer(b) && (a.ty().has_dynamic() || b.ty().has_dynamic());
        // Terraform's verdict on these is not modelled, so a `try` around them is undecided.
        let may_agree = is_open || a.has_undecided() || b.has_undecided();
        self.risk_if(may_agree);
        may_agree
    }

    /// What is certain of the result whichever way a hidden condition turns out. None if the types do not agree.
    fn either(&self, condition: &Value, results: &[Value; 2]) -> Option<Value> {
        let [a, b] = results;
        let ty = common_type(a, b).or_else(|| self.may_agree(a, b).then_some(Type::Dynamic))?;
        self.risk_if_mixed([a, b], Some(&ty));
        let inputs = [condition.clone(), a.clone(), b.clone()];
        // A corner that is not modelled may well be unknown to Terraform.
        let is_known_to_terraform = condition.reason().is_some_and(|reason| reason != Reason::NotModelled);
        if is_known_to_terraform && a.is_same_as(b) && a.ty() == b.ty() && !a.has_unknown() {
            return Some(a.clone().computed_from(&inputs));
        }
        // Terraform may know more of the result than its condition, and how much depends on the undecided part.
        if condition.is_unknown() && ty != Type::String && results.iter().any(Value::has_undecided) {
            return Some(Value::anything(Reason::NotModelled).computed_from(&inputs));
        }
        let mut hidden = Hidden::of(ty.clone());
        let [of_a, of_b] = [bounds(a), bounds(b)];
        hidden.bounds.min_characters = of_a.min_characters.min(of_b.min_characters);
        if condition.is_undecided() || self.evaluator.setting.release.refines_unknowns() {
            if a.is_null() && b.is_null() {
                return Some(Value::of(Kind::Null(ty)));
            }
            hidden.bounds.not_null = of_a.not_null && of_b.not_null && ty != Type::Dynamic;
            if a.ty() == b.ty() && (ty == Type::Number || ty.element().is_some()) {
                hidden.bounds.is_vague = of_a.is_vague || of_b.is_vague;
                hidden.bounds.min = of_a.min.zip(of_b.min).map(|(a, b)| a.min(b));
                hidden.bounds.max = of_a.max.zip(of_b.max).map(|(a, b)| a.max(b));
            }
        }
        let exact = hidden.bounds.min.filter(|_| hidden.bounds.not_null && hidden.bounds.min == hidden.bounds.max);
        Some(match (&ty, exact) {
            (Type::Number, Some(number)) => Value::int(number).computed_from(&inputs),
            (Type::Number, None) if a.is_known() && a.is_same_as(b) && hidden.bounds.not_null => a.clone(),
            _ => Value::hidden_result("conditional", &inputs, condition, hidden).with_known_length(),
        })
    }
}

const MISMATCH: &str = "the results of a conditional have different types";

fn is_conditional(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Parenthesized(inner) => is_conditional(inner),
        kind => matches!(kind, ExprKind::Conditional(_)),
    }
}

/// A result of unknown type leaves the other as it is.
pub(super) fn common_type(a: &Value, b: &Value) -> Option<Type> {
    let types = [a.ty(), b.ty()];
    let is_untyped = |(value, ty): (&Value, &Type)| *ty == Type::Dynamic && !value.is_null();
    if [a, b].into_iter().zip(&types).any(is_untyped) { Some(Type::Dynamic) } else { unify(&types) }
}

fn bounds(value: &Value) -> Bounds {
    let exactly = |size: Option<i64>| Bounds { not_null: true, min: size, max: size, ..Bounds::default() };
    match &value.kind {
        Kind::Unknown(_, hidden) | Kind::Undecided(_, hidden) => hidden.bounds.clone(),
        Kind::Null(_) => Bounds::default(),
        Kind::String(text) => Bounds { min_characters: text.chars().count(), ..exactly(None) },
        Kind::Sequence(sequence) if let Some(member) = value.unsettled_member() => match member.is_unknown() {
            // Terraform keeps nothing of such a set's length.
            true => exactly(None),
            false => Bounds { min: Some(1), ..exactly(Some(sequence.items.len() as i64)) },
        },
        Kind::Sequence(sequence) => exactly(Some(sequence.items.len() as i64)),
        Kind::Mapping(mapping) => exactly(Some(mapping.entries.len() as i64)),
        // Bounds are whole numbers, so Terraform's are tighter for a fraction.
        Kind::Number(_) | Kind::Bool(_) => Bounds { is_vague: value.as_i64().is_none(), ..exactly(value.as_i64()) },
    }
}
