//! The files that functions may read: regular ones inside the repository.

use std::cell::Cell;
use std::path::{Path, PathBuf};

use ekslint_config::{MAX_FILE_BYTES, normalize};
use ekslint_facts::version::Release;
use ekslint_functions::Host;

use crate::evaluator::Setting;

/// `fileset` is undecided for a folder that holds more.
const MAX_LISTED_FILES: usize = 20_000;

pub(crate) struct Files<'a> {
    setting: Setting<'a>,
    /// How many files and pages of them were touched, which is work to be paid for.
    pub touched: Cell<usize>,
}

impl<'a> Files<'a> {
    pub fn new(setting: Setting<'a>) -> Files<'a> {
        Files { setting, touched: Cell::default() }
    }

    /// The real path, if it exists and is inside the repository.
    fn resolve(&self, path: &str) -> Option<PathBuf> {
        let real = self.spelled(path)?.canonicalize().ok()?;
        self.is_inside(&real).then_some(real)
    }

    fn spelled(&self, path: &str) -> Option<PathBuf> {
        Some(normalize(&self.root_folder().join(path)))
            .filter(|spelled| self.is_inside(spelled) && !path.starts_with('~'))
    }

    /// `.git` is left out, since a CI runner keeps its token there.
    fn is_inside(&self, path: &Path) -> bool {
        let inside = path.strip_prefix(self.setting.repository).or(path.strip_prefix(self.root_folder()));
        inside.is_ok_and(|inside| inside.components().all(|part| part.as_os_str() != ".git"))
    }
}

impl Host for Files<'_> {
    fn release(&self) -> Release {
        self.setting.release
    }

    fn root_folder(&self) -> &Path {
        &self.setting.configuration.root().folder
    }

    fn read_file(&self, path: &str) -> Option<Vec<u8>> {
        let real = self.resolve(path)?;
        let metadata =
            real.metadata().ok().filter(|metadata| metadata.is_file() && metadata.len() <= MAX_FILE_BYTES)?;
        self.touched.update(|touched| touched + 1 + metadata.len() as usize / 4096);
        std::fs::read(real).ok()
    }

    /// An absent file may be generated before Terraform runs, so only a present one is certain.
    fn file_exists(&self, path: &str) -> Option<bool> {
        self.resolve(path)?.is_file().then_some(true)
    }

    fn list_files(&self, folder: &str) -> Option<Vec<String>> {
        let folder = self.resolve(folder)?;
        let walk = ignore::WalkBuilder::new(&folder).standard_filters(false).build();
        let entries: Vec<_> = walk.flatten().take(MAX_LISTED_FILES + 1).collect();
        self.touched.update(|touched| touched + entries.len());
        let files = entries.iter().map(ignore::DirEntry::path).filter(|path| path.is_file() && self.is_inside(path));
        let name = |path: &Path| Some(path.strip_prefix(&folder).ok()?.to_str()?.replace('\\', "/"));
        (entries.len() <= MAX_LISTED_FILES).then(|| files.filter_map(name).collect())
    }
}
