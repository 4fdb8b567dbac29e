//! The one layer that reads and writes files. Clippy's `disallowed-methods` keeps the other crates off the disk.
//!
//! [`disk`] and [`walk`] see the disk as it is. A [`Store`] is the view that a root module is loaded through: it
//! lays other folders and texts over the disk, and knows which files belong to the [`Repository`].
#![allow(clippy::disallowed_methods, clippy::disallowed_types)]

mod cache;
pub mod disk;
mod error;
mod listings;
mod lock;
mod names;
mod parse_cache;
mod paths;
mod positions;
mod repository;
mod sources;
mod store;
mod walk;
mod write;

pub use cache::{CacheFolder, Scratch, path_in_cache};
pub use disk::{Entry, EntryKind, MAX_FILE_BYTES, has_source, read_text};
pub use error::LoadError;
pub use lock::UpdateLock;
pub use names::{file_name, is_automatic_variable_file, is_encrypted, is_source_name, is_variable_file};
pub use parse_cache::{NamedFile, ParseCache, ParsedFile};
pub use paths::{normalize, relative};
pub use positions::{Position, Positions};
pub use repository::Repository;
pub use sources::{Owner, SourceFile, Sources};
pub use store::{Omission, Snapshot, Store};
pub use walk::{Found, Skip, is_ignored_by_git, walk};
pub use write::{NewContents, replace_files, write_output};
