//! Walks every expression of a module once. It checks each reference and call, and records what waits for what.

use ekslint_config::{Reference, Repetition, Target, is_literal, is_static};
use ekslint_model::{Fix, Refusal, Rule, Span};
use ekslint_syntax::{Attribute, Block, Expr, ExprKind, Step, StepKind, Surroundings, parse_expression};

use crate::check::{ModuleCheck, block_address};
use crate::fault::Fails;
use crate::functions::when_evaluation_fails;
use crate::graph::{Awaited, Item, Use, Uses};
use crate::providers::ProviderUses;

/// What the block around an expression provides, and when Terraform looks at the expression.
#[derive(Clone, Copy)]
pub(crate) struct Context<'a> {
    /// What waits for the names in it.
    item: Option<Item<'a>>,
    pub has_count: bool,
    pub has_each: bool,
    pub has_self: bool,
    /// Of a fault in a name.
    pub fails: Fails,
    is_depends_on: bool,
    /// Here a resource may name itself.
    allows_own_name: bool,
}

impl<'a> Context<'a> {
    fn of(item: Option<Item<'a>>) -> Context<'a> {
        Context {
            item,
            has_count: false,
            has_each: false,
            has_self: false,
            fails: Fails::Always,
            is_depends_on: false,
            allows_own_name: false,
        }
    }

    /// The context of a block's arguments, apart from its `count` and `for_each`.
    fn inside(self, block: &Block) -> Context<'a> {
        let body = &block.body;
        Context { has_count: body.value("count").is_some(), has_each: body.value("for_each").is_some(), ..self }
    }
}

struct Walk<'a, 'f, 'c> {
    check: &'c mut ModuleCheck<'a, 'f>,
    uses: Uses<'a>,
}

impl<'a> ModuleCheck<'a, '_> {
    pub fn names(&mut self, provider_uses: &ProviderUses) -> Uses<'a> {
        let module = self.module;
        let mut walk = Walk { check: self, uses: Uses::default() };
        walk.check.block = None;
        for (position, local) in module.locals.values().enumerate() {
            walk.value(&local.value, Context::of(Some(Item::Local(position))));
        }
        for (position, variable) in module.variables.values().enumerate() {
            walk.check.block = Some(&variable.block);
            for validation in variable.validations() {
                walk.nested(validation, Context::of(Some(Item::Variable(position))));
            }
        }
        for (position, output) in module.outputs.values().enumerate() {
            walk.output(&output.block, Context::of(Some(Item::Output(position))));
        }
        for (position, resource) in module.resources.values().enumerate() {
            walk.check.block = Some(&resource.block);
            walk.resource(&resource.block, Context::of(Some(Item::Resource(position))));
        }
        for (position, resource) in module.ephemerals.values().enumerate() {
            walk.check.block = Some(&resource.block);
            walk.resource(&resource.block, Context::of(Some(Item::Ephemeral(position))));
        }
        for (position, call) in module.calls.values().enumerate() {
            walk.call(position, &call.block);
        }
        for (position, provider) in module.providers.iter().enumerate() {
            // Terraform never evaluates a configuration that no resource uses.
            let fails = if provider_uses.is_used(provider.header) { Fails::Always } else { Fails::Never };
            walk.provider(provider, Context { fails, ..Context::of(Some(Item::Provider(position))) });
        }
        for block in &module.other_blocks {
            walk.other_block(block);
        }
        walk.uses
    }
}

impl<'a> Walk<'a, '_, '_> {
    fn output(&mut self, block: &'a Block, context: Context<'a>) {
        self.check.block = Some(block);
        if let Some(value) = block.body.value("value") {
            self.value(value, context);
        }
        if let Some(list) = block.body.value("depends_on") {
            self.depends_on(list, context);
        }
        for precondition in block.body.blocks_of("precondition") {
            self.nested(precondition, context);
        }
    }

