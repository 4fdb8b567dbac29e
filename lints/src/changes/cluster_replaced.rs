//! A plan that destroys a live cluster.

use ekslint_model::{Action, At, Deployment, Finding, Lookup, Resource};

use crate::common::{change_of, forcing_attributes, move_advice};
use crate::eks::{CLUSTER, SECURITY_GROUP};

pub fn check(deployment: &Deployment) -> Vec<Finding> {
    let is_destroy = deployment.plan.is_some_and(|plan| plan.is_destroy);
    let finding = |cluster: &Resource| match cluster.action {
        Action::Delete if !is_destroy && !cluster.is_deposed => Some(deleted(deployment, cluster)),
        _ if cluster.is_replaced() => Some(replaced(deployment, cluster)),
        _ => None,
    };
    deployment.changes(CLUSTER).filter_map(finding).collect()
}

fn deleted(deployment: &Deployment, cluster: &Resource) -> Finding {
    let name = cluster.prior("name");
    let help = match deployment
        .resources(CLUSTER)
        .find(|new| new.is_created() && new.attribute("name").is_same_as(&name))
    {
        Some(new) => format!(
            "it has only changed its address; keep it with:\n{}",
            move_advice(deployment, &cluster.address, &new.address)
        ),
        None => "restore its configuration, or keep the cluster with a `removed` block that has destroy = false".into(),
    };
    Finding::error(At::resource(cluster), format!("this plan deletes the cluster {name}")).help(help)
}

fn replaced(deployment: &Deployment, cluster: &Resource) -> Finding {
    let paths = &cluster.replace_paths;
    let at = paths.iter().fold(At::resource(cluster), |at, path| at.value(&cluster.attribute(path)));
    let mut remedies: Vec<String> = paths.iter().flat_map(|path| remedy(deployment, cluster, path)).collect();
    if paths.is_empty() {
        remedies.push("plan again without -replace, or run `terraform untaint` if the cluster is healthy".into());
    }
    let mut seen = rustc_hash::FxHashSet::default();
    remedies.retain(|line| seen.insert(line.clone()));
    let message =
        format!("this plan replaces the cluster {}, because of {}", cluster.prior("name"), forcing_attributes(cluster));
    Finding::error(at.or_depends_on(), message)
        .label("everything that runs in the cluster is lost")
        .end_label("the cluster")
        .help(remedies.join("\n"))
}

fn remedy(deployment: &Deployment, cluster: &Resource, path: &str) -> Vec<String> {
    let specific = match path.split('.').next().unwrap_or(path) {
        "role_arn" => keep_role(deployment, cluster),
        "vpc_config" => keep_security_group(deployment, cluster),
        "bootstrap_self_managed_addons" => {
            vec![format!("set bootstrap_self_managed_addons = {}, or add it to ignore_changes", cluster.prior(path))]
        }
        "encryption_config" => {
            vec!["keep encryption_config as it is: it cannot be removed or given another key".into()]
        }
        _ => Vec::new(),
    };
    if specific.is_empty() {
        vec![format!("keep `{path}` from changing: {}", change_of(cluster, path))]
    } else {
        specific
    }
}

/// The inputs of the eks module that keep a generated name, as `iam_role` or `cluster_security_group`.
fn keep_name(deployment: &Deployment, old: &Resource, input: &str) -> Vec<String> {
    let (prefix, name) = (old.prior("name_prefix"), old.prior("name"));
    if !deployment.lineage(old.module).any(|module| module.source.contains("eks")) || prefix.sensitive {
        let (attribute, value) = if prefix.is_given() { ("name_prefix", prefix) } else { ("name", name) };
        return vec![format!("keep {attribute} = {value} on {}", old.address)];
    }
    match prefix.as_str().filter(|prefix| !prefix.is_empty()).map(|prefix| prefix.strip_suffix('-')) {
        Some(Some(stem)) => vec![format!("set {input}_name = {stem:?}")],
        Some(None) => vec!["set prefix_separator = \"\"".into(), format!("set {input}_name = {prefix}")],
        None => vec![format!("set {input}_name = {name}"), format!("set {input}_use_name_prefix = false")],
    }
}

fn keep_role(deployment: &Deployment, cluster: &Resource) -> Vec<String> {
    let mut roles = deployment.changes("aws_iam_role");
    let Some(old) =
        roles.find(|role| role.action != Action::NoOp && role.prior("arn").is_same_as(&cluster.prior("role_arn")))
    else {
        return Vec::new();
    };
    let new = deployment
        .linked(cluster, &cluster.attribute("role_arn"), "aws_iam_role")
        .filter(|new| new.address != old.address);
    let moved = new.map(|new| {
        format!(
            "move the role, and its policy attachments too:\n{}",
            move_advice(deployment, &old.address, &new.address)
        )
    });
    keep_name(deployment, old, "iam_role").into_iter().chain(moved).collect()
}

fn keep_security_group(deployment: &Deployment, cluster: &Resource) -> Vec<String> {
    let attached = cluster.prior("vpc_config.0.security_group_ids").members();
    let is_attached =
        |group: &&Resource| group.is_replaced() && attached.iter().any(|id| id.is_same_as(&group.prior("id")));
    let Some(old) = deployment.changes(SECURITY_GROUP).find(is_attached) else { return Vec::new() };
    let description = old
        .applies("description")
        .then(|| format!("set cluster_security_group_description = {}", old.prior("description")));
    keep_name(deployment, old, "cluster_security_group").into_iter().chain(description).collect()
}
