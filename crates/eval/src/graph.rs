//! What waits for what, from the references alone, as Terraform orders its work.

use std::cell::{OnceCell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Arc;

use ekslint_config::{Configuration, NodeId, Target};
use ekslint_model::Dependencies;
use ekslint_syntax::{Body, Expr, Step};
use rustc_hash::{FxHashMap, FxHashSet};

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
    configuration: Arc<Configuration>,
    edges: RefCell<FxHashMap<Vertex, Rc<[Vertex]>>>,
    /// By their start. Each goes on from where the last question about that vertex left it.
    searches: RefCell<FxHashMap<Vertex, Search>>,
    by_address: OnceCell<FxHashMap<String, Vertex>>,
}

impl Graph {
    pub fn new(configuration: Arc<Configuration>) -> Graph {
        Graph { configuration, edges: RefCell::default(), searches: RefCell::default(), by_address: OnceCell::new() }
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
        let reference = module.resolve(first, steps);
        match reference.target {
            Target::Variable(position) => Some(Vertex::Variable(node, position)),
            Target::Local(position) => Some(Vertex::Local(node, position)),
            Target::Resource(position) => Some(Vertex::Resource(node, position)),
            Target::Call(position) => {
                let Ok(child) = self.configuration[node].children[position] else { return Some(Vertex::Missing) };
                let name = module.calls[position].output_step(reference.rest).and_then(Step::name);
                let output = name.and_then(|name| self.configuration[child].module.outputs.get_index_of(name));
                Some(output.map_or(Vertex::End(child), |output| Vertex::Output(child, output)))
            }
            _ => None,
        }
    }

    pub fn body_references(&self, node: NodeId, body: &Body) -> Vec<Vertex> {
        let mut found = body.value("depends_on").map(|named| self.named_by(node, named)).unwrap_or_default();
        body.for_each_value(&mut |expr| found.extend(self.references(node, expr)));
        found
    }

    /// What a vertex waits for directly.
    fn find_edges(&self, vertex: Vertex) -> Vec<Vertex> {
        let module = |node: NodeId| &self.configuration[node].module;
        let after_start = |node: NodeId, mut edges: Vec<Vertex>| {
            edges.push(Vertex::Start(node));
            edges
        };
        match vertex {
            Vertex::Variable(node, position) => after_start(node, self.argument_edges(node, position)),
            Vertex::Local(node, position) => {
                after_start(node, self.references(node, &module(node).locals[position].value))
            }
            Vertex::Output(node, position) => {
                after_start(node, self.body_references(node, &module(node).outputs[position].body))
            }
            Vertex::Provider(node, position) => {
                after_start(node, self.body_references(node, &module(node).providers[position].body))
            }
            Vertex::Resource(node, position) => after_start(node, self.resource_edges(node, position)),
            Vertex::Start(node) => match self.configuration[node].caller {
                Some((caller, position)) => after_start(caller, self.call_edges(caller, position)),
                None => Vec::new(),
            },
            Vertex::End(node) => after_start(node, self.contents(node)),
            Vertex::Missing => Vec::new(),
        }
    }

    /// What the argument for a module's variable refers to.
    fn argument_edges(&self, node: NodeId, variable: usize) -> Vec<Vertex> {
        let Some((caller, position)) = self.configuration[node].caller else { return Vec::new() };
        let name = &self.configuration[node].module.variables[variable].labels[0];
        let argument = self.configuration[caller].module.calls[position].block.body.value(name);
        argument.map(|argument| self.references(caller, argument)).unwrap_or_default()
    }

    fn resource_edges(&self, node: NodeId, position: usize) -> Vec<Vertex> {
        let block = &self.configuration[node].module.resources[position].block;
        let mut edges = self.body_references(node, &block.body);
        if let Some(provider) = self.configuration.provider_of(node, block)
            && let Some(position) = provider.position
        {
            edges.push(Vertex::Provider(provider.node, position));
        }
        edges
    }

    fn call_edges(&self, caller: NodeId, position: usize) -> Vec<Vertex> {
        let body = &self.configuration[caller].module.calls[position].block.body;
        let written = ["count", "for_each", "depends_on"].into_iter().filter_map(|name| body.value(name));
        written.flat_map(|expr| self.named_by(caller, expr)).collect()
    }

    fn contents(&self, node: NodeId) -> Vec<Vertex> {
        let module = &self.configuration[node].module;
        let resources = (0..module.resources.len()).map(|position| Vertex::Resource(node, position));
        let variables = (0..module.variables.len()).map(|position| Vertex::Variable(node, position));
        let outputs = (0..module.outputs.len()).map(|position| Vertex::Output(node, position));
        let children = self.configuration[node].children.iter().map(|child| child.map_or(Vertex::Missing, Vertex::End));
        resources.chain(variables).chain(outputs).chain(children).collect()
    }

    /// Everything that a vertex waits for, directly or not, nearest first. It is lazy, since most searches end early.
    pub fn ancestors(&self, start: Vertex) -> impl Iterator<Item = Vertex> {
        let mut search = Search::starting_at(start);
        std::iter::from_fn(move || search.advance(self))
    }

    /// The address, without instance keys, of a resource block.
    pub fn address(&self, node: NodeId, position: usize) -> String {
        let node = &self.configuration[node];
        let name = node.module.resources.get_index(position).map(|(name, _)| name.to_string()).unwrap_or_default();
        if node.address.is_empty() { name } else { format!("{}.{name}", node.address) }
    }

    /// The resource block at an address without instance keys.
    pub fn find(&self, block: &str) -> Option<Vertex> {
        let by_address = self.by_address.get_or_init(|| {
            let mut by_address = FxHashMap::default();
            for node in self.configuration.node_ids() {
                for position in 0..self.configuration[node].module.resources.len() {
                    by_address.insert(self.address(node, position), Vertex::Resource(node, position));
                }
            }
            by_address
        });
        by_address.get(block).copied()
    }
}

impl Dependencies for Graph {
    fn waits_for(&self, block: &str, other: &str) -> Option<bool> {
        let start = self.find(block)?;
        let other = self.find(other)?;
        let mut searches = self.searches.borrow_mut();
        let search = searches.entry(start).or_insert_with(|| Search::starting_at(start));
        // Finding edges means walking expressions, so the search goes no further than the answer needs.
        while !search.has_found(other) {
            if search.advance(self).is_none() {
                return if search.has_found(Vertex::Missing) { None } else { Some(false) };
            }
        }
        Some(true)
    }
}

/// A breadth-first search for what one vertex waits for.
struct Search {
    start: Vertex,
    seen: FxHashSet<Vertex>,
    queue: VecDeque<Vertex>,
    /// The vertex whose edges are followed next. None once the search is over.
    current: Option<Vertex>,
}

impl Search {
    fn starting_at(start: Vertex) -> Search {
        Search { start, seen: FxHashSet::from_iter([start]), queue: VecDeque::new(), current: Some(start) }
    }

    /// Gives the next nearest vertex.
    fn advance(&mut self, graph: &Graph) -> Option<Vertex> {
        let vertex = self.current?;
        let edges = graph.edges.borrow_mut().entry(vertex).or_insert_with(|| graph.find_edges(vertex).into()).clone();
        self.queue.extend(edges.iter().filter(|&&next| self.seen.insert(next)));
        self.current = self.queue.pop_front();
        self.current
    }

    fn has_found(&self, vertex: Vertex) -> bool {
        vertex != self.start && self.seen.contains(&vertex)
    }
}
