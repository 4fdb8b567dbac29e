//! The view of the files that a root module is loaded and evaluated through.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fmt::Debug;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::listings::Listings;
use crate::{Entry, EntryKind, LoadError, ParseCache, Repository, Skip, disk, file_name, normalize, relative, walk};

/// The source that a plan file holds, by each file's absolute path in the checkout that it stands in for.
#[derive(Debug, Default)]
pub struct Snapshot {
    pub files: BTreeMap<PathBuf, String>,
    /// The JSON array that lists the modules.
    pub manifest: String,
}

/// The disk, with layers over it. From the bottom: the disk, other folders, and texts in memory.
///
/// A clone is cheap, and takes layers of its own without changing the original.
#[derive(Debug, Default, Clone)]
pub struct Store {
    repository: Arc<Repository>,
    /// A later one wins.
    overlays: Vec<Overlay>,
    omissions: Vec<Arc<dyn Omission>>,
    /// By absolute path.
    texts: Arc<BTreeMap<PathBuf, String>>,
    /// The list of modules of the plan file that `texts` came from.
    snapshot_manifest: Option<String>,
    /// The files that this store and its clones have read, so that no report is written over one.
    inputs: Arc<Mutex<HashSet<PathBuf>>>,
    parse_cache: Arc<ParseCache>,
    listings: Arc<Listings>,
}

/// Files that are on the disk and not in the module, as when Terragrunt does not copy them.
pub trait Omission: Debug + Send + Sync {
    fn omits(&self, path: &Path) -> bool;
}

/// Shows the files in and below `from` as if they were in `onto`.
#[derive(Debug, Clone)]
struct Overlay {
    from: PathBuf,
    onto: PathBuf,
}

impl Store {
    pub fn new(repository: Repository) -> Store {
        Store { repository: Arc::new(repository), ..Store::default() }
    }

    pub fn repository(&self) -> &Repository {
        &self.repository
    }

    /// All clones of a store share it.
    pub fn parse_cache(&self) -> &ParseCache {
        &self.parse_cache
    }

    /// Lays the files in and below `from` over the folder `onto`, as Terragrunt copies a unit's over its module.
    /// Both are real paths.
    pub fn add_folder(&mut self, from: &Path, onto: &Path) {
        self.overlays.push(Overlay { from: from.into(), onto: onto.into() });
    }

    /// Lays a text over the file at a real path, which need not exist: a generated file, or an edit to be tried.
    pub fn add_text(&mut self, path: PathBuf, text: String) {
        Arc::make_mut(&mut self.texts).insert(path, text);
    }

    /// Leaves files out of every listing. Texts in memory are never left out.
    pub fn omit(&mut self, omission: impl Omission + 'static) {
        self.omissions.push(Arc::new(omission));
    }

    pub fn omits(&self, path: &Path) -> bool {
        self.omissions.iter().any(|omission| omission.omits(path)) && !self.texts.contains_key(path)
    }

    /// A store whose folders list only a plan file's source. Other files, such as templates, still come from the disk.
    pub fn with_snapshot(&self, snapshot: Snapshot) -> Store {
        Store { texts: Arc::new(snapshot.files), snapshot_manifest: Some(snapshot.manifest), ..self.clone() }
    }

    /// The list of modules, if the source comes from a plan file.
    pub fn snapshot_manifest(&self) -> Option<&str> {
        self.snapshot_manifest.as_deref()
    }

    /// The real path of what the topmost layer has at `path`, if any has something.
    pub fn resolve(&self, path: &Path) -> Option<PathBuf> {
        if self.texts.contains_key(path) {
            return Some(path.into());
        }
        self.places_of(path).iter().rev().find_map(|place| disk::resolve(place))
    }

    pub fn exists(&self, path: &Path) -> bool {
        self.texts.contains_key(path) || self.places_of(path).iter().any(|place| place.exists())
    }

    pub fn is_file(&self, path: &Path) -> bool {
        self.texts.contains_key(path) || self.resolve(path).is_some_and(|real| real.is_file())
    }

    /// The path by which a folder is listed, if it exists: the real path of its lowest layer.
    pub fn folder(&self, path: &Path) -> Option<PathBuf> {
        let path = normalize(path);
        if self.snapshot_manifest.is_some() {
            return Some(path);
        }
        match self.places_of(&path).iter().find(|place| place.is_dir()) {
            Some(place) => disk::resolve(place),
            None if self.texts_below(&path).next().is_some() => Some(path),
            None => None,
        }
    }

    /// The folder's files whose names are `wanted`, in the order that Terraform reads them.
    pub fn list(&self, folder: &Path, wanted: impl Fn(&str) -> bool) -> Result<Vec<Entry>, LoadError> {
        let mut by_name = BTreeMap::new();
        if self.snapshot_manifest.is_none() {
            for place in self.places_of(folder).iter().filter(|place| place.exists()) {
                for entry in self.listings.of(place)?.iter().filter(|entry| wanted(&entry.name)) {
                    by_name.insert(entry.name.clone(), entry.clone());
                }
            }
        }
        if !self.omissions.is_empty() {
            by_name.retain(|name, _| !self.omits(&folder.join(name)));
        }
        for path in self.texts_below(folder).filter(|path| path.parent() == Some(folder)) {
            let name = file_name(path).into_owned();
            by_name.insert(name.clone(), Entry { name, path: Some(path.clone()), kind: EntryKind::File });
        }
        Ok(by_name.into_values().filter(|entry| entry.kind != EntryKind::Folder && wanted(&entry.name)).collect())
    }

