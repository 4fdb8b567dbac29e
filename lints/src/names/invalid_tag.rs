//! Tags that a service refuses for their characters, length or number.

use ekslint_model::{At, Deployment, Finding, Lookup, Resource, Value};

use crate::common::{shown_key, tags};
use crate::eks::{self, AUTOSCALING_GROUP, NODE_GROUP};

/// These limit the characters too.
const STRICT_TYPES: &[&str] = &[
    "aws_iam_role",
    "aws_iam_policy",
    "aws_iam_instance_profile",
    "aws_iam_openid_connect_provider",
    "aws_cloudwatch_log_group",
];
const LENIENT_TYPES: &[&str] = &[
    "aws_eks_cluster",
    "aws_eks_node_group",
    "aws_eks_addon",
    "aws_eks_fargate_profile",
    "aws_eks_access_entry",
    "aws_kms_key",
    "aws_launch_template",
    "aws_security_group",
    "aws_subnet",
    "aws_vpc",
];
const MAX_TAGS: usize = 50;

pub fn check(deployment: &Deployment) -> Vec<Finding> {
    let tagged = STRICT_TYPES.iter().chain(LENIENT_TYPES).flat_map(|type_name| deployment.resources(type_name));
    let refused = tagged.filter(|resource| resource.applies("tags") || resource.applies("tags_all")).flat_map(refused);
    let groups = deployment.resources(AUTOSCALING_GROUP).chain(deployment.resources(NODE_GROUP));
    refused.chain(groups.filter_map(|group| metadata_tags(deployment, group))).collect()
}

fn refused(resource: &Resource) -> Vec<Finding> {
    let is_strict = STRICT_TYPES.contains(&resource.type_name.as_str());
    let is_refused = |c: &char| {
        is_strict && !(c.is_alphanumeric() || (c.is_whitespace() && !c.is_control()) || "_.:/=+-@".contains(*c))
    };
    let mut tags = tags(resource);
    // The provider drops these.
    tags.retain(|(key, _)| !key.starts_with("aws:"));
    let finding = |(key, value): &(ekslint_model::SmolStr, Value)| {
        let text = value.as_str().unwrap_or_default();
        let (problem, help) = match key.chars().chain(text.chars()).find(is_refused) {
            _ if key.chars().count() > 128 => ("has a key of over 128 characters".into(), "shorten the key"),
            _ if text.chars().count() > 256 => ("has a value of over 256 characters".into(), "shorten the value"),
            Some(character) => {
                let character = if value.sensitive { "a character".into() } else { format!("{character:?}") };
                (
                    format!("holds {character}, which IAM and CloudWatch Logs refuse"),
                    "use only letters, digits, spaces and _ . : / = + - @",
                )
            }
            None => return None,
        };
        Some(
            Finding::error(At::resource(resource).value(value), format!("the tag {} {problem}", shown_key(key, value)))
                .help(help),
        )
    };
    let too_many = (tags.len() > MAX_TAGS).then(|| {
        Finding::error(At::attribute(resource, "tags"), format!("a resource gets more than {MAX_TAGS} tags"))
            .help("remove some; the provider's default_tags and a module's own tags count too")
    });
    tags.iter().filter_map(finding).chain(too_many).collect()
}

fn metadata_tags(deployment: &Deployment, group: &Resource) -> Option<Finding> {
    let template = eks::launch_template(deployment, group)?;
    let setting = template.attribute("metadata_options.0.instance_metadata_tags");
    let is_unfit = |key: Value| key.as_str().is_some_and(|key| key.contains(['/', ' ']));
    // EKS tags every managed node with `kubernetes.io/cluster/NAME`.
    let has_unfit_key =
        || group.type_name == NODE_GROUP || group.attribute("tag").items().any(|tag| is_unfit(tag.at("key")));
    (setting.as_str() == Some("enabled") && has_unfit_key()).then(|| {
        Finding::warning(
            At::resource(template).value(&setting),
            "instance metadata tags do not allow the `/` in these nodes' tag keys",
        )
        .help("set instance_metadata_tags = \"disabled\"")
    })
}
