//! The form of `moved`, `import` and `removed` blocks. The evaluator checks them against the instances that exist.

use ekslint_config::{Name, NodeId, Target, WrittenAddress};
use ekslint_facts::since::Since;
use ekslint_model::{Refusal, Rule, Span};
use ekslint_syntax::{Block, Expr};
use rustc_hash::FxHashMap;
use smol_str::ToSmolStr;

use crate::check::ModuleCheck;
use crate::fault::Cause;

impl<'a> ModuleCheck<'a, '_> {
    pub fn refactoring(&mut self) {
        let mut imported = FxHashMap::default();
        for block in &self.module.other_blocks {
            self.block = Some(block);
            match block.kind.as_str() {
                "moved" => self.moved(block),
                "import" => self.import(block, &mut imported),
                "removed" => self.removed(block),
                _ => {}
            }
        }
    }

    fn address(&mut self, written: &'a Expr) -> Option<WrittenAddress<'a>> {
        let address = WrittenAddress::parse(written);
        if address.is_none() {
            let help = match written.as_str() {
                Some(_) => "write the address without quotes",
                None => "write an address such as aws_iam_role.node, aws_subnet.private[0] or module.eks",
            };
            self.invalid(written.span, "this is not the address of a resource or a module", help);
        }
        address
    }

    fn constant_address(&mut self, written: &'a Expr) -> Option<WrittenAddress<'a>> {
        let address = self.address(written)?;
        if !address.has_only_constant_keys() {
            self.invalid(written.span, "the keys in this address must be constants", "write each key out");
            return None;
        }
        Some(address)
    }

    fn moved(&mut self, block: &'a Block) {
        let Some(from) = block.body.value("from").and_then(|from| self.constant_address(from)) else { return };
        let Some(to) = block.body.value("to").and_then(|to| self.constant_address(to)) else { return };
        if from.is_module() != to.is_module() {
            let help = "to move a resource into a module, write its whole new address, such as module.eks.TYPE.NAME";
            self.invalid(block.header, "`from` and `to` must both be resources or both be modules", help);
        }
    }

    /// `imported` holds the addresses that earlier blocks import to.
    fn import(&mut self, block: &'a Block, imported: &mut FxHashMap<String, Span>) {
        if self.node != NodeId::ROOT {
            self.require(Since::terraform(1, 15), block.header, || "an `import` block in a called module".into());
        }
        if block.body.value("id").is_none() && block.body.value("identity").is_none() {
            self.invalid(block.header, "this `import` block lacks `id`", "set `id` to the object's identifier");
        }
        let Some(written) = block.body.value("to") else { return };
        let span = written.span;
        let Some(to) = self.address(written) else { return };
        if to.is_module() || to.is_data_source() {
            self.invalid(span, "only a managed resource can be imported", "name a `resource` block");
            return;
        }
        if to.has_only_constant_keys()
            && block.body.value("for_each").is_none()
            && let Some(first) = imported.insert(to.to_string(), span)
        {
            self.repeated(first, span, format!("`{to}` is imported twice"), "remove one");
        }
        let mut node = self.node;
        for part in &to.parts {
            match self.configuration[node].module.look_up(part.name) {
                Target::Undeclared(name) => return self.import_to_nothing(span, node, name),
                Target::Call(call) if let Ok(child) = self.configuration[node].children[call] => node = child,
                _ => return,
            }
        }
    }

    fn import_to_nothing(&mut self, span: Span, node: NodeId, name: Name) {
        let module = &self.configuration[node].module;
        if !module.unread_files.is_empty() {
            return;
        }
        let address = self.configuration[node].qualify(&name.to_smolstr());
        let mut refusal =
            Refusal::new(Rule::UndeclaredName, format!("`{address}` is imported to, and is not declared"))
                .help("declare it, or correct the address");
        let suggestion = self.suggest_declared(module, name);
        if let Some(suggestion) = &suggestion {
            refusal = refusal.help(format!("did you mean `{}`?", suggestion.name));
        }
        // Terraform 1.5 ignores an import to a module that is not declared.
        if matches!(name, Name::Call(_)) && !self.has(Since::terraform(1, 6).and_opentofu(1, 6)) {
            refusal = refusal.uncertain();
        }
        let is_misspelling = suggestion.is_some_and(|suggestion| suggestion.is_misspelling);
        self.report(span, refusal).cause(Cause::Absence { name: address, is_misspelling });
    }

    fn removed(&mut self, block: &'a Block) {
        let Some(written) = block.body.value("from") else { return };
        let span = written.span;
        let Some(from) = self.address(written) else { return };
        if from.keys().next().is_some() {
            self.invalid(span, "a `removed` block takes all instances, so its address has no key", "remove the key");
        } else if from.is_data_source() {
            self.invalid(span, "a data source needs no `removed` block", "remove the block");
        }
    }
}
