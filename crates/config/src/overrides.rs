//! Override files, which change the blocks that the other files declare.

use ekslint_syntax::{Block, Body, Expr};

use crate::Module;
use crate::module::resource_name;

pub(crate) fn is_override_name(name: &str) -> bool {
    let stem = name.strip_suffix(".json").unwrap_or(name).rsplit_once('.').map_or("", |(stem, _)| stem);
    stem == "override" || stem.ends_with("_override")
}

impl Module {
    pub(crate) fn apply_overrides(&mut self, file: Body) {
        for block in file.blocks {
            if block.kind == "locals" {
                self.locals.extend(block.body.attributes.into_iter().map(|local| (local.name.clone(), local)));
            } else if let Some(original) = self.overridden(&block) {
                merge(&mut original.body, block.body);
            } else {
                self.add(Body { attributes: Vec::new(), blocks: vec![block] });
            }
        }
    }

    fn overridden(&mut self, block: &Block) -> Option<&mut Block> {
        fn alias(provider: &Block) -> Option<&str> {
            provider.body.value("alias").and_then(Expr::as_str)
        }
        match (block.kind.as_str(), block.labels.first()) {
            ("variable", Some(name)) => self.variables.get_mut(name),
            ("output", Some(name)) => self.outputs.get_mut(name),
            ("module", Some(name)) => self.calls.get_mut(name).map(|call| &mut call.block),
            ("provider", _) => self.providers.iter_mut().find(|p| p.labels == block.labels && alias(p) == alias(block)),
            ("terraform", _) => self.other_blocks.iter_mut().find(|other| other.kind == "terraform"),
            _ => self.resources.get_mut(&resource_name(block)?).map(|resource| &mut resource.block),
        }
    }
}

/// An argument replaces its namesake, and nested blocks replace all those of their kind.
fn merge(original: &mut Body, changes: Body) {
    let kind = |block: &Block| block.labels.first().filter(|_| block.kind == "dynamic").unwrap_or(&block.kind).clone();
    let merges_by_argument = |block: &Block| block.kind == "lifecycle" || block.kind == "required_providers";
    let replaced: Vec<_> = (changes.blocks.iter().filter(|block| !merges_by_argument(block)).map(kind))
        .chain(changes.attributes.iter().map(|attribute| attribute.name.clone()))
        .collect();
    original.attributes.retain(|attribute| !replaced.contains(&attribute.name));
    original.blocks.retain(|block| !replaced.contains(&kind(block)));
    original.attributes.extend(changes.attributes);
    for block in changes.blocks {
        match original.blocks.iter_mut().find(|old| old.kind == block.kind && merges_by_argument(old)) {
            Some(old) => merge(&mut old.body, block.body),
            None => original.blocks.push(block),
        }
    }
}
