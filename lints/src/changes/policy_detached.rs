//! A plan that attaches a policy to a role and also detaches it. IAM has one attachment for the pair, so the delete wins.

use ekslint_model::{Action, At, Deployment, Finding, Resource};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::common::move_advice;

const ATTACHMENT: &str = "aws_iam_role_policy_attachment";

pub fn check(deployment: &Deployment) -> Vec<Finding> {
    let attachments = deployment.changes(ATTACHMENT);
    let is_removed = |resource: &&Resource| resource.action == Action::Delete || resource.is_replaced();
    if !attachments.clone().any(|attachment| is_removed(&attachment)) {
        return Vec::new();
    }
    // What is removed along with its role or policy is no loss.
    let going = |type_name, attribute| {
        deployment.changes(type_name).filter(is_removed).map(move |old| old.prior(attribute).identity())
    };
    let going: FxHashSet<_> = going("aws_iam_role", "name").chain(going("aws_iam_policy", "arn")).collect();
    let pair = |side: &ekslint_model::Value| Some((side.get("role")?.identity()?, side.get("policy_arn")?.identity()?));
    let kept: FxHashMap<_, _> =
        deployment.resources(ATTACHMENT).filter_map(|new| Some((pair(&new.after)?, new))).collect();
    let finding = |old: &Resource| {
        let (role, policy) = pair(&old.before)
            .filter(|(role, policy)| !going.contains(&Some(*role)) && !going.contains(&Some(*policy)))?;
        match kept.get(&(role, policy)).filter(|new| new.address != old.address || old.is_deposed) {
            Some(new) => Some(at_two_addresses(deployment, old, new)),
            None => created_first(deployment, old),
        }
    };
    attachments.filter(is_removed).filter_map(finding).collect()
}

fn at_two_addresses(deployment: &Deployment, old: &Resource, new: &Resource) -> Finding {
    let message =
        format!("this plan can leave the role {} without the policy {}", old.prior("role"), old.prior("policy_arn"));
    let help = match new.is_created() && !old.is_deposed {
        true => format!("move the attachment instead:\n{}", move_advice(deployment, &old.address, &new.address)),
        false => format!(
            "drop {} from the state with a `removed` block that has destroy = false, or apply twice",
            old.address
        ),
    };
    Finding::error(At::resource(new), message)
        .label(format!("{} is deleted, and that can come last", old.address))
        .end_label("attaches the same policy")
        .help(help)
}

fn created_first(deployment: &Deployment, old: &Resource) -> Option<Finding> {
    let policy = old.attribute("policy_arn");
    let is_new_policy = deployment.linked(old, &policy, "aws_iam_policy").is_some_and(|new| {
        new.is_created()
            && (deployment.basis != ekslint_model::Basis::Plan || deployment.waits_for(old, new) == Some(true))
    });
    let is_same_policy = policy.is_same_as(&old.prior("policy_arn")) || (policy.is_unknown() && !is_new_policy);
    let is_detached = old.action == Action::CreateThenDelete
        && is_same_policy
        && old.attribute("role").is_same_as(&old.prior("role"));
    is_detached.then(|| {
        Finding::error(At::resource(old).value(&policy).or_depends_on(), "this plan detaches live policies from their role")
            .label("makes the policy's ARN unknown, so its attachment is replaced")
            .end_label("the create does nothing, and then the delete detaches the policy")
            .help("remove the module's depends_on, and order it through its inputs; if this is applied, a second apply attaches them again")
    })
}
