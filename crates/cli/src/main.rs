//! The `ekslint` command.

mod arguments;
mod baseline;
mod catalogue;
mod check;
mod comments;
mod console;
mod fix;
mod inputs;
mod job;
mod loading;
mod plan_input;
mod settings;
mod silence;
mod subcommands;
mod upgrade;

use std::process::ExitCode;

use clap::Parser;
use ekslint_config::LoadError;

use arguments::Arguments;

/// A run makes many small values, and the system's allocator takes a third of its time. Version 2 of this one needs
/// 15 MB less than version 3 for a large plan.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Clean = 0,
    Findings = 1,
    Unreadable = 2,
}

/// Why the whole run cannot go on.
#[derive(Debug)]
struct Fatal(String);

impl From<LoadError> for Fatal {
    fn from(error: LoadError) -> Fatal {
        let current = std::env::current_dir().and_then(|current| current.canonicalize()).unwrap_or_default();
        let path = error.path.strip_prefix(current).unwrap_or(&error.path).to_owned();
        Fatal(LoadError { path, ..error }.to_string())
    }
}

impl From<ekslint_edit::EditError> for Fatal {
    fn from(error: ekslint_edit::EditError) -> Fatal {
        LoadError::new(&error.path, error.message).into()
    }
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    // A panic's own message could quote a secret. The boundary that catches it names the input.
    std::panic::set_hook(Box::new(|panic| {
        console::tell(&format!(
            "ekslint panicked at {}",
            panic.location().map(ToString::to_string).unwrap_or_default()
        ));
    }));
    let run = || match &arguments.command {
        Some(command) => subcommands::run(command),
        None => check::run(&arguments.check),
    };
    let threads = rayon::ThreadPoolBuilder::new().stack_size(ekslint_eval::STACK_BYTES).build();
    let outcome = match threads {
        Ok(threads) => threads.install(|| job::contain_panic("the run".as_ref(), run).map_err(Fatal::from)?),
        Err(error) => Err(Fatal(format!("cannot start a thread: {error}"))),
    };
    let status = outcome.unwrap_or_else(|Fatal(message)| {
        console::tell(&format!("error: {message}"));
        Status::Unreadable
    });
    ExitCode::from(status as u8)
}
