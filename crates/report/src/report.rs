//! Everything that a run has to say.

use std::path::{Component, Path, PathBuf};

use ekslint_config::LoadError;
use ekslint_model::{Gap, Level};
use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use crate::Diagnostic;

#[derive(Debug)]
pub struct Report {
    pub folders: Folders,
    /// By file, line, column, lint and message. Remove those that are silenced, and count them in `counts`.
    pub diagnostics: Vec<Diagnostic>,
    pub gaps: Vec<RootGaps>,
    pub unreadable: Vec<LoadError>,
    pub counts: Counts,
    /// The lints that ran.
    pub lints: Vec<LintPage>,
}

/// Both are absolute, with symbolic links resolved.
#[derive(Debug, Clone)]
pub struct Folders {
    /// Paths for people start here.
    pub current: PathBuf,
    /// Paths for programs start here. Outside a repository it is the current folder.
    pub repository: PathBuf,
}

/// What could not be checked in one root or plan.
#[derive(Debug, Clone)]
pub struct RootGaps {
    pub root: String,
    pub gaps: Vec<Gap>,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Counts {
    /// Root modules checked from source, with a plan or without.
    pub roots: usize,
    pub plans: usize,
    /// Instances of resources and data sources.
    pub resources: usize,
    /// Findings that a comment or the settings silence.
    pub ignored: usize,
    pub baselined: usize,
}

#[derive(Debug, Clone)]
pub struct LintPage {
    pub name: &'static str,
    pub level: Level,
    pub summary: String,
    /// Markdown.
    pub page: &'static str,
}

impl Report {
    /// Sorts the diagnostics, merges those that several roots share, and gives each its fingerprint.
    pub fn new(folders: Folders, mut diagnostics: Vec<Diagnostic>) -> Report {
        diagnostics.sort_by(|a, b| (order(a), &a.roots).cmp(&(order(b), &b.roots)));
        diagnostics.dedup_by(|later, first| {
            let is_same = order(later) == order(first);
            if is_same {
                first.instances.append(&mut later.instances);
                first.roots.append(&mut later.roots);
            }
            is_same
        });
        let mut occurrences = FxHashMap::default();
        for diagnostic in &mut diagnostics {
            diagnostic.instances.sort();
            diagnostic.instances.dedup();
            diagnostic.roots.dedup();
            let path = folders.path_in_repository(&diagnostic.location.path);
            let name = [diagnostic.lint, &path, &diagnostic.anchor].join("\0");
            let occurrence = occurrences.entry(name.clone()).and_modify(|count| *count += 1).or_insert(0_usize);
            let digest = Sha256::digest(format!("{name}\0{occurrence}"));
            diagnostic.fingerprint = digest.iter().take(16).map(|byte| format!("{byte:02x}")).collect();
        }
        let (gaps, unreadable, counts, lints) = Default::default();
        Report { folders, diagnostics, gaps, unreadable, counts, lints }
    }

    pub fn count(&self, level: Level) -> usize {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.level == level).count()
    }
}

fn order(diagnostic: &Diagnostic) -> impl Ord + '_ {
    let Diagnostic { location, lint, level, message, .. } = diagnostic;
    (&location.path, location.start, lint, level, message)
}

impl Folders {
    /// From the repository's root, with forward slashes.
    pub fn path_in_repository(&self, path: &Path) -> String {
        relative(&self.current.join(path), &self.repository)
    }
}

fn relative(path: &Path, base: &Path) -> String {
    let shared = path.components().zip(base.components()).take_while(|(a, b)| a == b).count();
    let up = base.components().skip(shared).map(|_| Component::ParentDir);
    let parts: Vec<_> =
        up.chain(path.components().skip(shared)).map(|part| part.as_os_str().to_string_lossy()).collect();
    if parts.is_empty() { ".".into() } else { parts.join("/") }
}
