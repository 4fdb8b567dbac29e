//! Writes the table of the input, output and key names in each version of the modules that ekslint knows by name.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::ensure;
use ekslint_config::{Options, has_source, load};
use ekslint_facts::modules::{Family, NameKind};
use ekslint_facts::version::Version;

#[derive(clap::Args)]
pub struct Args {
    /// A Git clone of terraform-aws-modules/terraform-aws-eks
    eks: PathBuf,
    /// A Git clone of aws-ia/terraform-aws-eks-blueprints-addons
    addons: PathBuf,
}

/// A module's names in each version that has the module.
type History = BTreeMap<Version, BTreeSet<(&'static str, String)>>;

pub fn run(args: &Args) -> anyhow::Result<()> {
    let mut table = String::new();
    for (family, clone) in [(Family::Eks, &args.eks), (Family::Addons, &args.addons)] {
        for (folder, history) in histories(clone)? {
            let versions: Vec<String> = history.keys().map(Version::to_string).collect();
            writeln!(table, "# {}/{folder}\t{}", family.name(), versions.join(" "))?;
            for name in history.values().flatten().collect::<BTreeSet<_>>() {
                writeln!(table, "{}\t{}\t{}", name.0, name.1, lifetimes(&history, name))?;
            }
        }
    }
    std::fs::write(crate::repository_path("crates/facts/data/module-names.tsv"), &table)?;
    println!("{} rows, {} bytes", table.lines().count(), table.len());
    Ok(())
}

/// By each module's folder in the repository.
fn histories(clone: &Path) -> anyhow::Result<BTreeMap<String, History>> {
    let mut histories: BTreeMap<String, History> = BTreeMap::new();
    let tags = Command::new("git").arg("-C").arg(clone).arg("tag").output()?;
    ensure!(tags.status.success(), "{} is not a Git clone", clone.display());
    for tag in String::from_utf8(tags.stdout)?.lines().filter(|tag| !tag.contains('-')) {
        let Some(version) = Version::parse(tag) else { continue };
        let checkout = tempfile::tempdir()?;
        let mut git = Command::new("git");
        git.env("GIT_INDEX_FILE", checkout.path().join(".index"))
            .arg("-C")
            .arg(clone)
            .arg("--work-tree")
            .arg(checkout.path());
        ensure!(git.args(["restore", "--source", tag, "--", "."]).status()?.success(), "cannot check out {tag}");
        let submodules = std::fs::read_dir(checkout.path().join("modules")).into_iter().flatten().flatten();
        let submodules = submodules.map(|entry| format!("modules/{}", entry.file_name().display()));
        for folder in submodules.filter(|folder| !folder.contains("/_")).chain([String::new()]) {
            if has_source(&checkout.path().join(&folder)) {
                match names(&checkout.path().join(&folder)) {
                    Ok(names) => drop(histories.entry(folder).or_default().insert(version, names)),
                    Err(error) => eprintln!("{tag} is left out: {}", error.message),
                }
            }
        }
    }
    Ok(histories)
}

fn names(folder: &Path) -> Result<BTreeSet<(&'static str, String)>, ekslint_config::LoadError> {
    let configuration = load(folder, &Options::default())?;
    let inputs = configuration.root().variables.keys().map(|name| (NameKind::Input.word(), name.to_string()));
    let outputs = configuration.root().outputs.keys().map(|name| (NameKind::Output.word(), name.to_string()));
    let keys = ekslint_outline::read_paths(&configuration).into_iter().map(|path| (NameKind::Key.word(), path));
    Ok(inputs.chain(outputs).chain(keys).collect())
}

/// Such as `1.0.0..2.0.0 3.0.0..`.
fn lifetimes(history: &History, name: &(&'static str, String)) -> String {
    let (mut text, mut was_there) = (String::new(), false);
    for (version, names) in history {
        match (was_there, names.contains(name)) {
            (false, true) => text += &format!("{version}.."),
            (true, false) => text += &format!("{version} "),
            _ => {}
        }
        was_there = names.contains(name);
    }
    text.trim_end().into()
}
