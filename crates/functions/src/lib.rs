//! Terraform's built-in functions, over known, unknown and undecided values.
//!
//! `try`, `can`, `templatefile` and `templatestring` evaluate expressions, so they belong to the evaluator.

use std::path::Path;

use ekslint_facts::version::Release;
use ekslint_value::{Fault, Reason, Value};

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

/// Calls a function. One that is not known here gives an undecided value.
pub fn call(name: &str, _arguments: &[Value], _host: &dyn Host) -> Result<Value, Fault> {
    Ok(Value::anything(Reason::Function(name.into())))
}
