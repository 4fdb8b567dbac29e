//! The main job: check the inputs, and report.

use std::collections::{BTreeSet, HashMap};

use ekslint_config::LoadError;
use ekslint_model::{Basis, Level};
use ekslint_report::{Folders, Format, Report, RootGaps};
use rayon::prelude::*;

use crate::arguments::{Check, FailOn};
use crate::baseline::Baseline;
use crate::catalogue::{self, UNUSED_IGNORE};
use crate::inputs::{self, Inputs};
use crate::job::{Checked, Checker, Job};
use crate::loading::Loader;
use crate::settings::{self, LintName, Settings};
use crate::silence::Silencer;
use crate::{Fatal, Status, console, fix};

/// A fix can uncover another, as when a renamed input brings its keys into view.
const MAX_FIX_ROUNDS: usize = 5;

struct Run<'a> {
    arguments: &'a Check,
    settings: Settings,
    folders: Folders,
}

pub fn run(arguments: &Check) -> Result<Status, Fatal> {
    let start = inputs::start_folder(&arguments.paths);
    let settings = Settings::load(arguments.evaluation.config.as_deref(), &start)?;
    let run = Run { arguments, settings, folders: inputs::folders(&start) };
    let path = arguments.baseline.clone().or_else(|| Some(run.settings.resolve(run.settings.baseline.as_ref()?)));
    let mut baseline = path.map(|path| Baseline::read(&path, arguments.update_baseline)).transpose()?;
    if arguments.update_baseline && baseline.is_none() {
        return Err(Fatal("--update-baseline needs --baseline FILE, or `baseline` in ekslint.toml".into()));
    }
    let inputs = inputs::gather(arguments, &run.settings, &run.folders)?;
    let has_plans = inputs.jobs.iter().any(|job| !matches!(job, Job::Source { plan: None, .. }));
    if arguments.fix && has_plans {
        return Err(Fatal(
            "--fix takes source only, since a plan would no longer match it; --diff shows the fixes".into(),
        ));
    }

    let (mut report, deployments) = run.report(&inputs);
    if let Some(baseline) = baseline.as_mut().filter(|_| arguments.update_baseline && report.unreadable.is_empty()) {
        baseline.update(&report, |lint, root| run.settles(&deployments, inputs.cover_repository, lint, root))?;
    } else if arguments.update_baseline {
        console::tell("The baseline was left as it is, since an input could not be read.");
    }
    baseline.iter().for_each(|baseline| baseline.apply(&mut report));
    for _ in 0..if arguments.fix { MAX_FIX_ROUNDS } else { 0 } {
        match fix::apply(&report)? {
            0 => break,
            count => console::tell(&format!("Applied {count} {}.", if count == 1 { "fix" } else { "fixes" })),
        }
        report = run.report(&inputs).0;
        baseline.iter().for_each(|baseline| baseline.apply(&mut report));
    }
    run.write(&report)?;
    Ok(run.status(&report))
}

