//! `coalesce` or `coalescelist` with nothing to return.

use ekslint_model::{At, Deployment, Failure, FailureKind, Finding, Role, When};

pub fn check(deployment: &Deployment) -> Vec<Finding> {
    let finding = |failure: &Failure| {
        let FailureKind::EmptyCoalesce(function) = &failure.kind else { return None };
        let inputs = inputs(failure);
        let set_one = match inputs.as_slice() {
            [] => "give one of its arguments a value".to_owned(),
            names => format!("set {}", names.join(" or ")),
        };
        let finding = if failure.when == When::Teardown {
            let name = failure.address.rsplit('.').next().unwrap_or_default();
            Finding::warning(
                At::failure(failure),
                format!("the `{function}` for `{name}` has nothing to return once the resources are gone"),
            )
            .help(format!(
                "wrap the call in try(..., null), or {set_one}; in a third party's module, upgrade it or Terraform"
            ))
            .note("this stops the end of a destroy on Terraform 0.12, and `plan -refresh-only` on a partial state")
        } else {
            Finding::error(At::failure(failure), format!("every argument of `{function}` is null or empty"))
                .help(set_one)
        };
        Some(finding.label("leaves it with nothing").end_label(format!("`{function}` fails here")))
    };
    deployment.failures.iter().filter_map(finding).collect()
}

/// For each argument, the outermost variable that it came from.
fn inputs(failure: &Failure) -> Vec<String> {
    let outermost = |value: &ekslint_model::Value| {
        let trail = value.origin.trail().into_iter().filter(|hop| hop.depth == 0 && hop.waypoint.role != Role::Literal);
        trail.filter_map(|hop| Some(format!("`{}`", hop.waypoint.name.strip_prefix("var.")?))).next_back()
    };
    let mut names: Vec<String> = failure.values.iter().filter_map(outermost).collect();
    names.dedup();
    names
}
