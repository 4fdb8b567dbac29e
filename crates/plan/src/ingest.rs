//! Builds a deployment from a parsed plan.

use std::collections::LinkedList;
use std::rc::Rc;

use ekslint_facts::version::{Constraint, Release, Tool, Version};
use ekslint_model::{
    Action, Basis, Deployment, Gap, GapKind, InstanceKey, Mode, ModuleId, ModuleInstance, PlanStatus, Resource,
    SmolStr, Value, without_keys,
};
use ekslint_value::Reason;
use rustc_hash::FxHashMap;
use serde_json::Value as Json;
use serde_json::value::RawValue;

use crate::Plan;
use crate::configuration::{Blocks, provider_type};
use crate::document::{Configuration, Document, ResourceChange, StateModule, Verb};
use crate::lazy::{Members, Object, range_in};

pub(crate) fn plan(mut document: Document, text: &Rc<String>) -> Plan {
    let configuration = document.configuration.take().unwrap_or_default();
    let changes = document.resource_changes.take().unwrap_or_default();
    let mut deployment = Deployment::new(Basis::Plan, release(&document, &configuration, &changes));
    let status = status(&document, &changes);
    deployment.plan = Some(status);
    deployment.unlisted.any_type = status.is_errored || status.is_targeted;
    if status.is_targeted {
        deployment.gaps.push(Gap { kind: GapKind::TargetedPlan, subject: "the plan is not complete".into() });
    }
    for (name, variable) in document.variables.iter().flatten() {
        let is_sensitive = configuration.root_module.variables.get(name).is_none_or(|declared| declared.sensitive);
        deployment.modules[0].inputs.push((name.into(), Value::from_json(&variable.value).sensitive_if(is_sensitive)));
    }
    for block in configuration.provider_config.values() {
        let allowed = Constraint::parse(&block.version_constraint).unwrap_or_default();
        let version = deployment.provider_versions.entry(provider_type(block).into()).or_default();
        version.allowed = allowed.and(&version.allowed);
    }

    let blocks = Blocks::new(&configuration, &deployment.modules[0].inputs, text);
    let mut builder = Builder {
        deployment,
        blocks,
        modules: [(SmolStr::default(), ModuleId::ROOT)].into_iter().collect(),
        module_blocks: vec![String::new()],
        undecided: Value::anything(Reason::Provider),
        text,
    };
    let state = document.prior_state.and_then(|state| state.values).map(|values| values.root_module);
    builder.deployment.reserve(changes.len() + state.as_ref().map_or(0, count_data_sources));
    changes.into_iter().for_each(|change| builder.add_change(change));
    state.iter().for_each(|module| builder.add_state(module));
    let Builder { mut deployment, blocks, .. } = builder;
    deployment.dependencies = Some(Box::new(blocks.order));

    let is_in_root = |address: &&String| !address.starts_with("module.") || address.matches('.').count() == 1;
    let mut root_blocks: Vec<_> =
        blocks.resources.keys().chain(blocks.sources.keys()).filter(is_in_root).cloned().collect();
    root_blocks.sort();
    Plan { deployment, root_blocks }
}

fn count_data_sources(module: &StateModule) -> usize {
    let own = module.resources.iter().filter(|entry| entry.mode == "data").count();
    own + module.child_modules.iter().map(count_data_sources).sum::<usize>()
}

fn release(document: &Document, configuration: &Configuration, changes: &LinkedList<ResourceChange>) -> Release {
    let providers = configuration.provider_config.values().map(|block| block.full_name.as_str());
    let mut providers = providers.chain(changes.front().map(|change| change.provider_name.as_ref()));
    let is_opentofu = providers.any(|address| address.starts_with("registry.opentofu.org/"));
    let tool = if is_opentofu { Tool::OpenTofu } else { Tool::Terraform };
    let version = document.terraform_version.as_deref().and_then(Version::parse);
    version.map_or_else(|| tool.newest(&Constraint::default()), |version| Release { tool, version })
}

fn status(document: &Document, changes: &LinkedList<ResourceChange>) -> PlanStatus {
    let is_errored = document.errored == Some(true);
    let mut managed = changes.iter().filter(|change| change.mode == "managed").peekable();
    // A plan does not say that it is a destroy. An ordinary one gives a reason for each delete, from Terraform 1.1.
    let is_bare_delete = |change: &ResourceChange| {
        action(&change.change.actions) == Action::Delete
            && !change.action_reason.as_deref().is_some_and(|reason| reason.starts_with("delete_because"))
    };
    let is_destroy = managed.peek().is_some() && managed.all(is_bare_delete);
    PlanStatus { is_errored, is_targeted: document.complete == Some(false) && !is_errored, is_destroy }
}

fn action(verbs: &[Verb]) -> Action {
    match verbs {
        [Verb::NoOp] => Action::NoOp,
        [Verb::Create] | [Verb::Forget, Verb::Create] | [Verb::Create, Verb::Forget] => Action::Create,
        [Verb::Read] => Action::Read,
        [Verb::Update] => Action::Update,
        [Verb::Delete] => Action::Delete,
        [Verb::Forget] => Action::Forget,
        [Verb::Delete, Verb::Create] => Action::DeleteThenCreate,
        [Verb::Create, Verb::Delete] => Action::CreateThenDelete,
        _ => Action::Other,
    }
}

