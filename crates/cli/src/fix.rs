//! `--fix` and `--diff`.

use std::collections::BTreeMap;
use std::path::Path;

use ekslint_config::read_text;
use ekslint_edit::{Edit, Rewrite};
use ekslint_report::{Replacement, Report};

use crate::{Fatal, console};

/// The rewrites that the safe fixes, or the others, make together. A fix that overlaps an earlier one is left out.
fn rewrites(report: &Report, are_safe: bool) -> Result<(Vec<Rewrite>, usize), Fatal> {
    let (mut edits, mut count) = (BTreeMap::<&Path, BTreeMap<(usize, usize), &str>>::new(), 0);
    for fix in report.diagnostics.iter().filter_map(|found| found.fix.as_ref()).filter(|fix| fix.is_safe == are_safe) {
        let clashes = |new: &Replacement| {
            let before_its_end = edits
                .get(new.path.as_path())
                .and_then(|file| file.range(..=(new.bytes.end, new.bytes.end)).next_back());
            before_its_end.is_some_and(|(&(start, end), _)| {
                end > new.bytes.start || (start, end) == (new.bytes.start, new.bytes.end)
            })
        };
        if !fix.replacements.iter().any(clashes) {
            for Replacement { path, bytes, text, .. } in &fix.replacements {
                edits.entry(path).or_default().insert((bytes.start, bytes.end), text);
            }
            count += 1;
        }
    }
    let rewrite = |(path, edits): (&Path, BTreeMap<(usize, usize), &str>)| {
        let edits: Vec<_> =
            edits.into_iter().map(|((start, end), text)| Edit { range: start..end, text: text.into() }).collect();
        Ok(Rewrite::new(path, &read_text(path)?, &edits)?)
    };
    Ok((edits.into_iter().map(rewrite).collect::<Result<_, Fatal>>()?, count))
}

/// Applies the safe fixes, and says how many there were.
pub fn apply(report: &Report) -> Result<usize, Fatal> {
    let (rewrites, count) = rewrites(report, true)?;
    rewrites.iter().try_for_each(Rewrite::check_writable)?;
    rewrites.iter().try_for_each(Rewrite::write)?;
    Ok(count)
}

pub fn show(report: &Report) -> Result<(), Fatal> {
    let headings = [
        (true, "# Fixes that --fix applies"),
        (false, "# Fixes that can change live infrastructure; --fix leaves them to you"),
    ];
    for (are_safe, heading) in headings {
        let diffs = rewrites(report, are_safe)?
            .0
            .into_iter()
            .map(|file| file.diff(&report.folders.path_for_people(file.path())));
        let diffs: String = diffs.collect();
        if !diffs.is_empty() {
            console::print(|out| write!(out, "{heading}\n{diffs}"))?;
        }
    }
    Ok(())
}
