//! An instance refresh that no change to the launch template sets off.

use ekslint_model::{At, Deployment, Finding, Lookup, Resource};

use crate::eks::{self, AUTOSCALING_GROUP, TEMPLATE_BLOCKS};

pub fn check(deployment: &Deployment) -> Vec<Finding> {
    let finding = |group: &Resource| {
        let refresh = Some(group.attribute("instance_refresh.0")).filter(|refresh| refresh.as_mapping().is_some())?;
        let triggers = refresh.at("triggers");
        let is_implied = |trigger: ekslint_model::Value| {
            matches!(trigger.as_str(), Some("launch_template" | "mixed_instances_policy"))
        };
        let template = eks::launch_template(deployment, group)
            .filter(|_| triggers.is_known() && triggers.items().all(is_implied))?;
        let (block, ..) = TEMPLATE_BLOCKS.iter().find(|(block, ..)| group.attribute(block).as_mapping().is_some())?;
        let path = format!("{block}.version");
        let is_constant =
            matches!(group.attribute(&path).as_str(), Some("$Latest" | "$Default")) || group.argument(&path).is_null();
        is_constant.then(|| {
            Finding::warning(
                At::attribute(group, &path),
                "a change to the launch template does not start this group's instance refresh",
            )
            .label("stays the same when the template changes")
            .help(format!("set the version to aws_launch_template.{}.latest_version", template.name))
        })
    };
    deployment.resources(AUTOSCALING_GROUP).filter_map(finding).collect()
}
