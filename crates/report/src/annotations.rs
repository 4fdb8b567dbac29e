//! GitHub's workflow commands and GitLab's Code Quality report.

use std::io::{self, Write};

use ekslint_model::Level;
use serde_json::{Value as Json, json};

use crate::text::{level_name, plain};
use crate::{Diagnostic, Report, gap_lines, unreadable_lines};

pub(crate) fn render_github(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let data = |text: &str| text.replace('%', "%25").replace('\n', "%0A");
    let property = |text: &str| data(&plain(text)).replace(':', "%3A").replace(',', "%2C");
    for line in unreadable_lines(report) {
        writeln!(out, "::error title=ekslint::{}", data(&line))?;
    }
    for diagnostic in report.worst_first() {
        let (at, level) = (&diagnostic.location, level_name(diagnostic.level));
        let file = property(&report.folders.path_in_repository(&at.path));
        let (line, start, end) = (at.start.line, at.start.column, at.end.column);
        let (title, text) = (diagnostic.lint, data(&diagnostic.lines().join("\n")));
        writeln!(
            out,
            "::{level} file={file},line={line},endLine={line},col={start},endColumn={end},title={title}::{text}"
        )?;
    }
    gap_lines(report).iter().try_for_each(|line| writeln!(out, "::notice title=ekslint::not checked: {}", data(line)))
}

pub(crate) fn gitlab(report: &Report) -> Json {
    let issue = |diagnostic: &Diagnostic| {
        json!({
            "description": diagnostic.lines().join("; "),
            "check_name": diagnostic.lint,
            "fingerprint": diagnostic.fingerprint,
            "severity": if diagnostic.level == Level::Error { "critical" } else { "minor" },
            "location": {
                "path": report.folders.path_in_repository(&diagnostic.location.path),
                "lines": { "begin": diagnostic.location.start.line },
            },
        })
    };
    report.diagnostics.iter().map(issue).collect()
}
