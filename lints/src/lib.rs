//! The catalogue. Each lint is a `check` function beside its Markdown page; `docs/contributing.md` says how to add one.

mod addons;
mod changes;
mod cluster;
mod common;
mod depends_on;
mod eks;
mod eks_module;
mod iam;
mod language;
mod lint;
mod manifests;
mod modules;
mod names;
mod network;
mod nodes;
pub mod old_language;
mod refusals;
mod review;

use ekslint_model::{Deployment, Level, Place, PlacedFinding};
use rustc_hash::FxHashSet;

pub use lint::{Lint, Needs, summary};
pub use review::review;

/// Every lint, area by area.
pub fn all() -> impl Iterator<Item = &'static Lint> {
    let areas = [
        refusals::LINTS,
        language::LINTS,
        changes::LINTS,
        review::LINTS,
        modules::LINTS,
        nodes::LINTS,
        cluster::LINTS,
        addons::LINTS,
        network::LINTS,
        manifests::LINTS,
        iam::LINTS,
        names::LINTS,
    ];
    areas.into_iter().flatten()
}

pub fn find(name: &str) -> Option<&'static Lint> {
    all().find(|lint| lint.name == name)
}

/// Runs these lints.
pub fn run(lints: &[&Lint], deployment: &Deployment) -> Vec<PlacedFinding> {
    let mut lints = lints.to_vec();
    // This one comes last, since another thread may still be looking for its keys.
    lints.sort_by_key(|lint| lint.name == "ignored-module-key");
    let mut findings: Vec<PlacedFinding> = lints.iter().flat_map(|lint| lint.run(deployment)).collect();
    // A lint that is about one fault explains it better than Terraform's general rule does.
    yield_place(&mut findings, |finding| refusals::includes(finding.lint), |other| other.level == Level::Error);
    // If the nodes' role lacks the permission anyway, reaching it would not help an add-on.
    let is_addon = |finding: &PlacedFinding| finding.instances.iter().any(|address| address.contains(eks::ADDON));
    let is_hop_limit = |finding: &PlacedFinding| finding.lint == "metadata-hop-limit" && is_addon(finding);
    yield_place(&mut findings, is_hop_limit, |other| other.lint == "controller-without-iam");
    // `module-depends-on` only says what may happen.
    yield_place(&mut findings, |finding| finding.lint == "module-depends-on", |_| true);
    old_language::fold(deployment, &mut findings);
    findings
}

/// Removes each finding that `yields` where another one at the same place `outranks` it.
fn yield_place(
    findings: &mut Vec<PlacedFinding>,
    yields: impl Fn(&PlacedFinding) -> bool,
    outranks: impl Fn(&PlacedFinding) -> bool,
) {
    let others = findings.iter().filter(|finding| !yields(finding) && outranks(finding));
    let taken: FxHashSet<Place> = others.map(|finding| finding.place).collect();
    findings.retain(|finding| !yields(finding) || !taken.contains(&finding.place));
}
