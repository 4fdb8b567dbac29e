//! A plan that Terraform gave up on.

use ekslint_model::{At, Deployment, Finding};

pub fn check(deployment: &Deployment) -> Vec<Finding> {
    if !deployment.plan.is_some_and(|plan| plan.is_errored) {
        return Vec::new();
    }
    let finding = Finding::error(At::plan(), "planning failed, so this plan is partial and cannot be applied")
        .help("fix the errors that `terraform plan` printed, then plan again")
        .note("with the source at hand, `ekslint DIR --plan FILE` can point at the cause");
    vec![finding]
}
