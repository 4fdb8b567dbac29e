//! Access entry fields that EKS refuses.

use ekslint_model::{At, Deployment, Finding, Lookup, Resource, Value};

use crate::eks::ACCESS_ENTRY;

const NODE_TYPES: [&str; 3] = ["EC2_LINUX", "EC2_WINDOWS", "FARGATE_LINUX"];
const RESERVED_USER_PREFIXES: [&str; 5] = ["system:", "eks:", "aws:", "amazon:", "iam:"];

pub fn check(deployment: &Deployment) -> Vec<Finding> {
    let is_for_nodes =
        |entry: &Resource| entry.attribute("type").as_str().is_some_and(|name| NODE_TYPES.contains(&name));
    let key = |resource: &Resource| {
        resource.attribute("principal_arn").identity().zip(resource.attribute("cluster_name").identity())
    };
    let node_entries: rustc_hash::FxHashSet<_> =
        deployment.resources(ACCESS_ENTRY).filter(|entry| is_for_nodes(entry)).filter_map(key).collect();
    let mut findings = Vec::new();
    let mut refuse = |resource: &Resource, value: &Value, what: &str, help: &str| {
        findings.push(Finding::error(At::resource(resource).value(value), format!("EKS refuses {what}")).help(help));
    };
    for entry in deployment.resources(ACCESS_ENTRY) {
        // EKS fills in `system:` names on node entries, so only what the configuration sends counts.
        let sent = |path| if entry.applies(path) { entry.configured(path) } else { Value::null() };
        let (groups, user, principal) = (sent("kubernetes_groups"), sent("user_name"), sent("principal_arn"));
        if is_for_nodes(entry) && groups.is_given() {
            refuse(
                entry,
                &groups,
                "Kubernetes groups on an access entry for nodes",
                "remove the groups, or use type = \"STANDARD\"",
            );
        } else if let Some(group) = groups.items().find(|group| start(group).starts_with("system:")) {
            refuse(
                entry,
                &group,
                &format!("the group {group} in an access entry"),
                "associate AmazonEKSClusterAdminPolicy in place of system:masters, or bind a group of your own",
            );
        }
        if !is_for_nodes(entry) && RESERVED_USER_PREFIXES.iter().any(|prefix| start(&user).starts_with(prefix)) {
            refuse(
                entry,
                &user,
                &format!("the user name {user}, whose prefix is reserved"),
                "choose another name, or leave it unset",
            );
        }
        if let Some((what, help)) = principal_problem(start(&principal)) {
            refuse(entry, &principal, what, help);
        }
    }
    for association in deployment
        .resources("aws_eks_access_policy_association")
        .filter(|new| new.is_created() && key(new).is_some_and(|key| node_entries.contains(&key)))
    {
        refuse(
            association,
            &association.attribute("policy_arn"),
            "an access policy on an access entry for nodes",
            "remove the association, or use type = \"STANDARD\"",
        );
    }
    findings
}

/// As much of a string as is known.
fn start(value: &Value) -> &str {
    value.as_str().or(value.hidden().map(|hidden| hidden.bounds.prefix.as_str())).unwrap_or_default()
}

fn principal_problem(arn: &str) -> Option<(&'static str, &'static str)> {
    if arn.contains(":sts::") {
        Some((
            "a session as a principal",
            "use the ARN of the IAM role; aws_iam_session_context gives it as issuer_arn",
        ))
    } else if arn.contains(":role/aws-service-role/") {
        Some(("a service-linked role as a principal", "use an ordinary IAM role"))
    } else {
        let help =
            "use the role's whole ARN, with its /aws-reserved/sso.amazonaws.com/ path; only aws-auth needs it removed";
        arn.contains(":role/AWSReservedSSO_").then_some(("an SSO role without its path", help))
    }
}
