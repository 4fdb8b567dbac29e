//! A name, or a generated name's prefix, outside what the provider and AWS accept.

use std::ops::RangeInclusive;

use ekslint_model::{At, Deployment, Finding, Resource};

const ROLE_HELP: &str = "in the eks module, set a short iam_role_name, or iam_role_use_name_prefix = false";
const NAME_HELP: &str = "in the eks module, set a shorter name, or use_name_prefix = false";

/// The provider adds 26 characters to a prefix.
const LIMITS: &[(&str, &str, RangeInclusive<usize>, &str)] = &[
    ("aws_iam_role", "name_prefix", 1..=38, ROLE_HELP),
    ("aws_iam_role", "name", 1..=64, "in the eks module, set a short iam_role_name"),
    ("aws_iam_policy", "name_prefix", 1..=102, ""),
    ("aws_iam_policy", "name", 1..=128, ""),
    ("aws_iam_instance_profile", "name_prefix", 1..=102, ""),
    ("aws_iam_instance_profile", "name", 1..=128, ""),
    ("aws_eks_cluster", "name", 1..=100, ""),
    ("aws_eks_node_group", "node_group_name_prefix", 1..=37, NAME_HELP),
    ("aws_eks_node_group", "node_group_name", 1..=63, ""),
    (
        "aws_launch_template",
        "name_prefix",
        3..=99,
        "in the eks module, set launch_template_name, and pass the groups as a map",
    ),
    ("aws_launch_template", "name", 3..=128, ""),
];

pub fn check(deployment: &Deployment) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (type_name, attribute, allowed, hint) in LIMITS {
        let finding = |resource: &Resource| {
            let name = resource.attribute(attribute);
            let (length, about) = match name.hidden() {
                Some(hidden) => {
                    (Some(hidden.bounds.min_characters).filter(|least| least > allowed.end())?, "at least ")
                }
                None => (name.as_str()?.chars().count(), ""),
            };
            if length == 0 || allowed.contains(&length) {
                return None;
            }
            let (least, most) = (allowed.start(), allowed.end());
            let message = format!(
                "the `{attribute}` of {type_name} has {about}{length} characters, and must have {least} to {most}"
            );
            let change = if length > *most { format!("shorten it by {}", length - most) } else { "lengthen it".into() };
            let finding = Finding::error(At::attribute(resource, attribute), message)
                .label(format!("becomes {name}"))
                .end_label("the name is used here")
                .help(if hint.is_empty() { change } else { format!("{change}; {hint}") });
            Some(finding)
        };
        findings.extend(deployment.resources(type_name).filter(|resource| resource.is_created()).filter_map(finding));
    }
    findings
}
