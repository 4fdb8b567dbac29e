//! Small mistakes in single arguments.

use ekslint_model::{Action, At, Deployment, FailureKind, Finding, Level, Lookup, Resource};
use ipnet::IpNet;

use crate::common::replace_literal;
use crate::eks::{ADDON, CLUSTER, NODE_GROUP};

const EFFECTS: [&str; 3] = ["NO_SCHEDULE", "NO_EXECUTE", "PREFER_NO_SCHEDULE"];
const RESERVED_RANGES: [&str; 6] =
    ["10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8", "169.254.0.0/16", "172.16.0.0/12", "192.168.0.0/16"];
const PUBLIC_RANGES: &str = "vpc_config.0.public_access_cidrs";

pub fn check(deployment: &Deployment) -> Vec<Finding> {
    let groups = deployment
        .resources(NODE_GROUP)
        .flat_map(|group| taints(deployment, group).into_iter().chain(zero_maximum(group)));
    let clusters = deployment.resources(CLUSTER).flat_map(|cluster| public_ranges(deployment, cluster));
    let service_ranges = deployment.failures.iter().filter(|failure| matches!(&failure.kind, FailureKind::Precondition(message) if message.contains("cluster_service_cidr")));
    let service_ranges = service_ranges.map(|failure| {
        Finding::error(
            At::failure(failure),
            "a node group module that is called on its own needs `cluster_service_cidr`",
        )
        .end_label("this precondition fails")
        .help("pass cluster_service_cidr = module.eks.cluster_service_cidr")
    });
    groups
        .chain(deployment.resources(ADDON).filter_map(preserve_on_create))
        .chain(clusters)
        .chain(service_ranges)
        .collect()
}

fn taints(deployment: &Deployment, group: &Resource) -> Vec<Finding> {
    let finding = |taint: ekslint_model::Value| {
        let effect = taint.at("effect");
        let plain = |name: &str| name.replace(['_', '-'], "").to_lowercase();
        let written = effect.as_str().filter(|name| !EFFECTS.contains(name))?;
        let meant = EFFECTS.into_iter().find(|name| plain(name) == plain(written) && !effect.sensitive);
        let finding = Finding::error(
            At::resource(group).value(&effect),
            format!("{effect} is not a taint effect of the EKS API"),
        )
        .help(format!("use {}", meant.map_or(EFFECTS.join(", "), str::to_owned)))
        .fix(meant.and_then(|name| replace_literal(deployment, &effect, &format!("\"{name}\""))));
        Some(finding)
    };
    group.attribute("taint").items().filter_map(finding).collect()
}

fn zero_maximum(group: &Resource) -> Option<Finding> {
    let path = "scaling_config.0.max_size";
    group.attribute(path).as_i64().filter(|size| *size < 1)?;
    Some(
        Finding::error(At::attribute(group, path), "a managed node group's max_size must be at least 1")
            .help("set max_size = 1, with min_size and desired_size 0"),
    )
}

fn preserve_on_create(addon: &Resource) -> Option<Finding> {
    let path = "resolve_conflicts_on_create";
    (addon.attribute(path).as_str() == Some("PRESERVE")).then(|| {
        Finding::error(At::attribute(addon, path), "PRESERVE applies only when an add-on is updated")
            .help("use \"NONE\" or \"OVERWRITE\" here, and PRESERVE in resolve_conflicts_on_update")
    })
}

fn public_ranges(deployment: &Deployment, cluster: &Resource) -> Vec<Finding> {
    let ranges = cluster.attribute(PUBLIC_RANGES);
    if !cluster.applies(PUBLIC_RANGES)
        || cluster.attribute("vpc_config.0.endpoint_public_access").as_bool() != Some(true)
    {
        return Vec::new();
    }
    let is_reserved = |range: &ekslint_model::Value| {
        let range = range.as_str().and_then(|text| text.parse::<IpNet>().ok());
        range.is_some_and(|range| {
            RESERVED_RANGES
                .iter()
                .filter_map(|text| text.parse::<IpNet>().ok())
                .any(|reserved| reserved.contains(&range))
        })
    };
    let reserved = ranges.items().filter(is_reserved).map(|range| {
        Finding::error(
            At::resource(cluster).value(&range),
            format!("{range} is not a public range, so EKS refuses it for the public endpoint"),
        )
        .help("list the public addresses that clients come from; for clients inside the VPC, turn on private access")
    });
    // All the reports of this are from providers 3 and 4.
    let level = if deployment.provider_version("aws").major().is_some_and(|major| major <= 4) {
        Level::Error
    } else {
        Level::Warning
    };
    let emptied = (cluster.action == Action::Update && ranges.is_blank()).then(|| {
        Finding::new(
            level,
            At::attribute(cluster, PUBLIC_RANGES),
            "EKS takes an empty `public_access_cidrs` for no change, and refuses the update",
        )
        .help("list at least one range, or turn public access off")
    });
    reserved.chain(emptied).collect()
}
