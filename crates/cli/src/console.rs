//! Standard output and standard error.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anstream::{AutoStream, ColorChoice};
use ekslint_engine::Progress;
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::prelude::*;

use crate::fatal::Fatal;

/// Writes a report. Colour is kept only for a terminal, and a reader that stops early is no error.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Fatal> {
    let mut out = BufWriter::with_capacity(1 << 16, standard_output());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

fn standard_output() -> Box<dyn Write> {
    if AutoStream::choice(&io::stdout()) != ColorChoice::Never {
        return Box::new(AutoStream::auto(io::stdout().lock()));
    }
    // Taking the colour out cuts the text into many pieces, and each would be a system call.
    let buffered: Box<dyn Write> = Box::new(BufWriter::new(io::stdout().lock()));
    Box::new(AutoStream::never(buffered))
}

/// Writes a line to standard error.
pub fn tell(line: &str) {
    let _ = writeln!(io::stderr(), "{}", ekslint_report::plain(line));
}

/// Writes a line to a terminal, over the count of finished inputs if that is shown.
pub fn tell_over_progress(line: &str) {
    let _ = writeln!(io::stderr(), "\r{:40}", ekslint_report::plain(line));
}

/// Writes each step of the run to standard error, with the time since the start. The libraries' own logs stay off,
/// since they could hold a token.
pub fn log_steps() {
    let lines = tracing_subscriber::fmt::layer().with_writer(io::stderr).with_target(false);
    let timed = lines.with_timer(tracing_subscriber::fmt::time::uptime());
    tracing_subscriber::registry().with(timed).with(Targets::new().with_target("ekslint", LevelFilter::DEBUG)).init();
}

/// Counts finished inputs on a terminal, once a run has taken long enough to wonder about.
pub struct ProgressLine {
    start: Instant,
    is_shown: AtomicBool,
}

impl ProgressLine {
    pub fn new() -> ProgressLine {
        ProgressLine { start: Instant::now(), is_shown: AtomicBool::new(false) }
    }

    pub fn show(&self, progress: Progress) {
        if self.start.elapsed() > Duration::from_millis(500) && io::stderr().is_terminal() {
            self.is_shown.store(true, Ordering::Relaxed);
            let _ = write!(io::stderr(), "\rchecked {} of {}", progress.done, progress.total);
        }
    }
}

impl Drop for ProgressLine {
    fn drop(&mut self) {
        if *self.is_shown.get_mut() {
            let _ = write!(io::stderr(), "\r{:40}\r", "");
        }
    }
}
