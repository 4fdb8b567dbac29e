//! One object that a plan deletes at one address and creates at another.

use ekslint_model::{Action, At, Deployment, Finding, Lookup, Resource, Value};
use rustc_hash::FxHashMap;

use crate::common::move_advice;

/// The attributes that identify an object of each type. Where `name` is generated, its prefix stands in.
const IDENTIFYING: &[(&str, &[&str])] = &[
    ("aws_autoscaling_group", &["name"]),
    ("aws_cloudformation_stack", &["name"]),
    ("aws_cloudwatch_event_rule", &["name"]),
    ("aws_cloudwatch_log_group", &["name"]),
    ("aws_eks_access_entry", &["principal_arn", "cluster_name"]),
    ("aws_eks_access_policy_association", &["policy_arn", "principal_arn", "cluster_name"]),
    ("aws_eks_addon", &["addon_name", "cluster_name"]),
    ("aws_eks_cluster", &["name"]),
    ("aws_eks_fargate_profile", &["fargate_profile_name", "cluster_name"]),
    ("aws_eks_node_group", &["node_group_name", "cluster_name"]),
    ("aws_eks_pod_identity_association", &["service_account", "namespace", "cluster_name"]),
    ("aws_iam_instance_profile", &["name"]),
    ("aws_iam_policy", &["name"]),
    ("aws_iam_role", &["name"]),
    ("aws_kms_alias", &["name"]),
    ("aws_launch_template", &["name"]),
    ("aws_s3_bucket", &["bucket"]),
    ("aws_security_group", &["name", "vpc_id"]),
    ("aws_sqs_queue", &["name"]),
    ("aws_subnet", &["cidr_block", "vpc_id"]),
    ("helm_release", &["name", "namespace"]),
];

pub fn check(deployment: &Deployment) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (type_name, attributes) in
        IDENTIFYING.iter().filter(|(name, _)| deployment.changes(name).any(|old| old.action == Action::Delete))
    {
        let mut objects: FxHashMap<_, [Vec<&Resource>; 2]> = FxHashMap::default();
        for resource in deployment.changes(type_name).filter(|resource| !resource.is_deposed) {
            let (side, values) = match resource.action {
                Action::Delete => (0, &resource.before),
                Action::Create => (1, &resource.after),
                _ => continue,
            };
            let identity =
                attributes.iter().map(|name| identifying(values, name)?.identity()).collect::<Option<Vec<_>>>();
            identity.into_iter().for_each(|identity| objects.entry(identity).or_default()[side].push(resource));
        }
        let mut pairs: Vec<_> = objects
            .values()
            .filter(|[old, new]| old.len() == 1 && new.len() == 1)
            .map(|[old, new]| (old[0], new[0]))
            .collect();
        pairs.sort_by_key(|(old, _)| &old.address);
        let is_elsewhere = |old: &Resource, new: &Resource| {
            old.prior("region").as_str().zip(new.attribute("region").as_str()).is_some_and(|(a, b)| a != b)
        };
        findings.extend(pairs.into_iter().filter(|(old, new)| !is_elsewhere(old, new)).map(|(old, new)| {
            Finding::warning(
                At::resource(new),
                format!("{} is deleted, and created again at a new address", old.address),
            )
            .help(format!("keep it with:\n{}", move_advice(deployment, &old.address, &new.address)))
        }));
    }
    findings
}

fn identifying(values: &Value, name: &str) -> Option<Value> {
    [values.at(&format!("{name}_prefix")), values.at(name)]
        .into_iter()
        .find(|value| value.is_known() && value.is_given())
}
