//! Shares the reading of a large plan with a second thread. Both threads guess, and a wrong guess costs only time.
//!
//! The second thread first reads the later changes, from where an entry seems to start. That work counts only if the
//! main reader comes to an entry at that very byte. It then checks `planned_values`, which the main reader has jumped
//! over to where it seems to end. If it ends elsewhere, the plan must be read again.

use std::sync::mpsc::{Receiver, channel};
use std::thread::{Builder, Scope, ScopedJoinHandle};

use memchr::memmem;

use crate::change::{Change, Changes};
use crate::members::SharedParts;
use crate::reader::{Read, Reader};

/// A smaller plan takes a few milliseconds.
const MIN_BYTES: usize = 2 << 20;
/// Where the work is about even: the start of a plan is `planned_values`, and the rest is mostly its changes.
const SPLIT_PERCENT: usize = 70;
const MAX_GUESSES: usize = 10;

/// Entries that follow each other.
struct Run {
    changes: Changes,
    /// The offset at which the last one ends.
    end: usize,
}

struct LaterChanges {
    start: usize,
    run: Receiver<Run>,
}

struct PlannedValues<'scope> {
    start: usize,
    /// Where the main reader went on, if it jumped.
    guessed_end: Option<usize>,
    /// None if the value is damaged.
    real_end: ScopedJoinHandle<'scope, Option<usize>>,
}

/// Reads the large parts of a plan. The default has no second thread, and guesses nothing.
#[derive(Default)]
pub(crate) struct Ahead<'scope> {
    later_changes: Option<LaterChanges>,
    planned_values: Option<PlannedValues<'scope>>,
    shared: SharedParts,
}

impl<'scope> Ahead<'scope> {
    pub fn start(text: &'scope str, scope: &'scope Scope<'scope, '_>) -> Ahead<'scope> {
        let Some(changes_start) = guess_start(text) else { return Ahead::default() };
        let values_start = guess_start_of_planned_values(text);
        let (sender, run) = channel();
        let work = move || {
            // Nobody may be waiting for the run any more.
            _ = sender.send(read_run(text, changes_start));
            Some(Reader::new(text, values_start?).skip().ok()?.end as usize)
        };
        let Ok(real_end) = Builder::new().spawn_scoped(scope, work) else { return Ahead::default() };
        Ahead {
            later_changes: Some(LaterChanges { start: changes_start, run }),
            planned_values: values_start.map(|start| PlannedValues { start, guessed_end: None, real_end }),
            shared: SharedParts::default(),
        }
    }

    /// Adds the entry of `resource_changes` at the reader, and any after it that were read ahead.
    pub fn read(&mut self, reader: &mut Reader, changes: &mut Changes) -> Read<()> {
        let reached = self.later_changes.take_if(|later| later.start == reader.offset());
        match reached.and_then(|later| later.run.recv().ok()) {
            Some(run) => {
                changes.append(run.changes);
                reader.move_to(run.end);
            }
            None => changes.add(Change::read(reader, &mut self.shared)?),
        }
        Ok(())
    }

    pub fn pass_planned_values(&mut self, reader: &mut Reader) -> Read<()> {
        if let Some(values) = &mut self.planned_values
            && values.start == reader.offset()
            && let Some(end) = guess_end_of_planned_values(reader.text(), values.start)
        {
            values.guessed_end = Some(end);
            reader.move_to(end);
            return Ok(());
        }
        reader.pass()
    }

    /// Waits for the second thread. If this is true, nothing that was read counts.
    pub fn has_jumped_wrongly(self) -> bool {
        let Some(PlannedValues { guessed_end: Some(guess), real_end, .. }) = self.planned_values else { return false };
        real_end.join().ok().flatten() != Some(guess)
    }
}

/// None where the keys have been sorted, since the changes then do not come next.
fn guess_start_of_planned_values(text: &str) -> Option<usize> {
    const KEY: &str = "\"planned_values\":";
    let key = memmem::find(text.as_bytes(), KEY.as_bytes())?;
    if !text[..key].contains("\"terraform_version\"") {
        return None;
    }
    Some(text.len() - text[key + KEY.len()..].trim_start().len())
}

fn guess_end_of_planned_values(text: &str, start: usize) -> Option<usize> {
    let mut keys = memmem::find_iter(&text.as_bytes()[start..], "\"resource_").map(|key| start + key);
    let is_next = |&key: &usize| {
        ["\"resource_drift\":", "\"resource_changes\":"].iter().any(|next| text[key..].starts_with(next))
    };
    Some(text[..keys.find(is_next)?].trim_end().strip_suffix(',')?.trim_end().len())
}

fn guess_start(text: &str) -> Option<usize> {
    if text.len() < MIN_BYTES {
        return None;
    }
    let from = text.len() / 100 * SPLIT_PERCENT;
    let keys = memmem::find_iter(&text.as_bytes()[from..], "\"address\"").take(MAX_GUESSES);
    let mut openings = keys.filter_map(|key| Some(text[..from + key].trim_end().strip_suffix('{')?.len()));
    openings.find(|&start| Change::read(&mut Reader::new(text, start), &mut SharedParts::default()).is_ok())
}

/// Stops at the end of the array, or before any damage, which the main reader then meets.
fn read_run(text: &str, start: usize) -> Run {
    let mut reader = Reader::new(text, start);
    let mut shared = SharedParts::default();
    let mut run = Run { changes: Changes::default(), end: start };
    while let Ok(change) = Change::read(&mut reader, &mut shared) {
        run.changes.add(change);
        run.end = reader.offset();
        if !reader.has_next_element().unwrap_or(false) {
            break;
        }
    }
    run
}
