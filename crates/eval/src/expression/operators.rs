//! Unary and binary operators.

use std::cmp::Ordering;

use ekslint_syntax::{BinaryOp, Expr, Span, UnaryOp};
use ekslint_value::{Hidden, Number, Reason, Type, Value};

use super::{Scope, culprit, tentatively};
use crate::evaluator::Evaluated;

impl Scope<'_> {
    pub(super) fn unary(&self, operator: UnaryOp, operand: &Expr) -> Evaluated {
        let ty = if operator == UnaryOp::Not { Type::Bool } else { Type::Number };
        let operands = [self.evaluate_as(operand, &ty)?];
        Ok(match (operands[0].as_bool(), operands[0].as_number()) {
            (Some(flag), _) => Value::bool(!flag).computed_from(&operands),
            // Terraform has a negative zero, which ekslint does not model.
            (_, Some(number)) => Value::number(Number::Small(0).subtract(number).filter(|negated| negated != number))
                .computed_from(&operands),
            _ => Value::hidden_result("unary", &operands, &operands[0], Hidden::not_null(ty)),
        })
    }

    pub(super) fn binary(&self, operator: BinaryOp, [left, right]: &[Expr; 2], span: Span) -> Evaluated {
        match operator {
            BinaryOp::And | BinaryOp::Or => self.logical(operator, left, right),
            BinaryOp::Equal | BinaryOp::NotEqual => {
                let operands = [self.evaluate(left)?, self.evaluate(right)?];
                let weight = operands[0].contents().weight.min(operands[1].contents().weight);
                self.evaluator.spend(weight as usize / 4, span)?;
                Ok(match operands[0].equals(&operands[1], self.evaluator.setting.release.refines_unknowns()) {
                    Ok(is_equal) => Value::bool(is_equal == (operator == BinaryOp::Equal)).computed_from(&operands),
                    Err(culprit) => hidden(operator, &operands, &culprit, Type::Bool),
                })
            }
            _ => {
                let operands = [self.evaluate_as(left, &Type::Number)?, self.evaluate_as(right, &Type::Number)?];
                Ok(self.numeric(operator, &operands))
            }
        }
    }

    fn logical(&self, operator: BinaryOp, left: &Expr, right: &Expr) -> Evaluated {
        let deciding = operator == BinaryOp::Or;
        let decides = |operand: &Evaluated| {
            operand.as_ref().is_ok_and(|value| value.is_known() && value.as_bool().unwrap_or(false) == deciding)
        };
        let short_circuits = self.evaluator.setting.release.short_circuits();
        // With short circuits an operand's type is checked first, and null passes for false.
        let operand = |expr: &Expr| match tentatively(self.evaluate(expr))? {
            Ok(value) if short_circuits && value.is_null() => Ok(Ok(self.lift(value.convert(&Type::Bool), expr.span)?)),
            Ok(value) => self.converted(&value, &Type::Bool, expr.span).map(Ok),
            failed => Ok(failed),
        };
        let span = left.span.to(right.span);
        let (expressions, left, mut risks) = ([left, right], operand(left)?, self.evaluator.risks.get());
        let right = operand(right)?;
        for (expr, result) in expressions.into_iter().zip([&left, &right]) {
            // Terraform converts what is left of an operand that fails, which is not modelled.
            let is_risky = result.is_err() && !matches!(self.type_of_failed(expr)?, Type::Bool | Type::Dynamic);
            self.risk_if(is_risky);
            risks += u64::from(is_risky);
        }
        let operands = match (left, right) {
            (left, _) if short_circuits && decides(&left) => {
                self.evaluator.risks.set(risks);
                return left.map(|left| left.with_kind(Value::bool(deciding).kind));
            }
            (_, right) if short_circuits && decides(&right) => {
                return right.map(|right| right.with_kind(Value::bool(deciding).kind));
            }
            // The hidden operand may turn out to decide, and then the other's error does not count.
            (Ok(hidden), Err(_)) | (Err(_), Ok(hidden)) if short_circuits && hidden.is_undecided() => {
                self.risk_if(true);
                return Ok(hidden.hide_as(Hidden::not_null(Type::Bool)));
            }
            (Ok(hidden), Err(_)) if short_circuits && hidden.is_unknown() => [hidden.clone(), hidden],
            (left, right) => [left?, right?],
        };
        if let Some(null) = operands.iter().find(|operand| operand.is_null() && operands.iter().all(Value::is_known)) {
            return self.converted(null, &Type::Bool, span);
        }
        let is_decided = operands.iter().any(|operand| operand.as_bool() == Some(deciding));
        let unknown = operands.iter().find(|operand| operand.is_unknown());
        // A corner that is not modelled may well be unknown to Terraform, which then waits for it.
        let matters = |operand: &Value| !is_decided || operand.reason() == Some(Reason::NotModelled);
        let undecided = operands.iter().find(|operand| operand.is_undecided() && matters(operand));
        Ok(match undecided.or(unknown) {
            Some(culprit) => hidden(operator, &operands, culprit, Type::Bool),
            None => Value::bool(is_decided == deciding).computed_from(&operands),
        })
    }

    fn numeric(&self, operator: BinaryOp, operands: &[Value; 2]) -> Value {
        let holds: fn(Ordering) -> bool = match operator {
            BinaryOp::Less => Ordering::is_lt,
            BinaryOp::LessOrEqual => Ordering::is_le,
            BinaryOp::Greater => Ordering::is_gt,
            BinaryOp::GreaterOrEqual => Ordering::is_ge,
            _ => return self.arithmetic(operator, operands),
        };
        let refines = self.evaluator.setting.release.refines_unknowns();
        let range = |value: &Value| match (value.as_number(), value.hidden()) {
            (None, Some(hidden)) if refines || value.is_undecided() => {
                (hidden.bounds.min.map(Number::Small), hidden.bounds.max.map(Number::Small))
            }
            (number, _) => (number.cloned(), number.cloned()),
        };
        let [(left_min, left_max), (right_min, right_max)] = [range(&operands[0]), range(&operands[1])];
        let lowest = left_min.zip(right_max).map_or(Ordering::Less, |(a, b)| a.cmp(&b));
        let highest = left_max.zip(right_min).map_or(Ordering::Greater, |(a, b)| a.cmp(&b));
        let hidden_operands: Vec<Value> = operands.iter().filter(|operand| !operand.is_known()).cloned().collect();
        let is_vague = |value: &Value| value.is_undecided() || value.hidden().is_some_and(|h| h.bounds.is_vague);
        // Terraform decides an unknown operand only where the ranges do not even touch.
        let is_decided =
            holds(lowest) == holds(highest) && (lowest == highest || !operands.iter().any(Value::is_unknown));
        // For `>=` and `<=` to be false it needs `==` to be false too, which it never is of two unknown values.
        let waits_for_equality = holds(Ordering::Equal) && !holds(lowest) && operands.iter().all(Value::is_unknown);
        match culprit(&hidden_operands).filter(|_| !is_decided || waits_for_equality) {
            None => Value::bool(holds(lowest)).computed_from(operands),
            Some(culprit) if culprit.is_unknown() && refines && operands.iter().any(is_vague) => {
                hidden(operator, operands, &Value::anything(Reason::NotModelled), Type::Bool)
            }
            Some(culprit) => hidden(operator, operands, &culprit, Type::Bool),
        }
    }

    fn arithmetic(&self, operator: BinaryOp, operands: &[Value; 2]) -> Value {
        let calculate = match operator {
            BinaryOp::Add => Number::add,
            BinaryOp::Subtract => Number::subtract,
            BinaryOp::Multiply => Number::multiply,
            BinaryOp::Divide => Number::divide,
            _ => Number::remainder,
        };
        if let (Some(left), Some(right)) = (operands[0].as_number(), operands[1].as_number()) {
            return Value::number(calculate(left, right)).computed_from(operands);
        }
        let hidden_operands: Vec<Value> = operands.iter().filter(|operand| !operand.is_known()).cloned().collect();
        let culprit = culprit(&hidden_operands).unwrap_or_else(|| Value::anything(Reason::NotModelled));
        hidden(operator, operands, &culprit, Type::Number)
    }
}

fn hidden(operator: BinaryOp, operands: &[Value], culprit: &Value, ty: Type) -> Value {
    Value::hidden_result(&format!("{operator:?}"), operands, culprit, Hidden::not_null(ty))
}
