//! An add-on that needs nodes, on a new cluster that has none ahead of it.

use ekslint_model::{At, Deployment, Finding, Lookup, Mode, Resource, Value};
use ekslint_views::links::sent_or_null;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::eks::{self, ADDON, AUTOSCALING_GROUP, FARGATE_PROFILE, NODE_GROUP};

const NEEDS_NODES: [&str; 2] = ["coredns", "aws-ebs-csi-driver"];
const COMPUTE: [&str; 3] = [NODE_GROUP, FARGATE_PROFILE, AUTOSCALING_GROUP];
/// The other types of the AWS provider that start instances.
const OTHER_AWS_COMPUTE: [&str; 6] = [
    "aws_cloudcontrolapi_resource",
    "aws_cloudformation_stack",
    "aws_ec2_fleet",
    "aws_instance",
    "aws_spot_fleet_request",
    "aws_spot_instance_request",
];
/// No resource of these providers starts an instance.
const HARMLESS_PROVIDERS: [&str; 8] = ["cloudinit", "helm", "kubectl", "kubernetes", "local", "random", "time", "tls"];

pub fn check(deployment: &Deployment) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut compute = None;
    for addon in deployment.resources(ADDON).filter(|addon| addon.is_created() && needs_nodes(addon)) {
        let Some(cluster) = deployment.cluster_of(addon) else { continue };
        if !cluster.is_created() || may_have_unseen_nodes(deployment, cluster) {
            continue;
        }
        let compute: &Compute = compute.get_or_insert_with(|| Compute::of(deployment));
        let runs_script_first = compute.scripts.iter().any(|script| deployment.waits_for(script, addon) != Some(true));
        if !compute.has_unknown_type && !runs_script_first {
            findings.extend(too_early(deployment, addon, &compute.that_may_serve(cluster)));
        }
    }
    findings
}

fn needs_nodes(addon: &Resource) -> bool {
    if !addon.attribute("addon_name").as_str().is_some_and(|name| NEEDS_NODES.contains(&name)) {
        return false;
    }
    let settings = sent_or_null(addon, "configuration_values").document();
    // CoreDNS has the count at the top, and the EBS driver under `controller`.
    let may_be_zero = |count: Value| !count.is_known() || count.as_i64() == Some(0);
    !may_be_zero(settings.at("replicaCount")) && !may_be_zero(settings.at("controller.replicaCount"))
}

fn may_have_unseen_nodes(deployment: &Deployment, cluster: &Resource) -> bool {
    eks::may_be_auto_mode(deployment, cluster)
        || !cluster.attribute("remote_network_config").is_blank()
        || !deployment.lists_all(&COMPUTE)
        || !deployment.lists_all(&OTHER_AWS_COMPUTE)
}

/// Everything in a deployment that may bring nodes.
#[derive(Default)]
struct Compute<'a> {
    /// By the address of their cluster, where that is certain.
    groups: FxHashMap<Option<&'a str>, Vec<&'a Resource>>,
    /// One instance of each block that exists to run a provisioner, which can do anything.
    scripts: Vec<&'a Resource>,
    has_unknown_type: bool,
}

impl<'a> Compute<'a> {
    fn of(deployment: &'a Deployment) -> Compute<'a> {
        let mut compute = Compute::default();
        let mut script_blocks = FxHashSet::default();
        for resource in deployment.all().iter().filter(|resource| resource.mode == Mode::Managed && resource.remains())
        {
            let type_name = resource.type_name.as_str();
            let provider = type_name.split('_').next().unwrap_or_default();
            if COMPUTE.contains(&type_name) {
                let cluster = deployment.cluster_of(resource).map(|cluster| cluster.address.as_str());
                compute.groups.entry(cluster).or_default().push(resource);
            } else if matches!(provider, "null" | "terraform") {
                if !deployment[resource.module].is_third_party && script_blocks.insert(resource.block_address()) {
                    compute.scripts.push(resource);
                }
            } else if provider == "aws" {
                compute.has_unknown_type |= OTHER_AWS_COMPUTE.contains(&type_name);
            } else {
                compute.has_unknown_type |= !HARMLESS_PROVIDERS.contains(&provider);
            }
        }
        compute
    }

    /// The groups that are not certain to be another cluster's.
    fn that_may_serve(&self, cluster: &'a Resource) -> Vec<&'a Resource> {
        let keys = [Some(cluster.address.as_str()), None];
        keys.iter().filter_map(|key| self.groups.get(key)).flatten().copied().collect()
    }
}

fn too_early(deployment: &Deployment, addon: &Resource, groups: &[&Resource]) -> Option<Finding> {
    const REORDER: &str =
        "create it after the nodes: remove before_compute in the eks module, or add depends_on with a node group";
    if groups.iter().any(|group| deployment.waits_for(addon, group) == Some(true)) {
        return None;
    }
    let name = addon.attribute("addon_name");
    let at = At::resource(addon).value(&name);
    let finding = if groups.is_empty() {
        Finding::error(at, format!("the add-on {name} needs nodes, and this cluster has none"))
            .help("add a node group or a Fargate profile, or install the add-on once there are nodes")
    } else if groups.iter().all(|group| deployment.waits_for(group, addon) == Some(true)) {
        Finding::error(at, format!("the add-on {name} needs nodes, and they wait for it")).help(REORDER)
    } else if !deployment.looks_deployed && groups.iter().all(|group| deployment.waits_for(addon, group) == Some(false))
    {
        Finding::warning(at, format!("the add-on {name} needs nodes, and does not wait for them"))
            .help(REORDER)
            .note("it is a race: the add-on fails if no node is ready within 20 minutes")
    } else {
        return None;
    };
    Some(finding.on_first_apply())
}
