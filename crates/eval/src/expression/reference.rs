//! References, such as `var.name` or `aws_vpc.main.id`.

use std::path::Path;

use ekslint_config::Mode;
use ekslint_model::GapKind;
use ekslint_syntax::{Span, Step};
use ekslint_value::{Hidden, Identity, Reason, Role, Type, Value};
use smol_str::ToSmolStr;

use super::Scope;
use crate::evaluator::{Evaluated, Stop};
use crate::expansion::Expansion;
use crate::graph::{read_output, resource_name};

impl Scope<'_> {
    pub(super) fn reference(&self, first: &str, steps: &[Step], span: Span) -> Evaluated {
        if let Some(value) = self.bound(first) {
            return self.traverse(value.clone(), steps);
        }
        if let Some(variables) = self.template_variables {
            let not_given = Stop::Invalid(span, "a template reads a variable that it is not given".into());
            return self.traverse(variables.get(first).ok_or(not_given)?, steps);
        }
        let module = &self.instance.module;
        let name = steps.first().and_then(Step::name).unwrap_or_default();
        let value = match (first, name) {
            ("var", _) if let Some(position) = module.variables.get_index_of(name) => self.variable(position)?,
            ("local", _) if let Some(position) = module.locals.get_index_of(name) => self.local(position)?,
            ("module", _) if let Some((position, _, call)) = module.calls.get_full(name) => {
                let output = read_output(&call.block.body, &steps[1..]);
                let outputs = self.evaluator.configuration()[self.instance.node].children[position].ok();
                let outputs = outputs.map(|child| &self.evaluator.configuration()[child].module.outputs);
                // `unknown-module-output` reports this one.
                if output.zip(outputs).is_some_and(|(output, outputs)| !outputs.contains_key(output)) {
                    return Ok(Value::anything(Reason::Failed));
                }
                self.call_value(position, output)?
            }
            ("path", "module") => Value::string(self.path_from_root(&module.folder)),
            ("path", "root") => Value::string("."),
            ("path", "cwd") => Value::string(self.evaluator.configuration().root().folder.to_string_lossy()),
            ("terraform" | "tofu", "workspace" | "env") => self.workspace(),
            ("terraform" | "tofu" | "ephemeral" | "self", _) => return Ok(Value::anything(Reason::NotModelled)),
            _ => return self.resource_reference(first, steps, span),
        };
        self.traverse(value, &steps[1..])
    }

    fn resource_reference(&self, first: &str, steps: &[Step], span: Span) -> Evaluated {
        let named = resource_name(first, steps);
        let position = named.as_ref().and_then(|(name, _)| self.instance.module.resources.get_index_of(name));
        // `try` does not catch this, and the declaration may be in a file that is generated later.
        let Some(((name, taken), position)) = named.zip(position) else {
            self.risk_if(true);
            let names = steps.iter().take(if first == "data" { 2 } else { 1 }).filter_map(Step::name);
            self.evaluator.add_gap(GapKind::Undeclared, [first].into_iter().chain(names).collect::<Vec<_>>().join("."));
            return Ok(Value::anything(Reason::Failed));
        };
        let expansion = self.expansion(position)?;
        let value = match expansion {
            Expansion::Counted(_) | Expansion::Keyed(_) if self.is_torn_down && name.mode == Mode::Managed => {
                expansion.gather(Vec::new())
            }
            _ => self.resource(position)?.value.clone(),
        };
        Ok(self.pass(self.traverse(value, &steps[taken..])?, Role::Reference, name.to_smolstr(), span))
    }

    fn workspace(&self) -> Value {
        if let Some(workspace) = &self.evaluator.configuration().workspace {
            return Value::string(workspace);
        }
        self.evaluator.add_gap(GapKind::Workspace, "terraform.workspace");
        let mut hidden = Hidden { identity: Some(Identity::of("workspace")), ..Hidden::not_null(Type::String) };
        hidden.bounds.min_characters = 1;
        Value::undecided(Reason::Workspace, hidden)
    }

    fn path_from_root(&self, folder: &Path) -> String {
        ekslint_config::relative(folder, &self.evaluator.configuration().root().folder)
    }
}
