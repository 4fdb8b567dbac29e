//! Writes files so that a reader sees either the old contents or the new.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use crate::{EditError, Rewrite};

const BYTE_ORDER_MARK: &str = "\u{feff}";

impl Rewrite {
    /// Replaces the file, or the one that it links to, keeping its byte order mark and permissions.
    pub fn write(&self) -> Result<(), EditError> {
        let contents = self.new_contents()?;
        if self.changes_anything() { write_atomically(&self.path, contents.as_bytes()) } else { Ok(()) }
    }

    /// Whether [`Rewrite::write`] would refuse. Ask about every file of a change before writing the first.
    pub fn check_writable(&self) -> Result<(), EditError> {
        self.new_contents().map(drop)
    }

    fn new_contents(&self) -> Result<String, EditError> {
        let refuse = |message: &str| EditError::new(&self.path, message);
        let unreadable = |error: io::Error| refuse(&format!("cannot be read: {error}"));
        let real = self.path.canonicalize().map_err(unreadable)?;
        if [&self.path, &real].iter().any(|path| path.iter().any(|part| part == ".terraform")) {
            return Err(refuse("is under .terraform, whose files belong to `terraform init`"));
        }
        if fs::metadata(&real).map_err(unreadable)?.permissions().readonly() {
            return Err(refuse("is read-only"));
        }
        let current = String::from_utf8(fs::read(&real).map_err(unreadable)?).map_err(|_| refuse("is not UTF-8"))?;
        match current.strip_suffix(&self.original) {
            Some(mark @ ("" | BYTE_ORDER_MARK)) => Ok(format!("{mark}{}", self.text)),
            _ => Err(refuse("has changed since it was read")),
        }
    }
}

/// Creates or replaces a file through a temporary one beside it. A symbolic link is followed, not replaced.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), EditError> {
    replace(path, bytes).map_err(|error| EditError::new(path, format!("cannot be written: {error}")))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let real = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let existing = fs::metadata(&real).ok();
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file()) {
        return Err(io::Error::other("it is not a regular file"));
    }
    // `File::create_new` gives a new file the usual permissions, where `tempfile`'s own would be private.
    let folder = real.parent().unwrap_or(Path::new("."));
    let mut temporary = tempfile::Builder::new().make_in(folder, |name| fs::File::create_new(name))?;
    if let Some(metadata) = existing {
        temporary.as_file().set_permissions(metadata.permissions())?;
    }
    temporary.write_all(bytes)?;
    temporary.as_file().sync_all()?;
    temporary.persist(&real).map(drop).map_err(|failure| failure.error)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Edit;

    fn set_to_two(path: &Path) -> Result<(), EditError> {
        Rewrite::new(path, "a = 1\r\n", &[Edit { range: 4..5, text: "2".into() }])?.write()
    }

    #[cfg(unix)]
    #[test]
    fn the_link_the_mark_and_the_permissions_stay() {
        use std::os::unix::fs::{PermissionsExt, symlink};
        let folder = tempfile::tempdir().unwrap();
        let (real, link) = (folder.path().join("real.tf"), folder.path().join("link.tf"));
        fs::write(&real, "\u{feff}a = 1\r\n").unwrap();
        fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
        symlink(&real, &link).unwrap();
        set_to_two(&link).unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read_to_string(&real).unwrap(), "\u{feff}a = 2\r\n");
        assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o640);
    }

    #[test]
    fn unsafe_writes_are_refused() {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join(".terraform")).unwrap();
        for (name, contents, reason) in [
            (".terraform/a.tf", &b"a = 1\r\n"[..], "under .terraform"),
            ("changed.tf", b"b = 0\r\na = 1\r\n", "has changed"),
            ("latin1.tf", b"a = 1 # \xe9\r\n", "not UTF-8"),
        ] {
            let path = folder.path().join(name);
            fs::write(&path, contents).unwrap();
            assert!(set_to_two(&path).unwrap_err().message.contains(reason), "{name}");
            assert_eq!(fs::read(&path).unwrap(), contents);
        }
    }

    #[test]
    fn a_new_file_is_created_and_a_folder_is_not_replaced() {
        let folder = tempfile::tempdir().unwrap();
        write_atomically(&folder.path().join("new.json"), b"{}").unwrap();
        assert_eq!(fs::read(folder.path().join("new.json")).unwrap(), b"{}");
        assert!(write_atomically(folder.path(), b"{}").is_err());
    }
}
