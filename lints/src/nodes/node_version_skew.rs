//! A node group's version against its cluster's, and its AMI release against its version.

use ekslint_facts::kubernetes::Minor;
use ekslint_model::{Action, At, Deployment, Finding, Resource};

use crate::eks::{self, NODE_GROUP};

pub fn check(deployment: &Deployment) -> Vec<Finding> {
    let findings = |group| against_cluster(deployment, group).into_iter().chain(release(deployment, group));
    deployment.resources(NODE_GROUP).flat_map(findings).collect()
}

fn against_cluster(deployment: &Deployment, group: &Resource) -> Option<Finding> {
    let cluster = deployment.cluster_of(group)?;
    let (own, control) = (group.attribute("version"), cluster.attribute("version"));
    let (node, plane) = (eks::minor(&own)?, eks::minor(&control)?);
    let at = At::resource(group).value(&own).value(&control);
    let is_changing = group.applies("version") || cluster.applies("version");
    let lagged = eks::minor(&group.prior("version")).zip(eks::minor(&cluster.prior("version")));
    let finding = if node > plane && group.applies("version") {
        Finding::error(at, format!("nodes on {node} would be newer than their control plane on {plane}"))
    } else if plane.ahead_of(node) > plane.allowed_kubelet_lag() && is_changing {
        Finding::error(
            at,
            format!(
                "nodes on {node} would be more than {} versions behind their control plane on {plane}",
                plane.allowed_kubelet_lag()
            ),
        )
    } else if node != plane && group.is_created() {
        Finding::error(at, format!("a new node group must have its cluster's version {plane}, not {node}"))
            .on_first_apply()
    } else if cluster.action == Action::Update && lagged.is_some_and(|(node, before)| node < before && before < plane) {
        Finding::warning(at, format!("the cluster moves to {plane} while this node group still lags behind it"))
            .note("EKS may refuse until its managed node groups match; its documentation says both")
    } else {
        return None;
    };
    Some(
        finding.help(
            "take the node group's version from the cluster's, and upgrade the nodes after each step of the cluster",
        ),
    )
}

fn release(deployment: &Deployment, group: &Resource) -> Option<Finding> {
    let release = Some(group.configured("release_version"))
        .filter(|_| group.applies("release_version") || group.applies("version"))?;
    // Bottlerocket has version numbers of its own.
    if !eks::has_amazon_linux_type(deployment, group) {
        return None;
    }
    let built_for = Minor::parse(release.as_str().filter(|text| !release.sensitive && text.contains('-'))?.get(..4)?)?;
    let clusters =
        || deployment.cluster_of(group).filter(|_| group.is_created() && group.argument("version").is_null());
    let (version, is_own) = match eks::minor(&group.attribute("version")) {
        Some(version) => (version, group.is_created() || !group.argument("version").is_null()),
        None => (eks::minor(&clusters()?.attribute("version"))?, false),
    };
    let finding = Finding::error(
        At::resource(group).value(&release),
        format!("AMI release {release} is for Kubernetes {built_for}, and the nodes are on {version}"),
    )
    .help(format!("use a release that starts with {version}, or leave it unset"));
    (built_for != version && (is_own || group.is_created()))
        .then(|| if is_own { finding } else { finding.on_first_apply() })
}
