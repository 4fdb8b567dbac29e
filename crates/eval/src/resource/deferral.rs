//! Whether Terraform reads a data source while planning, or puts it off until apply.
//!
//! It puts it off if an argument is unknown, or if it waits for a managed resource with a pending change. It waits for
//! the resources that it refers to directly, and for what its `depends_on`, or that of any module around it, names.
//! A named resource counts alone; anything else brings in all that it depends on.

use std::cell::RefCell;

use ekslint_config::NodeId;
use ekslint_model::{Action, Deployment, Mode, ModuleId, SmolStr, Span, Value};
use ekslint_value::Cause;
use rustc_hash::{FxHashMap, FxHashSet};

use super::planned::Fate;
use crate::evaluator::Evaluator;
use crate::expansion::Expansion;
use crate::expression::Scope;
use crate::graph::Vertex;

#[derive(Clone, PartialEq)]
enum Pending {
    No,
    Undecided,
    /// The address of a block with a pending change.
    Yes(SmolStr),
}

pub(crate) struct Deferrals {
    /// The blocks that a plan changes.
    changed: FxHashSet<String>,
    /// For each module with a `depends_on`.
    by_module: RefCell<FxHashMap<NodeId, Pending>>,
}

impl Deferrals {
    pub fn new(plan: Option<&Deployment>) -> Deferrals {
        let resources = plan.iter().flat_map(|plan| plan.all()).filter(|resource| resource.mode == Mode::Managed);
        let changed = resources.filter(|resource| !matches!(resource.action, Action::NoOp | Action::Other));
        Deferrals { changed: changed.map(|resource| resource.block_address()).collect(), by_module: RefCell::default() }
    }
}

impl Scope<'_> {
    pub(super) fn fate_of_read(&self, position: usize, address: &SmolStr, arguments: &Value) -> Fate {
        let (evaluator, node) = (self.evaluator, self.instance.node);
        let (configuration, graph) = (evaluator.configuration(), &evaluator.graph);
        let body = &self.instance.module.resources[position].block.body;
        let mut causes: Vec<(Pending, Option<Span>)> = Vec::new();
        for module in std::iter::successors(Some(node), |&node| Some(configuration[node].caller?.0)) {
            let depends_on = configuration.call_of(module).and_then(|call| call.block.body.attribute("depends_on"));
            let Some((depends_on, (caller, _))) = depends_on.zip(configuration[module].caller) else { continue };
            let known = evaluator.deferrals.by_module.borrow().get(&module).cloned();
            let pending =
                known.unwrap_or_else(|| evaluator.first_pending(graph.named_by(caller, &depends_on.value), None));
            evaluator.deferrals.by_module.borrow_mut().insert(module, pending.clone());
            causes.push((pending, Some(depends_on.span())));
        }
        if let Some(depends_on) = body.attribute("depends_on") {
            let pending = evaluator.first_pending(graph.named_by(node, &depends_on.value), Some(self.instance.id));
            causes.push((pending, Some(depends_on.span())));
        }
        let deferred = |causes: &[(Pending, Option<Span>)]| {
            let deferrals = causes.iter().filter_map(|(pending, depends_on)| match pending {
                Pending::Yes(waits_for) => Some((waits_for.clone(), *depends_on)),
                _ => None,
            });
            let (waits_for, depends_on) =
                deferrals.min_by_key(|(_, span)| !span.is_some_and(|s| configuration.sources.is_users(s)))?;
            Some(Fate::Deferred(Cause::Deferred { data: address.clone(), waits_for, depends_on }))
        };
        // Removing a `depends_on` does not help while an argument is unknown too.
        if let Some(cause) = arguments.find_unknown().and_then(|unknown| unknown.cause().cloned()) {
            return Fate::Deferred(cause);
        }
        if let Some(fate) = deferred(&causes) {
            return fate;
        }
        let mut direct = graph.body_references(node, body);
        // With a condition of its own, it waits for everything that it depends on.
        if body.blocks_of("lifecycle").all(|rules| rules.body.blocks.is_empty()) {
            direct.retain(|vertex| matches!(vertex, Vertex::Resource(..)));
        }
        causes.push((evaluator.first_pending(direct, Some(self.instance.id)), None));
        let is_open = causes.iter().any(|(pending, _)| *pending == Pending::Undecided);
        deferred(&causes).unwrap_or(if is_open { Fate::Open } else { Fate::Read })
    }
}

impl Evaluator<'_> {
    /// Among the blocks of the instance `from`, only its own instances count.
    fn first_pending(&self, named: Vec<Vertex>, from: Option<ModuleId>) -> Pending {
        let behind = |&vertex: &Vertex| {
            let is_alone = matches!(vertex, Vertex::Resource(..));
            std::iter::once(vertex).chain((!is_alone).then(|| self.graph.ancestors(vertex)).into_iter().flatten())
        };
        let mut answer = Pending::No;
        for vertex in named.iter().flat_map(behind) {
            match vertex {
                Vertex::Missing => answer = Pending::Undecided,
                Vertex::Resource(node, position) => match self.pending(node, position, from) {
                    Pending::No => {}
                    Pending::Undecided => answer = Pending::Undecided,
                    yes => return yes,
                },
                _ => {}
            }
        }
        answer
    }

    fn pending(&self, node: NodeId, position: usize, from: Option<ModuleId>) -> Pending {
        let block = &self.configuration()[node].module.resources[position].block;
        if block.kind == "data" {
            return Pending::No;
        }
        let address = self.graph.address(node, position);
        match self.setting.plan {
            _ if self.deferrals.changed.contains(&address) => return Pending::Yes(address.into()),
            Some(plan) if !plan.unlisted.any_type => return Pending::No,
            _ => {}
        }
        let own = from.filter(|&from| self.instance(from).node == node);
        let (modules, mut is_open) = own.map_or_else(|| self.instances_of(node), |own| (vec![own], false));
        for instance in modules.into_iter().map(|id| self.instance(id)) {
            let Ok(expansion) = Scope::new(self, &instance).expansion(position) else { return Pending::Undecided };
            is_open |= matches!(expansion, Expansion::Undecided(_));
            for member in expansion.members() {
                let name = format_args!("{}.{}", block.labels[0], block.labels[1]);
                match self.setting.plan.and_then(|plan| plan.find(&instance.qualify(name, &member.key))) {
                    None => return Pending::Yes(address.into()),
                    Some(existing) => is_open |= existing.action == Action::Other,
                }
            }
        }
        if is_open { Pending::Undecided } else { Pending::No }
    }

    /// A module's instances, and whether there may be more.
    fn instances_of(&self, node: NodeId) -> (Vec<ModuleId>, bool) {
        let Some((caller, position)) = self.configuration()[node].caller else { return (vec![ModuleId::ROOT], false) };
        let ((callers, mut is_open), mut ids) = (self.instances_of(caller), Vec::new());
        for caller in callers.into_iter().map(|id| self.instance(id)) {
            let Ok(called) = Scope::new(self, &caller).called(position) else { return (Vec::new(), true) };
            is_open |= matches!(called.expansion, Expansion::Undecided(_));
            ids.extend(&called.ids);
        }
        (ids, is_open)
    }
}
