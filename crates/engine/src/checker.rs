//! Runs one job. Jobs share nothing that changes, so they run in parallel.

use std::path::Path;

use ekslint_discover::Root;
use ekslint_files::{LoadError, Sources, disk, relative};
use ekslint_lints::Lint;
use ekslint_model::{Basis, Date, Deployment, Gap, GapKind};
use ekslint_plan::{Plan, PlanText};
use ekslint_report::{Coverage, Locator};

use crate::context::Context;
use crate::coverage;
use crate::error::contain_panic;
use crate::fix;
use crate::job::{Candidate, Checked, Job};
use crate::loading::{self, Loaded, RootInputs};
use crate::plan_input::PlanInput;
use crate::secrets::{self, RootSecrets};
use crate::silence::comments;
use crate::unplanned::Unplanned;

pub struct Checker<'a> {
    context: &'a Context<'a>,
    pub lints: Vec<&'static Lint>,
    today: Date,
    /// The process ends after this one job, so it has every thread, and freeing its memory would only waste time.
    is_last_job: bool,
}

/// The plan that a finding may point into.
#[derive(Clone, Copy)]
struct PlanDocument<'a> {
    input: &'a PlanInput,
    text: &'a PlanText,
}

/// Where a deployment came from.
struct Provenance<'a> {
    name: String,
    path: &'a Path,
    /// None for a plan alone.
    configuration: Option<&'a Loaded>,
    plan: Option<PlanDocument<'a>>,
}

