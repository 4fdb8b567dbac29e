//! Reads what Terraform printed for one configuration: its providers' schemas and its first plan.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub struct Recording {
    pub folder: PathBuf,
    /// By source address.
    pub providers: BTreeMap<String, Provider>,
    pub plan: Value,
}

#[derive(Deserialize)]
struct Dump {
    provider_schemas: BTreeMap<String, Provider>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Provider {
    pub resource_schemas: BTreeMap<String, BlockType>,
    pub data_source_schemas: BTreeMap<String, BlockType>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct BlockType {
    pub nesting_mode: String,
    pub block: Block,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Block {
    pub attributes: BTreeMap<String, Declared>,
    pub block_types: BTreeMap<String, BlockType>,
}

/// An attribute as one provider version declares it.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Declared {
    pub r#type: Value,
    pub nested_type: Option<Block>,
    pub required: bool,
    pub optional: bool,
    pub computed: bool,
    sensitive: bool,
    write_only: bool,
}

impl Declared {
    pub fn holds_a_secret(&self) -> bool {
        let mut nested = self.nested_type.iter().flat_map(|nested| nested.attributes.values());
        self.sensitive || self.write_only || nested.any(Self::holds_a_secret)
    }
}

/// A resource instance that the plan creates, beside the configuration that it came from.
pub struct NewResource<'a> {
    pub provider: &'a str,
    pub type_name: &'a str,
    pub expressions: &'a Value,
    pub after: &'a Value,
    pub after_unknown: &'a Value,
}

impl Recording {
    pub fn read(folder: &Path) -> anyhow::Result<Self> {
        let dump: Dump = read_json(&folder.join("schema.json"))?;
        let plan = read_json(&folder.join("plan.json"))?;
        Ok(Self { folder: folder.to_owned(), providers: dump.provider_schemas, plan })
    }

    /// A dump does not name versions, so they come from the exact versions that the configuration requires.
    pub fn major(&self, address: &str) -> anyhow::Result<u64> {
        if address == "terraform.io/builtin/terraform" {
            return Ok(1);
        }
        let configs = self.plan["configuration"]["provider_config"].as_object().into_iter().flatten();
        configs
            .filter(|(_, config)| config["full_name"] == address)
            .find_map(|(_, config)| config["version_constraint"].as_str()?.split('.').next()?.parse().ok())
            .with_context(|| format!("{}: the plan requires no exact version of {address}", self.folder.display()))
    }

    pub fn new_resources(&self) -> anyhow::Result<Vec<NewResource<'_>>> {
        let folder = self.folder.display();
        ensure!(self.plan["errored"] != true, "{folder}: the plan failed");
        let changes = self.plan["resource_changes"].as_array().into_iter().flatten();
        changes
            .filter(|change| change["mode"] == "managed")
            .map(|change| {
                let address = &change["address"];
                ensure!(change["change"]["before"].is_null(), "{folder}: {address} is not new");
                self.new_resource(change).with_context(|| format!("{folder}: no configuration for {address}"))
            })
            .collect()
    }

    fn new_resource<'a>(&'a self, change: &'a Value) -> Option<NewResource<'a>> {
        let mut module = &self.plan["configuration"]["root_module"];
        for call in change["module_address"].as_str().unwrap_or_default().split('.').skip(1).step_by(2) {
            module = &module["module_calls"][call.split('[').next()?]["module"];
        }
        let is_its_block = |block: &&Value| ["mode", "type", "name"].iter().all(|key| block[key] == change[key]);
        Some(NewResource {
            provider: change["provider_name"].as_str()?,
            type_name: change["type"].as_str()?,
            expressions: &module["resources"].as_array()?.iter().find(is_its_block)?["expressions"],
            after: &change["change"]["after"],
            after_unknown: &change["change"]["after_unknown"],
        })
    }
}

fn read_json<T: DeserializeOwned>(path: &Path) -> anyhow::Result<T> {
    let context = || format!("cannot read {}", path.display());
    serde_json::from_slice(&std::fs::read(path).with_context(context)?).with_context(context)
}
