//! Describes how the source is written, for the lints that are about names and shapes and not about values.

mod blocks;
mod calls;
mod demand;
mod flow;
mod keys;
mod nonexistent;
mod output_reads;

use std::sync::Arc;

use ekslint_config::{Configuration, NodeId};
use ekslint_model::{Deferred, Name, Outline, Site, Span};

pub use calls::known_version;
pub use keys::read_paths;

pub fn outline(configuration: &Arc<Configuration>) -> Outline {
    let mut outline = Outline::default();
    for node in configuration.distinct_nodes() {
        if !configuration[node].module.is_third_party {
            outline.calls.extend(calls::sites(configuration, node));
        }
        blocks::describe(configuration, node, &mut outline);
    }
    outline.nonexistent_modules = nonexistent::calls(configuration);
    let call_headers: Vec<Span> = outline.calls.iter().map(|call| call.header).collect();
    let configuration = configuration.clone();
    outline.unread_keys = Deferred::new(move || keys::unread(&configuration, &call_headers));
    outline
}

/// `name` is a block's address within the node's module, or empty for the module itself.
fn site(configuration: &Configuration, node: NodeId, name: &str, span: Span) -> Site {
    let caller = configuration.users_call(node).map(|call| call.block.header);
    Site { span, address: configuration[node].qualify(name), caller }
}

/// Narrows a span to the name inside it, leaving out quotes, a dot or brackets.
fn name_at(configuration: &Configuration, text: &str, span: Span) -> Name {
    let Some(offset) = configuration.sources.text(span).find(text) else { return Name { text: text.into(), span } };
    let start = span.start as usize + offset;
    Name { text: text.into(), span: Span::new(span.file, start..start + text.len()) }
}
