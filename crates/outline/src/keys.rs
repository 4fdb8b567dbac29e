//! The keys that the user passes to modules which never read them.

use std::path::Path;
use std::rc::Rc;

use ekslint_config::{Configuration, NodeId, RootValue};
use ekslint_facts::modules::{KnownModuleVersion, NameKind};
use ekslint_model::{Span, UnreadKey};
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use crate::demand::{Demand, Grow};
use crate::flow::{Flow, Literal, Literals};
use crate::name_at;

/// A finding weighs this many of the keys beside an unread one, so that a huge object stays cheap.
const MAX_SIBLINGS: usize = 200;

/// What a module reads of each input, by name.
type Inputs = FxHashMap<SmolStr, Rc<Demand>>;

struct Analysis<'a> {
    configuration: &'a Configuration,
    by_folder: FxHashMap<&'a Path, Rc<Inputs>>,
    literals: Literals<'a>,
    /// One of the user's modules could not be followed in full, so any of their keys may be read.
    is_incomplete: bool,
}

impl<'a> Analysis<'a> {
    fn new(configuration: &'a Configuration) -> Analysis<'a> {
        Analysis { configuration, by_folder: FxHashMap::default(), literals: Literals::default(), is_incomplete: false }
    }

    fn inputs(&mut self, node: NodeId) -> Rc<Inputs> {
        let module = &*self.configuration[node].module;
        if let Some(inputs) = self.by_folder.get(module.folder.as_path()) {
            return inputs.clone();
        }
        let called: Vec<Rc<Inputs>> = (0..module.calls.len()).map(|call| self.called_inputs(node, call)).collect();

        let mut flow = Flow::new(module, &mut self.literals);
        for (call, inputs) in module.calls.values().zip(called) {
            flow.block(&call.block.body, &|name| match inputs.get(name) {
                Some(demand) if module.is_third_party => demand.clone(),
                Some(demand) => demand.passed_to(call.block.header, name),
                None => Demand::whole(),
            });
        }
        for block in module.blocks() {
            if block.kind != "module" && block.kind != "variable" {
                flow.block(&block.body, &|_| Demand::whole());
            }
        }
        // A key that only a validation reads still has an effect.
        for validation in module.variables.values().flat_map(|variable| variable.validations()) {
            flow.block(&validation.body, &|_| Demand::whole());
        }
        let read = match flow.finish() {
            Some(read) if module.unread_files.is_empty() => read,
            _ => {
                self.is_incomplete |= !module.is_third_party;
                vec![Demand::whole(); module.variables.len()]
            }
        };

        let mut inputs = Inputs::default();
        for ((name, variable), demand) in module.variables.iter().zip(read) {
            let demand = match variable.type_constraint() {
                Some(written) => demand.converted(written),
                None => demand,
            };
            inputs.insert(name.clone(), demand);
        }
        let inputs = Rc::new(inputs);
        self.by_folder.insert(&module.folder, inputs.clone());
        inputs
    }

    /// What the module behind a call reads: from its source if it is loaded, and otherwise from the table.
    fn called_inputs(&mut self, node: NodeId, position: usize) -> Rc<Inputs> {
        let caller = &self.configuration[node];
        if let Ok(child) = caller.children[position] {
            return self.inputs(child);
        }
        let known_version = crate::known_version(&caller.module.calls[position], None);
        Rc::new(known_version.map(tabled_inputs).unwrap_or_default())
    }

    /// Follows the root's inputs into its variable files and defaults.
    fn follow_root_values(&mut self) {
        let inputs = self.inputs(NodeId::ROOT);
        let root = self.configuration.root();
        let mut flow = Flow::new(root, &mut self.literals);
        for (name, variable) in &root.variables {
            let written = match self.configuration.values.get(name) {
                Some(RootValue::Given(given)) => Some(&given.value),
                _ => variable.default(),
            };
            if let Some(written) = written
                && let Some(demand) = inputs.get(name)
            {
                flow.follow(written, demand);
            }
        }
    }
}

/// What the table says a module reads. It lists only what has keys, so every other part counts as read whole.
fn tabled_inputs(version: KnownModuleVersion) -> Inputs {
    let paths: Vec<&str> = version.names(NameKind::Key).collect();
    let parents: FxHashSet<&str> =
        paths.iter().filter_map(|path| path.rsplit_once('.')).map(|(parent, _)| parent).collect();
    let mut inputs = Inputs::default();
    for path in paths {
        if parents.contains(path) {
            continue;
        }
        let Some((input, keys)) = path.split_once('.') else { continue };
        let mut demand = Demand::whole();
        for key in keys.rsplit('.') {
            demand = demand.within(if key == "*" { None } else { Some(key) });
        }
        inputs.entry(input.into()).or_default().add(&demand);
    }
    inputs
}

/// The dotted paths of the keys that a root module reads in its inputs, for the table of names.
pub fn read_paths(configuration: &Configuration) -> Vec<String> {
    let mut paths = Vec::new();
    for (name, demand) in Analysis::new(configuration).inputs(NodeId::ROOT).iter() {
        demand.paths(name, &mut paths);
    }
    paths
}

pub(crate) fn unread(configuration: &Configuration, call_headers: &[Span]) -> Vec<UnreadKey> {
    let mut analysis = Analysis::new(configuration);
    analysis.follow_root_values();
    if analysis.is_incomplete {
        return Vec::new();
    }
    let positions: FxHashMap<Span, usize> =
        call_headers.iter().enumerate().map(|(position, &header)| (header, position)).collect();
    let mut unread = Vec::new();
    for Literal { object, demand } in analysis.literals.values() {
        if !demand.is_closed() {
            continue;
        }
        let Some(passed) = &demand.passed else { continue };
        let Some(&call) = positions.get(&passed.call_header) else { continue };
        for item in object.items() {
            let Some(key) = item.key.as_str() else { continue };
            if demand.keys.contains_key(key) || !configuration.sources.is_users(item.key.span) {
                continue;
            }
            let siblings = object.items().iter().filter_map(|sibling| sibling.key.as_str());
            unread.push(UnreadKey {
                key: name_at(configuration, key, item.key.span),
                call,
                path: passed.path.clone(),
                accepted: demand.keys.keys().cloned().collect(),
                siblings: siblings.take(MAX_SIBLINGS).map(SmolStr::from).collect(),
            });
        }
    }
    unread.sort_by_key(|unread| unread.key.span);
    unread
}
