//! A Kubernetes version whose extended support has ended.

use ekslint_facts::kubernetes::Minor;
use ekslint_model::{At, Deployment, Finding, Resource};

use crate::eks::{self, CLUSTER};

pub fn check(deployment: &Deployment) -> Vec<Finding> {
    let finding = |cluster: &Resource| {
        let version =
            eks::minor(&cluster.attribute("version")).filter(|version| version.is_retired(deployment.today))?;
        let supported = Minor::oldest_supported(deployment.today)
            .map_or("a supported version".into(), |oldest| format!("{oldest} or later"));
        let ended = version.end_of_extended_support().map(|date| format!(" on {date}")).unwrap_or_default();
        let finding = Finding::warning(At::attribute(cluster, "version"), format!("EKS ended its support for Kubernetes {version}{ended}"))
            .help(format!("use {supported}; a live cluster gets there one version at a time"))
            .note("EKS creates no new cluster on it, and upgrades live ones by itself, after which this pin asks for a downgrade");
        Some(finding)
    };
    deployment.resources(CLUSTER).filter_map(finding).collect()
}
