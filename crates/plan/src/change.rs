//! The entries of `resource_changes`.

use std::borrow::Cow;
use std::collections::BTreeMap;

use ekslint_model::{Action, InstanceKey, SmolStr};
use jiter::Peek;
use serde_json::Value as Json;

use crate::mask::Mask;
use crate::members::{Members, SharedParts};
use crate::name::{Name, parse_mode, read_key};
use crate::reader::{Read, Reader};

/// A resource's attributes before or after the apply.
#[derive(Default)]
pub(crate) struct Side {
    /// None where the resource does not exist.
    pub values: Option<Members>,
    pub unknown: Mask,
    pub sensitive: Mask,
}

/// What only a resource that exists already can have.
#[derive(Default)]
pub(crate) struct Past {
    pub before: Side,
    pub previous_address: Option<SmolStr>,
    pub action_reason: Option<SmolStr>,
    pub replace_paths: Vec<SmolStr>,
}

#[derive(Default)]
pub(crate) struct Change {
    /// None for an ephemeral resource.
    pub name: Option<Name>,
    /// Of its address in the text.
    pub offset: Option<u32>,
    pub is_from_opentofu: bool,
    pub is_deposed: bool,
    pub is_imported: bool,
    pub action: Option<Action>,
    pub past: Option<Box<Past>>,
    pub after: Side,
}

/// By type, and then in the plan's order. Lints go through one type at a time, which is quicker where its resources lie
/// together in memory.
#[derive(Default)]
pub(crate) struct Changes(BTreeMap<SmolStr, Vec<Change>>);

impl Changes {
    pub fn add(&mut self, change: Change) {
        let Some(name) = &change.name else { return };
        self.0.entry(name.type_name.clone()).or_default().push(change);
    }

    pub fn append(&mut self, later: Changes) {
        for (type_name, mut list) in later.0 {
            self.0.entry(type_name).or_default().append(&mut list);
        }
    }

    pub fn count(&self) -> usize {
        self.0.values().map(Vec::len).sum()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Change> {
        self.0.values().flatten()
    }

    pub fn take_all(self) -> impl Iterator<Item = Change> {
        self.0.into_values().flatten()
    }
}

pub(crate) const OPENTOFU_REGISTRY: &str = "registry.opentofu.org/";

impl Change {
    pub fn read(reader: &mut Reader, shared: &mut SharedParts) -> Read<Change> {
        let mut change = Change::default();
        let mut module = Cow::Borrowed("");
        let mut mode = Cow::Borrowed("");
        let mut type_name = Cow::Borrowed("");
        let mut name = Cow::Borrowed("");
        let mut key = InstanceKey::None;
        reader.fields(|reader, field| {
            match field {
                "address" => change.offset = Some(reader.skip()?.start),
                "module_address" => module = reader.string()?,
                "mode" => mode = reader.string()?,
                "type" => type_name = reader.string()?,
                "name" => name = reader.string()?,
                "index" => key = read_key(reader)?,
                "previous_address" => change.past().previous_address = Some(reader.string()?.into()),
                "provider_name" => change.is_from_opentofu = reader.string()?.starts_with(OPENTOFU_REGISTRY),
                "deposed" => {
                    change.is_deposed = true;
                    reader.pass()?;
                }
                "action_reason" => change.past().action_reason = Some(reader.string()?.into()),
                "change" => change.read_details(reader, shared)?,
                _ => reader.pass()?,
            }
            Ok(())
        })?;
        let is_named = change.offset.is_some() && !mode.is_empty() && !type_name.is_empty() && !name.is_empty();
        if !is_named || change.action.is_none() {
            return Err(reader.misplaced());
        }
        if let Some(mode) = parse_mode(&mode) {
            let [module, type_name, name] = [module, type_name, name].map(|text| shared.name(&text));
            change.name = Some(Name { module, mode, type_name, name, key });
        }
        Ok(change)
    }

    fn past(&mut self) -> &mut Past {
        self.past.get_or_insert_default()
    }

    fn read_details(&mut self, reader: &mut Reader, shared: &mut SharedParts) -> Read<()> {
        reader.fields(|reader, field| {
            match field {
                "actions" => self.action = Some(read_action(reader)?),
                "before" => self.past().before.values = Some(Members::read(reader, shared)?),
                "after" => self.after.values = Some(Members::read(reader, shared)?),
                "after_unknown" => self.after.unknown = shared.masks.read(reader)?,
                // A new resource has `false` here, and needs no `Past` for it.
                "before_sensitive" if reader.peek()? != Peek::False => {
                    self.past().before.sensitive = shared.masks.read(reader)?;
                }
                "after_sensitive" => self.after.sensitive = shared.masks.read(reader)?,
                "replace_paths" => {
                    let paths: Vec<Vec<Json>> = reader.deserialize()?;
                    self.past().replace_paths = paths.into_iter().map(dotted).collect();
                }
                "importing" => {
                    self.is_imported = true;
                    reader.pass()?;
                }
                _ => reader.pass()?,
            }
            Ok(())
        })
    }
}

fn read_action(reader: &mut Reader) -> Read<Action> {
    let mut verbs = Vec::new();
    reader.array(|reader| {
        verbs.push(reader.string()?);
        Ok(())
    })?;
    let verb = |at: usize| verbs.get(at).map_or("", |verb| verb.as_ref());
    Ok(match (verb(0), verb(1), verbs.len()) {
        ("no-op", _, 1) => Action::NoOp,
        ("create", _, 1) | ("forget", "create", 2) | ("create", "forget", 2) => Action::Create,
        ("read", _, 1) => Action::Read,
        ("update", _, 1) => Action::Update,
        ("delete", _, 1) => Action::Delete,
        ("forget", _, 1) => Action::Forget,
        ("delete", "create", 2) => Action::DeleteThenCreate,
        ("create", "delete", 2) => Action::CreateThenDelete,
        _ => Action::Other,
    })
}

fn dotted(path: Vec<Json>) -> SmolStr {
    let step = |step: &Json| step.as_str().map_or_else(|| step.to_string(), str::to_owned);
    path.iter().map(step).collect::<Vec<_>>().join(".").into()
}
