//! The state of one evaluation: its module instances, its limits, and what it has met.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeSet;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use ekslint_config::{Configuration, NodeId};
use ekslint_expression::{Budget, Evaluated, Stop};
use ekslint_facts::version::Release;
use ekslint_model::{Deployment, Failure, FailureKind, Gap, GapKind, ModuleId, SmolStr, Span, Unlisted, Value};
use rustc_hash::FxHashSet;

use crate::files::Files;
use crate::graph::Graph;
use crate::instance::{Instance, Slot};
use crate::resource::Deferrals;

const MAX_INSTANCES: usize = 100_000;

/// What an evaluation starts from.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub configuration: &'a Arc<Configuration>,
    /// Functions read only files inside this folder.
    pub repository: &'a Path,
    pub release: Release,
    /// With a plan, the run that made it is evaluated, and otherwise a first apply on an empty state.
    pub plan: Option<&'a Deployment>,
    /// Values for the root's variables, with their origins. They beat a default, and lose to whatever the configuration
    /// was given by a variable file, `--var` or `TF_VAR_`.
    pub variables: &'a [(SmolStr, Value)],
}

impl<'a> Setting<'a> {
    pub fn new(configuration: &'a Arc<Configuration>, repository: &'a Path) -> Setting<'a> {
        Setting { configuration, repository, release: configuration.release, plan: None, variables: &[] }
    }
}

pub(crate) struct Evaluator<'a> {
    pub setting: Setting<'a>,
    /// The plan whose state and actions count. Without it, the setting's plan gives only the root's variables.
    pub plan: Option<&'a Deployment>,
    /// The root variables that are undecided, whatever they are given.
    pub withheld: &'a [SmolStr],
    pub budget: Budget,
    pub graph: Graph,
    pub files: Files<'a>,
    pub deferrals: Deferrals,
    /// The addresses, without instance keys, that `import` blocks name.
    pub imported: OnceCell<FxHashSet<String>>,
    pub instances: RefCell<Vec<Rc<Instance>>>,
    pub failures: RefCell<Vec<Failure>>,
    /// The references that are among the failures because they name nothing or close a cycle.
    pub refused_references: RefCell<FxHashSet<Span>>,
    pub gaps: RefCell<BTreeSet<Gap>>,
    pub unlisted: RefCell<Unlisted>,
    pub secret_spans: RefCell<Vec<Span>>,
    instance_count: Cell<usize>,
}

impl<'a> Evaluator<'a> {
    pub fn new(setting: Setting<'a>, plan: Option<&'a Deployment>) -> Evaluator<'a> {
        let root = Instance::new(ModuleId::ROOT, NodeId::ROOT, setting.configuration[NodeId::ROOT].module.clone());
        Evaluator {
            setting,
            plan,
            withheld: &[],
            budget: Budget::default(),
            graph: Graph::new(setting.configuration.clone()),
            files: Files::new(setting),
            deferrals: Deferrals::new(plan),
            imported: OnceCell::new(),
            instances: RefCell::new(vec![Rc::new(root)]),
            failures: RefCell::default(),
            refused_references: RefCell::default(),
            gaps: RefCell::default(),
            unlisted: RefCell::default(),
            secret_spans: RefCell::default(),
            instance_count: Cell::default(),
        }
    }

    pub fn withholding(self, variables: &'a [SmolStr]) -> Evaluator<'a> {
        Evaluator { withheld: variables, ..self }
    }

    pub fn configuration(&self) -> &'a Configuration {
        self.setting.configuration
    }

    pub fn instance(&self, id: ModuleId) -> Rc<Instance> {
        self.instances.borrow()[id.0].clone()
    }

    /// The plan, if it lists every instance.
    pub fn whole_plan(&self) -> Option<&'a Deployment> {
        self.plan.filter(|plan| !plan.unlisted.any_type)
    }

    pub fn add_instances(&self, count: usize, span: Span) -> Evaluated<()> {
        self.instance_count.update(|before| before.saturating_add(count));
        if self.instance_count.get() > MAX_INSTANCES {
            let message = format!("this root has more than ekslint's limit of {MAX_INSTANCES} instances");
            return Err(self.budget.exceed(span, message));
        }
        Ok(())
    }

    /// Reads a slot, and evaluates it first if need be. `span` is its declaration.
    pub fn force<'s, T>(&self, slot: &'s Slot<T>, span: Span, evaluate: impl FnOnce() -> T) -> Evaluated<&'s T> {
        let value = self.budget.declaration(span, || slot.get(evaluate))?;
        value.ok_or_else(|| Stop::Failed(Box::new(Failure::new(FailureKind::Cycle, span, Vec::new()))))
    }

    pub fn add_gap(&self, kind: GapKind, subject: impl ToString) {
        self.gaps.borrow_mut().insert(Gap::new(kind, subject));
    }
}
