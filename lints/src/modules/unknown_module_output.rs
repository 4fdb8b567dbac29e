//! A read of an output that the called module does not have.

use ekslint_facts::modules::NameKind;
use ekslint_model::{Deployment, Finding};

pub fn check(deployment: &Deployment) -> Vec<Finding> {
    deployment.outline.calls.iter().flat_map(|call| super::names::findings(call, NameKind::Output)).collect()
}
