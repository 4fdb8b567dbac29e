//! The static pass: what Terraform refuses in any block, whatever the values are.
//!
//! Each module is checked once, however often it is called. Its faults then become failures of the
//! deployment, one for each cause. `docs/static-checks.md` says what is certain and what is not.

mod blocks;
mod calls;
mod check;
mod constants;
mod cycles;
mod declarations;
mod fault;
mod functions;
mod generated;
mod grammar;
mod graph;
mod lifecycle;
mod names;
mod provider_sources;
mod providers;
mod refactoring;
mod resources;
mod settings;
mod settle;
mod types;
mod undeclared;
mod variables;

use ekslint_config::Configuration;
use ekslint_facts::since::Since;
use ekslint_files::LoadError;
use ekslint_model::Deployment;

use check::ModuleCheck;
use graph::Graph;
use providers::ProviderUses;

/// The most source that a root may have, counting a module again for each call of it.
const MAX_EXPANDED_BYTES: usize = 128 << 20;

/// What the static pass found. How certain each fault is depends on the evaluation.
pub struct Faults(Vec<fault::Fault>);

impl Faults {
    pub fn add_to(self, configuration: &Configuration, deployment: &mut Deployment) {
        settle::add_failures(configuration, self.0, deployment);
    }
}

/// Finds what Terraform refuses in the source. It needs no evaluation, so it can run beside one.
pub fn validate(configuration: &Configuration) -> Result<Faults, LoadError> {
    // Terraform 0.11 has another language.
    if !Since::ALWAYS.holds_in(configuration.release) {
        return Ok(Faults(Vec::new()));
    }
    check_size(configuration)?;
    let provider_uses = ProviderUses::of(configuration);
    let mut graph = Graph::new(configuration, &provider_uses);
    let release = check::release_to_hold_to(configuration);
    let mut faults = Vec::new();
    for node in configuration.distinct_nodes() {
        let mut check = ModuleCheck::new(configuration, node, release, &mut faults);
        check.declarations();
        check.settings();
        check.variables();
        check.resources();
        check.calls();
        check.provider_blocks();
        check.provider_sources();
        check.refactoring();
        graph.add_module(node, check.names(&provider_uses));
    }
    for node in configuration.node_ids() {
        ModuleCheck::new(configuration, node, release, &mut faults).provider_passing();
    }
    faults.extend(cycles::find(&graph));
    Ok(Faults(faults))
}

/// The search for cycles passes a module once for each call, and a few small files can make very many calls.
fn check_size(configuration: &Configuration) -> Result<(), LoadError> {
    let files = configuration.nodes.iter().flat_map(|node| &node.module.files);
    let bytes: usize = files.map(|&file| configuration.sources[file].text.len()).sum();
    if bytes > MAX_EXPANDED_BYTES {
        let limit = MAX_EXPANDED_BYTES >> 20;
        let message = format!("its module calls expand to more than {limit} MiB of source, which is ekslint's limit");
        return Err(LoadError::new(&configuration.root().folder, message));
    }
    Ok(())
}
