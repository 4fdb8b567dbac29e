//! Finds root modules and loads one: its tree of modules, its variables' values, and the versions that it pins.

mod installed;
mod load;
mod module;
mod module_source;
mod overrides;
mod pins;
mod roots;
mod sources;
mod store;
mod survey;
mod tree;
mod variables;

pub use load::{Options, load, load_folder};
pub use module::{Call, Mode, Module, Named, Resource, ResourceName};
pub use module_source::ModuleSource;
pub use pins::ProviderPin;
pub use roots::Root;
pub use sources::{LoadError, Owner, SourceFile, Sources};
pub use store::{MAX_FILE_BYTES, Snapshot, is_source_name, normalize, read_text, relative};
pub use survey::{Survey, has_source, is_variable_file};
pub use tree::{Configuration, Missing, Node, NodeId};
pub use variables::{RootValue, VariableInput};
