//! Loads a root module with the run's options, and makes a deployment of it.

use std::collections::BTreeSet;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ekslint_config::{Configuration, VariableInput};
use ekslint_discover::{Environment, Root};
use ekslint_eval::{Evaluation, Setting};
use ekslint_facts::version::{Tool, Version};
use ekslint_files::{LoadError, Store, disk, file_name, has_source, is_ignored_by_git, is_variable_file};
use ekslint_model::{Deferred, Deployment, Gap, GapKind};
use ekslint_plan::Plan;
use ekslint_schema::Written;
use ekslint_terragrunt::{LoadedUnit, UnitInputs};

use crate::context::Context;
use crate::error::contain_panic;
use crate::units::{self, UnitCache};

/// What goes with a root module besides its folder.
#[derive(Default, Clone, Copy)]
pub struct RootInputs<'a> {
    pub environment: Option<&'a Environment>,
    pub plan: Option<&'a Plan>,
    /// The files to load it from, if they are not the run's own: a plan file's, or those with edits to be tried.
    pub store: Option<&'a Store>,
}

/// A root module's configuration, with what its Terragrunt unit adds.
pub struct Loaded {
    pub configuration: Arc<Configuration>,
    pub unit: Option<UnitInputs>,
    /// The unit's folder, or else the module's.
    pub folder: PathBuf,
}

impl Deref for Loaded {
    type Target = Configuration;

    fn deref(&self) -> &Configuration {
        &self.configuration
    }
}

impl Loaded {
    /// For an evaluation from the source alone.
    pub fn setting<'a>(&'a self, context: &'a Context) -> Setting<'a> {
        let variables = self.unit.as_ref().map_or(&[][..], |unit| &unit.variables);
        Setting { variables, ..Setting::new(&self.configuration, &context.folders.repository) }
    }

    /// Whether it is a unit whose module could not be had.
    pub fn lacks_module(&self) -> bool {
        self.unit.as_ref().is_some_and(|unit| unit.missing_module.is_some())
    }
}

pub fn configuration(context: &Context, root: &Root, inputs: RootInputs) -> Result<Loaded, LoadError> {
    let shell = &context.options.environment_variables;
    let from_shell =
        shell.iter().filter_map(|(name, value)| Some((name.strip_prefix("TF_VAR_")?.to_owned(), value.clone())));
    let workspace = inputs.environment.and_then(|environment| environment.workspace.as_ref());
    let options = ekslint_config::Options {
        store: inputs.store.unwrap_or(&context.store).clone(),
        environment: from_shell.collect(),
        inputs: variable_inputs(context, &root.folder, inputs.environment),
        tool: tool(context, inputs.plan),
        version: version(context, inputs.plan),
        workspace: workspace.or(shell.get("TF_WORKSPACE")).cloned(),
        schemas: context.schemas.clone(),
        data_folder: shell.get("TF_DATA_DIR").map(PathBuf::from),
        is_uncalled: root.is_uncalled,
        is_under_terragrunt: root.is_under_terragrunt,
        distant_variable_files: root.distant_variable_files.clone(),
        cache: context.options.cache.as_deref(),
        unit: None,
    };
    let loaded = match &root.unit {
        Some(unit) => {
            // What was worked out from the run's own files does not hold for other ones.
            let fresh = UnitCache::default();
            let cache = if inputs.store.is_some() { &fresh } else { &context.units };
            let LoadedUnit { configuration, inputs } = units::load(context, cache, unit, options)?;
            Loaded { configuration: Arc::new(configuration), unit: Some(inputs), folder: unit.folder.clone() }
        }
        None => {
            let configuration = Arc::new(ekslint_config::load(&root.folder, &options)?);
            Loaded { folder: configuration.root().folder.clone(), configuration, unit: None }
        }
    };
    tracing::debug!(root = ?root.folder, modules = loaded.nodes.len(), release = ?loaded.release, "loaded");
    Ok(loaded)
}

/// The unit in a folder, or else its root module. None if it has neither.
pub fn root_at(context: &Context, folder: &Path) -> Option<Root> {
    match context.units.unit_at(units::run_of(context, &context.store), folder) {
        Some(unit) => Some(Root::of_unit(unit)),
        None => has_source(folder).then(|| Root::at(folder)),
    }
}