struct Builder<'a> {
    deployment: Deployment,
    blocks: Blocks,
    modules: FxHashMap<SmolStr, ModuleId>,
    /// Each module instance's address without keys.
    module_blocks: Vec<String>,
    undecided: Value,
    text: &'a Rc<String>,
}

impl Builder<'_> {
    fn add_change(&mut self, entry: ResourceChange) {
        let ResourceChange { module_address, mode, type_name, name, index, change, .. } = &entry;
        let Some(mut resource) = self.resource(module_address, mode, type_name, name, *index) else { return };
        let step = |step: &Json| step.as_str().map_or_else(|| step.to_string(), str::to_owned);
        let path = |steps: &Vec<Json>| steps.iter().map(step).collect::<Vec<_>>().join(".").into();
        resource.action = action(&change.actions);
        resource.is_imported = change.importing.is_some();
        resource.is_deposed = entry.deposed.is_some();
        resource.previous_address = entry.previous_address.as_deref().map(SmolStr::from);
        resource.replace_paths = change.replace_paths.iter().flatten().map(path).collect();
        resource.action_reason = entry.action_reason.as_deref().map(SmolStr::from);
        resource.before = self.object(&resource, change.before, None, change.before_sensitive);
        resource.after = self.object(&resource, change.after, change.after_unknown, change.after_sensitive);
        resource.plan_offset = Some(range_in(self.text, Some(entry.address)).start as usize);
        self.deployment.add(resource);
    }

    /// Only the state has the data sources that were read while planning, and the resources that a partial plan did
    /// not reach.
    fn add_state(&mut self, module: &StateModule) {
        for entry in &module.resources {
            if entry.mode == "managed" && !self.deployment.unlisted.any_type {
                continue;
            }
            let resource = self.resource(&module.address, &entry.mode, &entry.type_name, &entry.name, entry.index);
            let Some(mut resource) = resource.filter(|new| self.deployment.find(&new.address).is_none()) else {
                continue;
            };
            resource.before = self.object(&resource, entry.values, None, entry.sensitive_values);
            if resource.mode == Mode::Data {
                (resource.action, resource.after) = (Action::NoOp, resource.before.clone());
            }
            self.deployment.add(resource);
        }
        module.child_modules.iter().for_each(|child| self.add_state(child));
    }

    /// None for an ephemeral resource, which is in no state.
    fn resource(
        &mut self,
        module_address: &str,
        mode: &str,
        type_name: &str,
        name: &str,
        index: Option<&RawValue>,
    ) -> Option<Resource> {
        let (mode, data) = match mode {
            "managed" => (Mode::Managed, ""),
            "data" => (Mode::Data, "data."),
            _ => return None,
        };
        let key = match index.map(RawValue::get) {
            Some(index) if let Ok(number) = index.parse() => InstanceKey::Index(number),
            Some(index) if let Ok(name) = serde_json::from_str::<String>(index) => InstanceKey::Name(name.into()),
            _ => InstanceKey::None,
        };
        let dot = if module_address.is_empty() { "" } else { "." };
        let (module, dot_and_name) = (self.module(module_address), [dot, data, type_name, ".", name].concat());
        let block =
            self.blocks.resources.get(&[self.module_blocks[module.0].as_str(), &dot_and_name].concat()).cloned();
        let address = [module_address, &dot_and_name, &key.to_string()].concat();
        let undecided = || self.undecided.clone();
        Some(Resource {
            address: address.into(),
            module,
            mode,
            type_name: type_name.into(),
            name: name.into(),
            key,
            action: Action::Other,
            is_imported: false,
            is_deposed: false,
            previous_address: None,
            replace_paths: Vec::new(),
            ignored_paths: Vec::new(),
            action_reason: None,
            before: Value::null(),
            after: undecided(),
            provider: block.as_ref().and_then(|block| block.provider.clone()),
            arguments: block.map_or_else(undecided, |block| block.arguments),
            header: None,
            plan_offset: None,
        })
    }

    fn object(
        &self,
        resource: &Resource,
        values: Option<&RawValue>,
        unknown: Option<&RawValue>,
        sensitive: Option<&RawValue>,
    ) -> Value {
        let [values, unknown] = [values, unknown].map(|part| Members::new(self.text, part));
        let sensitive = Members::of_sensitive(self.text, sensitive);
        Object { text: self.text.clone(), address: resource.address.clone(), values, unknown, sensitive }.into_value()
    }

    fn module(&mut self, address: &str) -> ModuleId {
        if let Some(&id) = self.modules.get(address) {
            return id;
        }
        let mut id = ModuleId::ROOT;
        for ancestor in ekslint_model::module_lineage(address) {
            id = *self.modules.entry(ancestor.into()).or_insert_with(|| {
                let block = without_keys(ancestor);
                let source = self.blocks.sources.get(&block).cloned().unwrap_or_default();
                self.module_blocks.push(block);
                let is_third_party = self.deployment[id].is_third_party || !source.starts_with('.');
                let module = ModuleInstance { address: ancestor.into(), parent: Some(id), ..ModuleInstance::default() };
                self.deployment.modules.push(ModuleInstance { source, is_third_party, ..module });
                ModuleId(self.deployment.modules.len() - 1)
            });
        }
        id
    }
}
