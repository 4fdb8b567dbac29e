//! Follows module calls from a root: to local folders, to what `terraform init` installed, and into the cache.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ekslint_facts::version::Version;
use ekslint_files::LoadError;
use indexmap::IndexSet;

use crate::installed::Manifest;
use crate::reader::ModuleReader;
use crate::{
    Answer, CachedCall, Call, Missing, Module, ModuleSource, Node, NodeId, PackageCache, Request, Unavailable,
};

const MAX_MODULE_DEPTH: usize = 50;
const MAX_MODULE_CALLS: usize = 20_000;

#[derive(Default)]
pub(crate) struct Tree {
    pub nodes: Vec<Node>,
    pub cached_calls: Vec<CachedCall>,
}

pub(crate) fn follow(
    root: &Path,
    reader: &mut ModuleReader,
    manifest: &Manifest,
    cache: Option<&dyn PackageCache>,
) -> Result<Tree, LoadError> {
    let cached = reader.unit.as_ref().and_then(|files| files.unit.cached.clone());
    let version = cached.as_ref().and_then(|cached| Version::parse(cached.version.as_deref()?));
    let package = cached.as_ref().map(|cached| cached.package.clone());
    let mut answers = HashMap::new();
    // A walk stops at each package that it has no answer for, and the cache is then asked for all of them at once.
    // Walking again is cheap, since the reader keeps every module.
    loop {
        let module = reader.shared(root, cached.is_some())?;
        let mut walk =
            Walk { root, reader, manifest, answers: &answers, wanted: IndexSet::new(), tree: Tree::default() };
        walk.add_node(Called { module, version, package: package.clone() }, "", None)?;
        let Walk { wanted, tree, .. } = walk;
        let Some(cache) = cache else { return Ok(tree) };
        if wanted.is_empty() {
            return Ok(tree);
        }
        let requests = Vec::from_iter(wanted);
        let found = cache.find_all(&requests);
        answers.extend(requests.into_iter().zip(found));
    }
}

struct Walk<'a, 'store> {
    root: &'a Path,
    reader: &'a mut ModuleReader<'store>,
    manifest: &'a Manifest,
    answers: &'a HashMap<Request, Answer>,
    wanted: IndexSet<Request>,
    tree: Tree,
}

/// The module that a call leads to.
struct Called {
    module: Arc<Module>,
    version: Option<Version>,
    /// The top folder of the cached package that it is in.
    package: Option<PathBuf>,
}

impl Called {
    /// None for a path that leaves its package. Terraform refuses one, and here it would lead into the user's home folder.
    fn local_folder(&self, path: &str) -> Option<PathBuf> {
        let folder = ekslint_files::normalize(&self.module.folder.join(path));
        self.package.as_ref().is_none_or(|package| folder.starts_with(package)).then_some(folder)
    }
}

/// A call at one place in the tree.
struct Site<'a> {
    caller: NodeId,
    position: usize,
    /// The dotted path of call names, as the manifest has it.
    key: String,
    call: &'a Call,
}

/// A missing module leaves the rest of the root to be checked, and a file that cannot be loaded does not.
type Lookup = Result<Result<Called, Missing>, LoadError>;

impl Walk<'_, '_> {
    fn add_node(&mut self, called: Called, key: &str, caller: Option<(NodeId, usize)>) -> Result<NodeId, LoadError> {
        let id = NodeId(self.tree.nodes.len());
        self.tree.nodes.push(Node {
            module: called.module.clone(),
            address: address_of(key),
            caller,
            children: Vec::new(),
            version: called.version,
            is_from_cache: called.package.is_some(),
        });
        let mut sites = Vec::new();
        for (position, (name, call)) in called.module.calls.iter().enumerate() {
            let key = if key.is_empty() { name.to_string() } else { format!("{key}.{name}") };
            sites.push(Site { caller: id, position, key, call });
        }
        if self.reader.store.parse_cache().has_idle_threads() {
            let folders = sites.iter().filter_map(|site| self.expected_folder(&called, site)).collect();
            self.reader.read_ahead(folders);
        }
        for site in sites {
            let lookup = match site.call.source() {
                Some(ModuleSource::Local(path)) => self.local(&called, &path)?,
                _ => self.remote(&called, &site)?,
            };
            let child = match lookup {
                Ok(child) => {
                    self.check_limits(&site, &child.module)?;
                    Ok(self.add_node(child, &site.key, Some((id, site.position)))?)
                }
                Err(missing) => Err(missing),
            };
            self.tree.nodes[id.0].children.push(child);
        }
        Ok(id)
    }