    fn resource(&mut self, block: &'a Block, outside: Context<'a>) {
        let inside = outside.inside(block);
        for argument in &block.body.attributes {
            match argument.name.as_str() {
                "count" | "for_each" => self.value(&argument.value, outside),
                "depends_on" => self.depends_on(&argument.value, outside),
                "provider" | "lifecycle" => {}
                _ => self.value(&argument.value, inside),
            }
        }
        let in_provisioner = Context { has_self: true, allows_own_name: true, ..inside };
        for nested in &block.body.blocks {
            match nested.kind.as_str() {
                "lifecycle" => self.lifecycle(nested, inside),
                "provisioner" => self.provisioner(nested, in_provisioner),
                "connection" if block.body.blocks_of("provisioner").next().is_none() => {
                    self.nested(nested, Context { fails: Fails::Never, ..in_provisioner });
                }
                "connection" => self.nested(nested, in_provisioner),
                _ => self.nested(nested, inside),
            }
        }
    }

    fn lifecycle(&mut self, block: &'a Block, context: Context<'a>) {
        if let Some(list) = block.body.value("replace_triggered_by") {
            self.value(list, Context { fails: Fails::IfBlockHasInstances, allows_own_name: true, ..context });
        }
        if let Some(enabled) = block.body.value("enabled") {
            self.value(enabled, context);
        }
        for nested in &block.body.blocks {
            match nested.kind.as_str() {
                "precondition" => self.nested(nested, context),
                "postcondition" => self.nested(nested, Context { has_self: true, ..context }),
                _ => {}
            }
        }
    }

    fn provisioner(&mut self, block: &'a Block, context: Context<'a>) {
        let is_keyword = |argument: &Attribute| argument.name == "when" || argument.name == "on_failure";
        for argument in block.body.attributes.iter().filter(|argument| !is_keyword(argument)) {
            self.value(&argument.value, context);
        }
        for nested in &block.body.blocks {
            self.nested(nested, context);
        }
    }

    fn call(&mut self, position: usize, block: &'a Block) {
        self.check.block = Some(block);
        let start = Context::of(Some(Item::CallStart(position)));
        for argument in &block.body.attributes {
            match argument.name.as_str() {
                "count" | "for_each" | "source" | "version" => self.value(&argument.value, start),
                "depends_on" => self.depends_on(&argument.value, start),
                "providers" | "provider" | "lifecycle" => {}
                name => {
                    let input = Context::of(Some(Item::Input { call: position, name }));
                    self.value(&argument.value, input.inside(block));
                }
            }
        }
        for lifecycle in block.body.blocks_of("lifecycle") {
            self.lifecycle(lifecycle, start);
        }
    }

    fn provider(&mut self, block: &'a Block, context: Context<'a>) {
        self.check.block = Some(block);
        let context = context.inside(block);
        for argument in &block.body.attributes {
            if !matches!(argument.name.as_str(), "alias" | "version" | "source" | "count" | "depends_on") {
                self.value(&argument.value, context);
            }
        }
        for nested in &block.body.blocks {
            self.nested(nested, context);
        }
    }

    fn other_block(&mut self, block: &'a Block) {
        self.check.block = Some(block);
        let context = Context::of(None);
        match block.kind.as_str() {
            "check" => {
                for data in block.body.blocks_of("data") {
                    self.resource(data, context);
                }
                for assertion in block.body.blocks_of("assert") {
                    self.nested(assertion, context);
                }
            }
            "import" => self.import(block),
            _ => {}
        }
    }

    /// A resource waits for what its `import` block reads.
    fn import(&mut self, block: &'a Block) {
        let target = block.body.value("to").and_then(|to| self.check.module.reference(to));
        let item = match target.map(|reference| reference.target) {
            Some(Target::Resource(position)) => Some(Item::Resource(position)),
            _ => None,
        };
        let context = Context { allows_own_name: true, ..Context::of(item) };
        if let Some(collection) = block.body.value("for_each") {
            self.value(collection, context);
        }
        for value in ["id", "identity"].into_iter().filter_map(|name| block.body.value(name)) {
            self.value(value, context.inside(block));
        }
    }

