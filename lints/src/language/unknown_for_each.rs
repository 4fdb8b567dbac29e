//! `for_each` keys that Terraform cannot know while planning.

use ekslint_model::{Deployment, FailureKind, Finding};

pub fn check(deployment: &Deployment) -> Vec<Finding> {
    let remedy = "give for_each a map with literal keys, and use this value only in the map's values, not in a key, a set, \
                  a filter or try(); if the for_each is in a module that you cannot edit, pass a value that is known \
                  while planning";
    super::unknowns::findings(deployment, &FailureKind::UnknownForEach, "the for_each keys", remedy)
}
