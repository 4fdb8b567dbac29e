//! An address as these blocks write it, and whether the configuration has what it names.

use std::fmt;

use ekslint_config::{AddressPart, Mode, Module, Name, ResourceName, WrittenAddress};
use ekslint_expression::Interpreter;
use ekslint_model::{InstanceKey, SmolStr};
use ekslint_syntax::{Expr, parse_expression};

use crate::expansion::Expansion;
use crate::scope::ModuleScope;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum BlockName {
    Call(SmolStr),
    Resource(ResourceName),
}

/// One block on the way, such as `module.eks["a"]`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Segment {
    pub block: BlockName,
    pub key: InstanceKey,
}

/// Starts from the module that holds the block.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Address {
    pub calls: Vec<Segment>,
    pub last: Segment,
}

impl Address {
    /// None for an expression that is no address, names a data source, or has a key that is not known.
    pub fn read(interpreter: &Interpreter, written: &Expr) -> Option<Address> {
        // The JSON syntax writes an address as a string.
        if let Some(text) = written.as_str() {
            let parsed = parse_expression(text, written.span.file).ok()?;
            return Address::evaluate(interpreter, &WrittenAddress::parse(&parsed)?);
        }
        Address::evaluate(interpreter, &WrittenAddress::parse(written)?)
    }

    fn evaluate(interpreter: &Interpreter, written: &WrittenAddress) -> Option<Address> {
        let segments = written.parts.iter().map(|part| Segment::evaluate(interpreter, part));
        let mut calls = segments.collect::<Option<Vec<_>>>()?;
        let last = calls.pop()?;
        Some(Address { calls, last })
    }

    pub fn has_key(&self) -> bool {
        self.last.key != InstanceKey::None
    }
}

impl Segment {
    fn evaluate(interpreter: &Interpreter, part: &AddressPart) -> Option<Segment> {
        let block = match part.name {
            Name::Call(name) => BlockName::Call(name.into()),
            Name::Resource { mode: Mode::Managed, type_name, name } => BlockName::Resource(ResourceName {
                mode: Mode::Managed,
                type_name: type_name.into(),
                name: name.into(),
            }),
            _ => return None,
        };
        let Some(written_key) = part.key else { return Some(Segment { block, key: InstanceKey::None }) };
        let value = interpreter.evaluate(written_key).ok().filter(|value| !value.sensitive)?;
        let key = match value.as_str() {
            Some(name) => InstanceKey::Name(name.into()),
            None => InstanceKey::Index(value.as_i64()?.try_into().ok()?),
        };
        Some(Segment { block, key })
    }
}

impl fmt::Display for Segment {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.block {
            BlockName::Call(name) => write!(f, "module.{name}{}", self.key),
            BlockName::Resource(name) => write!(f, "{name}{}", self.key),
        }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for call in &self.calls {
            write!(f, "{call}.")?;
        }
        self.last.fmt(f)
    }
}

/// What an address names in its last module.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Extent {
    /// The block, whatever instances it has.
    Block,
    Instance,
}

impl ModuleScope<'_> {
    /// Whether the blocks of an address are declared, whatever its keys. None if that cannot be told.
    pub(super) fn declares(&self, address: &Address) -> Option<bool> {
        let configuration = self.evaluator.configuration();
        let mut node = self.instance.node;
        for segment in &address.calls {
            let Some(position) = position_in(&configuration[node].module, &segment.block) else {
                return absent_from(&configuration[node].module);
            };
            node = configuration[node].children[position].ok()?;
        }
        let module = &configuration[node].module;
        if position_in(module, &address.last.block).is_some() { Some(true) } else { absent_from(module) }
    }

    /// Whether the module instances on the way exist, and the last block or instance. None if that cannot be told.
    pub(super) fn has(&self, address: &Address, extent: Extent) -> Option<bool> {
        self.has_below(&address.calls, &address.last, extent)
    }

    fn has_below(&self, calls: &[Segment], last: &Segment, extent: Extent) -> Option<bool> {
        let segment = calls.first().unwrap_or(last);
        let module = &self.instance.module;
        let Some(position) = position_in(module, &segment.block) else { return absent_from(module) };
        if calls.is_empty() && extent == Extent::Block {
            return Some(true);
        }
        let expansion = match segment.block {
            BlockName::Call(_) => &self.called(position).ok()?.expansion,
            BlockName::Resource(_) => self.expansion(position).ok()?,
        };
        if matches!(expansion, Expansion::Undecided(_)) {
            return None;
        }
        let Some(index) = expansion.position_of(&segment.key) else { return Some(false) };
        let Some(later_calls) = calls.get(1..) else { return Some(true) };
        let child = self.evaluator.instance(*self.called(position).ok()?.ids.get(index)?);
        ModuleScope::new(self.evaluator, &child).has_below(later_calls, last, extent)
    }
}

/// A block's position in its module's table.
fn position_in(module: &Module, block: &BlockName) -> Option<usize> {
    match block {
        BlockName::Call(name) => module.calls.get_index_of(name),
        BlockName::Resource(name) => module.resources.get_index_of(name),
    }
}

/// Whether a module has a block that its tables lack. It may, if a file was not read or a name is declared twice.
fn absent_from(module: &Module) -> Option<bool> {
    if module.unread_files.is_empty() && module.repeats.is_empty() { Some(false) } else { None }
}
