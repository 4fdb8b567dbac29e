//! Says what a file is when it is not a plan.

use crate::document::Document;

pub(crate) const COMMAND: &str = "write the plan with `terraform plan -out=tfplan && terraform show -json tfplan`";

pub(crate) struct NearMiss {
    pub message: String,
    /// It is no fault if a plan follows.
    pub may_be_a_log_line: bool,
}

/// None for a plan that can be read.
pub(crate) fn in_document(document: &Document) -> Option<NearMiss> {
    let is_plan = ["planned_values", "resource_changes", "errored"].iter().any(|key| document.has(key));
    let major = document.format_version.as_deref().map(|version| version.split('.').next()?.parse::<u32>().ok());
    let instead = |what: &str| format!("{what}; {COMMAND}");
    let (message, may_be_a_log_line) = match major {
        Some(Some(0 | 1)) if is_plan => return None,
        Some(Some(major @ 2..)) => (too_new(major), false),
        Some(Some(_)) if document.has("values") => {
            (instead("is a state from `terraform show -json` with no plan file named, not a plan"), false)
        }
        Some(Some(_)) => (instead("is an empty state or another of Terraform's JSON outputs, not a plan"), false),
        _ if is_plan => (instead("has no valid `format_version`"), false),
        _ if document.has("encryption_version") => {
            ("is an encrypted OpenTofu plan; decrypt it with `tofu show -json FILE`".into(), false)
        }
        _ if document.has("remote_plan_format") => {
            ("is a bookmark for a plan in HCP Terraform; fetch that with `terraform show -json FILE`".into(), false)
        }
        _ if document.has("lineage") => (instead("is a state file, not a plan"), false),
        _ if document.has("@level") => (instead("is the event stream of `terraform plan -json`"), true),
        _ => (instead("is JSON, but not a plan"), true),
    };
    Some(NearMiss { message, may_be_a_log_line })
}

/// For a text that holds no JSON object.
pub(crate) fn in_text(text: &str) -> String {
    let phrases = ["will perform the following actions", "No changes.", " to add, ", "Changes to Outputs"];
    let what = if text.trim().is_empty() {
        "is empty, as when the command before it fails"
    } else if phrases.iter().any(|phrase| text.contains(phrase)) {
        "is a plan as text for people, not as JSON"
    } else {
        "is neither a plan nor Terraform source"
    };
    format!("{what}; {COMMAND}")
}

/// For a document that does not parse as today's plans do.
pub(crate) fn in_future_format(document: &str) -> Option<String> {
    let (_, rest) = document[..document.floor_char_boundary(200)].split_once("\"format_version\"")?;
    let (major, _) = rest.trim_start_matches([':', ' ', '"']).split_once('.')?;
    major.parse().ok().filter(|major| *major >= 2).map(too_new)
}

fn too_new(major: u32) -> String {
    format!("has plan format {major}, and this ekslint reads formats 0 and 1; upgrade ekslint")
}
