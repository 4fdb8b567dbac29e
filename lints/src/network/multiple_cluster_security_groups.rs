//! Nodes with two security groups that carry the cluster's tag.

use ekslint_model::{At, Deployment, Finding, Resource, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::eks::{self, CLUSTER, LAUNCH_TEMPLATE, SECURITY_GROUP};

const DISCOVERY_TAG: &str = "karpenter.sh/discovery";

pub fn check(deployment: &Deployment) -> Vec<Finding> {
    let primary = |cluster: &Resource| cluster.attribute("vpc_config.0.cluster_security_group_id").identity();
    let primaries: FxHashSet<_> = deployment.resources(CLUSTER).filter_map(primary).collect();
    let is_primary = |id: &Value| id.identity().is_some_and(|identity| primaries.contains(&identity));
    let on_template = |template: &Resource| {
        let mut tagged = eks::security_groups(template);
        tagged.retain(|id| {
            is_primary(id) || deployment.surely_linked(template, id, SECURITY_GROUP).is_some_and(has_cluster_tag)
        });
        let distinct: FxHashSet<_> = tagged.iter().map(Value::identity).collect();
        let flag = eks::group_setting(deployment, template.module, "attach_cluster_primary_security_group");
        let at = flag.iter().chain(&tagged).fold(At::resource(template), At::value);
        (distinct.len() > 1).then(|| {
            Finding::warning(at, "these nodes get two security groups with the `kubernetes.io/cluster/` tag")
                .help("attach only one: remove attach_cluster_primary_security_group, or the tag from the other group")
                .note("load balancers then fail with `expect exactly one securityGroup tagged`")
        })
    };
    let tagged_groups = deployment.resources(SECURITY_GROUP).filter(|group| has_cluster_tag(group));
    let discovered: FxHashMap<_, _> = tagged_groups
        .filter_map(|group| Some((group.attribute("tags").entry(DISCOVERY_TAG)?.identity()?, group)))
        .collect();
    let on_discovery = |tag: &Resource| {
        let value = Some(tag.attribute("value")).filter(|_| {
            tag.attribute("key").as_str() == Some(DISCOVERY_TAG) && is_primary(&tag.attribute("resource_id"))
        })?;
        let other = discovered.get(&value.identity()?)?;
        let finding = Finding::warning(
            At::resource(tag).value(&value),
            "the Karpenter discovery tag marks two security groups that have the `kubernetes.io/cluster/` tag",
        )
        .label(format!("reaches the primary security group and {}", other.block_address()))
        .help("move the tag from `tags` to node_security_group_tags")
        .note("if Karpenter selects by this tag, load balancers fail with `Multiple tagged security groups found`");
        Some(finding)
    };
    deployment
        .resources(LAUNCH_TEMPLATE)
        .filter_map(on_template)
        .chain(deployment.resources("aws_ec2_tag").filter_map(on_discovery))
        .collect()
}

fn has_cluster_tag(group: &Resource) -> bool {
    group.attribute("tags").entries().any(|(key, value)| key.starts_with("kubernetes.io/cluster/") && !value.is_null())
}
