//! Checks how a block is written: its names, its nesting and what it leaves out.

use std::borrow::Cow;
use std::collections::BTreeMap;

use ekslint_config::Module;
use ekslint_facts::schema::{BlockKind, Member, Nesting, Schema, Shape, Usage};
use ekslint_facts::spelling::{is_near_miss, nearest};
use ekslint_model::Span;
use ekslint_syntax::{Attribute, Block, Body, ExprKind};

use crate::fault::{Fault, MOST_FAULTS_IN_A_BLOCK, Problem, WrittenAs, join};
use crate::subject::Subject;
use crate::{dynamic, json};

/// Terraform's block for arguments whose names it would otherwise take for its own.
const ESCAPE_BLOCK: &str = "_";
const META_ARGUMENTS: [&str; 4] = ["count", "depends_on", "for_each", "provider"];
const META_BLOCKS: [&str; 2] = ["lifecycle", "provisioner"];

pub fn faults(module: &Module, subject: &Subject, schema: &Schema, is_json: bool) -> Vec<Fault> {
    let mut checker = Checker { module, kind: subject.kind, is_json, faults: Vec::new() };
    checker.body(&subject.block.body, subject.block.header, schema, "");
    checker.faults
}

struct Checker<'a> {
    module: &'a Module,
    kind: BlockKind,
    is_json: bool,
    faults: Vec<Fault>,
}

/// How one member is written in a body.
#[derive(Default)]
struct Written<'a> {
    argument: Option<&'a Attribute>,
    blocks: Vec<Cow<'a, Block>>,
}

