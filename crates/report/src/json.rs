//! The JSON report. Programs read it, so a field may be added but never changed or removed.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{Diagnostic, FileKind, Label, Position, Replacement, Suggestion};

const FORMAT_VERSION: u32 = 1;

/// The report of `ekslint --format json`. Paths start at the repository's root.
#[derive(Serialize, JsonSchema)]
pub(crate) struct Report<'a> {
    /// Changes only if a field changes its meaning.
    format_version: u32,
    findings: Vec<Finding<'a>>,
    /// What the inputs left undecided.
    not_checked: Vec<Gap<'a>>,
    /// Inputs that could not be read. Any makes the exit status 2.
    unreadable: Vec<Unreadable<'a>>,
    summary: Summary,
}

#[derive(Serialize, JsonSchema)]
struct Finding<'a> {
    lint: &'a str,
    level: Level,
    message: &'a str,
    /// The line to change.
    location: Location,
    help: &'a str,
    notes: &'a [String],
    /// The addresses that it affects.
    instances: Vec<&'a str>,
    /// The roots or plans that give it.
    roots: &'a [String],
    /// The way from the cause to where Terraform meets the fault.
    flow: Vec<Step<'a>>,
    related: Vec<Step<'a>>,
    fix: Option<Fix<'a>>,
    /// Stays the same when lines move or are reformatted.
    fingerprint: &'a str,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Level {
    Error,
    Warning,
}

/// Lines and columns count from 1, columns in characters. The end is exclusive.
#[derive(Serialize, JsonSchema)]
struct Location {
    path: String,
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
}

#[derive(Serialize, JsonSchema)]
struct Step<'a> {
    location: Location,
    message: &'a str,
}

#[derive(Serialize, JsonSchema)]
struct Fix<'a> {
    description: &'a str,
    /// Whether `--fix` applies it.
    safe: bool,
    edits: Vec<Edit<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct Edit<'a> {
    location: Location,
    replacement: &'a str,
}

#[derive(Serialize, JsonSchema)]
struct Gap<'a> {
    root: &'a str,
    subject: &'a str,
    reason: &'a str,
    remedy: &'a str,
}

#[derive(Serialize, JsonSchema)]
struct Unreadable<'a> {
    path: String,
    line: Option<usize>,
    column: Option<usize>,
    message: &'a str,
}

#[derive(Serialize, JsonSchema)]
struct Summary {
    errors: usize,
    warnings: usize,
    ignored: usize,
    baselined: usize,
    roots: usize,
    plans: usize,
    resources: usize,
}

pub fn json_schema() -> schemars::Schema {
    schemars::schema_for!(Report)
}

pub(crate) fn document(report: &crate::Report) -> Report<'_> {
    let gaps = report.gaps.iter().flat_map(|root| {
        root.gaps.iter().map(|gap| Gap {
            root: &root.root,
            subject: &gap.subject,
            reason: gap.kind.description(),
            remedy: gap.kind.remedy(),
        })
    });
    let unreadable = report.unreadable.iter().map(|error| Unreadable {
        path: report.folders.path_in_repository(&error.path),
        line: error.position.map(|(line, _)| line),
        column: error.position.map(|(_, column)| column),
        message: &error.message,
    });
    let crate::Counts { roots, plans, resources, ignored, baselined } = report.counts;
    let [errors, warnings] =
        [ekslint_model::Level::Error, ekslint_model::Level::Warning].map(|level| report.count(level));
    Report {
        format_version: FORMAT_VERSION,
        findings: report.diagnostics.iter().map(|diagnostic| finding(report, diagnostic)).collect(),
        not_checked: gaps.collect(),
        unreadable: unreadable.collect(),
        summary: Summary { errors, warnings, ignored, baselined, roots, plans, resources },
    }
}

fn finding<'a>(report: &crate::Report, diagnostic: &'a Diagnostic) -> Finding<'a> {
    let location = |path, start: Position, end: Position| Location {
        path: report.folders.path_in_repository(path),
        line: start.line,
        column: start.column,
        end_line: end.line,
        end_column: end.column,
    };
    let step = |Label { location: at, text }: &'a Label| Step {
        location: location(&at.path, at.start, at.end),
        message: text,
    };
    let edit =
        |edit: &'a Replacement| Edit { location: location(&edit.path, edit.start, edit.end), replacement: &edit.text };
    let fix = |fix: &'a Suggestion| Fix {
        description: &fix.description,
        safe: fix.is_safe,
        edits: fix.replacements.iter().map(edit).collect(),
    };
    Finding {
        lint: diagnostic.lint,
        level: if diagnostic.level == ekslint_model::Level::Error { Level::Error } else { Level::Warning },
        message: &diagnostic.message,
        location: location(&diagnostic.location.path, diagnostic.location.start, diagnostic.location.end),
        help: &diagnostic.help,
        notes: &diagnostic.notes,
        instances: diagnostic.instances.iter().map(|address| address.as_str()).collect(),
        roots: &diagnostic.roots,
        flow: diagnostic.way().into_iter().map(step).collect(),
        related: diagnostic.related.iter().map(step).collect(),
        fix: diagnostic.fix.as_ref().map(fix),
        fingerprint: &diagnostic.fingerprint,
    }
}

impl Diagnostic {
    /// The steps in files, from the cause to where Terraform meets the fault.
    pub(crate) fn way(&self) -> Vec<&Label> {
        let last = self.failure.iter().filter(|end| self.flow.last().is_none_or(|last| last.location != end.location));
        self.flow.iter().chain(last).filter(|step| step.location.kind != FileKind::CommandLine).collect()
    }
}
