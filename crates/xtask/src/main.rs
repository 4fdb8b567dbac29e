//! Maintenance tasks, run as `cargo xtask TASK`. Each task is a module with `Args` and `run`.
#![allow(clippy::print_stdout, clippy::print_stderr)]

use std::path::{Path, PathBuf};

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about)]
enum Task {}

fn main() -> anyhow::Result<()> {
    match Task::parse() {}
}

/// A path given from the root of the repository, wherever the task was started.
#[allow(dead_code)]
fn repository_path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(relative)
}
