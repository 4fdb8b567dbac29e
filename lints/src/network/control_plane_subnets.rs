//! Subnets that cannot hold a control plane.

use std::collections::BTreeSet;

use ekslint_facts::kubernetes::ZONES_WITHOUT_CONTROL_PLANE;
use ekslint_model::{Action, At, Deployment, Finding, Lookup, Resource, Value};

use crate::eks::CLUSTER;

const SUBNETS: &str = "vpc_config.0.subnet_ids";

pub fn check(deployment: &Deployment) -> Vec<Finding> {
    let is_checked = |cluster: &&Resource| cluster.applies(SUBNETS) && cluster.attribute("outpost_config").is_blank();
    deployment.resources(CLUSTER).filter(is_checked).filter_map(|cluster| finding(deployment, cluster)).collect()
}

fn finding(deployment: &Deployment, cluster: &Resource) -> Option<Finding> {
    // Terraform 0.11 flattened a list in a list, so its length says nothing.
    let is_flat = |ids: &Value| ids.as_sequence().is_some() && ids.items().all(|id| id.as_sequence().is_none());
    let ids = Some(cluster.attribute(SUBNETS)).filter(is_flat)?;
    let of_subnet = |id: &Value, attribute| {
        let read =
            || deployment.data_sources("aws_subnet").find(|read| id.is_known() && read.attribute("id").is_same_as(id));
        deployment.surely_linked(cluster, id, "aws_subnet").or_else(read).map(|subnet| subnet.attribute(attribute))
    };
    let is_unfit = |id: &Value| {
        of_subnet(id, "availability_zone_id")
            .is_some_and(|zone| zone.as_str().is_some_and(|zone| ZONES_WITHOUT_CONTROL_PLANE.contains(&zone)))
    };
    if let Some(id) = ids.items().find(is_unfit) {
        let message = format!("the zone {} cannot hold a control plane", of_subnet(&id, "availability_zone_id")?);
        return Some(
            Finding::error(At::resource(cluster).value(&id), message)
                .help("leave that zone's subnet out of control_plane_subnet_ids; nodes may still use it"),
        );
    }
    let zones = |attribute| ids.items().map(|id| of_subnet(&id, attribute)).collect::<Option<Vec<_>>>();
    let is_one_zone = |zones: Vec<Value>| zones.iter().all(|zone| !zone.is_blank() && zone.is_same_as(&zones[0]));
    let at = At::attribute(cluster, SUBNETS);
    if ids.items().len() < 2
        || ["availability_zone", "availability_zone_id"].into_iter().filter_map(zones).any(is_one_zone)
    {
        return Some(
            Finding::error(at, "a control plane needs subnets in at least two availability zones")
                .help("add a subnet in another zone; the eks module takes them in control_plane_subnet_ids"),
        );
    }
    let names = |zones: Vec<Value>| {
        zones.iter().map(|zone| zone.as_str().map(|_| zone.to_string())).collect::<Option<BTreeSet<_>>>()
    };
    let old_zone = |id: Value| {
        let managed = deployment.changes("aws_subnet").find(|subnet| subnet.prior("id").is_same_as(&id));
        managed.map(|subnet| subnet.prior("availability_zone")).or_else(|| of_subnet(&id, "availability_zone"))
    };
    let old = Some(cluster.prior(SUBNETS)).filter(|_| cluster.action == Action::Update)?;
    let (old, new) = (names(old.items().map(old_zone).collect::<Option<_>>()?)?, names(zones("availability_zone")?)?);
    (old != new).then(|| {
        Finding::error(at, "a cluster's subnets must stay in the zones that it was created with").help(format!(
            "keep the control plane's subnets in {}; node groups can have other subnets",
            Vec::from_iter(old).join(", ")
        ))
    })
}
