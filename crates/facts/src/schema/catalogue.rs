//! Chooses the schema that describes the release of a provider that a root selects.

use std::sync::Arc;

use super::{BlockKind, Dump, Schema, Table, Types};
use crate::provider_address::ProviderAddress;
use crate::provider_version::ProviderVersion;
use crate::version::Version;

struct Release {
    type_name: &'static str,
    version: Version,
    table: Table<'static>,
}

macro_rules! release {
    ($type_name:literal, $major:literal, $minor:literal, $patch:literal) => {
        Release {
            type_name: $type_name,
            version: Version::new($major, $minor, $patch),
            table: Table::new(include_str!(concat!(
                "../../data/schemas/",
                concat!($type_name, "-", $major, ".", $minor, ".", $patch),
                ".tsv"
            ))),
        }
    };
}

/// HashiCorp's providers, with each one's oldest release first.
static RELEASES: [Release; 16] = [
    release!("aws", 3, 74, 1),
    release!("aws", 4, 67, 0),
    release!("aws", 5, 100, 0),
    release!("aws", 6, 46, 0),
    release!("cloudinit", 2, 3, 7),
    release!("helm", 2, 17, 0),
    release!("helm", 3, 1, 1),
    release!("http", 3, 5, 0),
    release!("kubernetes", 2, 38, 0),
    release!("local", 2, 5, 3),
    release!("null", 3, 2, 4),
    release!("random", 3, 7, 2),
    release!("template", 2, 2, 0),
    release!("terraform", 1, 15, 5),
    release!("time", 0, 13, 1),
    release!("tls", 4, 1, 0),
];

/// The schemas of one release of a provider.
#[derive(Debug, Clone, Copy)]
pub enum ProviderSchema<'a> {
    BuiltIn {
        version: Version,
        table: &'a Table<'a>,
    },
    /// From `--provider-schema`.
    Given(&'a Types),
}

impl<'a> ProviderSchema<'a> {
    pub fn schema(self, kind: BlockKind, type_name: &str) -> Option<Arc<Schema>> {
        match self {
            ProviderSchema::BuiltIn { table, .. } => table.schema(kind, type_name),
            ProviderSchema::Given(types) => types.get(&kind)?.get(type_name).cloned(),
        }
    }

    pub fn type_names(self, kind: BlockKind) -> Vec<&'a str> {
        match self {
            ProviderSchema::BuiltIn { table, .. } => table.type_names(kind),
            ProviderSchema::Given(types) => types.get(&kind).into_iter().flatten().map(|(name, _)| &**name).collect(),
        }
    }

    pub fn version(self) -> Option<Version> {
        match self {
            ProviderSchema::BuiltIn { version, .. } => Some(version),
            ProviderSchema::Given(_) => None,
        }
    }
}

/// How the selected release stands to the one that a schema is from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Age {
    /// An older release of the same major version, which may not enforce every rule yet.
    Older,
    Same,
    /// It may be newer, and have more names and values.
    Newer,
}

/// What is known of the release that `terraform init` selects.
#[derive(Debug, Clone)]
pub struct Selection<'a> {
    pub schema: ProviderSchema<'a>,
    pub age: Age,
    /// Later releases of this major version took some names from the next one.
    pub has_backports: bool,
    /// The older major versions that the constraints also allow, newest first. With no lock file, one of them may be
    /// the one that is installed.
    pub also_allowed: Vec<ProviderSchema<'a>>,
    /// All major versions before the schema's, newest first.
    pub older: Vec<ProviderSchema<'a>>,
    /// All major versions after the schema's, oldest first.
    pub newer: Vec<ProviderSchema<'a>>,
}

/// The built-in schemas, and those that the user gives in their place.
#[derive(Debug, Clone, Default)]
pub struct Catalogue {
    given: Vec<Arc<Dump>>,
}

impl Catalogue {
    /// Of two dumps with one provider, the later counts.
    pub fn add(&mut self, dump: Dump) {
        self.given.push(Arc::new(dump));
    }

