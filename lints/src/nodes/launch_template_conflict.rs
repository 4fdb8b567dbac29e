//! Settings that EKS refuses beside a launch template, or inside one.

use ekslint_model::{At, Deployment, Finding, Lookup, Resource, Value};

use crate::eks::{self, NODE_GROUP};

pub fn check(deployment: &Deployment) -> Vec<Finding> {
    let groups = deployment.resources(NODE_GROUP).filter(|group| group.is_created() && eks::has_launch_template(group));
    groups.flat_map(|group| findings(deployment, group)).collect()
}

fn findings(deployment: &Deployment, group: &Resource) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut refuse = |value: Value, is_refused: bool, what: &str, help: &str| {
        if is_refused && value.is_given() {
            findings.push(Finding::error(At::resource(group).value(&value), format!("EKS refuses {what}")).help(help));
        }
    };
    let own = |path| group.configured(path);
    let (access, disk_size) = (own("remote_access"), own("disk_size"));
    refuse(
        access.item(0).unwrap_or(access),
        true,
        "`remote_access` beside a launch template",
        "set key_name and the security groups in the launch template instead",
    );
    refuse(
        disk_size.clone(),
        disk_size.as_i64().is_some_and(|size| size > 0),
        "`disk_size` beside a launch template",
        "size the volume in the launch template's block_device_mappings instead",
    );
    let Some(template) = eks::launch_template(deployment, group) else { return findings };

    let inside = |path| template.attribute(path);
    let has_image = eks::is_set(&inside("image_id"));
    let remove = "remove it, or the launch template's image_id";
    refuse(
        own("instance_types"),
        inside("instance_type").is_given(),
        "instance types in both a node group and its launch template",
        "keep them in one place",
    );
    refuse(
        own("ami_type"),
        has_image && own("ami_type").as_str().is_some_and(|name| name != "CUSTOM"),
        "`ami_type` beside a launch template with an image",
        remove,
    );
    refuse(own("version"), has_image, "`version` beside a launch template with an image", remove);
    refuse(own("release_version"), has_image, "`release_version` beside a launch template with an image", remove);
    for path in ["iam_instance_profile.0.name", "iam_instance_profile.0.arn"] {
        refuse(
            inside(path),
            true,
            "an instance profile in a node group's launch template",
            "remove it; EKS makes one from node_role_arn",
        );
    }
    refuse(
        inside("network_interfaces.0.subnet_id"),
        true,
        "a subnet in a node group's launch template",
        "remove it; the node group's subnet_ids place the nodes",
    );
    let (market, hibernates) =
        (inside("instance_market_options.0.market_type"), inside("hibernation_options.0.configured"));
    refuse(
        market.clone(),
        market.as_str() == Some("spot"),
        "a spot request in a node group's launch template",
        "remove it, and set capacity_type = \"SPOT\" on the node group",
    );
    refuse(
        hibernates.clone(),
        hibernates.as_bool() == Some(true),
        "hibernation in a node group's launch template",
        "remove hibernation_options",
    );
    findings
}
