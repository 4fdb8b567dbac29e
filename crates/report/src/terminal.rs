//! The two formats for a terminal.

use std::fmt;
use std::io::{self, Write};

use ariadne::{Color, Config, Fmt, IndexType, ReportKind, Source};
use ekslint_model::Level;

use crate::text::{is_unsafe, level_name, plain, some_of};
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
    for diagnostic in &report.diagnostics {
        write_snippets(report, diagnostic, out)?;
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

/// Each label has a source of its own, which is its one line.
#[derive(Debug, Default)]
struct Lines(Vec<(String, Source)>);

impl ariadne::Cache<usize> for Lines {
    type Storage = String;

    fn fetch(&mut self, id: &usize) -> Result<&Source, impl fmt::Debug> {
        self.0.get(*id).map(|(_, source)| source).ok_or("no such line")
    }

    fn display<'a>(&self, id: &'a usize) -> Option<impl fmt::Display + 'a> {
        self.0.get(*id).map(|(path, _)| path.clone())
    }
}

fn write_snippets(report: &Report, diagnostic: &Diagnostic, out: &mut dyn Write) -> io::Result<()> {
    let (title, message) = (title(diagnostic), plain(&diagnostic.message));
    if diagnostic.location.line_text.is_none() {
        writeln!(out, "{} {message}", format!("{title}:").fg(color(diagnostic.level)))?;
        return writeln!(out, "{} {}", "      at:".fg(Color::Cyan), place(report, &diagnostic.location));
    }
    let others =
        diagnostic.related.iter().chain(&diagnostic.failure).map(|label| (&label.location, &label.text, Color::Blue));
    let (mut lines, mut labels, mut first) = (Lines::default(), Vec::new(), None);
    for (location, text, color) in
        [(&diagnostic.location, &diagnostic.label, color(diagnostic.level))].into_iter().chain(others)
    {
        let Some(line) = &location.line_text else { continue };
        // Characters are swapped one for one, so that the columns stay.
        let line = line.replace(|c| c != '\t' && is_unsafe(c), "\u{fffd}").replace("##[", "#\u{fffd}[");
        let offset = |column: usize| line.char_indices().nth(column - 1).map_or(line.len(), |(at, _)| at);
        let span = (lines.0.len(), offset(location.start.column)..offset(location.end.column));
        let path = plain(&report.folders.path_for_people(&location.path));
        lines.0.push((path, Source::from(line).with_display_line_offset(location.start.line - 1)));
        let text = if text.is_empty() { "here".into() } else { plain(text) };
        first.get_or_insert(span.clone());
        labels.push(ariadne::Label::new(span).with_message(text).with_color(color).with_order(labels.len() as i32));
    }
    ariadne::Report::build(ReportKind::Custom(&title, color(diagnostic.level)), first.unwrap_or_default())
        .with_config(Config::new().with_index_type(IndexType::Byte))
        .with_message(message)
        .with_labels(labels)
        .finish()
        .write(lines, out)
}
