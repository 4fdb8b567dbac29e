//! The arguments of a resource's `lifecycle` block.

use ekslint_config::{BuiltIn, Mode, Target, is_static};
use ekslint_facts::since::Since;
use ekslint_model::{Fix, Refusal, Rule};
use ekslint_syntax::{Block, Expr, ExprKind, Surroundings};

use crate::check::ModuleCheck;
use crate::grammar::Takes;

impl<'a> ModuleCheck<'a, '_> {
    pub fn lifecycle(&mut self, lifecycle: &'a Block) {
        self.conditions_in(lifecycle);
        if let Some(prevent_destroy) = lifecycle.body.attribute("prevent_destroy")
            && !self.has(Since::opentofu(1, 12))
        {
            self.value_of_kind(prevent_destroy, Takes::ConstantBool);
        }
        if let Some(list) = lifecycle.body.value("ignore_changes") {
            self.ignore_changes(list);
        }
        if let Some(list) = lifecycle.body.value("replace_triggered_by") {
            for entry in self.static_list(list, "replace_triggered_by") {
                self.replace_trigger(entry);
            }
        }
    }

    fn ignore_changes(&mut self, list: &Expr) {
        if matches!(&list.kind, ExprKind::Name(word) if word == "all") {
            return;
        }
        for entry in self.static_list(list, "ignore_changes") {
            match &entry.kind {
                ExprKind::String(text) if text == "*" => {
                    if self.has(Since::terraform(0, 15)) {
                        let refusal = Refusal::new(Rule::InvalidBlock, "`ignore_changes` no longer takes \"*\"")
                            .help("write ignore_changes = all")
                            .fix(Some(Fix::safe("write `all`", list.span, "all")));
                        self.report(entry.span, refusal.habit_of_0_11());
                    }
                }
                // Terraform 0.11 quoted the entries, and later releases still accept that.
                ExprKind::String(_) => {}
                _ if entry.as_reference().is_some_and(|(_, steps)| is_static(steps)) => {}
                _ => {
                    let help = "name an argument of this resource, with constant keys only, such as tags[\"Name\"]";
                    self.invalid(entry.span, "an entry of `ignore_changes` must be a plain path", help);
                }
            }
        }
    }

    fn replace_trigger(&mut self, entry: &'a Expr) {
        // In JSON an entry may be wrapped in an interpolation.
        let entry = entry.unwrapped();
        let mut culprit = None;
        Surroundings::default().walk(entry, &mut |expr, surroundings| {
            let Some(reference) = self.module.free_reference(expr, surroundings) else { return };
            let is_allowed = match reference.target {
                Target::Resource(position) => self.module.resources.keys()[position].mode == Mode::Managed,
                Target::BuiltIn(built_in) => built_in == BuiltIn::CountIndex || built_in == BuiltIn::EachKey,
                Target::Undeclared(_) | Target::Repeated(_) | Target::Malformed => true,
                _ => false,
            };
            if !is_allowed {
                culprit = culprit.or(Some(expr.span));
            }
        });
        if entry.as_reference().is_none() {
            culprit = Some(entry.span);
        }
        if let Some(span) = culprit {
            let message = "`replace_triggered_by` may read only resources, keyed by `count.index` or `each.key`";
            self.invalid(span, message, "put the value in the `input` of a terraform_data resource, and name that");
        }
    }
}
