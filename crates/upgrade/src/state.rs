//! `moved` and `removed` blocks, or the commands that do their job where a block cannot.

use std::collections::BTreeMap;

use ekslint_config::LoadError;
use ekslint_facts::version::Tool;
use ekslint_syntax::{Expr, ExprKind, FileId, Span, StepKind, parse_expression};

use crate::rules::{Target, Upgrader};

/// Addresses are within the module.
#[derive(Default)]
pub(crate) struct StateChanges {
    /// Other blocks to write after the call.
    pub blocks: Vec<String>,
    pub forgotten: Vec<String>,
    moves: Vec<(String, String)>,
}

/// What stands in an address for a key or an ARN that only the state has.
const UNSEEN: &str = "FILL-IN:";

/// A `moved` block takes only literal keys.
fn is_static(address: &str) -> bool {
    let is_literal = |step: &ekslint_syntax::Step| match &step.kind {
        StepKind::Index(key) => matches!(key.kind, ExprKind::String(_) | ExprKind::Number(_)),
        _ => true,
    };
    let parsed = parse_expression(address, FileId(0)).ok().filter(|_| !address.contains(UNSEEN));
    parsed.is_some_and(|parsed| parsed.as_reference().is_some_and(|(_, steps)| steps.iter().all(is_literal)))
}

fn quoted(address: &str) -> String {
    format!("'{}'", address.replace('\'', r"'\''"))
}

impl Upgrader<'_> {
    pub fn add_moves(&mut self, target: Target, addresses: &BTreeMap<String, String>, over: Option<&str>) {
        let items = match over.map(|path| self.written(target, path)) {
            _ if target.is_defaults => return,
            None => vec![Default::default()],
            Some(list) => list.map(|list| self.policies(&list)).unwrap_or_default(),
        };
        let unseen_key = self.object(target).key.is_none().then(|| format!("{UNSEEN}each-key"));
        for ((item, item_name), (from, to)) in
            items.iter().flat_map(|item| addresses.iter().map(move |pair| (item, pair)))
        {
            let fill = |address: &str| {
                let address = unseen_key.as_ref().map_or(address.into(), |key| address.replace("<key>", key));
                let address = if self.written(target, ".name").is_none() {
                    address.replace("<.name>", "\"FILL-IN:its-name\"")
                } else {
                    address
                };
                self.filled(target, &address, &[("item", item), ("item-name", item_name)])
            };
            let pair = fill(from).zip(fill(to)).filter(|pair| !self.state.moves.contains(pair));
            self.state.moves.extend(pair);
        }
    }

    /// Each policy's ARN and its new key.
    fn policies(&self, list: &Expr) -> Vec<(String, String)> {
        let is_inline = matches!(list.kind, ExprKind::Tuple(_));
        let one = |element: &Expr| match self.folder.policy(element, self.context.partition) {
            (Some(arn), name) => (arn, name),
            (None, name) => {
                (format!("{UNSEEN}arn-of-{name}"), if is_inline { name } else { format!("{UNSEEN}its-last-part") })
            }
        };
        let unlisted = || vec![(format!("{UNSEEN}each-arn"), format!("{UNSEEN}its-last-part"))];
        self.folder.elements(list).map_or_else(unlisted, |elements| elements.iter().map(one).collect())
    }

    /// The addresses of the call's instances.
    fn instances(&self) -> Vec<String> {
        let (call, name) = (self.folder.call(self.context.name), self.context.name);
        let keys =
            match (call.and_then(|call| call.body.value("count")), call.and_then(|call| call.body.value("for_each"))) {
                (Some(count), _) => match &count.kind {
                    ExprKind::Number(digits) => {
                        (0..digits.parse().unwrap_or(1).min(100)).map(|index| format!("[{index}]")).collect()
                    }
                    ExprKind::Conditional(_) => vec!["[0]".into()],
                    _ => vec![format!("[{UNSEEN}each-index]")],
                },
                (None, Some(_)) => {
                    let keys = |object: &crate::objects::Object| {
                        object.items().map(|item| format!("[{:?}]", item.name)).collect()
                    };
                    let objects = self.objects("for_each");
                    let listed = objects
                        .first()
                        .filter(|object| objects.len() == 1 && object.is_listed() && !object.literals.is_empty());
                    listed.map_or(vec![format!("[\"{UNSEEN}each-key\"]")], keys)
                }
                (None, None) => vec![String::new()],
            };
        keys.iter().map(|key| format!("module.{name}{key}")).collect()
    }

    /// Writes the blocks after the call, and gives the commands.
    pub fn write_state_changes(&mut self) -> Result<Vec<String>, LoadError> {
        let (release, prefix, name) = (self.context.release, self.context.prefix, self.context.name);
        let tool = if release.tool == Tool::OpenTofu { "tofu" } else { "terraform" };
        let (mut blocks, mut commands) = (std::mem::take(&mut self.state.blocks), Vec::new());
        for instance in self.instances() {
            for (from, to) in
                self.state.moves.iter().map(|(from, to)| (format!("{instance}.{from}"), format!("{instance}.{to}")))
            {
                // Before 1.3 a `moved` block cannot reach into another package's module.
                if release.is_at_least((1, 3), (0, 0)) && is_static(&from) && is_static(&to) {
                    blocks.push(format!("moved {{\n  from = {from}\n  to   = {to}\n}}"));
                } else {
                    commands.push(format!(
                        "{tool} state mv {} {}",
                        quoted(&format!("{prefix}{from}")),
                        quoted(&format!("{prefix}{to}"))
                    ));
                }
            }
            let forgotten = self.state.forgotten.iter().filter(|_| !release.is_at_least((1, 7), (1, 10)));
            commands.extend(
                forgotten
                    .map(|address| format!("{tool} state rm {}", quoted(&format!("{prefix}{instance}.{address}")))),
            );
        }
        for address in self.state.forgotten.iter().filter(|_| release.is_at_least((1, 7), (1, 10))) {
            blocks.push(format!(
                "removed {{\n  from = module.{name}.{address}\n\n  lifecycle {{\n    destroy = false\n  }}\n}}"
            ));
        }
        if let Some(call) = self.folder.call(name).map(|call| call.span).filter(|_| !blocks.is_empty()) {
            let heading =
                format!("# These keep what is deployed through the upgrade to version {}.", self.context.step.to);
            self.folder
                .replace(Span { start: call.end, ..call }, &format!("\n\n{heading}\n\n{}", blocks.join("\n\n")))?;
        }
        Ok(commands)
    }
}
