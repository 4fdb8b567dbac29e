//! Instance types that cannot run the node group's image.

use ekslint_facts::kubernetes::Architecture;
use ekslint_model::{At, Deployment, Finding, Lookup, Resource, Value};

use crate::eks::{self, NODE_GROUP};

pub fn check(deployment: &Deployment) -> Vec<Finding> {
    deployment
        .resources(NODE_GROUP)
        .filter(|group| group.is_created())
        .filter_map(|group| finding(deployment, group))
        .collect()
}

fn finding(deployment: &Deployment, group: &Resource) -> Option<Finding> {
    let ami_type = group.attribute("ami_type");
    let (image, shown) = match ami_type.as_str() {
        Some(name) if name.contains("ARM_64") => (Architecture::Arm, ami_type.to_string()),
        Some(name) if name.contains("x86_64") => (Architecture::X86, ami_type.to_string()),
        _ if eks::has_default_ami_type(deployment, group) && eks::uses_eks_image(deployment, group) => {
            (Architecture::X86, "EKS's default".into())
        }
        _ => return None,
    };
    let in_template = match eks::launch_template(deployment, group) {
        Some(template) => Some(template.attribute("instance_type")),
        None => group.attribute("launch_template").is_blank().then(Value::null),
    };
    let mut types = group.attribute("instance_types").members();
    types.extend(in_template.clone().filter(Value::is_given));
    if group.argument("instance_types").is_blank() && in_template.is_some_and(|own| own.is_blank()) {
        types = vec![Value::string("t3.medium")];
    }
    let architecture = |name: &Value| Architecture::of_instance_type(name.as_str()?);
    let (wrong, own) = types.iter().find_map(|name| Some((name, architecture(name).filter(|own| *own != image)?)))?;
    let fitting = if own == Architecture::Arm { "AL2023_ARM_64_STANDARD" } else { "AL2023_x86_64_STANDARD" };
    let finding = Finding::error(
        At::resource(group).value(wrong).value(&ami_type),
        format!("instance type {wrong} is {own}, and the AMI type is {image}"),
    )
    .label(format!("the AMI type is {shown}"))
    .help(format!("use only {image} instance types in this group, or only {own} ones with ami_type = \"{fitting}\""));
    Some(finding)
}
