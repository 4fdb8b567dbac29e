//! Wording and escaping that the formats share.

use std::io::{self, Write};

use ekslint_model::Level;
use serde::Serialize;

use crate::Diagnostic;

/// A report for people names no more instances of one finding.
const MAX_NAMED_INSTANCES: usize = 3;

/// Whether a character could drive a terminal, or reorder or break its text.
pub(crate) fn is_unsafe(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// One line that neither a terminal nor a CI runner takes for a command.
pub fn plain(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        if is_unsafe(character) { safe.extend(character.escape_default()) } else { safe.push(character) }
    }
    let safe = safe.replace("##[", "## [");
    if safe.trim_start().starts_with("::") { format!("\\{safe}") } else { safe }
}

/// Pretty JSON, with the same care taken inside its strings.
pub fn write_json(document: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    let json = serde_json::to_string_pretty(document)?.replace("##[", "#\\u0023[");
    let mut written = 0;
    for (at, found) in json.match_indices(|c| c != '\n' && is_unsafe(c)) {
        write!(out, "{}\\u{:04x}", &json[written..at], found.chars().next().map_or(0, u32::from))?;
        written = at + found.len();
    }
    writeln!(out, "{}", &json[written..])
}

pub fn level_name(level: Level) -> &'static str {
    if level == Level::Error { "error" } else { "warning" }
}

pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The first few names, and how many more there are.
pub(crate) fn some_of<T: AsRef<str>>(names: &[T], most: usize) -> String {
    let shown = names.iter().take(most).map(AsRef::as_ref).collect::<Vec<_>>().join(", ");
    if names.len() > most { format!("{shown} and {} more", names.len() - most) } else { shown }
}

impl Diagnostic {
    pub(crate) fn affects(&self) -> Option<String> {
        (!self.instances.is_empty()).then(|| some_of(&self.instances, MAX_NAMED_INSTANCES))
    }

    /// The message and all that goes with it, a line each, for formats that take one text.
    pub(crate) fn lines(&self) -> Vec<String> {
        let help = Some(&self.help).filter(|help| !help.is_empty()).map(|help| format!("help: {help}"));
        let notes = self.notes.iter().map(|note| format!("note: {note}"));
        let lines = [self.message.clone()].into_iter().chain(self.affects().map(|names| format!("affects: {names}")));
        lines.chain(help).chain(notes).map(|line| plain(&line)).collect()
    }
}
