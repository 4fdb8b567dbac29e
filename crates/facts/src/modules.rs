//! The names of the inputs, outputs and keys in each version of the modules that EKS users call most.
//!
//! `cargo xtask modules` writes the table; `docs/generated-tables.md` gives its format.

use std::sync::LazyLock;

use crate::split::split_at_each;
use crate::version::{Constraint, Version};

static SECTIONS: LazyLock<Vec<&str>> =
    LazyLock::new(|| split_at_each(b'#', include_str!("../data/module-names.tsv")).collect());

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Family {
    Eks,
    Addons,
}

impl Family {
    /// From a registry address or a repository's host and path, in lower case.
    pub fn of(package: &str) -> Option<Family> {
        match package {
            "terraform-aws-modules/eks/aws" | "github.com/terraform-aws-modules/terraform-aws-eks" => Some(Family::Eks),
            "aws-ia/eks-blueprints-addons/aws" | "github.com/aws-ia/terraform-aws-eks-blueprints-addons" => {
                Some(Family::Addons)
            }
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Family::Eks => "eks",
            Family::Addons => "eks-blueprints-addons",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum NameKind {
    Input,
    Output,
    /// A dotted path that starts with an input, in which `*` stands for any key or position.
    Key,
}

impl NameKind {
    pub fn word(self) -> &'static str {
        match self {
            NameKind::Input => "input",
            NameKind::Output => "output",
            NameKind::Key => "key",
        }
    }
}

/// One version of a module, or of one of its submodules.
#[derive(Debug, Clone, Copy)]
pub struct KnownModuleVersion {
    pub family: Family,
    pub version: Version,
    pub is_submodule: bool,
    /// The call also allows versions newer than the table.
    pub is_open_ended: bool,
    rows: &'static str,
}

impl KnownModuleVersion {
    /// The newest version in the table that `allowed` admits. `folder` is empty for the module itself.
    pub fn select(family: Family, folder: &str, allowed: &Constraint) -> Option<KnownModuleVersion> {
        let released = Section::find(family, "")?.versions;
        let section = Section::find(family, folder)?;
        let newest = *released.last()?;
        let version = *released.iter().rfind(|version| allowed.allows(**version))?;
        if !section.versions.contains(&version) {
            return None;
        }
        Some(KnownModuleVersion {
            family,
            version,
            is_submodule: !folder.is_empty(),
            is_open_ended: allowed.upper_bound().is_none_or(|bound| bound > newest.next_patch()),
            rows: section.rows,
        })
    }

    /// Each name of this kind, with the text of its lifetimes.
    fn rows(self, kind: NameKind) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.rows.lines().filter_map(move |row| row.strip_prefix(kind.word())?.strip_prefix('\t')?.split_once('\t'))
    }

    pub fn names(self, kind: NameKind) -> impl Iterator<Item = &'static str> {
        let has = move |text: &str| Lifetime::parse_all(text).any(|lifetime| lifetime.includes(self.version));
        self.rows(kind).filter(move |(_, text)| has(text)).map(|(name, _)| name)
    }

    fn lifetimes(self, kind: NameKind, name: &str) -> impl Iterator<Item = Lifetime> {
        let row = self.rows(kind).find(|(own, _)| *own == name);
        Lifetime::parse_all(row.map_or("", |(_, text)| text))
    }

    /// The version, up to this one, that last removed a name.
    pub fn removal(self, kind: NameKind, name: &str) -> Option<Version> {
        let removals = self.lifetimes(kind, name).filter_map(|lifetime| lifetime.removed_in);
        removals.filter(|removal| *removal <= self.version).last()
    }

    /// The first later version that has a name.
    pub fn arrival(self, kind: NameKind, name: &str) -> Option<Version> {
        self.lifetimes(kind, name).map(|lifetime| lifetime.added_in).find(|arrival| *arrival > self.version)
    }
}

/// The part of the table that is about one module or submodule.
struct Section {
    /// Oldest first.
    versions: Vec<Version>,
    rows: &'static str,
}

impl Section {
    fn find(family: Family, folder: &str) -> Option<Section> {
        let title = format!(" {}/{folder}\t", family.name());
        let text = SECTIONS.iter().find_map(|section| section.strip_prefix(&title))?;
        let (versions, rows) = text.split_once('\n')?;
        Some(Section { versions: versions.split(' ').filter_map(Version::parse).collect(), rows })
    }
}

/// A run of versions that have a name.
struct Lifetime {
    added_in: Version,
    removed_in: Option<Version>,
}

impl Lifetime {
    /// Reads a list such as `1.0.0..2.0.0 3.0.0..`.
    fn parse_all(text: &str) -> impl Iterator<Item = Lifetime> {
        text.split(' ').filter_map(|range| {
            let (added, removed) = range.split_once("..")?;
            Some(Lifetime { added_in: Version::parse(added)?, removed_in: Version::parse(removed) })
        })
    }

    fn includes(&self, version: Version) -> bool {
        self.added_in <= version && self.removed_in.is_none_or(|removal| version < removal)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn eks(allowed: &str) -> Option<KnownModuleVersion> {
        KnownModuleVersion::select(Family::Eks, "", &Constraint::parse(allowed).unwrap())
    }

    #[test]
    fn the_newest_allowed_version_has_its_own_names() {
        let known_version = eks("~> 18.0").unwrap();
        assert_eq!((known_version.version, known_version.is_open_ended), (Version::new(18, 31, 2), false));
        assert!(known_version.names(NameKind::Input).any(|name| name == "subnet_ids"));
        assert_eq!(known_version.removal(NameKind::Input, "subnets"), Some(Version::new(18, 0, 0)));
        assert_eq!(known_version.arrival(NameKind::Input, "kubernetes_version"), Some(Version::new(21, 0, 0)));
    }

    #[test]
    fn a_version_newer_than_the_table_is_not_guessed() {
        assert!(eks("~> 21.0").unwrap().is_open_ended);
        assert!(eks("~> 99.0").is_none());
    }
}
