//! Resolves one deployment's spans to lines and columns.

use std::path::Path;

use ekslint_config::{Owner, Sources};
use ekslint_model::{Place, PlacedFinding, Span, Step};

use crate::{Diagnostic, FileKind, Label, Location, Position, Replacement, Suggestion};

/// Make one for each deployment, since it keeps an index of each file's lines.
pub struct Locator<'a> {
    root: &'a str,
    sources: &'a Sources,
    plan: (&'a Path, &'a str),
}

impl<'a> Locator<'a> {
    /// `root` names the deployment to the user, such as `envs/prod`. With a plan alone `sources` is empty.
    pub fn new(root: &'a str, sources: &'a Sources, _secret_spans: &[Span]) -> Locator<'a> {
        Locator { root, sources, plan: (Path::new("plan.json"), "") }
    }

    /// The plan that [`Place::Plan`] points into. For standard input the path is `plan.json`.
    pub fn with_plan(self, path: &'a Path, text: &'a str) -> Locator<'a> {
        Locator { plan: (path, text), ..self }
    }

    pub fn diagnostic(&mut self, finding: PlacedFinding) -> Diagnostic {
        let step = |step: Step| Label { location: self.locate(Place::Source(step.span)), text: step.text };
        let replacement = |(span, text): (Span, String)| {
            let Location { path, start, end, .. } = self.locate(Place::Source(span));
            Replacement { path, bytes: span.range(), start, end, text }
        };
        let related = finding.related.into_iter().map(|(place, text)| Label { location: self.locate(place), text });
        Diagnostic {
            lint: finding.lint,
            level: finding.level,
            anchor: finding.message.clone(),
            message: finding.message,
            location: self.locate(finding.place),
            label: finding.label,
            failure: finding.end.map(step),
            flow: finding.flow.into_iter().map(step).collect(),
            related: related.collect(),
            help: finding.help,
            notes: finding.notes,
            instances: finding.instances,
            roots: vec![self.root.into()],
            fix: finding.fix.map(|fix| Suggestion {
                description: fix.description,
                is_safe: fix.is_safe,
                replacements: fix.edits.into_iter().map(replacement).collect(),
            }),
            fingerprint: String::new(),
        }
    }

    fn locate(&self, place: Place) -> Location {
        let (path, text, kind, offset) = match place {
            Place::Plan(offset) => (self.plan.0, self.plan.1, FileKind::Plan, offset.unwrap_or(0)),
            Place::Source(span) => {
                let file = &self.sources[span.file];
                let kind = match file.owner {
                    Owner::User => FileKind::User,
                    Owner::ThirdParty => FileKind::ThirdParty,
                    Owner::CommandLine => FileKind::CommandLine,
                };
                (file.path.as_path(), file.text.as_str(), kind, span.start as usize)
            }
        };
        let (line, column) = ekslint_config::LoadError::in_text(path, text, offset, "").position.unwrap_or((1, 1));
        let start = Position { line, column, utf16_column: column };
        Location { path: path.into(), kind, start, end: start }
    }
}
