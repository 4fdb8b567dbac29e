//! Predicts what Terraform makes of a root module. `docs/evaluator.md` says how, and what it does not model.

mod collect;
mod constraint;
mod evaluator;
mod expansion;
mod expression;
mod files;
mod graph;
mod inspect;
mod instance;
mod modules;
mod providers;
mod resource;
mod variables;

use std::path::Path;
use std::rc::Rc;

use ekslint_config::{Configuration, LoadError};
use ekslint_facts::version::{Constraint, Release};
use ekslint_model::{Action, Deployment, Failure, FailureKind, Mode, ModuleId, When};

use evaluator::{Evaluator, Setting};
pub use inspect::predicted_plan;

/// The stack that a thread needs to parse and evaluate whatever is within the limits.
pub const STACK_BYTES: usize = 64 << 20;

/// Evaluates a first apply on an empty state or, given a plan, the run that made it. Functions read only files inside
/// `repository`.
pub fn evaluate(
    configuration: &Rc<Configuration>,
    plan: Option<&Deployment>,
    repository: &Path,
) -> Result<Deployment, LoadError> {
    let inputs = plan.map_or(&[][..], |plan| &plan.modules[0].inputs);
    let setting = Setting { configuration, release: configuration.release, plan, inputs, repository };
    let mut deployment = Evaluator::new(setting).deployment()?;

    let has_state =
        |plan: &Deployment| plan.all().iter().any(|r| r.mode == Mode::Managed && r.action != Action::Create);
    if plan.is_some_and(has_state) {
        let rebuilt = Evaluator::new(Setting { plan: None, ..setting }).deployment()?;
        add_rebuild_failures(&mut deployment, rebuilt);
    }
    let newest = setting.release.tool.newest(&Constraint::default());
    if deployment.failures.iter().any(is_about_unknowns) && !behaves_like(setting.release, newest) {
        let upgraded = Evaluator::new(Setting { release: newest, plan: None, ..setting }).deployment()?;
        for failure in deployment.failures.iter_mut().filter(|failure| is_about_unknowns(failure)) {
            failure.is_cured_by_upgrade = upgraded.failures.iter().all(|other| other.address != failure.address);
        }
    }
    Ok(deployment)
}

fn behaves_like(release: Release, other: Release) -> bool {
    release.refines_unknowns() == other.refines_unknowns() && release.short_circuits() == other.short_circuits()
}

fn is_about_unknowns(failure: &Failure) -> bool {
    matches!(failure.kind, FailureKind::UnknownForEach | FailureKind::UnknownCount)
}

/// Adds what fails on an empty state although it works on the plan's.
fn add_rebuild_failures(deployment: &mut Deployment, rebuilt: Deployment) {
    for failure in rebuilt.failures.iter().filter(|failure| is_about_unknowns(failure)) {
        let module = deployment.modules.iter().position(|module| module.address == rebuilt[failure.module].address);
        if let Some(module) = module.filter(|_| deployment.failures.iter().all(|now| now.address != failure.address)) {
            deployment.failures.push(Failure { when: When::Rebuild, module: ModuleId(module), ..failure.clone() });
        }
    }
}
