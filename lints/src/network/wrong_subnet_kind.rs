//! Compute in a subnet that is routed to an internet gateway.

use ekslint_model::{At, Deployment, Finding, Lookup, Resource, Value};
use rustc_hash::FxHashSet;

use crate::common::is_blank_or_false;
use crate::eks::{self, FARGATE_PROFILE, NODE_GROUP};

pub fn check(deployment: &Deployment) -> Vec<Finding> {
    let public = public_subnets(deployment);
    let public_subnet = |compute: &Resource, is_wrong: &dyn Fn(&Resource) -> bool| {
        let is_public = |id: &Value| {
            deployment
                .surely_linked(compute, id, "aws_subnet")
                .is_some_and(|subnet| public.contains(subnet.address.as_str()) && is_wrong(subnet))
        };
        compute.attribute("subnet_ids").members().into_iter().find(is_public).filter(|_| compute.is_created())
    };
    let groups = deployment
        .resources(NODE_GROUP)
        .filter(|group| !public.is_empty() && gets_no_address(deployment, group))
        .filter_map(|group| {
            let id =
                public_subnet(group, &|subnet| subnet.attribute("map_public_ip_on_launch").as_bool() == Some(false))?;
            let finding = Finding::error(
                At::resource(group).value(&id),
                "this node group is in a public subnet that gives its instances no public address",
            )
            .help("use private subnets, or set map_public_ip_on_launch = true on the subnet");
            Some(finding)
        });
    let profiles = deployment.resources(FARGATE_PROFILE).filter_map(|profile| {
        let id = public_subnet(profile, &|_| true)?;
        Some(
            Finding::error(
                At::resource(profile).value(&id),
                "a Fargate profile cannot use a subnet that is routed to an internet gateway",
            )
            .help("give the profile its own subnet_ids, with private subnets only"),
        )
    });
    groups.chain(profiles).collect()
}

fn gets_no_address(deployment: &Deployment, group: &Resource) -> bool {
    let assigns_none = |template: &Resource| {
        let interfaces = template.attribute("network_interfaces");
        let assigns = |interface: Value| interface.at("associate_public_ip_address");
        interfaces.is_known()
            && interfaces.items().map(assigns).all(|flag| is_blank_or_false(&flag) || flag.as_str() == Some("false"))
    };
    group.attribute("launch_template").is_blank() || eks::launch_template(deployment, group).is_some_and(assigns_none)
}

/// The addresses of the subnets whose default route leads to an internet gateway.
fn public_subnets(deployment: &Deployment) -> FxHashSet<&str> {
    let is_public = |owner: &Resource, route: &Value, destination| {
        let gateway = route.at("gateway_id");
        route.at(destination).as_str() == Some("0.0.0.0/0")
            && (gateway.as_str().is_some_and(|id| id.starts_with("igw-"))
                || deployment.surely_linked(owner, &gateway, "aws_internet_gateway").is_some())
    };
    let table = |owner: &Resource| {
        Some(&deployment.surely_linked(owner, &owner.attribute("route_table_id"), "aws_route_table")?.address)
    };
    let inline = deployment
        .resources("aws_route_table")
        .filter(|table| table.attribute("route").items().any(|route| is_public(table, &route, "cidr_block")));
    let routes =
        deployment.resources("aws_route").filter(|route| is_public(route, &route.after, "destination_cidr_block"));
    let tables: FxHashSet<_> = inline.map(|table| &table.address).chain(routes.filter_map(table)).collect();
    let associations = deployment
        .resources("aws_route_table_association")
        .filter(|link| table(link).is_some_and(|table| tables.contains(table)));
    associations
        .filter_map(|link| {
            Some(deployment.surely_linked(link, &link.attribute("subnet_id"), "aws_subnet")?.address.as_str())
        })
        .collect()
}
