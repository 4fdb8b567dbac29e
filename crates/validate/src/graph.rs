//! What waits for what across the tree of modules, as Terraform orders its work. Every branch of every expression counts.

use std::sync::Arc;

use ekslint_config::{Call, Configuration, Module, NodeId, Repetition, is_literal};
use ekslint_model::{SmolStr, Span};
use ekslint_syntax::{Step, StepKind};
use rustc_hash::FxHashMap;
use smol_str::format_smolstr;

use crate::check::block_address;
use crate::providers::ProviderUses;

/// Something in a module that Terraform evaluates as one. Each number is a position in the module's table of that kind.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Item<'a> {
    /// With its validations.
    Variable(usize),
    Local(usize),
    Output(usize),
    Resource(usize),
    Ephemeral(usize),
    Provider(usize),
    /// A call's `count`, `for_each` and `depends_on`, which everything in the called module waits for.
    CallStart(usize),
    Input {
        call: usize,
        name: &'a str,
    },
    /// Everything in the called module.
    CallEnd(usize),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Awaited<'a> {
    Item(Item<'a>),
    Output { call: usize, name: SmolStr },
}

impl<'a> Awaited<'a> {
    /// What a reference to a call waits for. Terraform sees one output only if no step before it is computed.
    pub fn of_call(position: usize, call: &Call, steps: &[Step]) -> Awaited<'a> {
        let output = match (call.repetition(), steps) {
            (Repetition::Single, [output, ..]) => Some(output),
            (_, [Step { kind: StepKind::Index(key), .. }, output, ..]) if is_literal(key) => Some(output),
            _ => None,
        };
        match output.map(|step| &step.kind) {
            Some(StepKind::Attribute(name)) => Awaited::Output { call: position, name: name.clone() },
            _ => Awaited::Item(Item::CallEnd(position)),
        }
    }
}

/// One reference.
#[derive(Debug)]
pub(crate) struct Use<'a> {
    pub awaited: Awaited<'a>,
    pub span: Span,
    pub is_depends_on: bool,
}

/// The references of each item in one module.
pub(crate) type Uses<'a> = FxHashMap<Item<'a>, Vec<Use<'a>>>;

/// An item at one place in the tree of calls.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Vertex<'a> {
    pub node: NodeId,
    pub item: Item<'a>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Edge<'a> {
    pub to: Vertex<'a>,
    /// The reference that makes it. None for one that follows from how modules and providers work.
    pub span: Option<Span>,
    pub is_depends_on: bool,
}

pub(crate) struct Graph<'a> {
    pub configuration: &'a Configuration,
    /// By each module's address in memory, which the nodes of one folder share.
    uses: FxHashMap<*const Module, Uses<'a>>,
    providers: &'a ProviderUses,
}

impl<'a> Graph<'a> {
    pub fn new(configuration: &'a Configuration, providers: &'a ProviderUses) -> Graph<'a> {
        Graph { configuration, uses: FxHashMap::default(), providers }
    }

    pub fn add_module(&mut self, node: NodeId, uses: Uses<'a>) {
        self.uses.insert(Arc::as_ptr(&self.configuration[node].module), uses);
    }

    /// A node's own items, apart from its providers and the parts of its calls, which these lead to.
    pub fn items(&self, node: NodeId) -> impl Iterator<Item = Vertex<'a>> + use<'a> {
        let module = &self.configuration[node].module;
        let resources = (0..module.resources.len()).map(Item::Resource);
        let ephemerals = (0..module.ephemerals.len()).map(Item::Ephemeral);
        let calls = (0..module.calls.len()).map(Item::CallEnd);
        let outputs = (0..module.outputs.len()).map(Item::Output);
        let locals = (0..module.locals.len()).map(Item::Local);
        let variables = (0..module.variables.len()).map(Item::Variable);
        let items = resources.chain(ephemerals).chain(calls).chain(outputs).chain(locals).chain(variables);
        items.map(move |item| Vertex { node, item })
    }

    pub fn edges(&self, vertex: Vertex<'a>) -> Vec<Edge<'a>> {
        let mut edges = Vec::new();
        let uses = self.uses.get(&Arc::as_ptr(&self.configuration[vertex.node].module));
        for written in uses.and_then(|uses| uses.get(&vertex.item)).into_iter().flatten() {
            let to = self.awaited(vertex.node, &written.awaited);
            edges.push(Edge { to, span: Some(written.span), is_depends_on: written.is_depends_on });
        }
        self.for_each_implied(vertex, &mut |to| edges.push(Edge { to, span: None, is_depends_on: false }));
        edges
    }

    fn awaited(&self, node: NodeId, awaited: &Awaited<'a>) -> Vertex<'a> {
        match awaited {
            Awaited::Item(item) => Vertex { node, item: *item },
            Awaited::Output { call, name } => {
                if let Ok(child) = self.configuration[node].children[*call]
                    && let Some(output) = self.configuration[child].module.outputs.get_index_of(name)
                {
                    return Vertex { node: child, item: Item::Output(output) };
                }
                // Whatever the output reads, it waits for the start of its module.
                Vertex { node, item: Item::CallStart(*call) }
            }
        }
    }

    /// What a vertex waits for without naming it.
    fn for_each_implied(&self, Vertex { node, item }: Vertex<'a>, visit: &mut dyn FnMut(Vertex<'a>)) {
        let module: &'a Module = &self.configuration[node].module;
        if let Some((caller, call)) = self.configuration[node].caller {
            visit(Vertex { node: caller, item: Item::CallStart(call) });
            if let Item::Variable(position) = item {
                visit(Vertex { node: caller, item: Item::Input { call, name: &module.variables[position].labels[0] } });
            }
        }
        match item {
            Item::Resource(position) => {
                if let Some(provider) = self.providers.of_resource(node, position) {
                    visit(Vertex { node: provider.node, item: Item::Provider(provider.position) });
                }
            }
            Item::CallEnd(call) => {
                visit(Vertex { node, item: Item::CallStart(call) });
                for input in module.calls[call].inputs() {
                    visit(Vertex { node, item: Item::Input { call, name: &input.name } });
                }
                if let Ok(child) = self.configuration[node].children[call] {
                    self.items(child).for_each(visit);
                }
            }
            _ => {}
        }
    }

    /// The address of the block or local that holds a vertex, within its module.
    pub fn block_address(&self, vertex: Vertex) -> SmolStr {
        let module = &self.configuration[vertex.node].module;
        match vertex.item {
            Item::Local(position) => format_smolstr!("local.{}", module.locals[position].name),
            Item::Variable(position) => block_address(&module.variables[position]),
            Item::Output(position) => block_address(&module.outputs[position]),
            Item::Resource(position) => block_address(&module.resources[position].block),
            Item::Ephemeral(position) => block_address(&module.ephemerals[position].block),
            Item::Provider(position) => block_address(&module.providers[position]),
            Item::CallStart(call) | Item::CallEnd(call) | Item::Input { call, .. } => {
                block_address(&module.calls[call].block)
            }
        }
    }

    /// How a message names a vertex.
    pub fn name(&self, vertex: Vertex) -> SmolStr {
        let address = self.configuration[vertex.node].qualify(&self.block_address(vertex));
        match vertex.item {
            Item::Input { name, .. } => format_smolstr!("{address}.var.{name}"),
            _ => address,
        }
    }
}
