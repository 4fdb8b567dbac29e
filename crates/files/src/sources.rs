//! The table of files that spans point into.

use std::collections::HashMap;
use std::fmt;
use std::ops::Index;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ekslint_syntax::{Body, FileId, JsonKind, Span, SyntaxError, parse_file, parse_json};
use elsa::sync::FrozenBTreeMap;

use crate::LoadError;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    User,
    /// A module that `terraform init` downloaded.
    ThirdParty,
    /// The text of `--var` or `TF_VAR_`, which is in no file.
    CommandLine,
}

#[derive(Debug)]
pub struct SourceFile {
    /// Absolute, with symbolic links resolved.
    pub path: PathBuf,
    /// Without its byte order mark.
    pub text: String,
    pub owner: Owner,
    pub comments: Vec<Span>,
}

/// Files can be added through a shared reference, since functions such as `templatefile` read them in mid-evaluation.
#[derive(Default)]
pub struct Sources {
    files: FrozenBTreeMap<FileId, Arc<SourceFile>>,
    /// The files in the order of their adding.
    order: Mutex<Vec<FileId>>,
    /// What [`Sources::add_read`] has added.
    read_by_functions: Mutex<HashMap<PathBuf, FileId>>,
}

/// A number that no other file has in this process, so that one syntax tree can serve many roots. Which file gets
/// which number depends on the threads, so the order of ids must not show in a report.
fn new_id() -> FileId {
    static NEXT: AtomicU32 = AtomicU32::new(0);
    FileId(NEXT.fetch_add(1, Ordering::Relaxed))
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A file that is in no table yet, with its syntax tree.
pub(crate) struct Parsed {
    pub id: FileId,
    pub file: Arc<SourceFile>,
    pub body: Body,
}

pub(crate) fn parse(name: &str, file: SourceFile, json: JsonKind) -> Result<Parsed, LoadError> {
    let id = new_id();
    let parsed = if name.ends_with(".json") { parse_json(&file.text, id, json) } else { parse_file(&file.text, id) };
    let parsed = parsed.map_err(|error| LoadError::syntax(&file, &error))?;
    Ok(Parsed { id, file: Arc::new(SourceFile { comments: parsed.comments, ..file }), body: parsed.body })
}

impl Sources {
    pub fn add(&self, path: PathBuf, text: String, owner: Owner) -> FileId {
        let id = new_id();
        self.insert(id, Arc::new(SourceFile { path, text, owner, comments: Vec::new() }));
        id
    }

    /// Adds a file that a function has read. The same real path always gives the same id.
    pub fn add_read(&self, path: &Path, text: &str, owner: Owner) -> FileId {
        let mut known = locked(&self.read_by_functions);
        *known.entry(path.into()).or_insert_with(|| self.add(path.into(), text.into(), owner))
    }

    /// Adds a file and parses it, as JSON if `name` ends in `.json`.
    pub fn parse(&self, name: &str, file: SourceFile, json: JsonKind) -> Result<(FileId, Body), LoadError> {
        let Parsed { id, file, body } = parse(name, file, json)?;
        self.insert(id, file);
        Ok((id, body))
    }

    /// Adds all the files of another table, in their order.
    pub fn append(&self, other: &Sources) {
        for &id in locked(&other.order).iter() {
            if let Some(file) = other.shared(id) {
                self.insert(id, file);
            }
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (FileId, &SourceFile)> {
        locked(&self.order).clone().into_iter().map(|id| (id, &self[id]))
    }

    pub fn text(&self, span: Span) -> &str {
        self[span.file].text.get(span.range()).unwrap_or_default()
    }

    /// The whole lines of a span, with the last one's ending, if nothing but a comma shares them.
    pub fn own_lines(&self, span: Span) -> Option<Span> {
        let text = &self[span.file].text;
        let before = text.get(..span.start as usize)?.trim_end_matches([' ', '\t']);
        if !before.ends_with('\n') {
            return None;
        }
        let after = text.get(span.end as usize..)?.trim_start_matches([' ', '\t', ',', '\r']).strip_prefix('\n')?;
        Some(Span::new(span.file, before.len()..text.len() - after.len()))
    }

    pub fn is_users(&self, span: Span) -> bool {
        self[span.file].owner == Owner::User
    }

    pub fn error(&self, span: Span, message: impl Into<String>) -> LoadError {
        let file = &self[span.file];
        LoadError::in_text(&file.path, &file.text, span.start as usize, message.into())
    }

    pub(crate) fn insert(&self, id: FileId, file: Arc<SourceFile>) {
        if self.files.get(&id).is_none() {
            self.files.insert(id, file);
            locked(&self.order).push(id);
        }
    }

    pub(crate) fn shared(&self, id: FileId) -> Option<Arc<SourceFile>> {
        self.files.map_get(&id, Arc::clone)
    }
}

impl Index<FileId> for Sources {
    type Output = SourceFile;

    fn index(&self, id: FileId) -> &SourceFile {
        &self.files[&id]
    }
}

impl fmt::Debug for Sources {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_list().entries(self.iter().map(|(_, file)| &file.path)).finish()
    }
}

impl LoadError {
    pub fn syntax(file: &SourceFile, error: &SyntaxError) -> LoadError {
        let message = format!("syntax error: {}", error.message);
        LoadError::in_text(&file.path, &file.text, error.span.start as usize, message)
    }
}
