//! The providers whose blocks could not be checked.

use std::collections::BTreeSet;

use ekslint_config::Configuration;
use ekslint_model::{Gap, GapKind, ProviderAddress};

use crate::subject::Subject;

/// A gap for each provider that has no schema here, and that the user has written a resource or data source of.
pub fn gaps(configuration: &Configuration) -> Vec<Gap> {
    let mut providers: BTreeSet<ProviderAddress> = BTreeSet::new();
    for node in configuration.distinct_nodes() {
        let module = &configuration[node].module;
        if module.is_third_party {
            continue;
        }
        let subjects = module.resources.values().filter_map(|resource| Subject::of(module, &resource.block));
        providers.extend(subjects.map(|subject| subject.provider));
    }
    let has_schema = |provider: &ProviderAddress| {
        let version = configuration.providers.get(provider).cloned().unwrap_or_default();
        configuration.schemas.select(provider, &version).is_some()
    };
    providers.retain(|provider| !has_schema(provider));
    providers.into_iter().map(|provider| Gap::new(GapKind::NoProviderSchema, provider)).collect()
}