    fn depends_on(&mut self, list: &'a Expr, context: Context<'a>) {
        let context = Context { is_depends_on: true, allows_own_name: true, ..context };
        for entry in list.elements() {
            match entry.as_str() {
                Some(quoted) => self.quoted_dependency(quoted, entry.span, context),
                None if entry.as_reference().is_some() => self.value(entry, context),
                None => {}
            }
        }
    }

    /// Terraform 0.11 quoted the entries of `depends_on`, and later releases still accept that.
    fn quoted_dependency(&mut self, quoted: &str, span: Span, context: Context<'a>) {
        let Ok(parsed) = parse_expression(quoted, span.file) else { return };
        let Some(reference) = self.check.module.reference(&parsed) else { return };
        match reference.target {
            Target::Undeclared(name) => {
                self.check.undeclared(name, span, &Surroundings::default());
            }
            _ => self.record(reference, span, context),
        }
    }

    fn value(&mut self, value: &'a Expr, context: Context<'a>) {
        Surroundings::default().walk(value, &mut |expr, surroundings| self.visit(expr, surroundings, context));
    }

    fn nested(&mut self, block: &'a Block, context: Context<'a>) {
        Surroundings::default().walk_block(block, &mut |expr, surroundings| self.visit(expr, surroundings, context));
    }

    fn visit(&mut self, expr: &'a Expr, surroundings: &Surroundings, mut context: Context<'a>) {
        // Terraform looks at the content of a `dynamic` block only when it makes a block from it.
        if surroundings.is_in_dynamic_block() && context.fails == Fails::Always {
            context.fails = Fails::IfEvaluated;
        }
        match &expr.kind {
            ExprKind::Call(call) => self.check.function_call(call, expr.span, surroundings, context.fails),
            ExprKind::Object(items) => {
                for item in items {
                    self.dotted_key(&item.key, surroundings, context);
                }
            }
            _ => {
                if let Some(reference) = self.check.module.free_reference(expr, surroundings) {
                    self.check.reference(expr, reference, surroundings, context);
                    self.instance_key(expr, reference, context);
                    self.call_index(expr, reference, surroundings, context);
                    self.record(reference, expr.span, context);
                }
            }
        }
    }

    /// `{ var.name = 1 }` could mean the text `var.name` or the variable, so Terraform refuses it.
    fn dotted_key(&mut self, key: &Expr, surroundings: &Surroundings, context: Context) {
        let Some((first, steps)) = key.as_reference() else { return };
        let is_undeclared = !surroundings.binds(first)
            && matches!(self.check.module.resolve(first, steps).target, Target::Undeclared(_) | Target::Malformed);
        if is_undeclared || !is_static(steps) || self.check.configuration.is_json(key.span) {
            return;
        }
        let wrapped = format!("({})", self.check.configuration.sources.text(key.span));
        let refusal = Refusal::new(Rule::InvalidExpression, "a key that is a reference needs parentheses")
            .help("put it in parentheses to use its value, or in quotes to use its text")
            .fix(Some(Fix::safe("add parentheses", key.span, wrapped)));
        self.check.report(key.span, refusal).fails(when_evaluation_fails(surroundings, context.fails));
    }

