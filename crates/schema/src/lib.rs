//! Checks resources, data sources and provider blocks against their providers' schemas.
//!
//! Names and nesting are checked in every block that is written, as `terraform validate` does. Values are checked in
//! every instance that was evaluated. Each check gives plain faults against one release's schema; `verdict` then
//! decides how certain a fault is for the release that the root selects, and `wording` puts it into words.

mod blocks;
mod dynamic;
mod fault;
mod instances;
mod json;
mod reads;
mod relations;
mod reporter;
mod rules;
mod structure;
mod subject;
mod uncovered;
mod values;
mod verdict;
mod wording;

use ekslint_config::Configuration;
use ekslint_model::{Basis, Deployment};

use reporter::Reporter;
pub use uncovered::gaps;

/// What is known of the blocks and references as they are written, before [`check`] runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Written {
    Faultless,
    MayHaveFaults,
}

/// Checks the blocks and references. This needs no evaluation, so it can run beside one; only wording a fault does.
pub fn screen(configuration: &Configuration) -> Written {
    let empty = Deployment::new(Basis::Source, configuration.release);
    let mut reporter = Reporter::new(configuration, &empty);
    blocks::check(&mut reporter);
    reads::check(&mut reporter);
    if reporter.has_met_a_fault { Written::MayHaveFaults } else { Written::Faultless }
}

/// Adds what the providers would refuse to the deployment's failures.
pub fn check(configuration: &Configuration, deployment: &mut Deployment, written: Written) {
    // Terraform 0.11 had other rules for blocks and values, and providers of its own time.
    if !configuration.release.is_at_least((0, 12), (0, 0)) {
        return;
    }
    let mut reporter = Reporter::new(configuration, deployment);
    if written == Written::MayHaveFaults {
        blocks::check(&mut reporter);
        reads::check(&mut reporter);
    }
    instances::check(&mut reporter);
    let found = reporter.finish();
    deployment.failures.retain(|failure| !found.explains(failure, configuration));
    deployment.failures.extend(found.failures);
}
