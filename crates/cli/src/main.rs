//! The `ekslint` command. It parses flags and prints, and leaves the work to `ekslint_engine`.

mod arguments;
mod check;
mod console;
mod fatal;
mod modules;
mod subcommands;

use std::path::Path;
use std::process::ExitCode;

use clap::Parser;
use ekslint_engine::{STACK_BYTES, Status, contain_panic};

use arguments::Arguments;
use fatal::Fatal;

/// A run makes many small values, and the system's allocator takes a third of its time. Version 2 of this one needs
/// 15 MB less than version 3 for a large plan. It is built without huge pages, which a virtual machine can be slow to
/// supply.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let arguments = Arguments::parse_from(modules::arguments_with_folders_first());
    // A panic's own message could quote a secret. The boundary that catches it names the input.
    std::panic::set_hook(Box::new(|panic| {
        let place = panic.location().map(ToString::to_string).unwrap_or_default();
        console::tell(&format!("ekslint panicked at {place}"));
    }));
    if arguments.check.verbose {
        console::log_steps();
    }
    let status = run(&arguments).unwrap_or_else(|fatal| {
        console::tell(&format!("error: {fatal}"));
        Status::Unreadable
    });
    ExitCode::from(status as u8)
}

fn run(arguments: &Arguments) -> Result<Status, Fatal> {
    let command = || match &arguments.command {
        Some(command) => subcommands::run(command),
        None => check::run(&arguments.check),
    };
    let threads = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build()?;
    threads.install(|| contain_panic(Path::new("the run"), command).map_err(ekslint_engine::Error::from)?)
}
