//! What waits for what, from the references alone, as Terraform orders its work.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use ekslint_config::{Configuration, Mode, NodeId, ResourceName};
use ekslint_model::Dependencies;
use ekslint_syntax::{Body, Expr, Step, StepKind};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::providers;

/// The numbers are positions in the module's lists.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Vertex {
    Variable(NodeId, usize),
    Local(NodeId, usize),
    Output(NodeId, usize),
    Resource(NodeId, usize),
    Provider(NodeId, usize),
    /// A module's `count`, `for_each` and `depends_on`, which all of it waits for.
    Start(NodeId),
    /// Everything in a module.
    End(NodeId),
    /// A module that could not be loaded.
    Missing,
}

pub(crate) struct Graph {
    configuration: Rc<Configuration>,
    edges: RefCell<FxHashMap<Vertex, Rc<[Vertex]>>>,
    awaited: RefCell<FxHashMap<Vertex, FxHashSet<Vertex>>>,
    by_address: OnceCell<FxHashMap<String, Vertex>>,
}

/// The resource that a reference starts with, and how many of its steps that takes.
pub(crate) fn resource_name(first: &str, steps: &[Step]) -> Option<(ResourceName, usize)> {
    let name = |position: usize| steps.get(position)?.name();
    let (mode, type_name, name, taken) = match first {
        "data" => (Mode::Data, name(0)?, name(1)?, 2),
        "resource" => (Mode::Managed, name(0)?, name(1)?, 2),
        _ => (Mode::Managed, first, name(0)?, 1),
    };
    Some((ResourceName { mode, type_name: type_name.into(), name: name.into() }, taken))
}

/// The one output that the steps after `module.name` read, if they read only one.
pub(crate) fn read_output<'a>(call: &Body, steps: &'a [Step]) -> Option<&'a str> {
    let is_repeated = call.value("count").or(call.value("for_each")).is_some();
    match steps.first().map(|step| &step.kind) {
        Some(StepKind::Splat(each)) => each.first()?.name(),
        _ => steps.get(usize::from(is_repeated))?.name(),
    }
}

impl Graph {
    pub fn new(configuration: Rc<Configuration>) -> Graph {
        Graph { configuration, edges: RefCell::default(), awaited: RefCell::default(), by_address: OnceCell::new() }
    }

    /// What an expression in a module refers to.
    pub fn references(&self, node: NodeId, expr: &Expr) -> Vec<Vertex> {
        let mut found = Vec::new();
        expr.for_each_reference(&mut |first, steps| found.extend(self.target(node, first, steps)));
        found
    }

    /// The same for a `depends_on`, whose entries Terraform 0.11 and JSON files write as strings.
    pub fn named_by(&self, node: NodeId, depends_on: &Expr) -> Vec<Vertex> {
        let quoted = depends_on.elements().iter().filter_map(Expr::as_str);
        let parsed = quoted.filter_map(|text| ekslint_syntax::parse_expression(text, depends_on.span.file).ok());
        parsed.flat_map(|expr| self.references(node, &expr)).chain(self.references(node, depends_on)).collect()
    }

    fn target(&self, node: NodeId, first: &str, steps: &[Step]) -> Option<Vertex> {
        let module = &self.configuration[node].module;
        match first {
            "var" => Some(Vertex::Variable(node, module.variables.get_index_of(steps[0].name()?)?)),
            "local" => Some(Vertex::Local(node, module.locals.get_index_of(steps[0].name()?)?)),
            "module" => {
                let (position, _, call) = module.calls.get_full(steps[0].name()?)?;
                let Ok(child) = self.configuration[node].children[position] else { return Some(Vertex::Missing) };
                let output = read_output(&call.block.body, &steps[1..]);
                let output = output.and_then(|name| self.configuration[child].module.outputs.get_index_of(name));
                Some(output.map_or(Vertex::End(child), |output| Vertex::Output(child, output)))
            }
            _ => Some(Vertex::Resource(node, module.resources.get_index_of(&resource_name(first, steps)?.0)?)),
        }
    }

    pub fn body_references(&self, node: NodeId, body: &Body) -> Vec<Vertex> {
        let mut found = body.value("depends_on").map(|named| self.named_by(node, named)).unwrap_or_default();
        body.for_each_value(&mut |expr| found.extend(self.references(node, expr)));
        found
    }

