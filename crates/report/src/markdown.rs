//! Markdown for a pull request comment or a step summary.

use std::io::{self, Write};

use crate::summary::totals;
use crate::text::{level_name, plain};
use crate::{Report, gap_lines, unreadable_lines};

/// GitHub refuses a comment of more than 65,536 characters.
const MAX_FINDING_BYTES: usize = 50_000;
const MAX_UNREADABLE: usize = 20;

/// A fenced block, in which nothing is markup and nobody is mentioned. `lines` hold no line breaks.
fn block(lines: &[String]) -> String {
    let longest_run = lines.iter().flat_map(|line| line.split(|c| c != '`')).map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(3.max(longest_run + 1));
    format!("{fence}text\n{}\n{fence}\n\n", lines.join("\n"))
}

pub(crate) fn render(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    write!(out, "## ekslint\n\n{}\n\n", totals(report))?;
    let mut unreadable = unreadable_lines(report);
    unreadable.truncate(MAX_UNREADABLE);
    if !unreadable.is_empty() {
        write!(out, "### Could not be read\n\n{}", block(&unreadable))?;
    }
    let mut written = 0;
    for (number, diagnostic) in report.worst_first().enumerate() {
        let at = &diagnostic.location;
        let place = plain(&format!("{}:{}", report.folders.path_in_repository(&at.path), at.start.line));
        let lines = [vec![place], diagnostic.lines()].concat();
        let entry = format!("### {}: `{}`\n\n{}", level_name(diagnostic.level), diagnostic.lint, block(&lines));
        written += entry.len();
        if written > MAX_FINDING_BYTES {
            write!(out, "{} more did not fit here.\n\n", report.diagnostics.len() - number)?;
            break;
        }
        out.write_all(entry.as_bytes())?;
    }
    let gaps = gap_lines(report);
    if gaps.is_empty() { Ok(()) } else { write!(out, "### Not checked\n\n{}", block(&gaps)) }
}
