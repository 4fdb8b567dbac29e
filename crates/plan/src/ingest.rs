//! Builds a deployment from a parsed plan.

use std::rc::Rc;

use ekslint_facts::version::{Constraint, Release, Tool, Version};
use ekslint_model::{
    Action, Basis, Deployment, Gap, GapKind, Mode, ModuleAddress, ModuleId, ModuleInstance, Resource, ResourceAddress,
    SmolStr, UndecidedReads, Value,
};
use ekslint_value::Reason;
use rustc_hash::FxHashMap;

use crate::change::{Change, OPENTOFU_REGISTRY, Side};
use crate::configuration::{Blocks, provider_address};
use crate::document::{Document, StateModule, StateResource};
use crate::mask::Mask;
use crate::members::{Members, SharedParts};
use crate::name::{Name, parse_mode, read_key};
use crate::reader::Reader;
use crate::{Plan, lazy, status};

pub(crate) fn plan(document: Document, text: &Rc<String>) -> Plan {
    let mut deployment = Deployment::new(Basis::Plan, release(&document));
    let mut status = status::stated(&document);
    add_inputs(&document, &mut deployment);
    let blocks = Blocks::new(&document.configuration, &deployment.modules[0].inputs, text);
    let mut builder = Builder {
        deployment,
        blocks,
        modules: FxHashMap::from_iter([(SmolStr::default(), ModuleId::ROOT)]),
        undecided: Value::anything(Reason::Provider),
        shared: SharedParts::default(),
        text,
    };
    let state = document.prior_state.and_then(|state| state.values).map(|values| values.root_module);
    let state = state.unwrap_or_default();
    builder.deployment.reserve(document.resource_changes.count() + count_data_sources(&state));
    for change in document.resource_changes.take_all() {
        builder.add_change(change);
    }
    let count_of_changes = builder.deployment.all().len();
    builder.add_state(&state);
    let Builder { mut deployment, blocks, .. } = builder;

    let says_complete = document.complete == Some(true);
    if !status.is_errored {
        let left_out = status::left_out(&deployment, count_of_changes, &document.configuration, status, says_complete);
        if status.is_targeted && left_out.is_empty() {
            deployment.gaps.push(Gap::new(GapKind::TargetedPlan, "the plan is not complete"));
        }
        status.is_targeted |= !left_out.is_empty();
        deployment.gaps.extend(left_out.into_iter().map(|block| Gap::new(GapKind::TargetedPlan, block)));
    }
    deployment.plan = Some(status);
    deployment.unlisted.any_type = status.is_errored || status.is_targeted;
    deployment.dependencies = Some(Box::new(blocks.order));

    let is_in_root = |address: &&String| !address.starts_with("module.") || address.matches('.').count() == 1;
    let mut root_blocks: Vec<_> =
        blocks.resources.keys().chain(blocks.sources.keys()).filter(is_in_root).cloned().collect();
    root_blocks.sort();
    Plan {
        deployment,
        root_blocks,
        resource_blocks: blocks.resources.into_keys().collect(),
        claims_to_be_complete: says_complete && !status.is_targeted,
    }
}

/// Adds the root's variables and the providers' version constraints.
fn add_inputs(document: &Document, deployment: &mut Deployment) {
    let configuration = &document.configuration;
    for (name, variable) in &document.variables {
        let is_sensitive = configuration.root_module.variables.get(name).is_none_or(|declared| declared.sensitive);
        deployment.modules[0].inputs.push((name.into(), Value::from_json(&variable.value).sensitive_if(is_sensitive)));
    }
    for block in configuration.provider_config.values() {
        let allowed = Constraint::parse(&block.version_constraint).unwrap_or_default();
        let version = deployment.provider_versions.entry(provider_address(block)).or_default();
        version.allowed = allowed.and(&version.allowed);
    }
}

fn count_data_sources(module: &StateModule) -> usize {
    let own = module.resources.iter().filter(|entry| entry.mode == "data").count();
    own + module.child_modules.iter().map(count_data_sources).sum::<usize>()
}

fn release(document: &Document) -> Release {
    let mut providers = document.configuration.provider_config.values();
    let is_opentofu = providers.any(|block| block.full_name.starts_with(OPENTOFU_REGISTRY))
        || document.resource_changes.iter().next().is_some_and(|change| change.is_from_opentofu);
    let tool = if is_opentofu { Tool::OpenTofu } else { Tool::Terraform };
    match document.terraform_version.as_deref().and_then(Version::parse) {
        Some(version) => Release { tool, version },
        None => tool.newest(&Constraint::default()),
    }
}

