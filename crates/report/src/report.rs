//! Everything that a run has to say.

use std::path::{Path, PathBuf};

use ekslint_files::{LoadError, path_in_cache, relative};
use ekslint_model::{Cluster, Gap, Level, Review, UncheckedCluster};

use crate::{Diagnostic, Secrets, Sighting, SourceLinks, fingerprint};

#[derive(Debug)]
pub struct Report {
    pub folders: Folders,
    /// By file, line, column, lint and message. Remove those that are silenced, and count them in `counts`.
    pub diagnostics: Vec<Diagnostic>,
    /// One for each root, environment and plan.
    pub coverage: Vec<Coverage>,
    pub unreadable: Vec<LoadError>,
    pub counts: Counts,
    /// The lints that ran.
    pub lints: Vec<LintPage>,
    pub presentation: Presentation,
    /// See [`Report::conceal`].
    pub secrets: Secrets,
}

/// The choices of how a report is written, which change none of its contents.
#[derive(Debug, Clone, Default)]
pub struct Presentation {
    /// No list is cut short, and no finding is folded into another.
    pub is_verbose: bool,
    /// A terminal gets the count for each lint in place of the findings.
    pub shows_statistics: bool,
    pub links: Option<SourceLinks>,
}

/// Both are absolute, with symbolic links resolved.
#[derive(Debug, Clone)]
pub struct Folders {
    /// Paths for people start here.
    pub current: PathBuf,
    /// Paths for programs start here. Outside a repository it is the current folder.
    pub repository: PathBuf,
}

/// What was and was not checked in one root or plan.
#[derive(Debug, Clone, Default)]
pub struct Coverage {
    pub root: String,
    pub clusters: Vec<Cluster>,
    pub unchecked_clusters: Vec<UncheckedCluster>,
    pub gaps: Vec<Gap>,
    pub floating_modules: Vec<FloatingModule>,
    /// None without a plan.
    pub review: Option<Review>,
}

/// A module from the cache whose call allows several versions, or follows a branch.
#[derive(Debug, Clone)]
pub struct FloatingModule {
    pub address: String,
    /// Without credentials.
    pub source: String,
    /// The version or the commit that was checked.
    pub version: String,
}

impl Coverage {
    /// Every text that may quote the source or a value.
    fn texts_mut(&mut self) -> Vec<&mut String> {
        let mut texts = Vec::new();
        for gap in &mut self.gaps {
            texts.push(&mut gap.subject);
            texts.extend(&mut gap.cause);
        }
        texts.extend(self.clusters.iter_mut().filter_map(|cluster| cluster.name.as_mut()));
        texts.extend(self.unchecked_clusters.iter_mut().map(|cluster| &mut cluster.cause));
        for cluster in self.review.iter_mut().flat_map(|review| &mut review.clusters) {
            texts.extend(&mut cluster.name);
            texts.extend(cluster.changes.iter_mut().flat_map(|change| [&mut change.subject, &mut change.description]));
        }
        texts
    }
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
    pub fn new(folders: Folders, diagnostics: Vec<Diagnostic>) -> Report {
        let mut diagnostics = merged(diagnostics);
        fingerprint::assign(&mut diagnostics, &folders);
        Report {
            folders,
            diagnostics,
            coverage: Vec::new(),
            unreadable: Vec::new(),
            counts: Counts::default(),
            lints: Vec::new(),
            presentation: Presentation::default(),
            secrets: Secrets::default(),
        }
    }

    /// Masks these secrets in every text of the report, and keeps them for its diffs. Call it once the report is whole.
    pub fn conceal(&mut self, secrets: Secrets) {
        let in_findings = self.diagnostics.iter_mut().flat_map(Diagnostic::texts_mut);
        let in_coverage = self.coverage.iter_mut().flat_map(Coverage::texts_mut);
        let in_errors = self.unreadable.iter_mut().map(|error| &mut error.message);
        for text in in_findings.chain(in_coverage).chain(in_errors) {
            secrets.mask_message(text);
        }
        self.secrets = secrets;
    }

