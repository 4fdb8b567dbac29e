//! Whole attributes and conditions, where an expression's error becomes a failure or a gap.

use ekslint_model::{Failure, FailureKind, InstanceKey, When};
use ekslint_syntax::{Attribute, Body, ExprKind, Span};
use ekslint_value::{Reason, Role, SmolStr, Value};

use super::Scope;
use crate::evaluator::Stop;

impl Scope<'_> {
    /// Evaluates an attribute that stands for `name`, such as `local.prefix`.
    pub fn attribute(&self, attribute: &Attribute, role: Role, name: SmolStr) -> Value {
        let address = || self.instance.qualify(&name, &InstanceKey::None);
        let value = self.evaluate(&attribute.value).unwrap_or_else(|stop| self.settle(stop, address()));
        self.pass(value, role, name, attribute.span())
    }

    /// The same for an attribute that Terraform still evaluates when the resources are gone.
    pub fn checked_attribute(&self, attribute: &Attribute, role: Role, name: SmolStr) -> Value {
        let value = self.attribute(attribute, role, name.clone());
        if self.minds_teardown() && value.reason() != Some(Reason::Failed) {
            let mut coalesces = false;
            attribute.value.walk(&mut |expr| {
                coalesces |= matches!(&expr.kind, ExprKind::Call(call) if call.name.starts_with("coalesce"));
            });
            let torn_down = Scope { is_torn_down: true, ..*self };
            if coalesces && let Err(Stop::EmptyCoalesce(call)) = torn_down.evaluate(&attribute.value) {
                let ((span, function, values), address) = (*call, self.instance.qualify(&name, &InstanceKey::None));
                self.fail(FailureKind::EmptyCoalesce(function), When::Teardown, address, span, values);
            }
        }
        value
    }

    /// Users cannot mend a third party's module, so there it matters only where it is about to happen.
    fn minds_teardown(&self) -> bool {
        let setting = self.evaluator.setting;
        !self.instance.module.is_third_party
            || !setting.release.is_at_least((0, 13), (0, 0))
            || setting.plan.and_then(|plan| plan.plan).is_some_and(|status| status.is_destroy)
    }

    /// Records why something has no value, and gives the undecided one that stands in for it.
    pub fn settle(&self, stop: Stop, address: SmolStr) -> Value {
        match stop {
            Stop::Invalid(span, message) => return self.evaluator.invalid(span, &message),
            Stop::EmptyCoalesce(call) => {
                let (span, function, values) = *call;
                self.fail(FailureKind::EmptyCoalesce(function), When::Now, address, span, values);
            }
            Stop::Abort => {}
        }
        Value::anything(Reason::Failed)
    }

    /// False if a `precondition` block in `body` is certain to fail.
    pub fn preconditions_hold(&self, body: &Body, address: impl Fn() -> SmolStr) -> bool {
        body.blocks_of("precondition").all(|block| {
            let Some(condition) = block.body.attribute("condition") else { return true };
            let value = self.evaluate(&condition.value).unwrap_or_else(|stop| self.settle(stop, address()));
            if value.as_bool() != Some(false) {
                return true;
            }
            let message = block.body.value("error_message").and_then(|message| self.evaluate(message).ok());
            let message = message.filter(|message| !message.sensitive).and_then(|m| m.as_str().map(str::to_owned));
            let kind = FailureKind::Precondition(message.unwrap_or_default());
            self.fail(kind, When::Now, address(), condition.span(), vec![value]);
            false
        })
    }

    fn fail(&self, kind: FailureKind, when: When, address: SmolStr, span: Span, values: Vec<Value>) {
        let failure =
            Failure { kind, when, module: self.instance.id, address, span, values, is_cured_by_upgrade: false };
        self.evaluator.failures.borrow_mut().push(failure);
    }
}
