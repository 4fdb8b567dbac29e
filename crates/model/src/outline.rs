//! How the source is written, apart from its values: module calls, object keys, and the shapes of blocks.

use ekslint_facts::modules::KnownModuleVersion;
use ekslint_facts::version::{Constraint, Version};
use rustc_hash::FxHashSet;

use crate::{Deferred, ProviderAddress, SmolStr, Span};

#[derive(Debug, Default)]
pub struct Outline {
    /// The `module` blocks that the user wrote.
    pub calls: Vec<CallSite>,
    pub nonexistent_modules: Vec<NonexistentModule>,
    /// Finding these takes most of the time that an outline needs, and only one lint reads them.
    pub unread_keys: Deferred<Vec<UnreadKey>>,
    pub repeated_keys: Vec<RepeatedKey>,
    /// The resource, data and provider blocks of every module, and the user's module calls.
    pub blocks: Vec<WrittenBlock>,
    pub unindexed_reads: Vec<UnindexedRead>,
    /// A module of the user's puts most references inside strings, as in `"${var.name}"`, as Terraform 0.11 required.
    pub quotes_references: bool,
    pub requirements: Vec<Requirement>,
    pub unit: UnitOutline,
}

/// The inputs of the Terragrunt unit that runs the root module. Empty if there is none, or its variables are not known.
#[derive(Debug, Clone, Default)]
pub struct UnitOutline {
    /// The names of all its inputs.
    pub inputs: Vec<SmolStr>,
    pub undeclared_inputs: Vec<UndeclaredInput>,
    /// The names of the module's variables.
    pub variables: Vec<SmolStr>,
    /// The module and version, where it is one whose names are in the table.
    pub known_version: Option<KnownModuleVersion>,
}

/// An input of a unit for which its module has no variable.
#[derive(Debug, Clone)]
pub struct UndeclaredInput {
    pub name: Name,
    /// Its key is written in the unit's own `inputs`, and not in a file or a map that units share.
    pub is_units_own: bool,
}

/// A place in any module.
#[derive(Debug, Clone)]
pub struct Site {
    pub span: Span,
    /// The address of the block or module that it is in.
    pub address: SmolStr,
    /// In a third party's module, the header of the user's `module` block that leads there.
    pub caller: Option<Span>,
}

/// An attribute of a resource with `count` that is read with no index.
#[derive(Debug, Clone)]
pub struct UnindexedRead {
    /// The resource's address within its module.
    pub resource: SmolStr,
    /// Its span is the attribute's step.
    pub site: Site,
}

/// A name as the user wrote it.
#[derive(Debug, Clone)]
pub struct Name {
    pub text: SmolStr,
    /// Without any quotes, dot or brackets.
    pub span: Span,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Package {
    Local,
    Registry,
    Git { has_ref: bool },
    Other,
}

#[derive(Debug)]
pub struct CallSite {
    /// Without instance keys.
    pub address: SmolStr,
    pub header: Span,
    pub package: Package,
    /// The `source` argument.
    pub source: Span,
    /// The expression of the `version` argument, and what it allows if that can be read.
    pub version: Option<(Span, Option<Constraint>)>,
    /// The installed version of a registry module.
    pub installed: Option<Version>,
    /// The module came from the cache, so `installed` is what a fresh `terraform init` takes, not what is deployed.
    pub is_from_cache: bool,
    pub is_loaded: bool,
    /// The module and version, where it is one whose names are in the table.
    pub known_version: Option<KnownModuleVersion>,
    pub depends_on: Option<Span>,
    pub arguments: Vec<Name>,
    /// The outputs that the user's code reads.
    pub reads: Vec<Name>,
    /// The spans of those reads that are in a branch or a loop, where Terraform fails only if it gets there.
    pub conditional_reads: FxHashSet<Span>,
    /// None where the module is neither loaded nor in the table.
    pub interface: Option<Interface>,
}

/// A call, in any module, for a version, a Git reference or a folder that its package does not have.
#[derive(Debug)]
pub struct NonexistentModule {
    pub site: Site,
    pub message: String,
    pub help: String,
}

#[derive(Debug)]
pub struct Interface {
    pub inputs: Vec<SmolStr>,
    pub outputs: Vec<SmolStr>,
    /// The call may select a version newer than the table, which could have more names.
    pub may_have_more: bool,
}

/// A key of an object literal that is passed to a module which never reads it.
#[derive(Debug)]
pub struct UnreadKey {
    pub key: Name,
    /// The position in [`Outline::calls`] of a call that it is passed to.
    pub call: usize,
    /// The input and the keys that lead to the object, such as `node_groups.*`, in the module that reads it.
    pub path: SmolStr,
    /// The keys of that object that are read.
    pub accepted: Vec<SmolStr>,
    /// The other keys that the literal has.
    pub siblings: Vec<SmolStr>,
}

#[derive(Debug)]
pub struct RepeatedKey {
    pub key: SmolStr,
    /// The item that is dropped.
    pub earlier: Site,
    pub later: Span,
    /// The lines to remove, where the two items are the same and the earlier has its lines to itself.
    pub removable: Option<Span>,
}

#[derive(Debug)]
pub struct WrittenBlock {
    /// Such as `aws_vpc`, `data.aws_vpc`, `provider.helm` or `module`.
    pub type_name: SmolStr,
    /// Its header.
    pub site: Site,
    pub parts: Vec<WrittenPart>,
}

/// An argument or a nested block.
#[derive(Debug)]
pub struct WrittenPart {
    pub name: SmolStr,
    pub span: Span,
    pub is_block: bool,
    /// A `dynamic` block, or anything in a JSON file, where blocks and arguments look alike.
    pub is_indirect: bool,
}

/// One module's version constraint on a provider.
#[derive(Debug)]
pub struct Requirement {
    pub provider: ProviderAddress,
    pub allowed: Constraint,
    pub site: Site,
}