struct Builder<'a> {
    deployment: Deployment,
    blocks: Blocks,
    modules: FxHashMap<SmolStr, ModuleId>,
    /// Made once, and shared by all the resources that need one.
    undecided: Value,
    shared: SharedParts,
    text: &'a Rc<String>,
}

impl Builder<'_> {
    fn add_change(&mut self, change: Change) {
        let Some(name) = change.name else { return };
        let resource = self.resource(name);
        let past = change.past.map(|past| *past).unwrap_or_default();
        self.deployment.add(Resource {
            action: change.action.unwrap_or(Action::Other),
            is_imported: change.is_imported,
            is_deposed: change.is_deposed,
            previous_address: past.previous_address,
            replace_paths: past.replace_paths,
            action_reason: past.action_reason,
            before: lazy::object(&resource.address, past.before),
            after: lazy::object(&resource.address, change.after),
            plan_offset: change.offset.map(|offset| offset as usize),
            ..resource
        });
    }

    /// Only the state has the data sources that were read while planning, and the resources that a partial plan did
    /// not reach.
    fn add_state(&mut self, module: &StateModule) {
        for entry in &module.resources {
            self.add_state_entry(&module.address, entry);
        }
        for child in &module.child_modules {
            self.add_state(child);
        }
    }

    fn add_state_entry(&mut self, module: &str, entry: &StateResource) {
        let Some(mode) = parse_mode(&entry.mode) else { return };
        let key = entry.index.and_then(|index| read_key(&mut Reader::new(index.get(), 0)).ok());
        let name = Name {
            module: module.into(),
            mode,
            type_name: entry.type_name.as_ref().into(),
            name: entry.name.as_ref().into(),
            key: key.unwrap_or_default(),
        };
        let mut resource = self.resource(name);
        if entry.deposed_key.is_some() || self.deployment.find(&resource.address).is_some() {
            return;
        }
        let values = Reader::of(self.text, entry.values);
        let values = values.and_then(|mut reader| Members::read(&mut reader, &mut self.shared).ok());
        let sensitive = match Reader::of(self.text, entry.sensitive_values) {
            // A mask that cannot be read marks everything, so that no secret shows.
            Some(mut reader) => self.shared.masks.read(&mut reader).unwrap_or(Mask::All),
            None => Mask::None,
        };
        resource.before = lazy::object(&resource.address, Side { values, sensitive, unknown: Mask::None });
        if mode == Mode::Data {
            resource.action = Action::NoOp;
            resource.after = resource.before.clone();
        }
        self.deployment.add(resource);
    }

    /// A resource with what the configuration says of it, and no values yet.
    fn resource(&mut self, name: Name) -> Resource {
        let module = match self.modules.get(&name.module) {
            Some(&module) => module,
            None => self.module(&ModuleAddress::parse(&name.module)),
        };
        let address =
            ResourceAddress::new(&self.deployment[module].address, name.mode, &name.type_name, &name.name, &name.key);
        let block = self.blocks.resources.get(&address.block());
        Resource {
            address,
            module,
            mode: name.mode,
            type_name: name.type_name,
            name: name.name,
            key: name.key,
            action: Action::Other,
            is_imported: false,
            is_deposed: false,
            previous_address: None,
            replace_paths: Vec::new(),
            ignored_paths: Vec::new(),
            action_reason: None,
            before: Value::null(),
            after: self.undecided.clone(),
            provider: block.and_then(|block| block.provider.clone()),
            arguments: block.map_or(&self.undecided, |block| &block.arguments).clone(),
            header: None,
            plan_offset: None,
            undecided_reads: UndecidedReads::default(),
        }
    }

    /// Adds a module instance and its callers, unless they are there already.
    fn module(&mut self, address: &ModuleAddress) -> ModuleId {
        if let Some(&id) = self.modules.get(address.as_str()) {
            return id;
        }
        let parent = address.caller().map_or(ModuleId::ROOT, |caller| self.module(caller));
        let source = self.blocks.sources.get(address.block()).cloned().unwrap_or_default();
        let id = ModuleId(self.deployment.modules.len());
        let is_third_party = self.deployment[parent].is_third_party || !source.starts_with('.');
        self.deployment.modules.push(ModuleInstance {
            address: address.clone(),
            parent: Some(parent),
            source,
            is_third_party,
            ..ModuleInstance::default()
        });
        self.modules.insert(address.text(), id);
        id
    }
}