/// The environment's variable files, and then what the command line gives.
fn variable_inputs(context: &Context, root: &Path, environment: Option<&Environment>) -> Vec<VariableInput> {
    let mut inputs = Vec::new();
    if let Some(environment) = environment {
        inputs.extend(environment.variable_files.iter().cloned().map(VariableInput::File));
    }
    for input in &context.options.variables {
        match input {
            // As with `terraform -chdir`, a variable file may be given from the root's folder.
            VariableInput::File(file) if !disk::exists(file) && disk::exists(&root.join(file)) => {
                inputs.push(VariableInput::File(root.join(file)));
            }
            other => inputs.push(other.clone()),
        }
    }
    inputs
}

/// A plan can show that OpenTofu made it, but one that does not may still be OpenTofu's.
fn tool(context: &Context, plan: Option<&Plan>) -> Option<Tool> {
    if plan.is_some_and(|plan| plan.deployment.release.tool == Tool::OpenTofu) {
        return Some(Tool::OpenTofu);
    }
    context.options.tool.or(context.settings.tool.map(Tool::from))
}

fn version(context: &Context, plan: Option<&Plan>) -> Option<Version> {
    let planned = plan.map(|plan| plan.deployment.release.version);
    let in_settings = context.settings.terraform_version.map(|version| version.0);
    context.options.terraform_version.or(planned).or(in_settings)
}

pub fn deployment(context: &Context, configuration: &Loaded, plan: Option<&Plan>) -> Result<Deployment, LoadError> {
    let repository = &context.folders.repository;
    let setting = Setting { plan: plan.map(|plan| &plan.deployment), ..configuration.setting(context) };
    let source = &configuration.configuration;
    let read_statically = || (ekslint_outline::outline(source), ekslint_validate::validate(source));
    // Values cannot cross threads, so the evaluation stays on this one and the static passes take an idle one.
    let mut read_meanwhile = None;
    let mut written = Written::MayHaveFaults;
    let mut deployment = rayon::in_place_scope(|scope| {
        if context.store.parse_cache().has_idle_threads() {
            scope.spawn(|_| {
                // This comes first since it parses the schemas, which the evaluation then finds ready.
                written = ekslint_schema::screen(source);
                let (outline, _) = read_meanwhile.insert(read_statically());
                work_ahead(outline.unread_keys.clone());
            });
        }
        Evaluation::new(setting).deployment()
    })?;
    let (outline, faults) = read_meanwhile.unwrap_or_else(read_statically);
    deployment.outline = outline;
    faults?.add_to(configuration, &mut deployment);
    ekslint_schema::check(configuration, &mut deployment, written);
    if let Some(plan) = plan {
        let stale = differences(configuration, plan).into_iter();
        deployment.gaps.extend(stale.map(|subject| Gap::new(GapKind::StalePlan, subject)));
    }
    if let Some(unit) = &configuration.unit {
        unit.complete(&mut deployment, &configuration.sources);
    }
    // Code scanning can show only a committed file, so no finding is placed in any other.
    for (id, file) in configuration.sources.iter().filter(|(_, file)| is_variable_file(&file_name(&file.path))) {
        if !file.path.starts_with(repository) || is_ignored_by_git(&file.path, repository) {
            deployment.editable_files.remove(&id);
        }
    }
    Ok(deployment)
}

/// Starts on another thread, and does not wait for it.
fn work_ahead<T: Send + Sync + 'static>(result: Deferred<T>) {
    // A panic here would end the process. The thread that reads the result meets it again, and reports it.
    rayon::spawn(move || _ = contain_panic(Path::new(""), || _ = result.get()));
}

/// The root module's resource blocks and module calls.
pub fn root_blocks(configuration: &Configuration) -> BTreeSet<String> {
    let root = configuration.root();
    let resources = root.resources.keys().map(ToString::to_string);
    resources.chain(root.calls.keys().map(|name| format!("module.{name}"))).collect()
}

/// The root's blocks that only the source or only the plan has.
pub fn differences(configuration: &Configuration, plan: &Plan) -> Vec<String> {
    // A plan that was stripped of its `configuration` has nothing to compare.
    if plan.root_blocks.is_empty() {
        return Vec::new();
    }
    let planned: BTreeSet<String> = plan.root_blocks.iter().cloned().collect();
    root_blocks(configuration).symmetric_difference(&planned).cloned().collect()
}
