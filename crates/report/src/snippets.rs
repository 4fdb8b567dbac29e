//! Source lines with their labels, drawn by ariadne.

use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, Write};
use std::path::Path;

use ariadne::{Cache, Color, Config, Fmt, IndexType, ReportKind, Source};

use crate::text::{is_unsafe, plain};
use crate::{Diagnostic, Location, Report};

/// For each file, its name and a text that has only the lines which the report shows.
pub(crate) struct Snippets<'a>(BTreeMap<&'a Path, (String, Source)>);

impl<'a> Cache<&'a Path> for Snippets<'a> {
    type Storage = String;

    fn fetch(&mut self, path: &&'a Path) -> Result<&Source, impl fmt::Debug> {
        self.0.get(path).map(|(_, source)| source).ok_or("no such file")
    }

    fn display<'b>(&self, path: &'b &'a Path) -> Option<impl fmt::Display + 'b> {
        self.0.get(path).map(|(name, _)| name.clone())
    }
}

/// The places that have a line to show, with their texts. The line to change comes first.
fn labels(diagnostic: &Diagnostic) -> impl Iterator<Item = (&Location, &str)> {
    let others = diagnostic.related.iter().chain(&diagnostic.failure).filter(|label| !label.text.is_empty());
    let own = (&diagnostic.location, if diagnostic.label.is_empty() { "here" } else { &diagnostic.label });
    let all = [own].into_iter().chain(others.map(|label| (&label.location, label.text.as_str())));
    all.filter(|(location, _)| location.line_text.is_some())
}

impl<'a> Snippets<'a> {
    pub fn new(report: &'a Report) -> Snippets<'a> {
        let mut files: BTreeMap<&Path, BTreeMap<usize, &str>> = BTreeMap::new();
        for (location, _) in report.diagnostics.iter().flat_map(labels) {
            let text = location.line_text.as_deref().unwrap_or_default();
            let line = files.entry(&location.path).or_default().entry(location.start.line).or_insert(text);
            // Two roots may differ in what they hold secret.
            *line = std::cmp::max_by_key(*line, text, |text| text.matches('*').count());
        }
        let source = |(path, lines): (&'a Path, BTreeMap<usize, &str>)| {
            let last = lines.keys().next_back().copied().unwrap_or(0);
            // Characters are swapped one for one, so that the columns stay.
            let safe =
                |line: &&str| line.replace(|c| c != '\t' && is_unsafe(c), "\u{fffd}").replace("##[", "#\u{fffd}[");
            let text: String =
                (1..=last).map(|number| lines.get(&number).map(safe).unwrap_or_default() + "\n").collect();
            (path, (plain(&report.folders.path_for_people(path)), Source::from(text)))
        };
        Snippets(files.into_iter().map(source).collect())
    }

    fn bytes(&self, location: &Location) -> Option<std::ops::Range<usize>> {
        let source = &self.0.get(location.path.as_path())?.1;
        let text = source.get_line_text(source.line(location.start.line - 1)?)?.trim_end_matches('\n');
        let start = text.as_ptr().addr() - source.text().as_ptr().addr();
        let offset = |column: usize| start + text.char_indices().nth(column - 1).map_or(text.len(), |(at, _)| at);
        Some(offset(location.start.column)..offset(location.end.column))
    }

    pub fn write(
        &mut self,
        diagnostic: &'a Diagnostic,
        title: &str,
        color: Color,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let message = plain(&diagnostic.message);
        let Some(first) = self.bytes(&diagnostic.location).filter(|_| diagnostic.location.line_text.is_some()) else {
            return writeln!(out, "{} {message}", format!("{title}:").fg(color));
        };
        // ariadne heads each run of labels with the first one's place, so a file's labels go in its own order.
        let mut sorted: Vec<_> = labels(diagnostic).collect();
        sorted.sort_by_key(|(location, _)| (location.path != diagnostic.location.path, &location.path, location.start));
        let label = |(order, (location, text)): (i32, (&'a Location, &str))| {
            let label = ariadne::Label::new((location.path.as_path(), self.bytes(location)?)).with_message(plain(text));
            Some(label.with_color(if *location == diagnostic.location { color } else { Color::Blue }).with_order(order))
        };
        ariadne::Report::build(ReportKind::Custom(title, color), (diagnostic.location.path.as_path(), first))
            .with_config(Config::new().with_index_type(IndexType::Byte))
            .with_message(message)
            .with_labels((0..).zip(sorted).filter_map(label).collect::<Vec<_>>())
            .finish()
            .write(self, out)
    }
}
