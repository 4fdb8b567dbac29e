//! Reads the later changes of a large plan on a second thread.
//!
//! That thread can only guess where an entry starts. Its work counts only if the main reader comes to an entry at that
//! very byte, so a wrong guess changes nothing.

use std::thread::{Builder, Scope, ScopedJoinHandle};

use crate::change::{Change, Changes};
use crate::reader::{Read, Reader};

/// A smaller plan takes a few milliseconds.
const MIN_BYTES: usize = 2 << 20;
/// Where the work is about even: the start of a plan is `planned_values`, which is only checked.
const SPLIT_PERCENT: usize = 64;
const MAX_GUESSES: usize = 10;

/// Entries that follow each other, and the offset at which the last one ends.
type Run = (Changes, usize);

/// Where the second thread began, and the thread.
pub(crate) struct Ahead<'scope>(Option<(usize, ScopedJoinHandle<'scope, Run>)>);

impl<'scope> Ahead<'scope> {
    pub fn start(text: &'scope str, scope: &'scope Scope<'scope, '_>) -> Ahead<'scope> {
        let spawn = |start| Some((start, Builder::new().spawn_scoped(scope, move || read_run(text, start)).ok()?));
        Ahead(guess_start(text).and_then(spawn))
    }

    /// Adds the entry at the reader, and any after it that were read ahead.
    pub fn read(&mut self, reader: &mut Reader, changes: &mut Changes) -> Read<()> {
        let reached = self.0.take_if(|(start, _)| *start == reader.offset());
        match reached.and_then(|(_, thread)| thread.join().ok()) {
            Some((run, end)) => {
                changes.append(run);
                reader.move_to(end);
            }
            None => changes.add(Change::read(reader)?),
        }
        Ok(())
    }
}

fn guess_start(text: &str) -> Option<usize> {
    let from = (text.len() >= MIN_BYTES).then(|| text.len() / 100 * SPLIT_PERCENT)?;
    let keys = memchr::memmem::find_iter(&text.as_bytes()[from..], "\"address\"").take(MAX_GUESSES);
    let mut openings = keys.filter_map(|at| Some(text[..from + at].trim_end().strip_suffix('{')?.len()));
    openings.find(|&start| Change::read(&mut Reader::new(text, start)).is_ok())
}

/// Stops at the end of the array, or before any damage, which the main reader then meets.
fn read_run(text: &str, start: usize) -> Run {
    let (mut reader, mut changes, mut end) = (Reader::new(text, start), Changes::default(), start);
    while let Ok(change) = Change::read(&mut reader) {
        changes.add(change);
        end = reader.offset();
        if !reader.has_next_element().unwrap_or(false) {
            break;
        }
    }
    (changes, end)
}
