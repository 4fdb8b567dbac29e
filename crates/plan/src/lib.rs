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
mod members;
mod name;
mod near_miss;
mod reader;
mod text;

pub use archive::{is_plan_file, read_snapshot};
pub use text::{MAX_PLAN_BYTES, PlanText, looks_like_plan};

use ekslint_model::Deployment;

/// One plan. A text may hold several.
pub struct Plan {
    pub deployment: Deployment,
    /// The addresses of the root module's resource blocks and module calls, sorted.
    pub root_blocks: Vec<String>,
}

#[cfg(test)]
mod tests;
