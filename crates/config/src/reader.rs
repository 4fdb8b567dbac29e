//! Reads the files of one folder into a module.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ekslint_facts::version::Tool;
use ekslint_files::{
    Entry, EntryKind, LoadError, NamedFile, Owner, ParsedFile, SourceFile, Sources, Store, is_encrypted, is_source_name,
};
use ekslint_syntax::JsonKind;
use rayon::prelude::*;

use crate::overrides::is_override_name;
use crate::{Module, UnitRoot};

pub(crate) struct ModuleReader<'a> {
    pub store: &'a Store,
    pub tool: Tool,
    pub sources: Sources,
    pub unit: Option<UnitFiles<'a>>,
    by_folder: HashMap<PathBuf, Arc<Module>>,
    read_ahead: HashMap<PathBuf, ReadAhead>,
}

/// A module that no call has reached yet. Its files join the root's only when one does, so their order stays the same.
struct ReadAhead {
    module: Arc<Module>,
    sources: Sources,
}

/// A Terragrunt unit, and the module folder that its files are laid over.
pub(crate) struct UnitFiles<'a> {
    pub root: PathBuf,
    pub unit: &'a UnitRoot,
}

impl<'a> ModuleReader<'a> {
    pub fn new(store: &'a Store, tool: Tool) -> Self {
        ModuleReader {
            store,
            tool,
            sources: Sources::default(),
            unit: None,
            by_folder: HashMap::new(),
            read_ahead: HashMap::new(),
        }
    }

    /// Reads a folder once, however many calls lead to it.
    pub fn shared(&mut self, folder: &Path, is_third_party: bool) -> Result<Arc<Module>, LoadError> {
        if let Some(module) = self.by_folder.get(folder) {
            return Ok(module.clone());
        }
        let module = match self.read_ahead.remove(folder) {
            Some(ReadAhead { module, sources }) if module.is_third_party == is_third_party => {
                self.sources.append(&sources);
                module
            }
            _ => self.read(folder, is_third_party, &self.sources)?,
        };
        self.by_folder.insert(folder.into(), module.clone());
        Ok(module)
    }

    /// Reads folders in parallel, each given with whether it is a third party's. One that fails is left for
    /// [`ModuleReader::shared`] to report.
    pub fn read_ahead(&mut self, mut folders: HashMap<PathBuf, bool>) {
        folders.retain(|folder, _| !self.by_folder.contains_key(folder) && !self.read_ahead.contains_key(folder));
        let read = |(folder, is_third_party): (PathBuf, bool)| {
            let sources = Sources::default();
            let module = self.read(&folder, is_third_party, &sources).ok()?;
            Some((folder, ReadAhead { module, sources }))
        };
        let modules: Vec<_> = folders.into_par_iter().filter_map(read).collect();
        self.read_ahead.extend(modules);
    }

    fn read(&self, folder: &Path, is_third_party: bool, sources: &Sources) -> Result<Arc<Module>, LoadError> {
        let mut module = Module { folder: folder.into(), is_third_party, ..Module::default() };
        let unit = self.unit.as_ref().filter(|files| files.root == folder).map(|files| files.unit);
        module.unread_files.extend(unit.iter().flat_map(|unit| unit.unread_files.iter().cloned()));
        let mut entries = visible_to(self.tool, self.store.list(folder, is_source_name)?);
        // Override files apply after all the others.
        entries.sort_by_key(|entry| is_override_name(&entry.name));
        let mut files = Vec::new();
        for entry in entries {
            let is_units = unit.is_some_and(|unit| self.store.is_file(&unit.folder.join(&entry.name)));
            let owner = if is_third_party && !is_units { Owner::ThirdParty } else { Owner::User };
            let Some(file) = self.source_file(folder, &entry, owner)? else {
                module.unread_files.push(folder.join(entry.name));
                continue;
            };
            files.push(NamedFile { name: entry.name, file });
        }
        // Units lay different files over one module, so each file is shared by itself.
        if unit.is_some() {
            let cache = self.store.parse_cache();
            let parse = |file| cache.file(file, JsonKind::Configuration, sources).map(Arc::unwrap_or_clone);
            return Ok(Arc::new(with_files(module, files.into_iter().map(parse).collect::<Result<_, _>>()?)));
        }
        let mut key = vec![module.folder.clone()];
        key.extend(files.iter().map(|named| named.file.path.clone()));
        key.extend(module.unread_files.iter().cloned());
        let build = |parsed| with_files(module, parsed);
        self.store.parse_cache().build(key, files, JsonKind::Configuration, sources, build)
    }

    /// None for an encrypted file, and for a link to nothing or to a file that may not be shown.
    fn source_file(&self, folder: &Path, entry: &Entry, owner: Owner) -> Result<Option<SourceFile>, LoadError> {
        let Some(path) = &entry.path else { return Ok(None) };
        if entry.kind == EntryKind::Link && !self.store.repository().may_follow_to_source(folder, path) {
            return Ok(None);
        }
        let text = self.store.read(path)?;
        if is_encrypted(&text) {
            return Ok(None);
        }
        Ok(Some(SourceFile { text, path: path.clone(), owner, comments: Vec::new() }))
    }
}

fn with_files(mut module: Module, files: Vec<ParsedFile>) -> Module {
    for file in files {
        module.files.push(file.id);
        if is_override_name(&file.name) {
            module.apply_overrides(file.body);
        } else {
            module.add(file.body);
        }
    }
    module.drop_repeated();
    module
}

/// Terraform ignores `x.tofu`, and for OpenTofu it hides `x.tf`.
fn visible_to(tool: Tool, mut entries: Vec<Entry>) -> Vec<Entry> {
    let hidden: HashSet<String> = entries.iter().filter_map(|entry| terraform_twin(&entry.name)).collect();
    entries.retain(|entry| match tool {
        Tool::Terraform => terraform_twin(&entry.name).is_none(),
        Tool::OpenTofu => !hidden.contains(&entry.name),
    });
    entries
}

/// The name of the Terraform file that an OpenTofu file stands in for.
fn terraform_twin(name: &str) -> Option<String> {
    if let Some(stem) = name.strip_suffix(".tofu.json") {
        return Some(format!("{stem}.tf.json"));
    }
    name.strip_suffix(".tofu").map(|stem| format!("{stem}.tf"))
}
