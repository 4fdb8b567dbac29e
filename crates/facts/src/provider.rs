//! The attributes of provider resources, and what a first plan holds for those left unset.
//!
//! `cargo xtask providers` writes the tables; `docs/generated-tables.md` gives their format.

mod table;

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use table::Table;

static RESOURCES: LazyLock<Table> = LazyLock::new(|| Table::new(include_str!("../data/provider-resources.tsv")));
static DATA_SOURCES: LazyLock<Table> = LazyLock::new(|| Table::new(include_str!("../data/provider-data-sources.tsv")));

/// The schema of a resource type, such as `aws_eks_cluster`.
pub fn resource(type_name: &str) -> Option<&'static Schema> {
    RESOURCES.get(type_name)
}

/// The computed attributes of a data source. Their `unset` describes a read that is deferred until apply.
pub fn data_source(type_name: &str) -> Option<&'static Schema> {
    DATA_SOURCES.get(type_name)
}

/// The attributes and nested blocks of a resource or block.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Schema {
    attributes: Vec<Attribute>,
}

impl Schema {
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.get(self.attributes.binary_search_by_key(&name, |attribute| attribute.name).ok()?)
    }

    /// Sorted by name.
    pub fn attributes(&self) -> &[Attribute] {
        &self.attributes
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attribute {
    pub name: &'static str,
    pub shape: Shape,
    pub unset: Unset,
    pub sensitive: bool,
    /// The provider may plan another value than the configured one, such as normalised JSON or a hash.
    pub rewritten: bool,
    majors: RangeInclusive<u64>,
}

impl Attribute {
    /// Whether that major version of the provider has the attribute, given that it has the enclosing type or block.
    /// A major beyond either end of the table is taken to be like the nearest one in it.
    pub fn exists_in(&self, major: u64) -> bool {
        self.majors.contains(&major)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Shape {
    String,
    Number,
    Bool,
    List(Box<Shape>),
    Set(Box<Shape>),
    Map(Box<Shape>),
    /// A repeated nested block, list or set. For uncommon types the schema has only the sensitive attributes.
    Blocks(Schema),
    /// An object, a dynamic value, a single nested block, or a shape on which provider majors disagree.
    Other,
}

/// What a new resource's plan holds for an attribute that the configuration leaves out or sets to null.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unset {
    Unknown,
    Null,
    /// A scalar, as text. The attribute's shape gives its type.
    Default(&'static str),
    /// No blocks, or an empty collection.
    Empty,
    Undecided,
}
