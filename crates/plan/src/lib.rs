//! Reads plans: the JSON of `terraform show -json`, and the source inside a binary plan file.
//!
//! Plans hold secrets in clear text, so no error here quotes one.

mod ahead;
mod archive;
mod change;
mod configuration;
mod document;
mod ingest;
mod lazy;
mod mask;
mod member_names;
mod members;
mod name;
mod near_miss;
mod order;
mod reader;
mod status;
mod text;

pub use archive::{is_plan_file, read_snapshot};
pub use text::{MAX_PLAN_BYTES, PlanText, looks_like_plan};

use ekslint_model::Deployment;
use rustc_hash::FxHashSet;

/// One plan. A text may hold several.
pub struct Plan {
    pub deployment: Deployment,
    /// The addresses of the root module's resource blocks and module calls, sorted.
    pub root_blocks: Vec<String>,
    /// The addresses of the resource blocks of every module. Empty if the plan was stripped of its `configuration`.
    pub resource_blocks: FxHashSet<String>,
    /// It says that it leaves nothing out, as only Terraform 1.8 and later do, and nothing in it shows otherwise.
    pub claims_to_be_complete: bool,
}

#[cfg(test)]
mod tests;