    pub fn fails_strict_run(&self) -> bool {
        let mut gaps = self.coverage.iter().flat_map(|root| &root.gaps);
        self.has_unchecked_cluster() || gaps.any(|gap| gap.kind.fails_strict_run())
    }

    /// A cluster that a plan deletes counts too.
    pub fn has_cluster(&self) -> bool {
        self.coverage.iter().any(|root| !root.clusters.is_empty())
            || self.changed_clusters().iter().any(|changed| changed.cluster.address.is_some())
    }

    pub fn has_unchecked_cluster(&self) -> bool {
        self.coverage.iter().any(|root| !root.unchecked_clusters.is_empty())
    }

    /// How many items of a list to name.
    pub(crate) fn most(&self, usually: usize) -> usize {
        if self.presentation.is_verbose { usize::MAX } else { usually }
    }

    /// Such as " in envs/prod". Empty where the run has only that root, and it is the top folder or a piped plan.
    pub(crate) fn in_root(&self, root: &str) -> String {
        if self.coverage.len() == 1 && matches!(root, "" | "." | "standard input") {
            String::new()
        } else {
            format!(" in {root}")
        }
    }

    /// The errors and then the warnings, for formats whose readers show only the first few.
    pub(crate) fn worst_first(&self) -> impl Iterator<Item = &Diagnostic> {
        let at = |level| self.diagnostics.iter().filter(move |diagnostic| diagnostic.level == level);
        at(Level::Error).chain(at(Level::Warning))
    }

    pub fn count(&self, level: Level) -> usize {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.level == level).count()
    }
}

/// Sorts the diagnostics of all roots, and makes one of those that differ only in their root and instances.
fn merged(mut diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
    diagnostics.sort_by(|a, b| order(a).cmp(&order(b)).then_with(|| a.roots.cmp(&b.roots)));
    let mut merged: Vec<Diagnostic> = Vec::new();
    for mut diagnostic in diagnostics {
        for root in std::mem::take(&mut diagnostic.roots) {
            let instances = diagnostic.instances.clone();
            diagnostic.sightings.push(Sighting { root, inputs: diagnostic.inputs.clone(), instances });
        }
        match merged.last_mut() {
            Some(first) if order(first) == order(&diagnostic) => {
                first.sightings.append(&mut diagnostic.sightings);
                first.earlier_addresses.append(&mut diagnostic.earlier_addresses);
                // They share the last anchor, which is their present place. Their earlier ones may differ.
                diagnostic.anchors.pop();
                let present = first.anchors.pop();
                first.anchors.extend(diagnostic.anchors.into_iter().chain(present));
            }
            _ => merged.push(diagnostic),
        }
    }
    merged.iter_mut().for_each(Diagnostic::gather_sightings);
    merged
}

fn order(diagnostic: &Diagnostic) -> impl Ord + '_ {
    let Diagnostic { location, lint, level, message, .. } = diagnostic;
    (&location.path, location.start, lint, level, message)
}

impl Folders {
    /// From the repository's root, with forward slashes. A file outside it keeps only its name, or its path in the
    /// cache of modules, since code scanning refuses a path that leaves the repository.
    pub fn path_in_repository(&self, path: &Path) -> String {
        match self.current.join(path) {
            inside if inside.starts_with(&self.repository) => relative(&inside, &self.repository),
            outside if let Some(cached) = path_in_cache(&outside) => cached,
            outside => outside.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        }
    }

    /// From the current folder, unless the whole path is shorter.
    pub fn path_for_people(&self, path: &Path) -> String {
        let whole = self.current.join(path);
        let spellings = [relative(&whole, &self.current), whole.to_string_lossy().into_owned()];
        spellings.into_iter().min_by_key(String::len).unwrap_or_default()
    }
}
