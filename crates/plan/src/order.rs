//! The order between blocks. A plan leaves out locals and dynamic blocks, so it can show only that one block waits.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use ekslint_model::{Dependencies, SmolStr, without_keys};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value as Json;

use crate::members::{Members, SharedParts};
use crate::reader::{Reader, slice};

/// Everything is by its address without instance keys.
pub(crate) struct Order {
    text: Rc<String>,
    /// Resources, outputs and module calls.
    nodes: BTreeMap<String, Node>,
    /// For each block that has been asked about, all that it waits for.
    reached: RefCell<FxHashMap<String, FxHashSet<String>>>,
    /// By a block and then its argument, the answer of `sole_source`. All instances of the block ask the same.
    sources: RefCell<FxHashMap<(String, SmolStr), Option<String>>>,
}

struct Node {
    /// Its module's address with a dot after it, or empty in the root.
    prefix: String,
    expressions: Range<u32>,
    depends_on: Vec<String>,
}

impl Order {
    pub fn new(text: &Rc<String>) -> Order {
        Order { text: text.clone(), nodes: BTreeMap::new(), reached: RefCell::default(), sources: RefCell::default() }
    }

    pub fn add(&mut self, address: &str, prefix: &str, expressions: Range<u32>, depends_on: &[String]) {
        self.nodes.insert(address.into(), Node { prefix: prefix.into(), expressions, depends_on: depends_on.to_vec() });
    }

    fn reach(&self, start: &str) -> FxHashSet<String> {
        let mut reached = FxHashSet::default();
        let mut pending = self.direct_dependencies(start);
        while let Some(address) = pending.pop() {
            if !reached.contains(&address) {
                pending.extend(self.direct_dependencies(&address));
                reached.insert(address);
            }
        }
        reached
    }

    /// The block that an argument leads to, through module inputs and outputs.
    fn follow(&self, block: &str, argument: &str) -> Option<String> {
        /// No real value passes more module inputs and outputs than this.
        const MAX_STEPS: usize = 32;
        let mut source = self.sole_target(block, Some(argument))?;
        for _ in 0..MAX_STEPS {
            source = match source.rsplit_once(".var.") {
                Some((call, name)) => self.sole_target(call, Some(name))?,
                None if source.contains(".output.") => self.sole_target(&source, None)?,
                None => return Some(source),
            };
        }
        None
    }

    /// The one resource, variable or output that an argument of a block, or else all of an output, refers to.
    fn sole_target(&self, address: &str, argument: Option<&str>) -> Option<String> {
        let node = self.nodes.get(address)?;
        let written = slice(&self.text, &node.expressions);
        let expression = match argument {
            Some(name) => argument_in(written, name)?,
            None => serde_json::from_str(written).ok()?,
        };
        let mut targets = references(&expression).into_iter().filter_map(|reference| target(&node.prefix, reference));
        let first = targets.next()?;
        targets.all(|other| other == first).then_some(first)
    }

    /// A module's variable depends on what the call's argument of that name reads.
    fn direct_dependencies(&self, address: &str) -> Vec<String> {
        let variable = address.rsplit_once(".var.");
        let Some(node) = self.nodes.get(variable.map_or(address, |(call, _)| call)) else { return Vec::new() };
        let written = slice(&self.text, &node.expressions);
        let expressions = match variable {
            Some((_, name)) => argument_in(written, name),
            None => serde_json::from_str(written).ok(),
        };
        let expressions = expressions.unwrap_or_default();
        let mut dependencies: Vec<String> =
            references(&expressions).iter().filter_map(|reference| target(&node.prefix, reference)).collect();
        let caller = |node: &&Node| self.nodes.get(node.prefix.strip_suffix('.')?);
        for node in std::iter::successors(Some(node), caller) {
            for named in &node.depends_on {
                let named = format!("{}{}", node.prefix, without_keys(named));
                let inside = format!("{named}.");
                let from_there = self.nodes.range(inside.clone()..).map(|(address, _)| address);
                dependencies.extend(from_there.take_while(|address| address.starts_with(&inside)).cloned());
                dependencies.push(named);
            }
        }
        dependencies
    }
}

/// One argument among the expressions of a block.
fn argument_in(written: &str, name: &str) -> Option<Json> {
    Members::read(&mut Reader::new(written, 0), &mut SharedParts::default()).ok()?.parse(name)
}

/// The references that an expression, or the expressions of a block, list.
pub(crate) fn references(expressions: &Json) -> Vec<&str> {
    match expressions {
        Json::Object(parts) if let Some(Json::Array(listed)) = parts.get("references") => {
            listed.iter().filter_map(Json::as_str).collect()
        }
        Json::Object(parts) if !parts.contains_key("constant_value") => parts.values().flat_map(references).collect(),
        Json::Array(blocks) => blocks.iter().flat_map(references).collect(),
        _ => Vec::new(),
    }
}

/// The resource, variable or output that a reference in the module at `prefix` reads.
fn target(prefix: &str, reference: &str) -> Option<String> {
    match without_keys(reference).split('.').collect::<Vec<_>>()[..] {
        ["module", call, output, ..] => Some(format!("{prefix}module.{call}.output.{output}")),
        ["module", ..] => None,
        ["data", type_name, name, ..] => Some(format!("{prefix}data.{type_name}.{name}")),
        [first, name, ..] => Some(format!("{prefix}{first}.{name}")),
        _ => None,
    }
}

impl Dependencies for Order {
    fn waits_for(&self, block: &str, other: &str) -> Option<bool> {
        let mut reached = self.reached.borrow_mut();
        let awaited = reached.entry(block.into()).or_insert_with(|| self.reach(block));
        awaited.contains(other).then_some(true)
    }

    fn sole_source(&self, block: &str, argument: &str) -> Option<String> {
        let mut sources = self.sources.borrow_mut();
        sources.entry((block.into(), argument.into())).or_insert_with(|| self.follow(block, argument)).clone()
    }
}
