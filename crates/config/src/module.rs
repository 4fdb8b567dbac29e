//! One module: the blocks of a folder's files, by kind and name.

use std::fmt;
use std::hash::Hash;
use std::path::PathBuf;

use ekslint_facts::version::Constraint;
use ekslint_syntax::{Attribute, Block, Body, Expr, FileId, Span};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smol_str::SmolStr;

use crate::ModuleSource;

pub type Named<T, K = SmolStr> = IndexMap<K, T, FxBuildHasher>;

#[derive(Debug, Default)]
pub struct Module {
    pub folder: PathBuf,
    pub is_third_party: bool,
    pub files: Vec<FileId>,
    pub variables: Named<Block>,
    pub locals: Named<Attribute>,
    pub outputs: Named<Block>,
    pub resources: Named<Resource, ResourceName>,
    pub calls: Named<Call>,
    pub providers: Vec<Block>,
    /// `terraform`, `moved`, `import`, `check` and every other kind of block.
    pub other_blocks: Vec<Block>,
    /// Names declared twice. Terraform refuses them, so neither declaration can be trusted.
    pub repeated: Vec<(String, Span)>,
    /// Source files that are encrypted, or are symbolic links to nothing.
    pub unread_files: Vec<PathBuf>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Mode {
    Managed,
    Data,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct ResourceName {
    pub mode: Mode,
    pub type_name: SmolStr,
    pub name: SmolStr,
}

impl fmt::Display for ResourceName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}.{}", if self.mode == Mode::Data { "data." } else { "" }, self.type_name, self.name)
    }
}

#[derive(Debug)]
pub struct Resource {
    pub block: Block,
}

#[derive(Debug)]
pub struct Call {
    pub block: Block,
}

impl Call {
    /// The arguments that belong to Terraform itself, not to the called module.
    pub const META_ARGUMENTS: [&str; 6] = ["source", "version", "count", "for_each", "providers", "depends_on"];

    /// None where the source is an expression.
    pub fn source(&self) -> Option<ModuleSource> {
        self.block.body.value("source")?.as_str().map(ModuleSource::parse)
    }

    pub fn version(&self) -> Option<Constraint> {
        Constraint::parse(self.block.body.value("version")?.as_str()?)
    }

    /// The arguments that set the called module's variables.
    pub fn inputs(&self) -> impl Iterator<Item = &Attribute> {
        self.block.body.attributes.iter().filter(|argument| !Call::META_ARGUMENTS.contains(&argument.name.as_str()))
    }
}

impl Module {
    pub fn blocks_of<'a>(&'a self, kind: &'a str) -> impl Iterator<Item = &'a Block> {
        self.other_blocks.iter().filter(move |block| block.kind == kind)
    }

    /// The entries of `required_providers`, by each provider's local name.
    pub fn required_providers(&self) -> impl Iterator<Item = &Attribute> {
        let lists = self.blocks_of("terraform").flat_map(|settings| settings.body.blocks_of("required_providers"));
        lists.flat_map(|list| &list.body.attributes)
    }

    /// Whether its state is kept in a backend or in HCP Terraform.
    pub fn has_backend(&self) -> bool {
        let mut settings = self.blocks_of("terraform").flat_map(|settings| &settings.body.blocks);
        settings.any(|block| block.kind == "backend" || block.kind == "cloud")
    }

    /// Every block but `locals`, whose attributes are in [`Module::locals`].
    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        (self.variables.values().chain(self.outputs.values()))
            .chain(self.resources.values().map(|resource| &resource.block))
            .chain(self.calls.values().map(|call| &call.block))
            .chain(self.providers.iter().chain(&self.other_blocks))
    }

    /// Calls `visit` on the expression of every local and of every attribute in every block.
    pub fn for_each_value<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        self.locals.values().for_each(|local| visit(&local.value));
        self.blocks().for_each(|block| block.body.for_each_value(visit));
    }

    pub(crate) fn add(&mut self, file: Body) {
        for block in file.blocks {
            let (header, repeated) = (block.header, &mut self.repeated);
            match (block.kind.as_str(), block.labels.as_slice()) {
                ("variable", [name]) => declare(&mut self.variables, "var.", name.clone(), header, block, repeated),
                ("output", [name]) => declare(&mut self.outputs, "output.", name.clone(), header, block, repeated),
                ("module", [name]) => {
                    declare(&mut self.calls, "module.", name.clone(), header, Call { block }, repeated)
                }
                ("provider", [_]) => self.providers.push(block),
                ("locals", _) => {
                    for local in block.body.attributes {
                        declare(&mut self.locals, "local.", local.name.clone(), local.name_span, local, repeated);
                    }
                }
                _ => match resource_name(&block) {
                    Some(name) => declare(&mut self.resources, "", name, header, Resource { block }, repeated),
                    None => self.other_blocks.push(block),
                },
            }
        }
    }

    /// Drops what is declared twice, so that whatever reads it is undecided. A variable stays an accepted input.
    pub(crate) fn drop_repeated(&mut self) {
        let empty = |block: &mut Block| block.body = Body::default();
        for (repeated, _) in &self.repeated {
            match repeated.split_once('.') {
                Some(("local", name)) => drop(self.locals.shift_remove(name)),
                Some(("module", name)) => drop(self.calls.shift_remove(name)),
                Some(("var", name)) => self.variables.get_mut(name).into_iter().for_each(empty),
                Some(("output", name)) => self.outputs.get_mut(name).into_iter().for_each(empty),
                _ => self.resources.retain(|name, _| name.to_string() != *repeated),
            }
        }
    }
}

pub(crate) fn resource_name(block: &Block) -> Option<ResourceName> {
    let mode = match block.kind.as_str() {
        "resource" => Mode::Managed,
        "data" => Mode::Data,
        _ => return None,
    };
    let [type_name, name] = block.labels.as_slice() else { return None };
    Some(ResourceName { mode, type_name: type_name.clone(), name: name.clone() })
}

fn declare<K: Hash + Eq + fmt::Display, T>(
    table: &mut Named<T, K>,
    prefix: &str,
    name: K,
    span: Span,
    declaration: T,
    repeated: &mut Vec<(String, Span)>,
) {
    if table.contains_key(&name) {
        repeated.push((format!("{prefix}{name}"), span));
    } else {
        table.insert(name, declaration);
    }
}
