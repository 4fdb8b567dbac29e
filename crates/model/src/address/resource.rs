//! The address of an instance of a resource or data source.

use crate::{InstanceKey, Mode, ModuleAddress, SmolStr};

/// Most addresses are shorter.
const USUAL_BYTES: usize = 200;

/// Such as `module.eks.data.aws_region.this[0]`. Cloning is cheap.
#[derive(Debug, Clone)]
pub struct ResourceAddress {
    module: ModuleAddress,
    text: SmolStr,
    /// Where the instance's own key starts in `text`.
    key_start: usize,
}

impl ResourceAddress {
    pub fn new(module: &ModuleAddress, mode: Mode, type_name: &str, name: &str, key: &InstanceKey) -> ResourceAddress {
        let data = if mode == Mode::Data { "data." } else { "" };
        let mut text = String::with_capacity(USUAL_BYTES);
        text.extend([module.as_str(), module.separator(), data, type_name, ".", name]);
        let key_start = text.len();
        // Writing to a string cannot fail.
        _ = key.write_to(&mut text);
        ResourceAddress { module: module.clone(), key_start, text: text.into() }
    }

    pub fn module(&self) -> &ModuleAddress {
        &self.module
    }

    /// Without any instance key, which names its block in the configuration.
    pub fn block(&self) -> String {
        [self.module.block(), &self.text[self.module.len()..self.key_start]].concat()
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn text(&self) -> SmolStr {
        self.text.clone()
    }
}
