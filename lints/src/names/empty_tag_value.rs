//! An empty tag value on a resource whose API needs a character.

use ekslint_model::{At, Deployment, Finding, Level, Lookup, Resource, Value};

use crate::common::{shown_key, tags};
use crate::eks::AUTOSCALING_GROUP;

/// The starts of the types whose API models give a tag value a minimum length. Only CloudFormation is known to
/// enforce it.
const STRICT_TYPES: &[&str] = &[
    "aws_cloudformation_stack",
    "aws_cloudtrail",
    "aws_datasync_",
    "aws_elastic_beanstalk_",
    "aws_emrcontainers_",
    "aws_inspector_assessment_template",
    "aws_keyspaces_",
    "aws_mwaa_environment",
    "aws_paymentcryptography_key",
    "aws_quicksight_",
    "aws_route53recoverycontrolconfig_",
    "aws_scheduler_schedule_group",
    "aws_servicecatalog_portfolio",
    "aws_servicecatalog_product",
    "aws_servicecatalog_provisioned_product",
    "aws_ssmcontacts_",
    "aws_ssmquicksetup_",
];

pub fn check(deployment: &Deployment) -> Vec<Finding> {
    let is_strict = |resource: &&Resource| {
        STRICT_TYPES.iter().any(|start| resource.type_name.starts_with(start))
            && ekslint_facts::provider::resource(&resource.type_name)
                .is_some_and(|schema| schema.attribute("tags").is_some())
            && resource.mode == ekslint_model::Mode::Managed
            && (resource.applies("tags") || resource.applies("tags_all"))
    };
    let strict = deployment.all().iter().filter(is_strict).flat_map(on_strict_resource);
    strict.chain(deployment.resources(AUTOSCALING_GROUP).flat_map(|group| in_tag_list(deployment, group))).collect()
}

fn is_empty(value: &Value) -> bool {
    value.as_str() == Some("")
}

fn on_strict_resource(resource: &Resource) -> Vec<Finding> {
    let (type_name, own) = (&resource.type_name, resource.attribute("tags"));
    let is_certain = type_name.starts_with("aws_cloudformation");
    let help = "give the tag a value, or leave it out: { for k, v in tags : k => v if v != \"\" }";
    let mut findings = Vec::new();
    for (key, value) in tags(resource).into_iter().filter(|(_, value)| is_empty(value)) {
        let (level, verb) = if is_certain { (Level::Error, "refuses") } else { (Level::Warning, "may refuse") };
        let message = format!("the tag {} is empty, which {type_name} {verb}", shown_key(&key, &value));
        let finding = Finding::new(level, At::resource(resource).value(&value), message).label("is empty");
        let finding = finding.end_label("the tag reaches this resource").help(help);
        findings.push(if own.entry(&key).is_none() {
            finding.note("it comes from the provider's default_tags")
        } else {
            finding
        });
    }
    // A plan alone shows which variables the default tags read, but not whether a filter drops an empty one.
    let variables = resource.provider.iter().flat_map(|provider| &provider.default_tag_variables);
    for (name, value) in
        variables.filter(|_| findings.is_empty() && !resource.attribute("tags_all").is_known()).collect::<Vec<_>>()
    {
        if is_empty(value) || value.entries().any(|(key, item)| is_empty(&item) && own.entry(&key).is_none()) {
            let message =
                format!("default_tags reads an empty value from `var.{name}`, and {type_name} refuses empty tags");
            let finding = Finding::warning(At::resource(resource), message).help(help);
            findings.push(
                finding.note("the plan does not show whether a filter drops it; `ekslint DIR --plan FILE` decides"),
            );
        }
    }
    findings
}

/// The old list form of an autoscaling group's tags, which AWS provider 5 removed.
fn in_tag_list(deployment: &Deployment, group: &Resource) -> Vec<Finding> {
    let level = match deployment.provider_version("aws").major() {
        Some(..=2) => Level::Error,
        Some(3 | 4) | None => Level::Warning,
        Some(_) => return Vec::new(),
    };
    let finding = |tag: Value| {
        let message = format!("the tag {} is empty, which old AWS providers refuse in a `tags` list", tag.at("key"));
        Finding::new(level, At::resource(group).value(&tag.at("value")), message)
            .label("is empty")
            .end_label("the tag reaches this list")
            .help("give the tag a value, or use `tag` blocks, as the eks module does from 13.0.0")
    };
    group
        .attribute("tags")
        .items()
        .filter(|tag| is_empty(&tag.at("value")) && group.applies("tags"))
        .map(finding)
        .collect()
}
