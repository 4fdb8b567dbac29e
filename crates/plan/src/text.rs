//! Finds the plans in a text, which may have a CI wrapper's log lines around them.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use ekslint_files::LoadError;

use crate::ahead::Ahead;
use crate::document::Document;
use crate::reader::{Damage, Reader};
use crate::{Plan, ingest, near_miss};

/// The largest plan that is read.
pub const MAX_PLAN_BYTES: u64 = 1 << 30;

pub struct PlanText {
    path: PathBuf,
    text: Rc<String>,
}

impl PlanText {
    pub fn decode(path: &Path, bytes: Vec<u8>) -> PlanText {
        // Takes the buffer over if it can, since a copy would double the memory.
        let mut text =
            String::from_utf8(bytes).unwrap_or_else(|other| encoding_rs::UTF_8.decode(other.as_bytes()).0.into());
        text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
        PlanText { path: path.into(), text: Rc::new(text) }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Every plan in the text; at least one.
    pub fn plans(&self) -> Result<Vec<Plan>, LoadError> {
        std::thread::scope(|scope| {
            let mut ahead = Ahead::start(&self.text, scope);
            let plans = self.read_plans(&mut ahead);
            if ahead.has_jumped_wrongly() {
                drop(plans);
                return self.read_plans(&mut Ahead::default());
            }
            plans
        })
    }

    fn read_plans(&self, ahead: &mut Ahead) -> Result<Vec<Plan>, LoadError> {
        let mut plans = Vec::new();
        let mut first_miss = None;
        let mut position = 0;
        while let Some(start) = next_document(&self.text, position) {
            let mut reader = Reader::new(&self.text, start);
            let document = match Document::read(&mut reader, ahead) {
                Ok(document) => document,
                Err(damage) => {
                    self.refuse_if_meant_as_plan(start, damage)?;
                    position = start + 1;
                    continue;
                }
            };
            position = reader.offset();
            match near_miss::in_document(&document) {
                None => plans.push(ingest::plan(document, &self.text)),
                Some(miss) if !miss.may_be_a_log_line => return Err(LoadError::new(&self.path, miss.message)),
                Some(_) if mentions_a_plan(&self.text[start..position]) => {
                    return Err(LoadError::new(&self.path, near_miss::wrapped()));
                }
                Some(miss) => first_miss = first_miss.or(Some(miss.message)),
            }
        }
        if plans.is_empty() {
            return Err(LoadError::new(&self.path, first_miss.unwrap_or_else(|| near_miss::in_text(&self.text))));
        }
        Ok(plans)
    }

    /// A text that does not parse is passed over only if it is no plan, as a log line that starts with a brace is not.
    fn refuse_if_meant_as_plan(&self, start: usize, damage: Damage) -> Result<(), LoadError> {
        let document = &self.text[start..];
        if let Some(message) = near_miss::in_future_format(document) {
            return Err(LoadError::new(&self.path, message));
        }
        let first_key = document[1..].trim_start().trim_start_matches('"');
        let is_cut_inside_key = PLAN_KEYS.iter().any(|key| key.starts_with(first_key.trim_end()));
        if starts_as_plan(document) || is_cut_inside_key {
            let message = format!("{}; {}", damage.problem, near_miss::COMMAND);
            return Err(LoadError::in_text(&self.path, &self.text, damage.offset, message));
        }
        Ok(())
    }
}

/// The keys that a plan starts with: in Terraform's order, in sorted order, or once a filter has removed some.
const PLAN_KEYS: [&str; 8] = [
    "format_version",
    "terraform_version",
    "applyable",
    "checks",
    "configuration",
    "planned_values",
    "prior_state",
    "resource_changes",
];

/// The next `{` that may open a plan: one that starts a line or follows a document, or one after a log prefix that
/// has a plan's first key behind it.
fn next_document(text: &str, from: usize) -> Option<usize> {
    let mut position = from;
    loop {
        let line = text[position..].trim_start();
        let line_start = text.len() - line.len();
        let follows_a_break =
            line_start == 0 || text[..line_start].trim_end_matches([' ', '\t']).ends_with(['\n', '\r', '}']);
        if line.starts_with('{') && follows_a_break {
            return Some(line_start);
        }
        // setup-terraform repeats the plan in workflow commands such as `::debug::`.
        let is_command = line.starts_with("::");
        let mut marks = memchr::memchr2_iter(b'{', b'\n', line.as_bytes());
        let is_wanted = |&at: &usize| line[at..].starts_with('\n') || (!is_command && starts_as_plan(&line[at..]));
        position = line_start + marks.find(is_wanted)?;
        if text[position..].starts_with('{') {
            return Some(position);
        }
    }
}

/// Whether the `{` that `text` starts with has one of a plan's first keys after it. Where every line of an indented plan
/// has a log prefix, that key is on the next line.
fn starts_as_plan(text: &str) -> bool {
    let inside = text[1..].trim_start_matches([' ', '\t', '\r']);
    let first_key = match inside.strip_prefix('\n') {
        Some(next_line) => next_line.trim_start_matches(|character| !matches!(character, '"' | '\n')),
        None => inside,
    };
    let Some(first_key) = first_key.strip_prefix('"') else { return false };
    PLAN_KEYS.iter().any(|key| first_key.strip_prefix(key).is_some_and(|rest| rest.starts_with('"')))
}

fn mentions_a_plan(text: &str) -> bool {
    text.contains("format_version") && (text.contains("planned_values") || text.contains("resource_changes"))
}

/// Whether a file that starts with these bytes is worth reading as a plan. Source may quote a plan's keys, so a file
/// that `is_named_as_source` must start with them.
pub fn looks_like_plan(start: &[u8], is_named_as_source: bool) -> bool {
    let text = encoding_rs::UTF_8.decode(start).0;
    if is_named_as_source {
        let first_key = text.trim_start().strip_prefix('{').map(str::trim_start);
        return first_key.is_some_and(|key| key.starts_with("\"format_version\""));
    }
    let find = |key: &str| text.find(&format!("\"{key}\""));
    if ["planned_values", "resource_changes", "applyable", "provider_config"].iter().any(|key| find(key).is_some()) {
        return true;
    }
    // A state has the same two versions, and then `values`. A plan's `variables` come before any key of that name.
    let is_state = find("values").is_some_and(|values| find("variables").is_none_or(|variables| values < variables));
    find("format_version").is_some() && find("terraform_version").is_some() && !is_state
}
