//! Lists a large folder once in a run.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::{Entry, LoadError, disk};

/// A shorter listing is quick to read again, and a run may meet thousands of them.
const MIN_KEPT_ENTRIES: usize = 100;

/// Each environment of a root lists the root's folder, which may hold a variable file for every one of them.
#[derive(Debug, Default)]
pub(crate) struct Listings(Mutex<HashMap<PathBuf, Arc<[Entry]>>>);

impl Listings {
    /// As [`disk::entries`]. A file that is made during the run may be missing.
    pub fn of(&self, folder: &Path) -> Result<Arc<[Entry]>, LoadError> {
        if let Some(entries) = self.kept().get(folder) {
            return Ok(entries.clone());
        }
        let entries: Arc<[Entry]> = disk::entries(folder)?.into();
        if entries.len() >= MIN_KEPT_ENTRIES {
            self.kept().insert(folder.into(), entries.clone());
        }
        Ok(entries)
    }

    fn kept(&self) -> MutexGuard<'_, HashMap<PathBuf, Arc<[Entry]>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_large_folder_is_kept() {
        for (count, is_kept) in [(MIN_KEPT_ENTRIES - 1, false), (MIN_KEPT_ENTRIES, true)] {
            let folder = tempfile::tempdir().unwrap();
            for number in 0..count {
                std::fs::write(folder.path().join(format!("{number}.tfvars")), "").unwrap();
            }
            let listings = Listings::default();
            let first = listings.of(folder.path()).unwrap();
            assert_eq!(first.len(), count);
            assert_eq!(Arc::ptr_eq(&first, &listings.of(folder.path()).unwrap()), is_kept);
        }
    }
}
