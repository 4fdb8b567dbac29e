//! The values of variables.

use ekslint_config::RootValue;
use ekslint_model::{GapKind, SmolStr};
use ekslint_syntax::{Attribute, Block, Expr, ExprKind, Span};
use ekslint_value::{Hidden, Identity, Reason, Role, Type, Value};
use smol_str::format_smolstr;

use crate::evaluator::Evaluated;
use crate::expression::Scope;
use crate::resource::graft;

impl Scope<'_> {
    pub fn variable(&self, position: usize) -> Evaluated {
        let Some((name, block)) = self.instance.module.variables.get_index(position) else { return Ok(Value::null()) };
        let slot = &self.instance.variables[position];
        self.evaluator.force(slot, block.header, || self.top().variable_value(name, block)).cloned()
    }

    fn variable_value(&self, name: &SmolStr, block: &Block) -> Value {
        let is_set = |flag| block.body.value(flag).and_then(Expr::as_bool);
        let default = || {
            let default = block.body.attribute("default")?;
            Some((self.attribute(default, Role::Default, format_smolstr!("var.{name}")), Some(default.value.span)))
        };
        let given = if self.instance.caller.is_some() { self.argument(name) } else { self.root_input(name) };
        let is_nullable = is_set("nullable") != Some(false);
        let written = given.filter(|(value, _)| is_nullable || !value.is_null()).or_else(default);
        let planned =
            self.evaluator.setting.inputs.iter().find(|(other, _)| self.instance.caller.is_none() && other == name);
        let (value, span) = match (planned.filter(|(_, value)| is_nullable || !value.is_null()), written) {
            (Some((_, planned)), Some((written, span))) => (graft(&Value::of(planned.kind.clone()), &written), span),
            (Some((_, planned)), None) => (Value::of(planned.kind.clone()), None),
            (None, Some(written)) => written,
            (None, None) if self.instance.caller.is_none() => {
                (self.undecided_input(name, GapKind::UnsetVariable), None)
            }
            (None, None) => (self.evaluator.invalid(block.header, "a module call lacks this required variable"), None),
        };
        let value = self.conform(value, block, is_nullable);
        if is_set("sensitive") == Some(true) || is_set("ephemeral") == Some(true) {
            self.evaluator.secret_spans.borrow_mut().extend(block.body.value("default").map(|default| default.span));
            return self.evaluator.conceal(value, span);
        }
        value
    }

    fn conform(&self, value: Value, block: &Block, is_nullable: bool) -> Value {
        let constraint = match block.body.value("type") {
            // Most variables of a large module are left null, and their types are long.
            Some(written)
                if value.is_null() && matches!(&written.kind, ExprKind::Call(call) if call.name == "object") =>
            {
                return value;
            }
            Some(written) => self.constraint(written),
            None => Some(Type::Dynamic),
        };
        let is_affordable = |_: &Type| self.evaluator.spend(value.contents().weight as usize / 4, block.header).is_ok();
        match constraint.filter(is_affordable).map(|constraint| value.conform(&constraint)) {
            Some(Ok(value)) if !is_nullable && value.is_undecided() => {
                let mut hidden = value.hidden().cloned().unwrap_or_default();
                hidden.bounds.not_null = true;
                value.hide_as(hidden)
            }
            Some(Ok(value)) => value,
            _ if value.has_undecided() => value.hide_as(Hidden::default()),
            _ => self.evaluator.invalid(block.header, "a value does not fit this variable's type"),
        }
    }

    /// What the module's call passes, and where its expression is written.
    fn argument(&self, name: &str) -> Option<(Value, Option<Span>)> {
        let (caller, member) = self.instance.caller.as_ref()?;
        let call = self.evaluator.configuration().call_of(self.instance.node)?;
        let Some(argument) = call.inputs().find(|argument| argument.name == name) else {
            // A stray argument is likely this variable under an old name, so the default is not what was meant.
            let is_stray = |argument: &Attribute| !self.instance.module.variables.contains_key(&argument.name);
            let has_strays = *self
                .instance
                .has_stray_arguments
                .get_or_init(|| call.inputs().any(is_stray) || !call.block.body.blocks.is_empty());
            return has_strays.then(|| (Value::anything(Reason::Failed), None));
        };
        let caller = self.evaluator.instance(*caller);
        let value = Scope::new(self.evaluator, &caller).with_member(member, |scope| {
            scope.checked_attribute(argument, Role::Argument, format_smolstr!("var.{name}"))
        });
        Some((value, Some(argument.value.span)))
    }

    fn root_input(&self, name: &SmolStr) -> Option<(Value, Option<Span>)> {
        let gap = match self.evaluator.configuration().values.get(name)? {
            RootValue::Given(given) => {
                return Some((
                    self.attribute(given, Role::Assignment, format_smolstr!("var.{name}")),
                    Some(given.value.span),
                ));
            }
            _ if self.evaluator.setting.inputs.iter().any(|(planned, _)| planned == name) => return None,
            RootValue::SetIn(_) => GapKind::VariableInUnloadedFile,
            RootValue::Encrypted => GapKind::EncryptedFile,
            RootValue::FromTerragrunt => GapKind::TerragruntInput,
            RootValue::FromCaller => GapKind::UncalledModule,
        };
        Some((self.undecided_input(name, gap), None))
    }

    fn undecided_input(&self, name: &SmolStr, gap: GapKind) -> Value {
        self.evaluator.add_gap(gap, name);
        let hidden = Hidden { identity: Some(Identity::of(("variable", name))), ..Hidden::default() };
        Value::undecided(Reason::Variable(name.clone()), hidden)
    }
}
