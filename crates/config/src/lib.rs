//! Loads a root module: its tree of modules, its variables' values, and the versions that it pins.

mod address;
mod block_address;
mod calls;
mod declarations;
mod installed;
mod load;
mod module;
mod module_source;
mod overrides;
mod packages;
mod pins;
mod provider_use;
mod providers;
mod reader;
mod reference;
mod secret_names;
mod secrets;
mod tree;
mod variables;

pub use address::{Address, credential_ranges, without_credentials};
pub use block_address::{AddressPart, WrittenAddress, is_literal, is_static};
pub use declarations::{Call, Output, Repetition, Resource, ResourceName, Variable};
pub use ekslint_facts::mode::Mode;
pub use load::{Options, UnitRoot, load, load_folder, load_with_sources};
pub use module::{Module, Named, Repeat};
pub use module_source::{ModuleSource, Protocol, RegistrySource, RemoteSource};
pub use overrides::{OverrideRefusal, RefusedOverride};
pub use packages::{Answer, CachedModule, Nonexistent, PackageCache, Request, Unavailable};
pub use provider_use::{ProviderUse, declared_provider_name, is_configured_provider, written_provider_name};
pub use providers::ProviderConstraint;
pub use reference::{BuiltIn, Name, Reference, Target};
pub use secret_names::is_secret_name;
pub use tree::{CachedCall, Configuration, Missing, Node, NodeId};
pub use variables::{RootValue, VariableInput, variable_files_near};
