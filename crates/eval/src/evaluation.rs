//! The ways to ask the evaluator: for the whole deployment, for the root's outputs, or for one expression.

use std::path::Path;
use std::sync::Arc;

use ekslint_config::{Configuration, NodeId};
use ekslint_facts::version::{Constraint, Release};
use ekslint_files::LoadError;
use ekslint_model::{Action, Deployment, Failure, FailureKind, Mode, ModuleId, SmolStr, Value, When};
use ekslint_syntax::Expr;
use ekslint_value::Reason;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::blanks::weigh_inputs;
use crate::evaluator::{Evaluator, Setting};
use crate::scope::ModuleScope;
use crate::validation::validate;

/// Evaluates a first apply on an empty state or, given a plan, the run that made it. Functions read only files inside
/// `repository`.
pub fn evaluate(
    configuration: &Arc<Configuration>,
    plan: Option<&Deployment>,
    repository: &Path,
) -> Result<Deployment, LoadError> {
    Evaluation::new(Setting { plan, ..Setting::new(configuration, repository) }).deployment()
}

/// A root module, of which only what is asked for is evaluated, and each part only once.
pub struct Evaluation<'a> {
    evaluator: Evaluator<'a>,
}

impl<'a> Evaluation<'a> {
    pub fn new(setting: Setting<'a>) -> Evaluation<'a> {
        Evaluation { evaluator: Evaluator::new(setting, setting.plan) }
    }

    /// Takes only the root's variables from the setting's plan, and evaluates a first apply on an empty state.
    pub fn on_empty_state(setting: Setting<'a>) -> Evaluation<'a> {
        Evaluation { evaluator: Evaluator::new(setting, None) }
    }

    /// The value of an expression in each instance of a module, of which the root has one. An expression that fails is
    /// undecided, and if the module may have further instances, an undecided value stands for them.
    pub fn values_in(&self, node: NodeId, expr: &Expr) -> Vec<Value> {
        let found = self.evaluator.instances_of(node);
        let mut values = Vec::new();
        for id in found.ids {
            let instance = self.evaluator.instance(id);
            let value = ModuleScope::new(&self.evaluator, &instance).interpreter().evaluate(expr);
            values.push(value.unwrap_or_else(|_| Value::anything(Reason::Failed)));
        }
        if found.may_have_more {
            values.push(Value::anything(Reason::NotModelled));
        }
        values
    }

    /// The root's outputs by name, as they are while planning.
    pub fn outputs(&self) -> Vec<(SmolStr, Value)> {
        let root = self.evaluator.instance(ModuleId::ROOT);
        let scope = ModuleScope::new(&self.evaluator, &root);
        let output = |position| scope.output(position).unwrap_or_else(|_| Value::anything(Reason::Failed));
        root.module.outputs.keys().enumerate().map(|(position, name)| (name.clone(), output(position))).collect()
    }

    /// Evaluates everything. It is an error to pass a limit.
    pub fn deployment(self) -> Result<Deployment, LoadError> {
        let setting = self.evaluator.setting;
        let on_empty_state = |setting: Setting| Evaluator::new(setting, None).deployment(Vec::new());
        let plan = self.evaluator.plan;
        let without_inputs = validate(&self.evaluator);
        let mut deployment = self.evaluator.deployment(without_inputs)?;
        if setting.plan.is_none() {
            weigh_inputs(setting, &mut deployment)?;
        }
        if plan.is_some_and(has_state) {
            add_rebuild_failures(&mut deployment, &on_empty_state(setting)?);
        }
        let newest = setting.release.tool.newest(&Constraint::default());
        if deployment.failures.iter().any(is_about_unknowns) && !behaves_like(setting.release, newest) {
            let upgraded = on_empty_state(Setting { release: newest, ..setting })?;
            let still_failing = failing_addresses(&upgraded);
            for failure in deployment.failures.iter_mut().filter(|failure| is_about_unknowns(failure)) {
                failure.is_cured_by_upgrade = !still_failing.contains(&failure.address);
            }
        }
        Ok(deployment)
    }
}

fn has_state(plan: &Deployment) -> bool {
    plan.all().iter().any(|resource| resource.mode == Mode::Managed && resource.action != Action::Create)
}

fn behaves_like(release: Release, other: Release) -> bool {
    release.refines_unknowns() == other.refines_unknowns() && release.short_circuits() == other.short_circuits()
}

fn is_about_unknowns(failure: &Failure) -> bool {
    matches!(failure.kind, FailureKind::UnknownForEach | FailureKind::UnknownCount)
}

fn failing_addresses(deployment: &Deployment) -> FxHashSet<SmolStr> {
    deployment.failures.iter().filter(|failure| failure.stops_plan()).map(|failure| failure.address.clone()).collect()
}

/// Adds what fails on an empty state although it works on the plan's.
fn add_rebuild_failures(deployment: &mut Deployment, rebuilt: &Deployment) {
    let failing_now = failing_addresses(deployment);
    let modules: FxHashMap<_, ModuleId> =
        deployment.modules.iter().enumerate().map(|(id, module)| (&module.address, ModuleId(id))).collect();
    for failure in &rebuilt.failures {
        if is_about_unknowns(failure)
            && !failing_now.contains(&failure.address)
            && let Some(&module) = modules.get(&rebuilt[failure.module].address)
        {
            deployment.failures.push(Failure { when: When::Rebuild, module, ..failure.clone() });
        }
    }
}
