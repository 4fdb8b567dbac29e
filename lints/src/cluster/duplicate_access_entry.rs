//! Two access entries for one principal, of which EKS may have made the first.

use ekslint_model::{At, Deployment, Finding, Level, Lookup, Resource, Value};
use rustc_hash::FxHashMap;

use crate::common::{collide, repeats};
use crate::eks::{ACCESS_ENTRY, FARGATE_PROFILE, NODE_GROUP};

pub fn check(deployment: &Deployment) -> Vec<Finding> {
    let key = |resource: &Resource, principal: &str| {
        let cluster = deployment
            .cluster_of(resource)
            .map_or_else(|| resource.attribute("cluster_name"), |cluster| Value::string(cluster.address.clone()));
        Some((
            cluster.identity()?,
            Some(resource.attribute(principal)).filter(|arn| !arn.is_blank())?.identity()?,
            resource.region_key(),
        ))
    };
    let entries: Vec<_> =
        deployment.resources(ACCESS_ENTRY).filter_map(|entry| Some((key(entry, "principal_arn")?, entry))).collect();
    let pairs = repeats(entries.iter().copied()).into_iter().filter(|(first, second)| collide(first, second));
    let mut findings: Vec<Finding> = pairs.map(|(first, second)| twice(deployment, first, second)).collect();

    let compute = [(NODE_GROUP, "node_role_arn"), (FARGATE_PROFILE, "pod_execution_role_arn")].into_iter();
    let compute = compute.flat_map(|(type_name, role)| deployment.resources(type_name).map(move |group| (group, role)));
    let by_role: FxHashMap<_, _> = compute.filter_map(|(group, role)| Some((key(group, role)?, group))).collect();
    for (key, entry) in entries.iter().filter(|(_, entry)| !entry.is_imported) {
        let new = Some(*entry).filter(|entry| entry.action == ekslint_model::Action::Create);
        findings.extend(new.and_then(|entry| {
            by_role
                .get(key)
                .and_then(|group| made_for_nodes(deployment, entry, group))
                .or_else(|| made_for_creator(deployment, entry))
        }));
        findings.extend(other_creator(entry));
    }
    findings
}

fn twice(deployment: &Deployment, first: &Resource, second: &Resource) -> Finding {
    let is_written = |entry: &Resource| deployment.written_at(&entry.attribute("principal_arn")).is_some();
    let (first, second) = if is_written(second) { (first, second) } else { (second, first) };
    Finding::error(At::attribute(second, "principal_arn"), "this principal already has an access entry on the cluster")
        .related(At::attribute(first, "principal_arn"), format!("the other is {}", first.address))
        .help("keep one entry, with all the policies; enable_cluster_creator_admin_permissions makes one for whoever runs Terraform")
}

fn made_for_nodes(deployment: &Deployment, entry: &Resource, group: &Resource) -> Option<Finding> {
    let level = match (deployment.waits_for(entry, group), deployment.waits_for(group, entry)) {
        _ if !group.is_created() => Level::Error,
        (Some(true), _) => Level::Error,
        (_, Some(false)) if !deployment.looks_deployed => Level::Warning,
        _ => return None,
    };
    let finding = Finding::new(
        level,
        At::attribute(entry, "principal_arn"),
        format!("EKS makes the access entry for this role itself, when it creates {}", group.block_address()),
    )
    .help("remove the entry (create_access_entry = false in the Karpenter module), or import the one that EKS made");
    Some(finding.on_first_apply())
}

fn made_for_creator(deployment: &Deployment, entry: &Resource) -> Option<Finding> {
    let cluster = deployment.cluster_of(entry).filter(|cluster| cluster.is_created())?;
    cluster.attribute("access_config.0.bootstrap_cluster_creator_admin_permissions").as_bool().filter(|flag| *flag)?;
    let principal = entry.attribute("principal_arn");
    let callers =
        deployment.data_sources("aws_caller_identity").filter(|caller| caller.account_key() == cluster.account_key());
    let callers: Vec<Value> = callers.map(|caller| caller.attribute("arn")).collect();
    let sessions = deployment
        .data_sources("aws_iam_session_context")
        .filter(|session| callers.iter().any(|arn| arn.is_same_as(&session.attribute("arn"))));
    let is_creator = sessions
        .map(|session| session.attribute("issuer_arn"))
        .chain(callers.iter().cloned())
        .any(|arn| arn.is_same_as(&principal));
    is_creator.then(|| {
        Finding::error(
            At::attribute(entry, "principal_arn"),
            "EKS makes the access entry for the cluster's creator itself",
        )
        .help("remove the entry, or set bootstrap_cluster_creator_admin_permissions = false")
        .on_first_apply()
    })
}

fn other_creator(entry: &Resource) -> Option<Finding> {
    let is_changed = entry.is_replaced()
        && entry.attribute("principal_arn").is_known()
        && !entry.attribute("principal_arn").is_same_as(&entry.prior("principal_arn"));
    (is_changed && entry.key == ekslint_model::InstanceKey::Name("cluster_creator".into())).then(|| {
        Finding::warning(
            At::resource(entry),
            format!("another identity made this plan, so {} loses its admin access", entry.prior("principal_arn")),
        )
        .help("list the administrators in access_entries, and set enable_cluster_creator_admin_permissions = false")
    })
}
