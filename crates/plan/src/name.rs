//! What names a resource instance.

use std::fmt::Write;

use ekslint_model::{InstanceKey, Mode, SmolStr};
use jiter::Peek;

use crate::reader::{Read, Reader, slice};

pub(crate) struct Name {
    pub address: SmolStr,
    pub mode: Mode,
    pub type_name: SmolStr,
    pub name: SmolStr,
    pub key: InstanceKey,
    module_length: usize,
}

impl Name {
    /// None for an ephemeral resource, which is in no state.
    pub fn new(module: &str, mode: &str, type_name: &str, name: &str, key: InstanceKey) -> Option<Name> {
        let (mode, data) = match mode {
            "managed" => (Mode::Managed, ""),
            "data" => (Mode::Data, "data."),
            _ => return None,
        };
        let dot = if module.is_empty() { "" } else { "." };
        let mut address = String::with_capacity(256);
        address.extend([module, dot, data, type_name, ".", name]);
        _ = write!(address, "{key}");
        let address = address.as_str().into();
        Some(Name { address, mode, type_name: type_name.into(), name: name.into(), key, module_length: module.len() })
    }

    pub fn module_address(&self) -> &str {
        &self.address[..self.module_length]
    }

    /// The address after its module's and before its key, such as `.data.aws_region.this`.
    pub fn block_in_module(&self) -> &str {
        let marks = usize::from(self.module_length > 0) + if self.mode == Mode::Data { "data.".len() } else { 0 };
        &self.address[self.module_length..][..marks + self.type_name.len() + 1 + self.name.len()]
    }
}

pub(crate) fn read_key(reader: &mut Reader) -> Read<InstanceKey> {
    if reader.peek()? == Peek::String {
        return Ok(InstanceKey::Name(reader.string()?.into()));
    }
    Ok(slice(reader.text(), &reader.skip()?).parse().map_or(InstanceKey::None, InstanceKey::Index))
}