impl Run<'_> {
    fn is_selected(&self, lint: &'static str) -> bool {
        let Check { select, ignore, .. } = self.arguments;
        let is_on = self.settings.lints.get(&LintName(lint)) != Some(&settings::Level::Off);
        !ignore.contains(&lint) && if select.is_empty() { is_on } else { select.contains(&lint) }
    }

    /// Whether this run would have found what the baseline lists for a lint in a root.
    fn settles(&self, deployments: &[Checked], covers_repository: bool, lint: &str, root: &str) -> bool {
        let is_for = |basis| ekslint_lints::find(lint).is_none_or(|lint| lint.applies_to(basis));
        let mut own = deployments.iter().filter(|checked| checked.name == root).peekable();
        let is_checked = if own.peek().is_some() {
            own.any(|checked| is_for(checked.basis))
        } else {
            covers_repository && is_for(Basis::Source)
        };
        is_checked && catalogue::parse_name(lint).is_ok_and(|lint| self.is_selected(lint))
    }

    fn report(&self, inputs: &Inputs) -> (Report, Vec<Checked>) {
        let Run { arguments, settings, folders } = self;
        let checker = Checker {
            loader: Loader { evaluation: &arguments.evaluation, settings, folders },
            lints: ekslint_lints::all().filter(|lint| self.is_selected(lint.name)).collect(),
            today: arguments.today.unwrap_or_else(|| jiff::Timestamp::now().to_zoned(jiff::tz::TimeZone::UTC).date()),
            first_apply: arguments.first_apply,
            is_only_job: inputs.jobs.len() == 1,
        };
        let progress = console::Progress::new(inputs.jobs.len());
        let outcomes: Vec<_> =
            inputs.jobs.par_iter().map(|job| checker.run(job)).inspect(|_| progress.advance()).collect();
        drop(progress);
        let (mut deployments, mut unreadable) = (Vec::new(), BTreeSet::from_iter(inputs.unreadable.iter().cloned()));
        for outcome in outcomes {
            match outcome {
                Ok(checked) => deployments.extend(checked),
                Err(error) => drop(unreadable.insert(error)),
            }
        }
        drop_unshared(&mut deployments);

        let silencer = Silencer {
            settings,
            lints: &checker.lints,
            covers_repository: inputs.cover_repository && unreadable.is_empty(),
            has_chosen_inputs: !arguments.evaluation.variables.0.is_empty(),
        };
        let silenced = silencer.run(&mut deployments);
        let mut diagnostics = silenced.kept;
        diagnostics.extend(silenced.unused_ignores.into_iter().filter(|_| self.is_selected(UNUSED_IGNORE)));
        let is_named = |path: &std::path::Path| {
            deployments.iter().any(|checked| path.starts_with(&checked.path) && settings.excludes(&checked.path))
        };
        diagnostics.retain(|found| !settings.excludes(&found.location.path) || is_named(&found.location.path));
        for diagnostic in &mut diagnostics {
            match settings.lints.get(&LintName(diagnostic.lint)) {
                Some(settings::Level::Error) => diagnostic.level = Level::Error,
                Some(settings::Level::Warning) => diagnostic.level = Level::Warning,
                Some(settings::Level::Off) | None => {}
            }
        }
        let mut report = Report::new(folders.clone(), diagnostics);
        report.unreadable = unreadable.into_iter().collect();
        report.lints = catalogue::pages().filter(|page| self.is_selected(page.name)).collect();
        report.counts.ignored = Report::new(folders.clone(), silenced.dropped).diagnostics.len();
        for checked in &deployments {
            report.counts.roots += usize::from(checked.basis != Basis::Plan);
            report.counts.plans += usize::from(checked.basis != Basis::Source);
            report.counts.resources += checked.resources;
            report.gaps.push(RootGaps { root: checked.name.clone(), gaps: checked.gaps.clone() });
        }
        (report, deployments)
    }

    fn write(&self, report: &Report) -> Result<(), Fatal> {
        let Check { format, diff, output, .. } = self.arguments;
        match diff {
            true => fix::show(report)?,
            false => console::print(|out| ekslint_report::render(*format, report, out))?,
        }
        ekslint_report::unreadable_lines(report).iter().for_each(|line| console::tell(&format!("error: {line}")));
        if *diff || *format != Format::Terminal {
            ekslint_report::summary_lines(report).iter().for_each(|line| console::tell(line));
        }
        for (format, path) in output {
            let mut plain = anstream::StripStream::new(Vec::new());
            let written = ekslint_report::render(*format, report, &mut plain)
                .and_then(|()| std::fs::write(path, plain.into_inner()));
            written.map_err(|error| LoadError::new(path, format!("cannot be written: {error}")))?;
        }
        Ok(())
    }

    fn status(&self, report: &Report) -> Status {
        let has_findings = match self.arguments.fail_on.or(self.settings.fail_on).unwrap_or(FailOn::Error) {
            FailOn::Error => report.count(Level::Error) > 0,
            FailOn::Warning => !report.diagnostics.is_empty(),
            FailOn::Never => false,
        };
        if !report.unreadable.is_empty() {
            Status::Unreadable
        } else if has_findings || (self.arguments.strict && report.gaps.iter().any(|root| !root.gaps.is_empty())) {
            Status::Findings
        } else {
            Status::Clean
        }
    }
}

/// Keeps a finding about a name that roots may share only if another root does share it.
fn drop_unshared(deployments: &mut [Checked]) {
    let mut claims: HashMap<(&str, String), BTreeSet<String>> = HashMap::new();
    for checked in deployments.iter() {
        for (diagnostic, name) in checked.diagnostics.iter().filter_map(|(found, name)| Some((found, name.clone()?))) {
            claims.entry((diagnostic.lint, name)).or_default().insert(checked.name.clone());
        }
    }
    for checked in deployments {
        checked.diagnostics.retain_mut(|(diagnostic, name)| {
            let Some(name) = name.take() else { return true };
            let other = claims[&(diagnostic.lint, name)].iter().find(|root| **root != checked.name);
            diagnostic.notes.extend(other.map(|root| format!("the other is in {root}")));
            other.is_some()
        });
    }
}
