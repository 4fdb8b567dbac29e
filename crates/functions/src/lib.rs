//! Terraform's built-in functions, over known, unknown and undecided values.
//!
//! `try`, `can`, `templatefile` and `templatestring` evaluate expressions, so they belong to the evaluator.

mod call;
mod conversion;
mod encoding;
mod file;
mod format;
mod hash;
mod list;
mod map;
mod network;
mod number;
mod pattern;
mod set;
mod signature;
mod sort;
mod text;
mod time;
mod yaml;

use std::path::Path;
use std::sync::LazyLock;

use ekslint_facts::version::Release;
use ekslint_value::{Fault, Reason, Value};
use rustc_hash::FxHashMap;

pub use encoding::to_json;
use signature::Function;

/// What a function needs from the run.
pub trait Host {
    fn release(&self) -> Release;
    /// The root module's folder, from which relative paths start.
    fn root_folder(&self) -> &Path;
    /// The bytes of a regular file inside the repository; none for anything else.
    fn read_file(&self, path: &str) -> Option<Vec<u8>>;
    /// Whether a regular file exists at a path inside the repository; none for a path outside it.
    fn file_exists(&self, path: &str) -> Option<bool>;
    /// The regular files at any depth under a folder inside the repository, from that folder and with forward slashes.
    fn list_files(&self, folder: &str) -> Option<Vec<String>>;
}

static FUNCTIONS: LazyLock<FxHashMap<&str, &Function>> = LazyLock::new(|| {
    let areas = [
        conversion::FUNCTIONS,
        encoding::FUNCTIONS,
        file::FUNCTIONS,
        format::FUNCTIONS,
        hash::FUNCTIONS,
        list::FUNCTIONS,
        map::FUNCTIONS,
        network::FUNCTIONS,
        number::FUNCTIONS,
        pattern::FUNCTIONS,
        set::FUNCTIONS,
        text::FUNCTIONS,
        time::FUNCTIONS,
        yaml::FUNCTIONS,
    ];
    areas.into_iter().flatten().map(|function| (function.name, function)).collect()
});

/// Calls a function. One that is not known here gives an undecided value.
pub fn call(name: &str, arguments: Vec<Value>, host: &dyn Host) -> Result<Value, Fault> {
    match FUNCTIONS.get(name.trim_start_matches("core::")) {
        Some(function) => function.call(arguments, host)?.within_limits(),
        None => Ok(Value::anything(Reason::Function(name.into())).computed_from(&arguments)),
    }
}
