//! A `count` that Terraform cannot know while planning.

use ekslint_model::{Deployment, FailureKind, Finding};

pub fn check(deployment: &Deployment) -> Vec<Finding> {
    let remedy = "decide the count from a value that is known while planning, such as a separate boolean input";
    super::unknowns::findings(deployment, &FailureKind::UnknownCount, "the count", remedy)
}