    /// Where a call leads if it is local or installed, and whether that module is a third party's.
    fn expected_folder(&self, caller: &Called, site: &Site) -> Option<(PathBuf, bool)> {
        let store = self.reader.store;
        if let Some(ModuleSource::Local(path)) = site.call.source() {
            return Some((store.folder(&caller.local_folder(&path)?)?, caller.module.is_third_party));
        }
        let installed = self.manifest.find(&site.key, site.call).ok()?;
        Some((store.folder(&self.root.join(installed.folder))?, caller.module.is_third_party || !installed.is_local))
    }

    fn local(&mut self, caller: &Called, path: &str) -> Lookup {
        let Some(folder) = caller.local_folder(path) else { return Ok(Err(Missing::Absent)) };
        let module = self.module_in(&folder, caller.module.is_third_party)?;
        Ok(module
            .map(|module| Called { module, version: None, package: caller.package.clone() })
            .ok_or(Missing::Absent))
    }

    /// What `terraform init` installed wins over the cache, while it matches the call.
    fn remote(&mut self, caller: &Called, site: &Site) -> Lookup {
        let installed = match self.manifest.find(&site.key, site.call) {
            Ok(installed) => installed,
            Err(missing) => return self.cached(site, missing),
        };
        let is_third_party = caller.module.is_third_party || !installed.is_local;
        match self.module_in(&self.root.join(installed.folder), is_third_party)? {
            Some(module) => Ok(Ok(Called { module, version: installed.version, package: None })),
            None => self.cached(site, Missing::NotInstalled),
        }
    }

    fn cached(&mut self, site: &Site, if_not_cached: Missing) -> Lookup {
        let request = self.request(site.call);
        let answer = match &request {
            None => Err(Unavailable::Failed("its `source` or `version` is an expression; run `terraform get`".into())),
            Some(request) if let Some(answer) = self.answers.get(request) => answer.clone(),
            Some(request) => {
                self.wanted.insert(request.clone());
                return Ok(Err(if_not_cached));
            }
        };
        let is_registry = matches!(site.call.source(), Some(ModuleSource::Registry(_)));
        self.tree.cached_calls.push(CachedCall {
            caller: site.caller,
            position: site.position,
            address: address_of(&site.key),
            request,
            answer: answer.clone(),
        });
        let found = match answer {
            Ok(found) => found,
            Err(Unavailable::NotCached) => return Ok(Err(if_not_cached)),
            Err(Unavailable::Failed(_) | Unavailable::Nonexistent(_)) => return Ok(Err(Missing::Unavailable)),
        };
        let Some(module) = self.module_in(&found.folder, true)? else { return Ok(Err(Missing::Absent)) };
        let version = if is_registry { found.version.as_deref().and_then(Version::parse) } else { None };
        Ok(Ok(Called { module, version, package: Some(found.package) }))
    }

    /// None where the source or the version is an expression.
    fn request(&self, call: &Call) -> Option<Request> {
        let version = match call.block.body.value("version") {
            Some(written) => Some(written.as_str()?.to_owned()),
            None => None,
        };
        Some(Request { source: call.source()?, version, tool: self.reader.tool })
    }

    /// None if the folder does not exist or holds no source.
    fn module_in(&mut self, folder: &Path, is_third_party: bool) -> Result<Option<Arc<Module>>, LoadError> {
        let Some(folder) = self.reader.store.folder(folder) else { return Ok(None) };
        let module = self.reader.shared(&folder, is_third_party)?;
        if module.files.is_empty() {
            return Ok(None);
        }
        Ok(Some(module))
    }

    fn check_limits(&self, site: &Site, called: &Arc<Module>) -> Result<(), LoadError> {
        let nodes = &self.tree.nodes;
        let mut ancestors = std::iter::successors(Some(site.caller), |id| nodes[id.0].caller.map(|(caller, _)| caller));
        let message = if ancestors.any(|id| Arc::ptr_eq(&nodes[id.0].module, called)) {
            "this module calls itself, directly or through others".to_owned()
        } else if site.key.matches('.').count() >= MAX_MODULE_DEPTH {
            format!("modules are nested more than {MAX_MODULE_DEPTH} deep, which is ekslint's limit")
        } else if nodes.len() > MAX_MODULE_CALLS {
            format!("this root has more than {MAX_MODULE_CALLS} module calls, which is ekslint's limit")
        } else {
            return Ok(());
        };
        Err(self.reader.sources.error(site.call.block.header, message))
    }
}

/// `module.a.module.b` for the key `a.b`.
pub(crate) fn address_of(key: &str) -> String {
    if key.is_empty() {
        return String::new();
    }
    format!("module.{}", key.replace('.', ".module."))
}
