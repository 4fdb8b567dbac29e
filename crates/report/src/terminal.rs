//! The two formats for a terminal.

use std::io::{self, Write};

use ariadne::{Color, Fmt};
use ekslint_model::Level;

use crate::snippets::Snippets;
use crate::text::{level_name, plain, some_of};
use crate::{Diagnostic, FileKind, Location, Report, summary_lines};

fn color(level: Level) -> Color {
    if level == Level::Error { Color::Red } else { Color::Yellow }
}

fn title(diagnostic: &Diagnostic) -> String {
    format!("{}[{}]", level_name(diagnostic.level), diagnostic.lint)
}

fn place(report: &Report, location: &Location) -> String {
    plain(&format!(
        "{}:{}:{}",
        report.folders.path_for_people(&location.path),
        location.start.line,
        location.start.column
    ))
}

pub(crate) fn render_concise(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    for diagnostic in &report.diagnostics {
        let (place, title) = (place(report, &diagnostic.location), title(diagnostic).fg(color(diagnostic.level)));
        let in_plan = diagnostic.affects().filter(|_| diagnostic.location.kind == FileKind::Plan);
        let affects = in_plan.map(|names| format!(" ({names})")).unwrap_or_default();
        writeln!(out, "{place}: {title}: {}", plain(&format!("{}{affects}", diagnostic.message)))?;
    }
    Ok(())
}

pub(crate) fn render(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let mut snippets = Snippets::new(report);
    for diagnostic in &report.diagnostics {
        snippets.write(diagnostic, &title(diagnostic), color(diagnostic.level), out)?;
        for (name, text) in details(report, diagnostic) {
            for (number, line) in text.lines().enumerate() {
                let name = if number == 0 { format!("{name:>8}:") } else { " ".repeat(9) };
                writeln!(out, "{} {}", name.fg(Color::Cyan), plain(line))?;
            }
        }
        writeln!(out)?;
    }
    summary_lines(report).iter().try_for_each(|line| writeln!(out, "{line}"))
}

/// The lines under the snippets. Only the help, which may hold code to paste, keeps its line breaks.
fn details(report: &Report, diagnostic: &Diagnostic) -> Vec<(&'static str, String)> {
    let mut details = Vec::new();
    details.extend(diagnostic.location.line_text.is_none().then(|| ("at", place(report, &diagnostic.location))));
    let unshown = diagnostic.related.iter().filter(|related| related.location.line_text.is_none());
    details.extend(
        unshown.map(|related| ("see", format!("{}: {}", place(report, &related.location), plain(&related.text)))),
    );
    let mut steps: Vec<&str> = diagnostic.flow.iter().map(|step| step.text.as_str()).collect();
    steps.dedup();
    details.extend((steps.len() > 1).then(|| ("flow", plain(&steps.join(" → ")))));
    details.extend(diagnostic.affects().map(|names| ("affects", plain(&names))));
    details.extend((report.counts.roots > 1).then(|| ("root", plain(&some_of(&diagnostic.roots, 3)))));
    details.push(("help", diagnostic.help.clone()));
    details.extend(diagnostic.notes.iter().map(|note| ("note", plain(note))));
    details.extend(diagnostic.fix.iter().map(|fix| {
        let how =
            if fix.is_safe { "--fix applies it" } else { "it can change live infrastructure, so --diff only shows it" };
        ("fix", plain(&format!("{}; {how}", fix.description)))
    }));
    details
}