    fn find_edges(&self, vertex: Vertex) -> Vec<Vertex> {
        let configuration = &self.configuration;
        let module = |node: NodeId| &configuration[node].module;
        let call = |node: NodeId| Some((configuration[node].caller?.0, &configuration.call_of(node)?.block.body));
        let (node, mut edges) = match vertex {
            Vertex::Variable(node, position) => {
                let name = module(node).variables.get_index(position).map_or("", |(name, _)| name);
                let argument = call(node).and_then(|(caller, body)| Some(self.references(caller, body.value(name)?)));
                (node, argument.unwrap_or_default())
            }
            Vertex::Local(node, position) => (node, self.references(node, &module(node).locals[position].value)),
            Vertex::Output(node, position) => (node, self.body_references(node, &module(node).outputs[position].body)),
            Vertex::Provider(node, position) => {
                (node, self.body_references(node, &module(node).providers[position].body))
            }
            Vertex::Resource(node, position) => {
                let block = &module(node).resources[position].block;
                let provider = providers::resolve(configuration, node, block);
                let provider = provider.and_then(|found| Some(Vertex::Provider(found.node, found.position?)));
                (node, self.body_references(node, &block.body).into_iter().chain(provider).collect())
            }
            Vertex::Start(node) => {
                let Some((caller, body)) = call(node) else { return Vec::new() };
                let written = ["count", "for_each", "depends_on"].into_iter().filter_map(|name| body.value(name));
                (caller, written.flat_map(|expr| self.named_by(caller, expr)).collect())
            }
            Vertex::End(node) => {
                let all =
                    |count: usize, vertex: fn(NodeId, usize) -> Vertex| (0..count).map(move |at| vertex(node, at));
                let children =
                    configuration[node].children.iter().map(|child| child.map_or(Vertex::Missing, Vertex::End));
                let own = all(module(node).resources.len(), Vertex::Resource)
                    .chain(all(module(node).variables.len(), Vertex::Variable))
                    .chain(all(module(node).outputs.len(), Vertex::Output));
                (node, own.chain(children).collect())
            }
            Vertex::Missing => return Vec::new(),
        };
        edges.push(Vertex::Start(node));
        edges
    }

    /// Everything that a vertex waits for, directly or not, nearest first. It is lazy, since most searches end early.
    pub fn ancestors(&self, start: Vertex) -> impl Iterator<Item = Vertex> {
        let (mut seen, mut queue) = (FxHashSet::from_iter([start]), std::collections::VecDeque::new());
        let mut last = Some(start);
        std::iter::from_fn(move || {
            let vertex = last?;
            let edges = self.edges.borrow_mut().entry(vertex).or_insert_with(|| self.find_edges(vertex).into()).clone();
            queue.extend(edges.iter().filter(|&&next| seen.insert(next)));
            last = queue.pop_front();
            last
        })
    }

    /// The address, without instance keys, of a resource block.
    pub fn address(&self, node: NodeId, position: usize) -> String {
        let node = &self.configuration[node];
        let name = node.module.resources.get_index(position).map(|(name, _)| name.to_string()).unwrap_or_default();
        if node.address.is_empty() { name } else { format!("{}.{name}", node.address) }
    }

    pub fn find(&self, block: &str) -> Option<Vertex> {
        let index = || {
            let blocks = |node: NodeId| (0..self.configuration[node].module.resources.len()).map(move |at| (node, at));
            let blocks = self.configuration.node_ids().flat_map(blocks);
            blocks.map(|(node, at)| (self.address(node, at), Vertex::Resource(node, at))).collect()
        };
        self.by_address.get_or_init(index).get(block).copied()
    }
}

impl Dependencies for Graph {
    fn waits_for(&self, block: &str, other: &str) -> Option<bool> {
        let (start, other) = (self.find(block)?, self.find(other)?);
        let mut awaited = self.awaited.borrow_mut();
        let awaited = awaited.entry(start).or_insert_with(|| self.ancestors(start).collect());
        if awaited.contains(&other) { Some(true) } else { (!awaited.contains(&Vertex::Missing)).then_some(false) }
    }
}
