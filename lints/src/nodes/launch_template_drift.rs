//! A managed node group that is given `$Latest` or `$Default`.

use ekslint_model::{At, Deployment, Finding, Resource};

use crate::common::replace_literal;
use crate::eks::{self, NODE_GROUP};

const VERSION: &str = "launch_template.0.version";

pub fn check(deployment: &Deployment) -> Vec<Finding> {
    let finding = |group: &Resource| {
        let version = group.attribute(VERSION);
        let attribute = match version.as_str().filter(|_| !group.ignores_changes_to(VERSION))? {
            "$Latest" => "latest_version",
            "$Default" => "default_version",
            _ => return None,
        };
        let template =
            eks::launch_template(deployment, group).filter(|template| !deployment[template.module].is_third_party);
        let name = template.map_or("aws_launch_template.NAME".into(), |template| {
            format!("aws_launch_template.{}{}", template.name, template.key)
        });
        let is_written_in_place = version.origin.trail().len() == 3;
        let is_plain = |template: &&Resource| {
            template.module == group.module && template.key == Default::default() && is_written_in_place
        };
        let fix = template
            .filter(is_plain)
            .and_then(|_| replace_literal(deployment, &version, &format!("{name}.{attribute}")));
        let finding = Finding::error(
            At::attribute(group, VERSION),
            format!("the node group gets launch template version {version}, so the plan never settles"),
        )
        .end_label("EKS stores the number, so this differs in every plan")
        .fix(fix);
        Some(match deployment[group.module].is_third_party {
            true if deployment.written_at(&version).is_none() => finding
                .label("the module's default is this alias")
                .help(format!("set the group's launch_template_version to a number, such as {name}.{attribute}; if the eks module makes the template, upgrade it to 17.3.0 or later")),
            _ => finding.label("EKS stores the number, so this differs in every plan").help(format!("use {name}.{attribute}")),
        })
    };
    deployment.resources(NODE_GROUP).filter_map(finding).collect()
}