impl<'a> Checker<'a> {
    pub fn new(context: &'a Context, job_count: usize) -> Checker<'a> {
        let today = || jiff::Timestamp::now().to_zoned(jiff::tz::TimeZone::UTC).date();
        Checker {
            context,
            lints: ekslint_lints::all().filter(|lint| context.is_selected(lint.name)).collect(),
            today: context.options.today.unwrap_or_else(today),
            is_last_job: context.options.is_last_run && job_count == 1,
        }
    }

    /// A file can hold several plans, so a job can give several deployments.
    pub fn run(&self, job: &Job) -> Result<Vec<Checked>, LoadError> {
        if self.is_last_job {
            return self.context.store.parse_cache().with_idle_threads(|| self.check(job));
        }
        self.check(job)
    }

    fn check(&self, job: &Job) -> Result<Vec<Checked>, LoadError> {
        match job {
            Job::Source { root, environment, plan } => {
                let inputs = RootInputs { environment: environment.as_ref(), ..RootInputs::default() };
                let checked = contain_panic(&root.folder, || self.source(root, inputs, plan.as_ref()))??;
                Ok(vec![checked])
            }
            Job::Plan { input, joined } => contain_panic(input.name(), || self.plan(input, joined.as_ref()))?,
        }
    }

    fn source(&self, root: &Root, inputs: RootInputs, joined: Option<&PlanInput>) -> Result<Checked, LoadError> {
        let Some(input) = joined else {
            let configuration = loading::configuration(self.context, root, inputs)?;
            return self.evaluate(&configuration, inputs, None);
        };
        let refusal = |message| Err(LoadError::new(input.name(), message));
        let bytes = input.read(&self.context.store)?;
        if ekslint_plan::is_plan_file(&bytes) {
            return refusal("is a binary plan file; give --plan the output of `terraform show -json`");
        }
        let text = PlanText::decode(input.name(), bytes);
        let Ok([plan]) = <[Plan; 1]>::try_from(text.plans()?) else {
            return refusal("holds several plans, and --plan takes one");
        };
        let inputs = RootInputs { plan: Some(&plan), ..inputs };
        let configuration = loading::configuration(self.context, root, inputs)?;
        if configuration.lacks_module() {
            let mut checked = self.plan_alone(plan, PlanDocument { input, text: &text });
            checked.coverage.gaps.extend(configuration.unit.and_then(|unit| unit.missing_module));
            return Ok(checked);
        }
        let blocks = loading::root_blocks(&configuration);
        if !plan.root_blocks.is_empty() && !plan.root_blocks.iter().any(|block| blocks.contains(block)) {
            return refusal("is the plan of another root module: it shares no block with this one");
        }
        self.evaluate(&configuration, inputs, Some(PlanDocument { input, text: &text }))
    }

    fn plan(&self, input: &PlanInput, joined: Option<&PlanInput>) -> Result<Vec<Checked>, LoadError> {
        let bytes = input.read(&self.context.store)?;
        if ekslint_plan::is_plan_file(&bytes) {
            return Ok(vec![self.plan_file(input, &bytes, joined)?]);
        }
        if joined.is_some() {
            return Err(LoadError::new(input.name(), "is not source, so --plan has nothing to be joined with"));
        }
        let text = PlanText::decode(input.name(), bytes);
        let document = PlanDocument { input, text: &text };
        text.plans()?.into_iter().map(|plan| self.plan_json(plan, document)).collect()
    }

    /// Checks the source that a binary plan file holds.
    fn plan_file(&self, input: &PlanInput, bytes: &[u8], joined: Option<&PlanInput>) -> Result<Checked, LoadError> {
        let root = Root::at(self.folder_of(input));
        let snapshot = ekslint_plan::read_snapshot(input.name(), bytes, &root.folder)?;
        let store = self.context.store.with_snapshot(snapshot);
        let mut checked = self.source(&root, RootInputs { store: Some(&store), ..RootInputs::default() }, joined)?;
        checked.is_complete = false;
        if joined.is_none() {
            let subject = self.context.folders.path_in_repository(input.name());
            checked.coverage.gaps.push(Gap::new(GapKind::PlanFile, subject));
        }
        Ok(checked)
    }

    /// Checks a plan with the source that it was made from, if that is beside it or in the current folder.
    fn plan_json(&self, plan: Plan, document: PlanDocument) -> Result<Checked, LoadError> {
        for folder in [self.folder_of(document.input), &self.context.folders.current] {
            if let Some(configuration) = self.matching_source(folder, &plan) {
                let inputs = RootInputs { plan: Some(&plan), ..RootInputs::default() };
                return self.evaluate(&configuration, inputs, Some(document));
            }
        }
        Ok(self.plan_alone(plan, document))
    }

    fn plan_alone(&self, plan: Plan, document: PlanDocument) -> Checked {
        let path = document.input.name();
        let name = self.context.folders.path_in_repository(path);
        let secrets = secrets::in_plan(&plan);
        let unchecked_clusters = coverage::clusters_left_out_of_plan(&plan.resource_blocks, &plan.deployment);
        let mut checked =
            self.lint(plan.deployment, None, Provenance { name, path, configuration: None, plan: Some(document) });
        checked.coverage.unchecked_clusters = unchecked_clusters;
        checked.secrets = secrets;
        checked
    }

    fn folder_of<'b>(&'b self, input: &'b PlanInput) -> &'b Path {
        input.file().and_then(Path::parent).unwrap_or(&self.context.folders.current)
    }

    fn matching_source(&self, folder: &Path, plan: &Plan) -> Option<Loaded> {
        if plan.root_blocks.is_empty() {
            return None;
        }
        let inputs = RootInputs { plan: Some(plan), ..RootInputs::default() };
        let matching = |root: &Root| {
            let configuration = loading::configuration(self.context, root, inputs).ok()?;
            loading::differences(&configuration, plan).is_empty().then_some(configuration)
        };
        let root = loading::root_at(self.context, folder)?;
        // A unit that cannot be evaluated may still have the plan's source in its own folder.
        matching(&root).or_else(|| root.unit.as_ref().and_then(|_| matching(&Root::at(folder))))
    }

    fn evaluate(
        &self,
        configuration: &Loaded,
        inputs: RootInputs,
        plan: Option<PlanDocument>,
    ) -> Result<Checked, LoadError> {
        let mut deployment = loading::deployment(self.context, configuration, inputs.plan)?;
        let unplanned = match inputs.plan {
            Some(plan) => Unplanned::find(self.context, configuration, plan, &mut deployment)?,
            None => None,
        };
        let path = &configuration.folder;
        let mut name = self.context.folders.path_in_repository(path);
        if let Some(environment) = inputs.environment {
            name = format!("{name} ({})", environment.name);
        }
        let mut checked =
            self.lint(deployment, unplanned, Provenance { name, path, configuration: Some(configuration), plan });
        checked.is_guess = inputs.environment.is_some_and(|environment| environment.is_guess);
        checked.variables = configuration.root().variables.keys().map(ToString::to_string).collect();
        Ok(checked)
    }

    fn lint(&self, mut deployment: Deployment, unplanned: Option<Unplanned>, from: Provenance) -> Checked {
        let looks_deployed = deployment.looks_deployed;
        deployment.today = self.today;
        if self.context.options.first_apply {
            deployment.looks_deployed = false;
        }
        let no_sources = Sources::default();
        let sources = from.configuration.map_or(&no_sources, |configuration| &configuration.sources);
        let secrets = RootSecrets::of(from.configuration.map(|loaded| &*loaded.configuration), &deployment);
        let mut locator = Locator::new(&from.name, sources, &deployment.secret_spans).hiding(&secrets.spans);
        if let Some(plan) = from.plan {
            locator = locator.with_plan(plan.input.file().unwrap_or(Path::new("plan.json")), plan.text.as_str());
        }
        let mut findings = ekslint_lints::run(&self.lints, &deployment);
        if let Some(unplanned) = unplanned {
            unplanned.add_findings(&self.lints, self.today, &mut findings);
        }
        let mut candidates = Vec::new();
        for mut finding in findings {
            finding.fix = finding.fix.and_then(|fix| fix::json::translated(fix, sources));
            let shared_name = finding.shared_name.clone();
            candidates.push(Candidate { diagnostic: locator.diagnostic(finding), shared_name });
        }
        let comments = comments::find(sources, &mut locator);
        let coverage = coverage_of(&deployment, &from);
        let inputs = self.inputs_name(&from, &coverage);
        for candidate in &mut candidates {
            candidate.diagnostic.inputs = inputs.clone();
        }
        let checked = Checked {
            name: from.name.clone(),
            path: from.path.into(),
            basis: deployment.basis,
            looks_deployed,
            quotes_references: deployment.outline.quotes_references,
            is_guess: false,
            is_complete: is_complete(&deployment),
            candidates,
            undecided_lints: deployment.undecided_reads().iter().map(|read| read.lint).collect(),
            coverage,
            secrets: secrets.texts,
            inputs,
            resources: deployment.all().len(),
            comments,
            variables: Vec::new(),
        };
        tracing::debug!(
            root = ?checked.name,
            resources = checked.resources,
            findings = checked.candidates.len(),
            gaps = checked.coverage.gaps.len(),
            "checked"
        );
        drop(locator);
        if self.is_last_job {
            std::mem::forget(deployment);
        }
        checked
    }

    /// See [`Checked::inputs`].
    fn inputs_name(&self, from: &Provenance, coverage: &Coverage) -> Option<String> {
        let repository = &self.context.folders.repository;
        let Some(plan) = from.plan else {
            let files =
                self.context.options.variable_files().map(|file| variable_file_name(file, from.path, repository));
            let names = files.collect::<Vec<_>>().join(", ");
            return if names.is_empty() { None } else { Some(names) };
        };
        if let Some(file) = plan.input.file().filter(|file| disk::is_file(file)) {
            return Some(relative(file, repository));
        }
        // A piped plan has no name, so its clusters tell it from another.
        let names = coverage.clusters.iter().filter_map(|cluster| cluster.name.as_deref());
        Some(["standard input"].into_iter().chain(names).collect::<Vec<_>>().join(", "))
    }
}

/// From the repository's root, whether it was given from the current folder or from the root module's.
fn variable_file_name(given: &Path, root: &Path, repository: &Path) -> String {
    let path = if disk::exists(given) { given.to_owned() } else { root.join(given) };
    relative(&disk::real_path(&path), repository)
}

fn coverage_of(deployment: &Deployment, from: &Provenance) -> Coverage {
    let mut gaps = deployment.gaps.clone();
    // A plan has the values that the source leaves undecided, and the providers have checked its blocks.
    if deployment.basis == Basis::Source {
        gaps.extend(coverage::undecided_gaps(deployment));
        if let Some(configuration) = from.configuration {
            gaps.extend(ekslint_schema::gaps(configuration));
        }
    }
    let unchecked = from.configuration.map(|configuration| coverage::unchecked_clusters(configuration, deployment));
    Coverage {
        root: from.name.clone(),
        clusters: deployment.clusters(),
        unchecked_clusters: unchecked.unwrap_or_default(),
        floating_modules: from.configuration.map(coverage::floating_modules).unwrap_or_default(),
        gaps,
        review: ekslint_lints::review(deployment),
    }
}

fn is_complete(deployment: &Deployment) -> bool {
    deployment.gaps.is_empty() && deployment.lists_all(&[]) && deployment.unlisted.types.is_empty()
}