    /// The files in and below a folder, by their paths from it. None if a search meets more than `limit` names.
    pub fn list_below(&self, folder: &Path, limit: usize) -> Option<BTreeSet<String>> {
        let mut names: BTreeSet<String> = self.texts_below(folder).map(|path| relative(path, folder)).collect();
        for place in self.places_of(folder).iter().filter_map(|place| disk::resolve(place)) {
            for (count, found) in walk(&place, Skip::Nothing).flatten().enumerate() {
                if count >= limit {
                    return None;
                }
                if found.path.is_file() {
                    names.insert(relative(&found.path, &place));
                }
            }
        }
        names.retain(|name| !self.omits(&folder.join(name)));
        Some(names)
    }

    /// Reads a file as [`disk::read_text`] does, from the topmost layer that has it.
    pub fn read(&self, path: &Path) -> Result<String, LoadError> {
        let place = self.place_to_read(path);
        match self.texts.get(&place) {
            Some(text) => Ok(text.clone()),
            None => disk::read_text(&place),
        }
    }

    /// Reads a file as [`disk::read_bytes`] does, from the topmost layer that has it.
    pub fn read_bytes(&self, path: &Path) -> Result<Vec<u8>, LoadError> {
        let place = self.place_to_read(path);
        match self.texts.get(&place) {
            Some(text) => Ok(text.clone().into_bytes()),
            None => disk::read_bytes(&place),
        }
    }

    /// Reads an optional file, unless a link leads from the repository to it.
    pub fn read_own(&self, path: &Path) -> Option<String> {
        if !self.exists(path) || self.repository.is_left_through_link(path) {
            return None;
        }
        self.read(path).ok()
    }

    /// A parser's error about the file at `path`, less the message if the file may not be shown.
    pub fn without_quotes(&self, path: &Path, error: LoadError) -> LoadError {
        if self.may_show(path) {
            return error;
        }
        LoadError::new(path, "does not parse; the reason is not shown, since the file is outside the repository")
    }

    /// Whether the content of the file at `path` may appear in a report.
    pub fn may_show(&self, path: &Path) -> bool {
        self.resolve(path).is_some_and(|real| self.repository.contains(&real))
    }

    /// Records a file that the run depends on although it was not read through this store.
    pub fn add_input(&self, path: &Path) {
        self.inputs().insert(path.into());
    }

    /// Whether the run has read the file at this real path, by any name.
    pub fn is_input(&self, real: &Path) -> bool {
        self.inputs().iter().any(|input| disk::resolve(input).as_deref() == Some(real))
    }

    fn inputs(&self) -> MutexGuard<'_, HashSet<PathBuf>> {
        self.inputs.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn place_to_read(&self, path: &Path) -> PathBuf {
        let has_layers = !self.overlays.is_empty() || !self.texts.is_empty();
        let in_layers = if has_layers { self.resolve(path) } else { None };
        let place = in_layers.unwrap_or_else(|| path.into());
        self.add_input(&place);
        place
    }

    /// Where on the disk a path may be, lowest layer first.
    fn places_of(&self, path: &Path) -> Vec<PathBuf> {
        let mut places = vec![path.to_owned()];
        for overlay in &self.overlays {
            // A unit may lie inside its module's folder, and its own files are where they are.
            let is_in_overlay = path.starts_with(&overlay.from) && overlay.from.starts_with(&overlay.onto);
            if !is_in_overlay && let Ok(rest) = path.strip_prefix(&overlay.onto) {
                places.push(overlay.from.join(rest));
            }
        }
        places
    }

    fn texts_below<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = &'a PathBuf> {
        self.texts.range(folder.to_owned()..).map(|(path, _)| path).take_while(move |path| path.starts_with(folder))
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::is_source_name;

    #[test]
    fn the_topmost_layer_wins() {
        let temporary = tempfile::tempdir().unwrap();
        let top = temporary.path().canonicalize().unwrap();
        for name in ["module/a.tf", "module/b.tf", "module/c.tf", "unit/b.tf", "unit/c.tf", "unit/values/x.yaml"] {
            fs::create_dir_all(top.join(name).parent().unwrap()).unwrap();
            fs::write(top.join(name), name).unwrap();
        }
        let module = top.join("module");
        let mut store = Store::new(Repository::at(&top));
        store.add_folder(&top.join("unit"), &module);
        store.add_text(module.join("c.tf"), "generated".into());

        let listed = store.list(&module, is_source_name).unwrap();
        let texts: Vec<_> = listed.iter().map(|entry| store.read(entry.path.as_ref().unwrap()).unwrap()).collect();
        assert_eq!(texts, ["module/a.tf", "unit/b.tf", "generated"]);
        assert_eq!(store.read(&module.join("values/x.yaml")).unwrap(), "unit/values/x.yaml");
        assert_eq!(Vec::from_iter(store.list_below(&module, 10).unwrap()), ["a.tf", "b.tf", "c.tf", "values/x.yaml"]);
        assert_eq!(store.list_below(&module, 2), None);
        assert!(store.is_input(&top.join("unit/b.tf")) && !store.is_input(&module.join("b.tf")));
    }
}