    /// Checks that a resource is read with a key if it has `count` or `for_each`, and without one otherwise.
    fn instance_key(&mut self, expr: &Expr, reference: Reference, context: Context) {
        let module = self.check.module;
        let resource = match reference.target {
            Target::Resource(position) => &module.resources[position],
            Target::Ephemeral(position) => &module.ephemerals[position],
            _ => return,
        };
        let Some(step) = reference.rest.first() else { return };
        let name = || block_address(&resource.block);
        let refusal = match (resource.repetition(), &step.kind) {
            (Repetition::Single, StepKind::Index(key)) if is_literal(key) => {
                let message = format!("`{}` has neither `count` nor `for_each`, and is read with a key", name());
                let refusal = Refusal::new(Rule::InvalidExpression, message);
                match key.as_str() {
                    Some(_) => refusal.help("remove the key, or read an attribute with a dot"),
                    None => refusal.help("remove the key").fix(self.removal(step)),
                }
            }
            // A reference in `depends_on` that goes on to an attribute is reported for that.
            (_, StepKind::Attribute(_)) if context.is_depends_on => return,
            (Repetition::ForEach(_), StepKind::Attribute(_)) => {
                Refusal::new(Rule::InvalidExpression, format!("`{}` has `for_each`, and is read with no key", name()))
                    .help(format!("pick an instance with [\"KEY\"], or read all with values({})[*]", name()))
            }
            // `legacy-syntax` reports this in the user's own modules.
            (Repetition::Count(_), StepKind::Attribute(_)) if module.is_third_party => {
                Refusal::new(Rule::InvalidExpression, format!("`{}` has `count`, and is read with no index", name()))
            }
            _ => return,
        };
        self.check.report(expr.span, refusal).fails(context.fails);
    }

    /// Checks that a module with `count` is read with an index. Unlike a resource's, this is checked by evaluating.
    fn call_index(&mut self, expr: &Expr, reference: Reference, surroundings: &Surroundings, context: Context) {
        let Target::Call(position) = reference.target else { return };
        let call = &self.check.module.calls[position];
        if let Repetition::Count(_) = call.repetition()
            && let Some(Step { kind: StepKind::Attribute(output), .. }) = reference.rest.first()
            && !context.is_depends_on
        {
            let name = block_address(&call.block);
            let refusal =
                Refusal::new(Rule::InvalidExpression, format!("`{name}` has `count`, and is read with no index"))
                    .help(format!("write {name}[0].{output}, or one({name}[*].{output}) if the count can be 0"));
            self.check.report(expr.span, refusal).fails(when_evaluation_fails(surroundings, context.fails));
        }
    }

    fn removal(&self, step: &Step) -> Option<Fix> {
        if self.check.configuration.is_json(step.span) {
            return None;
        }
        Some(Fix::safe("remove the key", step.span, ""))
    }

    /// Notes that the context's item waits for the target of a reference.
    fn record(&mut self, reference: Reference, span: Span, context: Context<'a>) {
        let Some(item) = context.item else { return };
        let awaited = match reference.target {
            Target::Variable(position) => Awaited::Item(Item::Variable(position)),
            Target::Local(position) => Awaited::Item(Item::Local(position)),
            Target::Resource(position) => Awaited::Item(Item::Resource(position)),
            Target::Ephemeral(position) => Awaited::Item(Item::Ephemeral(position)),
            Target::Call(position) => Awaited::of_call(position, &self.check.module.calls[position], reference.rest),
            _ => return,
        };
        if awaited == Awaited::Item(item) {
            match item {
                // A validation reads its own variable.
                Item::Variable(_) => return,
                Item::Resource(_) | Item::Ephemeral(_) => return self.own_name(reference, span, context),
                _ => {}
            }
        }
        self.uses.entry(item).or_default().push(Use { awaited, span, is_depends_on: context.is_depends_on });
    }

    /// Checks a resource's reference to itself. One instance may read another by a constant key.
    fn own_name(&mut self, reference: Reference, span: Span, context: Context) {
        let Some(block) = self.check.block else { return };
        let names_other_instance = match reference.rest.first().map(|step| &step.kind) {
            Some(StepKind::Index(key)) => is_literal(key) && !matches!(&key.kind, ExprKind::Number(n) if n == "0"),
            _ => false,
        };
        if context.allows_own_name || names_other_instance {
            return;
        }
        let help = if context.has_self {
            "read it through `self`"
        } else {
            "compute the value in a local, and use that in both places"
        };
        let refusal = Refusal::new(Rule::DependencyCycle, format!("`{}` refers to itself", block_address(block)));
        let is_repeated = context.has_count || context.has_each;
        let fails = match context.fails {
            Fails::Always if is_repeated => Fails::IfBlockHasInstances,
            fails => fails,
        };
        self.check.report(span, refusal.help(help)).fails(fails);
    }
}
