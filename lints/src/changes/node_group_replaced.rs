//! A plan that replaces a managed node group's nodes.

use ekslint_model::{Action, At, Deployment, Finding, Resource};

use crate::common::{change_of, forcing_attributes, move_advice};
use crate::eks::NODE_GROUP;

pub fn check(deployment: &Deployment) -> Vec<Finding> {
    let cluster = |group: &Resource| {
        deployment.cluster_of(group).map_or(group.attribute("cluster_name"), |cluster| cluster.attribute("name"))
    };
    let mut new_groups = rustc_hash::FxHashMap::<_, Vec<&Resource>>::default();
    for group in deployment.resources(NODE_GROUP).filter(|group| group.action == Action::Create) {
        new_groups.entry(cluster(group).identity()).or_default().push(group);
    }
    let finding = |group: &Resource| {
        // `cluster-replaced` has the cause.
        if deployment
            .linked(group, &group.prior("cluster_name"), crate::eks::CLUSTER)
            .is_some_and(Resource::is_replaced)
        {
            return None;
        }
        if group.is_replaced() {
            return Some(replaced(group));
        }
        let new = new_groups
            .get(&group.prior("cluster_name").identity())
            .filter(|_| group.action == Action::Delete && !group.is_deposed)?;
        let successor = new.iter().take(100).max_by_key(|new| matches!(&group.key, ekslint_model::InstanceKey::Name(key) if new.address.contains(&format!("\"{key}\""))))?;
        let finding = Finding::warning(
            At::resource(successor),
            format!("this plan deletes the node group {} while it creates another", group.prior("node_group_name")),
        )
        .help(format!(
            "if they are one group, move it, so that the old nodes stay until the new ones are ready:\n{}",
            move_advice(deployment, &group.address, &successor.address)
        ));
        Some(finding)
    };
    deployment.changes(NODE_GROUP).filter_map(finding).collect()
}

fn replaced(group: &Resource) -> Finding {
    let at = group.replace_paths.iter().fold(At::resource(group), |at, path| at.value(&group.attribute(path)));
    let finding = Finding::warning(
        at.or_depends_on(),
        format!("this plan replaces a node group, because of {}", forcing_attributes(group)),
    )
    .help("keep the old values to keep the nodes; otherwise check that the workloads can be drained");
    let finding = group
        .replace_paths
        .iter()
        .fold(finding, |finding, path| finding.note(format!("`{path}` changes from {}", change_of(group, path))));
    if group.action == Action::DeleteThenCreate {
        finding.note("the old nodes are deleted before the new ones exist")
    } else {
        finding
    }
}
