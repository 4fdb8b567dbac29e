//! An add-on that needs nodes, on a new cluster that has none ahead of it.

use ekslint_model::{At, Deployment, Finding, Lookup, Resource};

use crate::eks::{self, ADDON, AUTOSCALING_GROUP, FARGATE_PROFILE, NODE_GROUP};

const COMPUTE: [&str; 3] = [NODE_GROUP, FARGATE_PROFILE, AUTOSCALING_GROUP];
/// These may bring nodes too.
const OTHER_COMPUTE: [&str; 3] = ["aws_instance", "aws_cloudformation_stack", "spotinst_ocean_aws"];

pub fn check(deployment: &Deployment) -> Vec<Finding> {
    if !deployment.lists_all(&COMPUTE) {
        return Vec::new();
    }
    // Compute that is not certain to be another cluster's may be this one's.
    let mut by_cluster = rustc_hash::FxHashMap::<_, Vec<&Resource>>::default();
    for group in COMPUTE.iter().flat_map(|type_name| deployment.resources(type_name)) {
        by_cluster.entry(deployment.cluster_of(group).map(|cluster| &cluster.address)).or_default().push(group);
    }
    let has_other_compute = OTHER_COMPUTE.iter().any(|type_name| deployment.resources(type_name).next().is_some());
    let finding = |addon: &Resource| {
        let name = Some(addon.attribute("addon_name"))
            .filter(|name| matches!(name.as_str(), Some("coredns" | "aws-ebs-csi-driver")))?;
        let cluster = deployment.cluster_of(addon).filter(|cluster| {
            cluster.is_created() && !eks::is_auto_mode(cluster) && cluster.attribute("remote_network_config").is_blank()
        })?;
        let has_no_replicas = addon
            .attribute("configuration_values")
            .as_str()
            .is_some_and(|values| values.replace([' ', '"'], "").contains("replicaCount:0"));
        let compute = [Some(&cluster.address), None].into_iter().filter_map(|key| by_cluster.get(&key)).flatten();
        let at = At::resource(addon).value(&name);
        let help =
            "create it after the nodes: remove before_compute in the eks module, or add depends_on with a node group";
        let finding = if has_no_replicas || has_other_compute {
            return None;
        } else if compute.clone().next().is_none() {
            Finding::error(at, format!("the add-on {name} needs nodes, and this cluster has none"))
                .help("add a node group or a Fargate profile, or install the add-on once there are nodes")
        } else if compute.clone().all(|group| deployment.waits_for(group, addon) == Some(true)) {
            Finding::error(at, format!("the add-on {name} needs nodes, and they wait for it")).help(help)
        } else if !deployment.looks_deployed
            && compute.clone().all(|group| deployment.waits_for(addon, group) == Some(false))
        {
            Finding::warning(at, format!("the add-on {name} needs nodes, and does not wait for them"))
                .help(help)
                .note("it is a race: the add-on fails if no node is ready within 20 minutes")
        } else {
            return None;
        };
        Some(finding.on_first_apply())
    };
    deployment.resources(ADDON).filter(|addon| addon.is_created()).filter_map(finding).collect()
}
