//! Node labels that EKS or the kubelet refuses.

use ekslint_model::{At, Deployment, Finding, Lookup, Value};

use crate::common::shown_key;
use crate::eks::NODE_GROUP;

/// What a kubelet may set on its own node in the Kubernetes domains.
const ALLOWED_DOMAINS: &[&str] = &["node.kubernetes.io", "kubelet.kubernetes.io"];
const ALLOWED_KEYS: &[&str] = &[
    "kubernetes.io/arch",
    "kubernetes.io/hostname",
    "kubernetes.io/os",
    "beta.kubernetes.io/arch",
    "beta.kubernetes.io/instance-type",
    "beta.kubernetes.io/os",
    "failure-domain.beta.kubernetes.io/region",
    "failure-domain.beta.kubernetes.io/zone",
    "topology.kubernetes.io/region",
    "topology.kubernetes.io/zone",
];
const MAX_CHARACTERS: usize = 63;

pub fn check(deployment: &Deployment) -> Vec<Finding> {
    let mut findings = Vec::new();
    for group in deployment.resources(NODE_GROUP).filter(|group| group.applies("labels")) {
        let (labels, live) = (group.attribute("labels"), group.prior("labels"));
        for (key, value) in
            labels.entries().filter(|(key, value)| !live.entry(key).is_some_and(|old| old.is_same_as(value)))
        {
            findings.extend(problem(&key, &value).map(|(problem, help)| {
                Finding::error(
                    At::resource(group).value(&value),
                    format!("the node label {} {problem}", shown_key(&key, &labels)),
                )
                .help(help)
            }));
        }
    }
    findings
}

fn problem(key: &str, value: &Value) -> Option<(&'static str, &'static str)> {
    let domain = key.split_once('/').map_or("", |(domain, _)| domain);
    let is_under =
        |parent: &&str| domain.strip_suffix(parent).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'));
    let is_kubernetes = ["kubernetes.io", "k8s.io"].iter().any(is_under)
        && !ALLOWED_DOMAINS.iter().any(is_under)
        && !ALLOWED_KEYS.contains(&key);
    if value.is_null() {
        None
    } else if is_kubernetes || domain == "eks.amazonaws.com" {
        Some(("is in a reserved domain", "use a domain of your own, such as example.com/role, or none"))
    } else if value.is_blank() {
        Some(("has an empty value, which EKS refuses", "give it a value, such as \"true\""))
    } else {
        let is_long = |text: &str| text.chars().count() > MAX_CHARACTERS;
        (is_long(key) || value.as_str().is_some_and(is_long))
            .then_some(("has a key or value of over 63 characters", "shorten it"))
    }
}
