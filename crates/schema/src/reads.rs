//! Checks the attributes that references name, as far as Terraform does before it evaluates anything. So these fail
//! even inside `try`, or in a branch that is not taken.

use std::sync::Arc;

use ekslint_config::{Module, NodeId, Repetition, Target};
use ekslint_facts::schema::{Nesting, ProviderSchema, Schema, Shape};
use ekslint_facts::spelling::nearest;
use ekslint_model::Span;
use ekslint_syntax::{Block, Expr, ExprKind, Step, StepKind};

use crate::dynamic;
use crate::fault::{Fault, Problem, WrittenAs, join};
use crate::reporter::{Place, Reporter};
use crate::subject::Subject;

pub fn check(reporter: &mut Reporter) {
    let configuration = reporter.configuration;
    for node in configuration.distinct_nodes() {
        let module = &configuration[node].module;
        let subjects = module.resources.values().map(|resource| Subject::of(module, &resource.block)).collect();
        let mut reader = Reader { reporter, node, module, subjects };
        for local in module.locals.values() {
            reader.expression(&local.value, &[]);
        }
        // The addresses in the other kinds of block are not reads, and an unused provider block is never looked at.
        for block in module.blocks() {
            if matches!(block.kind.as_str(), "resource" | "data" | "ephemeral" | "module" | "output" | "check") {
                reader.block(block, &mut Vec::new());
            }
        }
        for position in 0..module.resources.len() {
            reader.ignored_changes(position);
        }
    }
}

struct Reader<'r, 'a> {
    reporter: &'r mut Reporter<'a>,
    node: NodeId,
    module: &'a Module,
    /// For each of the module's resources.
    subjects: Vec<Option<Subject<'a>>>,
}

/// One step of a reference that needs no evaluation.
struct Access<'a> {
    /// None for a position in a list.
    name: Option<&'a str>,
    is_bracketed: bool,
    span: Span,
}

impl<'a> Reader<'_, 'a> {
    fn block(&mut self, block: &'a Block, enclosing: &mut Vec<&'a Block>) {
        for argument in &block.body.attributes {
            if !matches!(argument.name.as_str(), "depends_on" | "ignore_changes" | "provider" | "providers") {
                self.expression(&argument.value, enclosing);
            }
        }
        enclosing.push(block);
        for nested in &block.body.blocks {
            self.block(nested, enclosing);
        }
        enclosing.pop();
    }

    fn expression(&mut self, expr: &'a Expr, enclosing: &[&Block]) {
        expr.for_each_reference(&mut |first, steps| {
            let reference = self.module.resolve(first, steps);
            let Target::Resource(position) = reference.target else { return };
            let mut accesses = accesses(reference.rest);
            // A key that is missing or out of place is a fault of the reference, whatever the schema is.
            let has_key = accesses.first().is_some_and(|access| access.is_bracketed);
            let is_repeated = !matches!(self.module.resources[position].repetition(), Repetition::Single);
            if has_key != is_repeated || enclosing.iter().any(|block| block.iterator_name() == Some(first)) {
                return;
            }
            accesses.drain(..usize::from(has_key));
            self.check(position, &accesses, enclosing);
        });
    }

    fn ignored_changes(&mut self, position: usize) {
        let lifecycles = self.module.resources[position].block.body.blocks_of("lifecycle");
        for entry in lifecycles.filter_map(|rules| rules.body.value("ignore_changes")).flat_map(Expr::elements) {
            let Some((first, steps)) = entry.as_reference() else { continue };
            if first == "all" && steps.is_empty() {
                self.all_in_list(position, entry.span);
                continue;
            }
            let span = Span { end: steps.first().map_or(entry.span.end, |step| step.span.start), ..entry.span };
            let mut all = vec![Access { name: Some(first), is_bracketed: false, span }];
            all.extend(accesses(steps));
            self.check(position, &all, &[]);
        }
    }

    fn all_in_list(&mut self, position: usize, span: Span) {
        let Some(subject) = &self.subjects[position] else { return };
        let Some(selection) = self.reporter.selection(&subject.provider) else { return };
        let faults_in = |release: ProviderSchema| {
            if subject.schema_in(release)?.members.contains_key("all") {
                return Some(Vec::new());
            }
            Some(vec![Fault::new(Problem::AllInList, "all", span)])
        };
        self.reporter.report(Place::Read(self.node), subject, &selection, faults_in);
    }

    fn check(&mut self, position: usize, accesses: &[Access], enclosing: &[&Block]) {
        let Some(subject) = &self.subjects[position] else { return };
        let Some(selection) = self.reporter.selection(&subject.provider) else { return };
        let faults_in = |release: ProviderSchema| {
            let fault = follow(subject.schema_in(release)?, accesses);
            let is_checked =
                |_: &Fault| !enclosing.iter().any(|block| dynamic::may_never_be_checked(self.module, block));
            Some(fault.into_iter().filter(is_checked).collect())
        };
        self.reporter.report(Place::Read(self.node), subject, &selection, faults_in);
    }
}

/// The steps up to the first splat or computed key.
fn accesses(steps: &[Step]) -> Vec<Access<'_>> {
    let mut accesses = Vec::new();
    for step in steps {
        let is_bracketed = match &step.kind {
            StepKind::Attribute(_) => false,
            StepKind::Index(key) if matches!(key.kind, ExprKind::Number(_) | ExprKind::String(_)) => true,
            _ => break,
        };
        accesses.push(Access { name: step.name(), is_bracketed, span: step.span });
    }
    accesses
}

fn follow(schema: Arc<Schema>, accesses: &[Access]) -> Option<Fault> {
    let mut shape = Shape::Object(schema);
    let mut path = String::new();
    for access in accesses {
        shape = match (&shape, access.name) {
            (Shape::Any, _) => return None,
            (Shape::Map(element), _) => Shape::clone(element),
            (Shape::List(element), key) if access.is_bracketed && key.is_none_or(is_position) => Shape::clone(element),
            (Shape::Object(schema) | Shape::Attributes(schema), Some(name)) => {
                path = join(&path, name);
                let Some(member) = schema.members.get(name) else {
                    let nearest = nearest(name, schema.members.keys().map(String::as_str)).map(String::from);
                    return Some(Fault::new(
                        Problem::UnknownName { written_as: WrittenAs::Read, nearest },
                        path,
                        access.span,
                    ));
                };
                as_value(&member.shape)
            }
            _ => return Some(Fault::new(Problem::WrongStep(shape), path, access.span)),
        };
    }
    None
}

/// Terraform converts a key such as `"0"` to a number.
fn is_position(key: &str) -> bool {
    key.parse::<f64>().is_ok()
}

/// The shape of what a reference to a member gives.
fn as_value(shape: &Shape) -> Shape {
    let Shape::Blocks(blocks) = shape else { return shape.clone() };
    let object = Shape::Object(blocks.schema.clone());
    match blocks.nesting {
        Nesting::Single => object,
        Nesting::List => Shape::List(Box::new(object)),
        Nesting::Set => Shape::Set(Box::new(object)),
        Nesting::Map => Shape::Map(Box::new(object)),
    }
}
