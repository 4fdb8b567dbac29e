//! EFS mount targets that the nodes cannot reach.

use ekslint_model::{At, Deployment, Finding, Lookup, Resource, Value};

use super::rules::{self, Rule};
use crate::eks::{self, AUTOSCALING_GROUP, FARGATE_PROFILE, NODE_GROUP, SECURITY_GROUP};

const NFS_PORT: i64 = 2049;

pub fn check(deployment: &Deployment) -> Vec<Finding> {
    let mut targets = deployment.resources("aws_efs_mount_target").peekable();
    if targets.peek().is_none() || !deployment.lists_all(&rules::TYPES) {
        return Vec::new();
    }
    let on_nodes = node_security_groups(deployment);
    // A peer counts unless it is a group, managed here, that no node has.
    let may_be_node = |owner: &Resource, peer: &Value| {
        let group = deployment.surely_linked(owner, peer, SECURITY_GROUP);
        group.zip(on_nodes.as_ref()).is_none_or(|(group, on_nodes)| on_nodes.contains(&group.address.as_str()))
    };
    let admits = |owner: &Resource, rule: &Rule| {
        rule.may_admit_tcp(NFS_PORT) && rule.peers.iter().any(|peer| may_be_node(owner, peer))
    };
    let separate = rules::resources(deployment).map(|resource| (resource, Rule::of(resource, &resource.after)));
    // None stands for a group that cannot be told, which may be any.
    let opened: rustc_hash::FxHashSet<Option<&str>> = separate
        .filter(|(resource, rule)| admits(resource, rule))
        .map(|(resource, rule)| {
            deployment.surely_linked(resource, &rule.group, SECURITY_GROUP).map(|group| group.address.as_str())
        })
        .collect();
    let is_closed = |group: &Resource| {
        let inline = group.configured("ingress");
        let is_opened = opened.contains(&None) || opened.contains(&Some(group.address.as_str()));
        !is_opened && inline.is_known() && !inline.items().any(|block| admits(group, &Rule::inline(group, &block)))
    };
    let finding = |target: &Resource| {
        let ids = Some(target.attribute("security_groups")).filter(|ids| ids.is_known() && ids.is_given())?;
        ids.items().all(|id| deployment.surely_linked(target, &id, SECURITY_GROUP).is_some_and(is_closed)).then(|| {
            Finding::warning(
                At::attribute(target, "security_groups"),
                format!("no security group of this mount target admits the nodes on TCP {NFS_PORT}"),
            )
            .label("volumes will provision, and never mount")
            .help(format!("add an ingress rule for TCP {NFS_PORT} from the node security group"))
        })
    };
    targets.filter_map(finding).collect()
}

/// The addresses of the managed security groups on any node; none if that cannot be told.
fn node_security_groups(deployment: &Deployment) -> Option<Vec<&str>> {
    let has_other_nodes = deployment.resources(FARGATE_PROFILE).next().is_some()
        || !deployment.lists_all(&[NODE_GROUP, AUTOSCALING_GROUP]);
    let mut groups = deployment.resources(NODE_GROUP).chain(deployment.resources(AUTOSCALING_GROUP)).peekable();
    groups.peek().filter(|_| !has_other_nodes)?;
    let mut addresses = Vec::new();
    for group in groups {
        let template = eks::launch_template(deployment, group)?;
        let ids = Some(eks::security_groups(template))
            .filter(|ids| !ids.is_empty() && !ids.iter().any(Value::is_undecided))?;
        addresses.extend(
            ids.iter().filter_map(|id| Some(deployment.surely_linked(template, id, SECURITY_GROUP)?.address.as_str())),
        );
    }
    Some(addresses)
}
