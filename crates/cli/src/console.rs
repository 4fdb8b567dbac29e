//! Standard output and standard error.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anstream::AutoStream;

use crate::Fatal;

/// Writes a report. Colour is kept only for a terminal, and a reader that stops early is no error.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Fatal> {
    let mut out = BufWriter::with_capacity(1 << 16, AutoStream::auto(io::stdout().lock()));
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Fatal(format!("cannot write the report: {error}")))
        }
        _ => Ok(()),
    }
}

/// Writes a line to standard error.
pub fn tell(line: &str) {
    let _ = writeln!(io::stderr(), "{}", ekslint_report::plain(line));
}

/// Counts finished inputs on a terminal, once a run has taken long enough to wonder about.
pub struct Progress {
    start: Instant,
    total: usize,
    done: AtomicUsize,
    is_shown: AtomicBool,
}

impl Progress {
    pub fn new(total: usize) -> Progress {
        Progress { start: Instant::now(), total, done: AtomicUsize::new(0), is_shown: AtomicBool::new(false) }
    }

    pub fn advance(&self) {
        let done = self.done.fetch_add(1, Ordering::Relaxed) + 1;
        if self.start.elapsed() > Duration::from_millis(500) && io::stderr().is_terminal() {
            self.is_shown.store(true, Ordering::Relaxed);
            let _ = write!(io::stderr(), "\rchecked {done} of {}", self.total);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if *self.is_shown.get_mut() {
            let _ = write!(io::stderr(), "\r{:40}\r", "");
        }
    }
}
