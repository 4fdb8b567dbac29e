//! Findings bound to their lines, one for each cause.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use crate::{Deployment, Finding, Fix, Level, SmolStr, Span, without_keys};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Place {
    /// It may cover many lines; its first line is the one to show.
    Source(Span),
    /// The byte offset of a resource's entry in the plan's text; none for the plan as a whole.
    Plan(Option<usize>),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Step {
    pub span: Span,
    pub text: String,
}

#[derive(Debug, Clone)]
pub struct PlacedFinding {
    pub lint: &'static str,
    pub level: Level,
    pub message: String,
    pub place: Place,
    /// May be empty, as may `help` and the text of `end`.
    pub label: String,
    /// Where Terraform meets the fault, if that is elsewhere. Often in a third party's module.
    pub end: Option<Step>,
    /// The places that the value passes, from cause to failure, each with a name such as `local.prefix`.
    pub flow: Vec<Step>,
    pub related: Vec<(Place, String)>,
    pub help: String,
    pub notes: Vec<String>,
    /// The addresses that it affects, sorted.
    pub instances: Vec<SmolStr>,
    pub fix: Option<Fix>,
    /// See [`Finding::if_another_root_claims`].
    pub shared_name: Option<String>,
}

impl PlacedFinding {
    /// A finding with nothing but its place and message.
    pub fn new(lint: &'static str, level: Level, place: Place, message: String) -> PlacedFinding {
        let (label, end, flow, related, help, notes, instances, fix, shared_name) = Default::default();
        PlacedFinding {
            lint,
            level,
            message,
            place,
            label,
            end,
            flow,
            related,
            help,
            notes,
            instances,
            fix,
            shared_name,
        }
    }
}

impl Deployment {
    /// Binds one lint's findings to their lines, and merges those that have one cause.
    pub fn place(&self, lint: &'static str, findings: Vec<Finding>) -> Vec<PlacedFinding> {
        let mut placed: Vec<PlacedFinding> = Vec::new();
        let mut positions: FxHashMap<_, usize> = FxHashMap::default();
        for finding in findings {
            let finding = self.place_one(lint, finding);
            let (span, block) = match finding.place {
                Place::Source(span) => (Some(span), None),
                Place::Plan(_) => (None, finding.instances.first().map(|address| without_keys(address))),
            };
            match positions.entry((span, block, finding.level, finding.message.clone(), finding.shared_name.clone())) {
                Entry::Occupied(first) => placed[*first.get()].instances.extend(finding.instances),
                Entry::Vacant(position) => {
                    position.insert(placed.len());
                    placed.push(finding);
                }
            }
        }
        for finding in &mut placed {
            finding.instances.sort();
            finding.instances.dedup();
        }
        placed
    }

    fn place_one(&self, lint: &'static str, finding: Finding) -> PlacedFinding {
        let Finding { mut level, at, mut message, mut notes, .. } = finding;
        if finding.is_first_apply_only && self.looks_deployed && level == Level::Error {
            level = Level::Warning;
            message = format!("fails on a first apply: {message}");
            notes.push("this root looks deployed; --plan settles it, and --first-apply makes it an error".into());
        }
        let blame = self.blame(&at);
        let end = blame.end.filter(|&end| Place::Source(end) != blame.place);
        let label = if finding.label.is_empty() && end.is_none() { finding.end_label.clone() } else { finding.label };
        let related = finding.related.into_iter().map(|(at, text)| (self.blame(&at).place, text));
        let is_editable = |fix: &Fix| fix.edits.iter().all(|(span, _)| self.is_editable(*span));
        PlacedFinding {
            lint,
            level,
            message,
            place: blame.place,
            label,
            end: end.map(|span| Step { span, text: finding.end_label }),
            flow: blame.flow,
            related: related.filter(|(place, _)| *place != blame.place).collect(),
            help: finding.help,
            notes,
            instances: at.address.into_iter().filter(|address| !address.is_empty()).collect(),
            fix: finding.fix.filter(is_editable),
            shared_name: finding.shared_name,
        }
    }
}
