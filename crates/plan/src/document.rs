//! The parts of plan JSON that ekslint reads. Values stay as text until a lint asks for them.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value as Json;
use serde_json::value::RawValue;

use crate::ahead::Ahead;
use crate::change::Changes;
use crate::reader::{Read, Reader};

#[derive(Default)]
pub(crate) struct Document<'a> {
    /// The keys whose values are not null. Some mark the documents that people mistake for a plan.
    pub keys: Vec<String>,
    pub format_version: Option<String>,
    pub terraform_version: Option<String>,
    pub variables: BTreeMap<String, Variable>,
    pub resource_changes: Changes,
    pub prior_state: Option<State<'a>>,
    pub configuration: Configuration<'a>,
    pub errored: Option<bool>,
    pub complete: Option<bool>,
}

impl<'a> Document<'a> {
    pub fn read(reader: &mut Reader<'a>, ahead: &mut Ahead) -> Read<Document<'a>> {
        let mut document = Document::default();
        reader.fields(|reader, key| {
            document.keys.push(key.into());
            match key {
                "format_version" => document.format_version = reader.deserialize()?,
                "terraform_version" => document.terraform_version = reader.deserialize()?,
                "variables" => document.variables = reader.deserialize()?,
                "planned_values" => ahead.pass_planned_values(reader)?,
                "resource_changes" => reader.array(|reader| ahead.read(reader, &mut document.resource_changes))?,
                "prior_state" => document.prior_state = reader.deserialize()?,
                "configuration" => document.configuration = reader.deserialize()?,
                "errored" => document.errored = reader.deserialize()?,
                "complete" => document.complete = reader.deserialize()?,
                _ => reader.pass()?,
            }
            Ok(())
        })?;
        Ok(document)
    }

    pub fn has(&self, key: &str) -> bool {
        self.keys.iter().any(|own| own == key)
    }
}

#[derive(Deserialize)]
pub(crate) struct Variable {
    #[serde(default)]
    pub value: Json,
}

#[derive(Deserialize)]
pub(crate) struct State<'a> {
    #[serde(borrow)]
    pub values: Option<StateValues<'a>>,
}

#[derive(Deserialize)]
pub(crate) struct StateValues<'a> {
    #[serde(default, borrow)]
    pub root_module: StateModule<'a>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub(crate) struct StateModule<'a> {
    #[serde(borrow)]
    pub address: Cow<'a, str>,
    #[serde(borrow)]
    pub resources: Vec<StateResource<'a>>,
    #[serde(borrow)]
    pub child_modules: Vec<StateModule<'a>>,
}

#[derive(Deserialize)]
pub(crate) struct StateResource<'a> {
    #[serde(borrow)]
    pub mode: Cow<'a, str>,
    #[serde(borrow, rename = "type")]
    pub type_name: Cow<'a, str>,
    #[serde(borrow)]
    pub name: Cow<'a, str>,
    #[serde(borrow)]
    pub index: Option<&'a RawValue>,
    #[serde(borrow)]
    pub values: Option<&'a RawValue>,
    #[serde(borrow)]
    pub sensitive_values: Option<&'a RawValue>,
    pub deposed_key: Option<IgnoredAny>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub(crate) struct Configuration<'a> {
    pub provider_config: BTreeMap<String, ProviderBlock>,
    #[serde(borrow)]
    pub root_module: ConfigModule<'a>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub(crate) struct ProviderBlock {
    pub name: String,
    pub full_name: String,
    pub module_address: String,
    pub version_constraint: String,
    pub expressions: Json,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub(crate) struct ConfigModule<'a> {
    #[serde(borrow)]
    pub resources: Vec<ConfigResource<'a>>,
    #[serde(borrow)]
    pub module_calls: BTreeMap<String, ModuleCall<'a>>,
    #[serde(borrow)]
    pub outputs: BTreeMap<String, &'a RawValue>,
    pub variables: BTreeMap<String, ConfigVariable>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub(crate) struct ConfigVariable {
    pub sensitive: bool,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub(crate) struct ConfigResource<'a> {
    pub mode: String,
    #[serde(rename = "type")]
    pub type_name: String,
    pub name: String,
    pub provider_config_key: String,
    pub count_expression: Option<IgnoredAny>,
    pub for_each_expression: Option<IgnoredAny>,
    #[serde(borrow)]
    pub expressions: Option<&'a RawValue>,
    pub depends_on: Vec<String>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub(crate) struct ModuleCall<'a> {
    pub source: String,
    pub count_expression: Option<IgnoredAny>,
    pub for_each_expression: Option<IgnoredAny>,
    #[serde(borrow)]
    pub expressions: Option<&'a RawValue>,
    pub depends_on: Vec<String>,
    #[serde(borrow)]
    pub module: ConfigModule<'a>,
}
