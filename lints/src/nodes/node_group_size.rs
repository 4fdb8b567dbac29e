//! Sizes that are not in the order minimum, desired, maximum.

use ekslint_model::{At, Deployment, Finding, Resource};

use crate::eks::{AUTOSCALING_GROUP, NODE_GROUP};

const MANAGED: [&str; 3] = ["scaling_config.0.min_size", "scaling_config.0.desired_size", "scaling_config.0.max_size"];
const SELF_MANAGED: [&str; 3] = ["min_size", "desired_capacity", "max_size"];

pub fn check(deployment: &Deployment) -> Vec<Finding> {
    let managed = deployment.resources(NODE_GROUP).filter_map(|group| finding(group, MANAGED));
    // On a live group, Auto Scaling moves the desired size into the new range by itself.
    let self_managed = deployment.resources(AUTOSCALING_GROUP).filter(|group| group.is_created());
    managed.chain(self_managed.filter_map(|group| finding(group, SELF_MANAGED))).collect()
}

fn finding(group: &Resource, paths: [&str; 3]) -> Option<Finding> {
    let sizes = paths.map(|path| group.attribute(path));
    let is_above = |&(a, b): &(usize, usize)| sizes[a].as_i64().zip(sizes[b].as_i64()).is_some_and(|(a, b)| a > b);
    let (high, low) =
        [(0, 2), (0, 1), (1, 2)].into_iter().find(is_above).filter(|_| paths.iter().any(|path| group.applies(path)))?;
    // `invalid-eks-argument` has this one.
    if group.type_name == NODE_GROUP && sizes[2].as_i64() == Some(0) {
        return None;
    }
    let name = |position: usize| paths[position].trim_start_matches("scaling_config.0.");
    let message = format!("{} {} is above {} {}", name(high), sizes[high], name(low), sizes[low]);
    let is_about_desired = high == 1 || low == 1;
    let values = if high == 1 && !group.is_created() { [low, high] } else { [high, low] };
    let finding = Finding::error(At::resource(group).value(&sizes[values[0]]).value(&sizes[values[1]]), message)
        .end_label("AWS refuses these sizes");
    Some(match (is_about_desired, group.is_created()) {
        (true, false) => finding.help("first change the live size with `aws eks update-nodegroup-config --scaling-config desiredSize=N`; the eks module ignores changes to desired_size"),
        (true, true) => finding.help("set all three, so that min_size <= desired_size <= max_size; the eks module's defaults are 1, 1 and 3").on_first_apply(),
        (false, _) => finding.help("set all three, so that min_size <= desired_size <= max_size"),
    })
}
