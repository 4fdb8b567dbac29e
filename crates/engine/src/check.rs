//! The main job: check the inputs, with the baseline and fixes.

use std::path::{Path, PathBuf};

use ekslint_files::{LoadError, Store, disk};
use ekslint_model::Level;
use ekslint_report::{Presentation, Report};

use crate::abandoned;
use crate::baseline::{Baseline, Reach};
use crate::context::Context;
use crate::error::Error;
use crate::fix::{self, Diffs};
use crate::gather::{Targets, gather};
use crate::job::Job;
use crate::options::Options;
use crate::run::{Progress, Run, run};
use crate::settings::FailOn;

/// A fix can uncover another, as when a renamed input brings its keys into view.
const MAX_FIX_ROUNDS: usize = 5;

/// What to check, and what to do with the findings.
#[derive(Debug, Default, Clone)]
pub struct Request {
    pub targets: Targets,
    /// The default is the one that the settings name.
    pub baseline: Option<PathBuf>,
    pub update_baseline: bool,
    /// Apply the safe fixes, and report what is left.
    pub fix: bool,
    /// Give every fix as a diff.
    pub diff: bool,
    /// The default is the settings', or else errors.
    pub fail_on: Option<FailOn>,
    /// Also fail if anything could not be checked.
    pub strict: bool,
    /// Also fail if a cluster may exist and was not checked, or if none was found.
    pub require_cluster: bool,
    pub presentation: Presentation,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Clean = 0,
    Findings = 1,
    Unreadable = 2,
}

pub struct Outcome {
    pub report: Report,
    pub status: Status,
    /// Empty unless they were asked for.
    pub diffs: Diffs,
    /// What the run did or left undone besides checking, as sentences for the user.
    pub remarks: Vec<String>,
    store: Store,
}

impl Outcome {
    /// Writes a report to a file, unless that is an input of the run or lies behind a link out of the repository.
    pub fn write_output(&self, path: &Path, bytes: &[u8]) -> Result<(), Error> {
        Ok(ekslint_files::write_output(&self.store, path, bytes)?)
    }
}

pub fn check(options: &Options, request: &Request, on_progress: &(dyn Fn(Progress) + Sync)) -> Result<Outcome, Error> {
    let named: Vec<&Path> = request.targets.plan.iter().chain(&request.baseline).map(PathBuf::as_path).collect();
    let context = Context::new(options, &request.targets.paths, &named)?;
    let mut baseline = read_baseline(&context, request)?;
    if request.update_baseline && baseline.is_none() {
        return Err(Error::NoBaseline);
    }
    let inputs = gather(&context, &request.targets)?;
    if request.fix && inputs.jobs.iter().any(Job::has_plan) {
        return Err(Error::FixWithPlan);
    }

    let mut remarks = Vec::new();
    let Run { mut report, deployments } = run(&context, &inputs, on_progress);
    if let Some(baseline) = &mut baseline {
        if request.update_baseline && report.unreadable.is_empty() {
            match baseline.update(&report, &Reach::new(&context, &deployments, inputs.cover_repository))? {
                0 => {}
                1 => remarks.push("The baseline keeps 1 entry that this run could not check.".into()),
                count => remarks.push(format!("The baseline keeps {count} entries that this run could not check.")),
            }
        } else if request.update_baseline {
            remarks.push("The baseline was left as it is, since an input could not be read.".into());
        }
        baseline.apply(&mut report);
    }
    if request.fix || request.diff {
        fix::hold_back_harmful(&context, &inputs, &mut report);
    }
    if request.fix {
        for _ in 0..MAX_FIX_ROUNDS {
            match fix::apply(&context, &report)? {
                0 => break,
                1 => remarks.push("Applied 1 fix.".into()),
                count => remarks.push(format!("Applied {count} fixes.")),
            }
            report = run(&context, &inputs, on_progress).report;
            if let Some(baseline) = &baseline {
                baseline.apply(&mut report);
            }
            fix::hold_back_harmful(&context, &inputs, &mut report);
        }
    }
    let diffs = if request.diff { fix::diffs(&context, &report)? } else { Diffs::default() };
    abandoned::fold(&mut report, &deployments);
    remarks.extend(lacks_required_cluster(request, &report).map(String::from));
    report.presentation = request.presentation.clone();
    let status = status(&context, request, &report);
    Ok(Outcome { report, status, diffs, remarks, store: context.store })
}

fn read_baseline(context: &Context, request: &Request) -> Result<Option<Baseline>, LoadError> {
    let in_settings = context.settings.baseline.as_ref().map(|path| context.settings.path_of(path));
    let Some(path) = request.baseline.clone().or(in_settings) else { return Ok(None) };
    let repository = context.store.repository();
    if repository.is_left_through_link(&path) || !repository.contains(&disk::real_path(&path)) {
        return Err(LoadError::new(&path, "is outside the repository; give the file itself to --baseline"));
    }
    context.store.add_input(&path);
    Baseline::read(&path, request.update_baseline).map(Some)
}

fn status(context: &Context, request: &Request, report: &Report) -> Status {
    if !report.unreadable.is_empty() {
        return Status::Unreadable;
    }
    let has_findings = match request.fail_on.or(context.settings.fail_on).unwrap_or(FailOn::Error) {
        FailOn::Error => report.count(Level::Error) > 0,
        FailOn::Warning => !report.diagnostics.is_empty(),
        FailOn::Never => false,
    };
    let is_too_incomplete =
        (request.strict && report.fails_strict_run()) || lacks_required_cluster(request, report).is_some();
    if has_findings || is_too_incomplete { Status::Findings } else { Status::Clean }
}

/// Why `--require-cluster` fails the run, if it does.
fn lacks_required_cluster(request: &Request, report: &Report) -> Option<&'static str> {
    if !request.require_cluster {
        return None;
    }
    if report.has_unchecked_cluster() {
        return Some("--require-cluster fails this run, since a cluster was not checked.");
    }
    // A change that touches no cluster's root is no reason to fail.
    if !report.has_cluster() && !request.targets.are_changed {
        return Some("--require-cluster fails this run, since no cluster was found.");
    }
    None
}
