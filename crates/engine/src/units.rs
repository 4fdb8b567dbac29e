//! What a run gives the evaluation of Terragrunt units: the unit in a folder, and the outputs of dependencies.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ekslint_eval::{Evaluation, Setting};
use ekslint_facts::version::Tool;
use ekslint_files::{LoadError, Store, disk};
use ekslint_terragrunt::{LoadedUnit, Outputs, Run, STACK_FILE, Unit, expand_stack, has_unit_file};

use crate::context::Context;

/// A unit may read the outputs of a chain of no more units.
const MAX_DEPENDENCY_DEPTH: usize = 100;

/// What has been worked out for one view of the files, so that units which share a dependency evaluate it once.
#[derive(Default)]
pub struct UnitCache {
    outputs: Mutex<HashMap<PathBuf, CachedOutputs>>,
    /// By a stack's folder, its units by theirs.
    stacks: Mutex<HashMap<PathBuf, Arc<BTreeMap<PathBuf, Unit>>>>,
}

#[derive(Clone)]
struct CachedOutputs {
    outputs: Option<Outputs>,
    /// The length of the longest chain of dependencies that starts with this unit.
    depth: usize,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Evaluates without the outputs of dependencies.
pub fn run_of<'a>(context: &'a Context, store: &'a Store) -> Run<'a> {
    Run {
        store,
        environment_variables: &context.options.environment_variables,
        cache: context.options.cache.as_deref(),
        tool: context.options.tool.or(context.settings.tool.map(Tool::from)).unwrap_or(Tool::Terraform),
        outputs_of: None,
    }
}

impl UnitCache {
    /// The unit that a stack generates in a folder, or else the one that is written there.
    pub fn unit_at(&self, run: Run, folder: &Path) -> Option<Unit> {
        let above = folder.ancestors().skip(1).take_while(|above| above.starts_with(run.store.repository().top()));
        let stacks: Vec<&Path> = above.filter(|above| disk::is_file(&above.join(STACK_FILE))).collect();
        let generated = stacks.into_iter().rev().find_map(|stack| self.units_of_stack(run, stack).get(folder).cloned());
        generated.or_else(|| has_unit_file(run.store, folder).then(|| Unit::at(&disk::real_path(folder))))
    }

    fn units_of_stack(&self, run: Run, folder: &Path) -> Arc<BTreeMap<PathBuf, Unit>> {
        if let Some(known) = locked(&self.stacks).get(folder) {
            return known.clone();
        }
        let units = expand_stack(folder, run).map(|stack| stack.units).unwrap_or_default();
        let by_folder = Arc::new(units.into_iter().map(|unit| (unit.folder.clone(), unit)).collect());
        locked(&self.stacks).entry(folder.into()).or_insert(by_folder).clone()
    }
}

/// Loads a unit. `options` are the run's own for this root.
pub fn load(
    context: &Context,
    cache: &UnitCache,
    unit: &Unit,
    options: ekslint_config::Options,
) -> Result<LoadedUnit, LoadError> {
    let store = options.store.clone();
    let chain = Chain {
        context,
        cache,
        store: &store,
        options: ekslint_config::Options { inputs: Vec::new(), ..options.clone() },
        folders: RefCell::default(),
    };
    chain.load(unit, options).map(|loaded| loaded.unit)
}

/// The units that are being loaded, each for the outputs that the one before it reads.
struct Chain<'a> {
    context: &'a Context<'a>,
    cache: &'a UnitCache,
    store: &'a Store,
    /// For the dependencies, to which the command line's variables do not apply.
    options: ekslint_config::Options<'a>,
    folders: RefCell<Vec<PathBuf>>,
}

struct Link {
    unit: LoadedUnit,
    depth: usize,
}

impl Chain<'_> {
    fn load(&self, unit: &Unit, options: ekslint_config::Options) -> Result<Link, LoadError> {
        let deepest = Cell::new(0);
        let outputs_of = |folder: &Path| {
            let found = self.outputs_of(folder)?;
            deepest.set(deepest.get().max(found.depth));
            Ok(found.outputs)
        };
        self.folders.borrow_mut().push(unit.folder.clone());
        let run = Run { outputs_of: Some(&outputs_of), ..run_of(self.context, self.store) };
        let loaded = ekslint_terragrunt::load(unit, run, options);
        self.folders.borrow_mut().pop();
        Ok(Link { unit: loaded?, depth: deepest.get() + 1 })
    }

    /// A dependency that cannot be loaded has undecided outputs, and its own check says why. Only a cycle or too long a
    /// chain fails its dependents.
    fn outputs_of(&self, folder: &Path) -> Result<CachedOutputs, LoadError> {
        let cached = locked(&self.cache.outputs).get(folder).cloned();
        let depth = self.folders.borrow().len() + cached.as_ref().map_or(1, |cached| cached.depth);
        if depth > MAX_DEPENDENCY_DEPTH || self.folders.borrow().iter().any(|waiting| waiting == folder) {
            return Err(self.endless_chain());
        }
        if let Some(cached) = cached {
            return Ok(cached);
        }
        let unit = self.cache.unit_at(run_of(self.context, self.store), folder);
        let found = match unit.map(|unit| self.load(&unit, self.options.clone())) {
            Some(Ok(link)) => CachedOutputs { outputs: self.evaluate(link.unit), depth: link.depth },
            Some(Err(error)) if error == self.endless_chain() => return Err(error),
            Some(Err(_)) | None => CachedOutputs { outputs: None, depth: 1 },
        };
        locked(&self.cache.outputs).insert(folder.into(), found.clone());
        Ok(found)
    }

    fn endless_chain(&self) -> LoadError {
        let message = format!(
            "its dependencies form a cycle, or a chain of more than {MAX_DEPENDENCY_DEPTH} units, which is ekslint's limit"
        );
        LoadError::new(self.folders.borrow().first().map_or(Path::new(""), PathBuf::as_path), message)
    }

    fn evaluate(&self, unit: LoadedUnit) -> Option<Outputs> {
        if unit.inputs.missing_module.is_some() {
            return None;
        }
        let configuration = Arc::new(unit.configuration);
        let setting = Setting::new(&configuration, &self.context.folders.repository);
        Some(Outputs::new(&Evaluation::new(Setting { variables: &unit.inputs.variables, ..setting }).outputs()))
    }
}
