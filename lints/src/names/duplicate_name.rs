//! Fixed names that collide within an account, and a stack name that CloudFormation refuses.

use ekslint_model::{At, Deployment, Finding, Lookup, Resource, Value};

use crate::common::{collide, repeats};

/// Each type, what to call it, and whether its names are shared by all regions.
const NAMED: &[(&str, &str, bool)] = &[
    ("aws_kms_alias", "KMS aliases", false),
    ("aws_cloudwatch_log_group", "log groups", false),
    ("aws_eks_cluster", "clusters", false),
    ("aws_iam_role", "IAM roles", true),
    ("aws_iam_policy", "IAM policies", true),
    ("aws_iam_instance_profile", "instance profiles", true),
];

pub fn check(deployment: &Deployment) -> Vec<Finding> {
    let mut findings: Vec<Finding> =
        deployment.resources("aws_cloudformation_stack").filter_map(invalid_stack_name).collect();
    for &(type_name, plural, is_global) in NAMED {
        let key = |resource: &Resource| {
            let name = Some(resource.attribute("name")).filter(|name| !name.is_blank())?;
            // IAM does not tell upper case from lower.
            let name =
                name.as_str().filter(|_| is_global).map_or(name.clone(), |text| Value::string(text.to_lowercase()));
            Some((name.identity()?, if is_global { resource.account_key() } else { resource.region_key() }?))
        };
        let keyed = deployment.resources(type_name).filter_map(|resource| Some((key(resource)?, resource)));
        for (first, second) in repeats(keyed).into_iter().filter(|(first, second)| collide(first, second)) {
            let (first, second) =
                if deployment[second.module].is_third_party && !deployment[first.module].is_third_party {
                    (second, first)
                } else {
                    (first, second)
                };
            let finding = Finding::error(At::attribute(second, "name"), format!("two {plural} are both named {}", second.attribute("name")))
                .label("names one of them")
                .related(At::attribute(first, "name"), format!("names {}", first.address))
                .help("create it once, or rename one; the eks module has create_cloudwatch_log_group, create_cni_ipv6_iam_policy and iam_role_name");
            findings.push(finding);
        }
    }
    findings
}

fn invalid_stack_name(stack: &Resource) -> Option<Finding> {
    let name = stack.attribute("name");
    let start = name
        .as_str()
        .or(name.hidden().map(|hidden| hidden.bounds.prefix.as_str()))
        .filter(|start| !start.is_empty())?;
    let is_valid = start.starts_with(|c: char| c.is_ascii_alphabetic())
        && start.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    let finding = Finding::warning(
        At::attribute(stack, "name"),
        "this becomes a stack name, which may hold only letters, digits and hyphens",
    )
    .label("a stack name must also start with a letter")
    .help("rename it; in eks-blueprints-addons, set observability_tag = null");
    Some(finding).filter(|_| !is_valid && stack.is_created())
}
