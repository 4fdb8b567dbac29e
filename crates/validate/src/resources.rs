//! The meta-arguments of resources and module calls, `dynamic` blocks and provisioners.

use ekslint_config::{BuiltIn, Target, is_static};
use ekslint_facts::since::Since;
use ekslint_model::{Fix, Refusal, Rule, Span};
use ekslint_syntax::{Block, Body, Expr, ExprKind, Step, StepKind, Surroundings};

use crate::check::ModuleCheck;
use crate::grammar::{DYNAMIC, PROVISIONERS};

impl<'a> ModuleCheck<'a, '_> {
    pub fn resources(&mut self) {
        for resource in self.module.resources.values().chain(self.module.ephemerals.values()) {
            let block = &resource.block;
            self.block = Some(block);
            self.repetition(block);
            self.depends_on(block);
            self.dynamic_blocks(&block.body);
            if let Some(provider) = block.body.value("provider") {
                self.provider_reference(provider);
            }
            for nested in &block.body.blocks {
                match nested.kind.as_str() {
                    "lifecycle" => self.lifecycle(nested),
                    "provisioner" => self.provisioner(block, nested),
                    "locals" => {
                        let message = format!("a `{}` block cannot hold `locals`", block.kind);
                        self.invalid(nested.header, message, "move the block to the top level of the file");
                    }
                    _ => {}
                }
            }
        }
    }

    pub fn repetition(&mut self, block: &Block) {
        // An override file may add the one to a block that has the other.
        if let Some(count) = block.body.attribute("count")
            && let Some(for_each) = block.body.attribute("for_each")
            && count.name_span.file == for_each.name_span.file
        {
            let refusal = Refusal::new(Rule::InvalidBlock, "a block cannot have both `count` and `for_each`")
                .help("remove `count`; to turn the block off, give `for_each` an empty collection")
                .related(count.name_span, "its `count`");
            self.report(for_each.name_span, refusal);
        }
    }

    pub fn depends_on(&mut self, block: &Block) {
        let Some(list) = block.body.value("depends_on") else { return };
        for entry in self.static_list(list, "depends_on") {
            // Terraform 0.11 quoted the entries, and later releases still accept that.
            if entry.as_str().is_some() {
                continue;
            }
            let reference = self.module.reference(entry);
            let Some(reference) = reference.filter(|reference| is_static(reference.rest)) else {
                let help = "name a whole resource or module, such as aws_iam_role.node or module.vpc";
                self.invalid(entry.span, "an entry of `depends_on` must be a plain reference", help);
                continue;
            };
            let surplus = match reference.target {
                Target::Resource(_) | Target::Ephemeral(_) => without_key(reference.rest),
                // One output of a module may be named.
                Target::Call(_) => without_key(reference.rest).get(1..).unwrap_or_default(),
                Target::Variable(_) | Target::Local(_) => reference.rest,
                _ => continue,
            };
            if let Some(first) = surplus.first() {
                self.surplus_steps(entry, reference.target, first.span);
            }
        }
    }

    fn surplus_steps(&mut self, entry: &Expr, target: Target, first_surplus: Span) {
        let refusal = Refusal::new(Rule::InvalidBlock, "`depends_on` names whole objects, not their attributes");
        let refusal = match target {
            Target::Call(_) => refusal.help("name the module, or an output that reads the resource inside it"),
            _ if self.configuration.is_json(entry.span) => refusal.help("remove the attribute"),
            _ => {
                let fix = Fix::safe("remove the attribute", first_surplus.to(entry.span), "");
                refusal.help("remove the attribute").fix(Some(fix))
            }
        };
        self.report(entry.span, refusal);
    }

    /// The entries of an argument that must be a list in brackets. Anything else is reported, and has no entries.
    pub fn static_list<'e>(&mut self, list: &'e Expr, name: &str) -> &'e [Expr] {
        if !matches!(list.kind, ExprKind::Tuple(_)) {
            let help = format!("write {name} = [ ... ] with each entry spelt out; it cannot be computed");
            self.invalid(list.span, format!("`{name}` must be a list in brackets"), help);
        }
        list.elements()
    }

    /// Checks the form of each `dynamic` block in a body, at any depth.
    pub fn dynamic_blocks(&mut self, body: &Body) {
        for block in &body.blocks {
            if block.kind == "dynamic" {
                self.dynamic_block(block);
            }
            self.dynamic_blocks(&block.body);
        }
    }

    fn dynamic_block(&mut self, block: &Block) {
        self.block_of_kind(block, &DYNAMIC);
        // Any other argument or block has been reported, and is likely the content in the wrong place.
        let is_own = |name: &str| DYNAMIC.shape.arguments.iter().any(|argument| argument.name == name);
        if block.body.blocks.is_empty() && block.body.attributes.iter().all(|argument| is_own(&argument.name)) {
            self.invalid(block.header, "this `dynamic` block lacks `content`", "add a `content` block");
        }
        if let Some(iterator) = block.body.value("iterator")
            && !matches!(iterator.kind, ExprKind::Name(_))
        {
            self.invalid(iterator.span, "`iterator` must be a bare name", "write one word, without quotes");
        }
    }

    fn provisioner(&mut self, resource: &'a Block, provisioner: &'a Block) {
        // A provisioner may be a plugin, so only a name close to a built-in one is taken for a mistake.
        if let [kind] = provisioner.labels.as_slice()
            && !PROVISIONERS.contains(&kind.as_str())
            && self.suggest(kind, PROVISIONERS).is_some_and(|suggestion| suggestion.is_misspelling)
        {
            let refusal = Refusal::new(Rule::InvalidBlock, format!("there is no provisioner `{kind}`"));
            self.unknown_part(refusal, provisioner.header, kind, &PROVISIONERS);
        }
        let when = provisioner.body.value("when").map(|when| &when.kind);
        let is_for_destroy = matches!(when, Some(ExprKind::Name(word) | ExprKind::String(word)) if word == "destroy");
        if !is_for_destroy || !self.has(Since::terraform(0, 13)) {
            return;
        }
        let bodies =
            resource.body.blocks_of("connection").map(|connection| &connection.body).chain([&provisioner.body]);
        let mut outside = None;
        for body in bodies {
            Surroundings::default().walk_body(body, &mut |expr, surroundings| {
                let reference = self.module.free_reference(expr, surroundings);
                if reference.is_some_and(|reference| is_gone_at_destroy(reference.target)) {
                    outside = outside.or(Some(expr.span));
                }
            });
        }
        if let Some(span) = outside {
            let message = "a provisioner that runs on destroy may read only `self`, `count.index` and `each.key`";
            self.invalid(span, message, "store the value in the resource, and read it through `self`");
        }
    }
}

fn is_gone_at_destroy(target: Target) -> bool {
    match target {
        Target::BuiltIn(built_in) => built_in == BuiltIn::EachValue,
        // These are reported as names, or are keywords such as `destroy`.
        Target::Undeclared(_) | Target::Malformed => false,
        _ => true,
    }
}

/// The steps after an instance's key, if they start with one.
fn without_key(steps: &[Step]) -> &[Step] {
    match steps {
        [Step { kind: StepKind::Index(_), .. }, rest @ ..] => rest,
        _ => steps,
    }
}