    /// The schema that says which names exist and what their types are.
    pub fn select(&self, provider: &ProviderAddress, version: &ProviderVersion) -> Option<Selection<'_>> {
        match self.given.iter().rev().find_map(|dump| dump.providers.get(provider)) {
            Some(types) => {
                let schema = ProviderSchema::Given(types);
                Some(Selection {
                    schema,
                    age: Age::Same,
                    has_backports: false,
                    also_allowed: Vec::new(),
                    older: Vec::new(),
                    newer: Vec::new(),
                })
            }
            None => Catalogue::built_in(provider, version),
        }
    }

    /// The providers that have built-in schemas, such as `aws`.
    pub fn built_in_names() -> impl Iterator<Item = &'static str> + Clone {
        RELEASES.iter().map(|release| release.type_name)
    }

    /// Only the built-in schemas have rules and relations. None for a major version older than every table.
    pub fn built_in(provider: &ProviderAddress, version: &ProviderVersion) -> Option<Selection<'static>> {
        let major = version.major().unwrap_or(u64::MAX);
        if *provider != ProviderAddress::implied(provider.type_name()) {
            return None;
        }
        let all = RELEASES.iter().filter(|release| release.type_name == provider.type_name());
        let mut releases = all.clone().rev().skip_while(|release| release.version.major > major);
        let selected = releases.next()?;
        let older: Vec<&Release> = releases.collect();

        let next_patch = Version { patch: selected.version.patch + 1, ..selected.version };
        let age = if version.selects_at_least(next_patch) {
            Age::Newer
        } else if version.selects_at_least(selected.version) {
            Age::Same
        } else {
            Age::Older
        };
        let lowest_major = version.locked.or(version.allowed.lowest()).map_or(0, |lowest| lowest.major);
        let also_allowed = older.iter().filter(|release| release.version.major >= lowest_major);
        Some(Selection {
            schema: selected.schema(),
            age,
            // 3.75 took the resources that replace the parts of `aws_s3_bucket` from version 4.
            has_backports: selected.type_name == "aws" && selected.version.major == 3,
            also_allowed: also_allowed.map(|release| release.schema()).collect(),
            older: older.iter().map(|release| release.schema()).collect(),
            newer: all.filter(|release| release.version > selected.version).map(Release::schema).collect(),
        })
    }
}

impl Release {
    fn schema(&'static self) -> ProviderSchema<'static> {
        ProviderSchema::BuiltIn { version: self.version, table: &self.table }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schema::{Rule, Usage};
    use crate::version::Constraint;

    fn aws(constraint: &str, locked: Option<&str>) -> Option<Selection<'static>> {
        let allowed = Constraint::parse(constraint).unwrap();
        let version = ProviderVersion { locked: locked.and_then(Version::parse), allowed };
        Catalogue::built_in(&ProviderAddress::implied("aws"), &version)
    }

    fn summary(selection: &Selection) -> String {
        let major = |schema: &ProviderSchema| schema.version().unwrap().major;
        let also_allowed: Vec<u64> = selection.also_allowed.iter().map(major).collect();
        format!("{} {:?} {also_allowed:?}", major(&selection.schema), selection.age)
    }

    #[test]
    fn the_table_of_the_selected_major_version_is_chosen() {
        assert_eq!(summary(&aws("6.46.0", None).unwrap()), "6 Same []");
        assert_eq!(summary(&aws("~> 5.0", None).unwrap()), "5 Newer []");
        assert_eq!(summary(&aws("~> 5.30.0", None).unwrap()), "5 Older []");
        assert_eq!(summary(&aws(">= 4.47", None).unwrap()), "6 Newer [5, 4]");
        assert_eq!(summary(&aws(">= 4.47", Some("5.100.0")).unwrap()), "5 Same []");
        assert_eq!(summary(&aws(">= 4.47", Some("7.1.0")).unwrap()), "6 Newer []");
        assert!(aws("~> 2.70", None).is_none());
    }

    #[test]
    fn every_line_of_every_table_is_found_and_read() {
        for release in &RELEASES {
            assert!(release.table.schema(BlockKind::Provider, "").is_some(), "{}", release.type_name);
            for kind in [BlockKind::Resource, BlockKind::Data, BlockKind::Ephemeral] {
                for name in release.table.type_names(kind) {
                    assert!(release.table.schema(kind, name).is_some(), "{name} in {}", release.version);
                }
            }
        }
    }

    #[test]
    fn a_table_has_what_the_provider_enforces() {
        let schema = aws("6.46.0", None).unwrap().schema.schema(BlockKind::Resource, "aws_eks_node_group").unwrap();
        assert_eq!(schema.members["cluster_name"].usage, Usage::Required);
        assert_eq!(schema.members["arn"].usage, Usage::ReadOnly);
        let capacity_types = ["ON_DEMAND", "SPOT", "CAPACITY_BLOCK"].map(String::from).to_vec();
        assert_eq!(schema.members["capacity_type"].rules, [Rule::OneOf(capacity_types)]);
        assert!(
            schema.relations.iter().any(|relation| relation.paths == ["node_group_name", "node_group_name_prefix"])
        );
    }
}
