//! The parts of plan JSON that ekslint reads. Values stay as borrowed text until a lint asks for them.

use std::borrow::Cow;
use std::collections::{BTreeMap, LinkedList};

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value as Json;
use serde_json::value::RawValue;

#[derive(Deserialize)]
pub(crate) struct Document<'a> {
    pub format_version: Option<String>,
    pub terraform_version: Option<String>,
    pub variables: Option<BTreeMap<String, Variable>>,
    pub planned_values: Option<IgnoredAny>,
    /// A list needs no room to grow, and gives each entry's memory back as it is read.
    #[serde(borrow)]
    pub resource_changes: Option<LinkedList<ResourceChange<'a>>>,
    #[serde(borrow)]
    pub prior_state: Option<State<'a>>,
    #[serde(borrow)]
    pub configuration: Option<Configuration<'a>>,
    pub errored: Option<bool>,
    pub complete: Option<bool>,
    // These keys mark the documents that people mistake for a plan.
    pub values: Option<IgnoredAny>,
    pub lineage: Option<IgnoredAny>,
    #[serde(rename = "@level")]
    pub event_level: Option<IgnoredAny>,
    pub remote_plan_format: Option<IgnoredAny>,
    pub encryption_version: Option<IgnoredAny>,
}

#[derive(Deserialize)]
pub(crate) struct Variable {
    #[serde(default)]
    pub value: Json,
}

#[derive(Deserialize)]
pub(crate) struct ResourceChange<'a> {
    #[serde(borrow)]
    pub address: &'a RawValue,
    #[serde(default, borrow)]
    pub module_address: Cow<'a, str>,
    pub previous_address: Option<String>,
    #[serde(borrow)]
    pub mode: Cow<'a, str>,
    #[serde(borrow, rename = "type")]
    pub type_name: Cow<'a, str>,
    #[serde(borrow)]
    pub name: Cow<'a, str>,
    #[serde(borrow)]
    pub index: Option<&'a RawValue>,
    #[serde(default, borrow)]
    pub provider_name: Cow<'a, str>,
    pub deposed: Option<IgnoredAny>,
    pub action_reason: Option<String>,
    #[serde(borrow)]
    pub change: Change<'a>,
}

#[derive(Deserialize)]
pub(crate) struct Change<'a> {
    pub actions: Vec<Verb>,
    #[serde(borrow)]
    pub before: Option<&'a RawValue>,
    #[serde(borrow)]
    pub after: Option<&'a RawValue>,
    #[serde(borrow)]
    pub after_unknown: Option<&'a RawValue>,
    #[serde(borrow)]
    pub before_sensitive: Option<&'a RawValue>,
    #[serde(borrow)]
    pub after_sensitive: Option<&'a RawValue>,
    pub replace_paths: Option<Vec<Vec<Json>>>,
    pub importing: Option<IgnoredAny>,
}

#[derive(Deserialize, Clone, Copy)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Verb {
    NoOp,
    Create,
    Read,
    Update,
    Delete,
    Forget,
    #[serde(other)]
    Other,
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
    #[serde(borrow)]
    pub expressions: Option<&'a RawValue>,
    pub depends_on: Vec<String>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub(crate) struct ModuleCall<'a> {
    pub source: String,
    #[serde(borrow)]
    pub expressions: Option<&'a RawValue>,
    pub depends_on: Vec<String>,
    #[serde(borrow)]
    pub module: ConfigModule<'a>,
}
