//! What a plan's `configuration` tells: providers, each block's arguments, and part of the order between blocks.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use ekslint_model::{Provider, ProviderAddress, SmolStr, Value};
use rustc_hash::FxHashMap;
use serde_json::value::RawValue;

use crate::document::{ConfigModule, Configuration, ProviderBlock};
use crate::lazy::{Arguments, constant};
use crate::members::{Members, SharedParts};
use crate::order::{Order, references};
use crate::reader::{Reader, range_in};

pub(crate) struct Block {
    pub provider: Option<Rc<Provider>>,
    pub arguments: Value,
}

/// Everything is by its address without instance keys.
pub(crate) struct Blocks {
    pub resources: FxHashMap<String, Block>,
    /// The `source` of each module call.
    pub sources: FxHashMap<String, SmolStr>,
    pub order: Order,
    providers: FxHashMap<String, Rc<Provider>>,
    shared: SharedParts,
}

impl Blocks {
    pub fn new(configuration: &Configuration, variables: &[(SmolStr, Value)], text: &Rc<String>) -> Blocks {
        let providers = configuration.provider_config.iter();
        let mut blocks = Blocks {
            providers: providers.map(|(key, block)| (key.clone(), Rc::new(provider(key, block, variables)))).collect(),
            resources: FxHashMap::default(),
            sources: FxHashMap::default(),
            order: Order::new(text),
            shared: SharedParts::default(),
        };
        blocks.add_module("", &configuration.root_module, text);
        blocks
    }

    /// `prefix` is the module's address with a dot after it, or empty for the root.
    fn add_module(&mut self, prefix: &str, module: &ConfigModule, text: &Rc<String>) {
        for resource in &module.resources {
            let data = if resource.mode == "data" { "data." } else { "" };
            let address = format!("{prefix}{data}{}.{}", resource.type_name, resource.name);
            self.order.add(&address, prefix, place(text, resource.expressions), &resource.depends_on);
            let expressions = Reader::of(text, resource.expressions);
            let arguments = Value::open(Arguments {
                expressions: expressions.and_then(|mut reader| Members::read(&mut reader, &mut self.shared).ok()),
                type_name: resource.type_name.as_str().into(),
                known: RefCell::default(),
            });
            let provider = self.provider(&resource.provider_config_key);
            self.resources.insert(address, Block { provider, arguments });
        }
        for (name, output) in &module.outputs {
            self.order.add(&format!("{prefix}output.{name}"), prefix, place(text, Some(output)), &[]);
        }
        for (name, call) in &module.module_calls {
            let address = format!("{prefix}module.{name}");
            self.sources.insert(address.clone(), call.source.as_str().into());
            self.order.add(&address, prefix, place(text, call.expressions), &call.depends_on);
            self.add_module(&format!("{address}."), &call.module, text);
        }
    }

    fn provider(&self, key: &str) -> Option<Rc<Provider>> {
        if let Some(provider) = self.providers.get(key) {
            return Some(provider.clone());
        }
        // Before Terraform 1.2 a module's resources name a key that does not exist, such as `eks:aws`, whichever
        // configuration they inherit. That leaves no doubt only if there is just one.
        let name = key.rsplit(':').next()?.split('.').next()?;
        let candidates = self.providers.values().filter(|provider| provider.address.type_name() == name);
        match candidates.take(2).collect::<Vec<_>>()[..] {
            [only] => Some(only.clone()),
            _ => None,
        }
    }
}

/// An absent part is empty.
fn place(text: &str, part: Option<&RawValue>) -> Range<u32> {
    part.and_then(|part| range_in(text, part.get().as_bytes())).unwrap_or_default()
}

/// Plans of older releases give only the local name.
pub(crate) fn provider_address(block: &ProviderBlock) -> ProviderAddress {
    ProviderAddress::parse(&block.full_name).unwrap_or_else(|| ProviderAddress::implied(&block.name))
}

fn provider(key: &str, block: &ProviderBlock, root_variables: &[(SmolStr, Value)]) -> Provider {
    let has_arguments = block.expressions.as_object().is_some_and(|arguments| !arguments.is_empty());
    let arguments = if has_arguments { constant(&block.expressions) } else { Value::object(Vec::new()) };
    let mut provider = Provider::new(key.into(), provider_address(block), arguments, None);
    // A plan has the values of the root's variables only.
    if block.module_address.is_empty() {
        let read_by_tags = references(&block.expressions["default_tags"]);
        let is_read = |name: &str| read_by_tags.iter().any(|read| read.strip_prefix("var.") == Some(name));
        provider.default_tag_variables = root_variables.iter().filter(|(name, _)| is_read(name)).cloned().collect();
    }
    provider
}