impl Checker<'_> {
    fn add(&mut self, problem: Problem, path: String, span: Span) {
        if self.faults.len() < MOST_FAULTS_IN_A_BLOCK {
            self.faults.push(Fault::new(problem, path, span));
        }
    }

    fn body(&mut self, body: &Body, header: Span, schema: &Schema, path: &str) {
        let written = self.written(body, schema, path);
        let mut misspelt = Vec::new();
        for (name, part) in &written {
            if self.faults.len() == MOST_FAULTS_IN_A_BLOCK {
                return;
            }
            if let Some(member) = schema.members.get(*name) {
                self.member(name, part, member, path);
            } else if *name != ESCAPE_BLOCK {
                let unused = schema
                    .members
                    .iter()
                    .filter(|(name, member)| member.usage != Usage::ReadOnly && !written.contains_key(name.as_str()));
                let mut meant = nearest(name, unused.map(|(name, _)| name.as_str()));
                if path.is_empty() && !meant.is_some_and(|meant| is_near_miss(name, meant)) {
                    meant = self.misspelt_meta_argument(name, part, body).or(meant);
                }
                misspelt.extend(meant);
                self.unknown(part, meant, join(path, name));
            }
        }
        // Terraform asks for a provider's own arguments, or takes them from the environment.
        let is_provider = path.is_empty() && self.kind == BlockKind::Provider;
        if is_provider || written.contains_key(ESCAPE_BLOCK) {
            return;
        }
        self.missing(schema, |name| written.contains_key(name) || misspelt.contains(&name), path, header);
    }

    /// The name of Terraform's own that `name` is one slip away from.
    fn misspelt_meta_argument(&self, name: &str, part: &Written, body: &Body) -> Option<&'static str> {
        if self.kind == BlockKind::Provider {
            return None;
        }
        // `mount` is one letter from `count`, and is likelier to be a new argument of the provider.
        let is_meant = |own: &&str| name.to_lowercase().starts_with(&own[..1]) && is_near_miss(name, own);
        if part.argument.is_none() {
            return META_BLOCKS.into_iter().filter(|own| self.kind.reserves(own)).find(is_meant);
        }
        META_ARGUMENTS.into_iter().filter(|own| body.attribute(own).is_none()).find(is_meant)
    }

    fn missing(&mut self, schema: &Schema, is_there: impl Fn(&str) -> bool, path: &str, header: Span) {
        let mut arguments = Vec::new();
        let mut blocks = Vec::new();
        for (name, member) in &schema.members {
            if member.usage == Usage::Required && !is_there(name) {
                let list = if matches!(member.shape, Shape::Blocks(_)) { &mut blocks } else { &mut arguments };
                list.push(join(path, name));
            }
        }
        if let Some(first) = arguments.first().or(blocks.first()).cloned() {
            self.add(Problem::Missing { arguments, blocks }, first, header);
        }
    }

    fn written<'a>(&self, body: &'a Body, schema: &Schema, path: &str) -> BTreeMap<&'a str, Written<'a>> {
        let mut written: BTreeMap<&str, Written> = BTreeMap::new();
        for argument in &body.attributes {
            let part = written.entry(&argument.name).or_default();
            let shape = schema.members.get(argument.name.as_str()).map(|member| &member.shape);
            if self.is_json
                && matches!(shape, Some(Shape::Blocks(_)))
                && let Some(blocks) = json::blocks(argument)
            {
                part.blocks.extend(blocks.into_iter().map(Cow::Owned));
            } else {
                part.argument = Some(argument);
            }
        }
        for block in &body.blocks {
            written.entry(block.generated_kind()).or_default().blocks.push(Cow::Borrowed(block));
        }
        // A `dynamic` block with no label is malformed, which is not a matter of the schema.
        written.retain(|name, _| *name != "dynamic" && !(path.is_empty() && self.kind.reserves(name)));
        written
    }

    fn unknown(&mut self, part: &Written, meant: Option<&str>, path: String) {
        let nearest = meant.map(String::from);
        if let Some(argument) = part.argument {
            self.add(Problem::UnknownName { written_as: WrittenAs::Argument, nearest }, path, argument.name_span);
        } else if let Some(block) = part.blocks.first() {
            self.add(Problem::UnknownName { written_as: WrittenAs::Block, nearest }, path, block.header);
        }
    }

    fn member(&mut self, name: &str, part: &Written, member: &Member, block_path: &str) {
        let path = || join(block_path, name);
        if let Some(argument) = part.argument {
            if matches!(member.shape, Shape::Blocks(_)) {
                let is_braced = !self.is_json && matches!(argument.value.kind, ExprKind::Object(_));
                let between =
                    Span { start: argument.name_span.end, end: argument.value.span.start, ..argument.name_span };
                self.add(
                    Problem::BlockAsArgument { equals_sign: is_braced.then_some(between) },
                    path(),
                    argument.name_span,
                );
                return;
            }
            if member.shape.block_schema().is_some()
                && let Some(block) = part.blocks.first()
            {
                self.add(Problem::WrittenBothWays, path(), block.header);
                return;
            }
        }
        let Some(first) = part.blocks.first() else { return };
        let Some(nested) = member.shape.block_schema() else {
            let is_mapping = matches!(member.shape, Shape::Map(_) | Shape::Object(_) | Shape::Attributes(_));
            let is_plain = first.labels.is_empty() && first.body.blocks.is_empty() && part.blocks.len() == 1;
            // The parser takes a few well-known names for blocks in JSON, where an object may just as well be a value.
            if !self.is_json || !first.labels.is_empty() {
                self.add(Problem::ArgumentAsBlock { takes_braces: is_mapping && is_plain }, path(), first.header);
            }
            return;
        };
        if member.usage == Usage::ReadOnly {
            self.add(Problem::ReadOnly, path(), first.header);
            return;
        }
        let has_labels = matches!(&member.shape, Shape::Blocks(blocks) if blocks.nesting == Nesting::Map);
        // In JSON a label is one more level of objects, which would be mistaken for the block's body.
        if has_labels && self.is_json {
            return;
        }
        self.count(part, &member.shape, &path());
        for block in &part.blocks {
            self.block(block, usize::from(has_labels), nested, &path());
        }
    }

    /// The number of blocks that a `dynamic` one gives is checked with the values.
    fn count(&mut self, part: &Written, shape: &Shape, path: &str) {
        let Shape::Blocks(blocks) = shape else { return };
        let plain: Vec<&Cow<Block>> = part.blocks.iter().filter(|block| block.kind != "dynamic").collect();
        // Equal blocks in a set count as one.
        if blocks.nesting != Nesting::Set
            && let Some(most) = blocks.most
            && let Some(extra) = plain.get(most)
        {
            self.add(Problem::TooManyBlocks(most), path.to_owned(), extra.header);
        } else if plain.len() == part.blocks.len() && plain.len() < blocks.least {
            self.add(Problem::TooFewBlocks(blocks.least), path.to_owned(), plain[0].header);
        }
    }

    fn block(&mut self, block: &Block, labels: usize, schema: &Schema, path: &str) {
        if block.kind != "dynamic" {
            if block.labels.len() != labels {
                self.add(Problem::WrongLabels { expected: labels }, path.to_owned(), block.header);
            }
            self.body(&block.body, block.header, schema, path);
            return;
        }
        let Some(content) = block.body.blocks_of("content").next() else { return };
        let before = self.faults.len();
        self.body(&content.body, content.header, schema, path);
        if self.faults.len() > before && dynamic::may_never_be_checked(self.module, block) {
            self.faults.truncate(before);
        }
    }
}
