//! A create-first replacement that keeps its name.

use ekslint_model::{Action, At, Deployment, Finding, Resource};

use crate::common::forcing_attributes;
use crate::eks::{ACCESS_ENTRY, CLUSTER, NODE_GROUP};

/// Each type with the attributes that identify one, its name first, and the remedy.
const NAMED: &[(&str, &[&str], &str)] = &[
    (
        NODE_GROUP,
        &["node_group_name", "cluster_name"],
        "rename it in the same change, or use a name prefix (use_name_prefix = true in the eks module)",
    ),
    (CLUSTER, &["name"], "keep the cluster as `cluster-replaced` says, or give the new one another name"),
    (ACCESS_ENTRY, &["principal_arn", "cluster_name"], "remove the entry in one apply, and add it again in the next"),
];

pub fn check(deployment: &Deployment) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (type_name, identifying, help) in NAMED {
        let keeps_name = |resource: &&Resource| {
            identifying.iter().all(|name| resource.attribute(name).is_same_as(&resource.prior(name)))
        };
        for resource in deployment
            .resources(type_name)
            .filter(|resource| resource.action == Action::CreateThenDelete)
            .filter(keeps_name)
        {
            let name = resource.attribute(identifying[0]);
            let finding = Finding::error(
                At::resource(resource).value(&name),
                format!("the new {type_name} {name} is created while the old one still has that name"),
            )
            .help(*help)
            .note(format!("it is replaced because of {}", forcing_attributes(resource)));
            findings.push(finding);
        }
    }
    findings
}
