//! What the source has and its plan does not. A plan's values replace the predicted ones, so without this a targeted,
//! refresh-only or stale plan would hide a fault that the source alone shows.

use std::collections::{BTreeSet, HashSet};

use ekslint_eval::{Evaluation, Setting};
use ekslint_facts::provider::{self, Schema, Shape};
use ekslint_files::LoadError;
use ekslint_lints::Lint;
use ekslint_model::{
    Action, Date, Deployment, Gap, GapKind, Kind, Lookup, Mode, Place, PlacedFinding, Resource, SmolStr, Value, When,
    without_keys,
};
use ekslint_plan::Plan;

use crate::context::Context;
use crate::loading::Loaded;

/// Where the source and its plan disagree.
pub struct Unplanned {
    /// The source's first apply, with the plan's variables.
    predicted: Deployment,
    /// The predicted instances, and the failing blocks, that the plan does not speak for.
    addresses: HashSet<SmolStr>,
}

impl Unplanned {
    /// Adds a gap to `joined` for each block on which they disagree. None if they agree.
    pub fn find(
        context: &Context,
        configuration: &Loaded,
        plan: &Plan,
        joined: &mut Deployment,
    ) -> Result<Option<Unplanned>, LoadError> {
        if plan.deployment.plan.is_some_and(|status| status.is_destroy) {
            return Ok(None);
        }
        let setting = Setting { plan: Some(&plan.deployment), ..configuration.setting(context) };
        let mut predicted = Evaluation::on_empty_state(setting).deployment()?;
        let Differences { addresses, mut gaps } = Differences::between(&predicted, plan);
        if addresses.is_empty() {
            return Ok(None);
        }
        gaps.retain(|gap| !joined.gaps.contains(gap));
        joined.gaps.extend(gaps);
        joined.secret_spans.extend(&predicted.secret_spans);
        predicted.outline = ekslint_outline::outline(&configuration.configuration);
        if let Some(unit) = &configuration.unit {
            unit.complete(&mut predicted, &configuration.sources);
        }
        predicted.editable_files = joined.editable_files.clone();
        predicted.looks_deployed = plan.deployment.has_live_resources() && !context.options.first_apply;
        Ok(Some(Unplanned { predicted, addresses }))
    }

    /// Adds the source's findings on what the plan does not speak for, unless the plan's own have them already.
    pub fn add_findings(mut self, lints: &[&Lint], today: Date, findings: &mut Vec<PlacedFinding>) {
        self.predicted.today = today;
        let known: HashSet<(&str, Place)> = findings.iter().map(|finding| (finding.lint, finding.place)).collect();
        for mut finding in ekslint_lints::run(lints, &self.predicted) {
            finding.instances.retain(|address| self.addresses.contains(address));
            if !finding.instances.is_empty() && !known.contains(&(finding.lint, finding.place)) {
                finding
                    .notes
                    .push("this is predicted from the source, since the plan leaves it out or is out of date".into());
                findings.push(finding);
            }
        }
    }
}

#[derive(Default)]
struct Differences {
    addresses: HashSet<SmolStr>,
    gaps: BTreeSet<Gap>,
}

impl Differences {
    fn between(predicted: &Deployment, plan: &Plan) -> Differences {
        let planned = &plan.deployment;
        let mut differences = Differences::default();
        let is_errored = planned.plan.is_some_and(|status| status.is_errored);
        for resource in predicted.all().iter().filter(|resource| resource.mode == Mode::Managed) {
            let kind = match planned.find(&resource.address) {
                // A plan that failed stopped early, which `plan-errored` reports.
                None if is_errored => continue,
                None => why_absent(plan, &resource.block_address()),
                Some(in_state) if in_state.plan_offset.is_none() && is_errored => continue,
                Some(in_state) if in_state.plan_offset.is_none() => GapKind::TargetedPlan,
                Some(change) if !change.remains() || contradicts(resource, change) => GapKind::StalePlan,
                Some(_) => continue,
            };
            differences.addresses.insert(resource.address.text());
            differences.gaps.insert(Gap::new(kind, resource.block_address()));
        }
        if !is_errored {
            differences.add_failing_blocks(predicted, plan);
        }
        differences
    }

    /// A block that fails has no predicted instances. The plan cannot have reached it if it lacks the block, or if it
    /// starts from the same empty state and does not claim to be complete.
    fn add_failing_blocks(&mut self, predicted: &Deployment, plan: &Plan) {
        let planned = &plan.deployment;
        let mut failures = predicted.failures.iter().filter(|failure| failure.when != When::Teardown).peekable();
        if failures.peek().is_none() {
            return;
        }
        let calls = planned.modules.iter().map(|module| module.address.block().to_owned());
        let reached: HashSet<String> = planned.all().iter().map(Resource::block_address).chain(calls).collect();
        let may_be_targeted = !plan.claims_to_be_complete && !planned.has_live_resources();
        for failure in failures {
            let block = without_keys(&failure.address);
            let is_new_block =
                is_resource_block(&block) && !plan.resource_blocks.is_empty() && !plan.resource_blocks.contains(&block);
            if !reached.contains(&block) && (is_new_block || (may_be_targeted && plan.resource_blocks.contains(&block)))
            {
                self.addresses.insert(failure.address.clone());
                self.gaps.insert(Gap::new(why_absent(plan, &block), block));
            }
        }
    }
}

fn why_absent(plan: &Plan, block: &str) -> GapKind {
    let is_new_block = !plan.resource_blocks.is_empty() && !plan.resource_blocks.contains(block);
    if is_new_block || plan.claims_to_be_complete { GapKind::StalePlan } else { GapKind::TargetedPlan }
}

/// Failures also have the addresses of locals, outputs and module calls. Every resource type has a `_` in its name.
fn is_resource_block(address: &str) -> bool {
    let mut steps = address.rsplit('.').skip(1);
    steps.next().is_some_and(|type_name| type_name.contains('_')) && steps.next() != Some("module")
}

/// Whether the source certainly sets something to another value than the plan has.
fn contradicts(predicted: &Resource, planned: &Resource) -> bool {
    let Some(schema) = provider::resource(&predicted.type_name) else { return false };
    if planned.action == Action::Other {
        return false;
    }
    // A plan's configuration leaves out dynamic blocks, so only the absence of a simple argument proves anything.
    let is_newly_set = |(name, value): (SmolStr, Value)| {
        let is_simple = comparable_text(&value).is_some() && value.is_given();
        is_simple && schema.attribute(&name).is_some() && planned.arguments.at(&name).is_null()
    };
    predicted.arguments.entries().any(is_newly_set)
        || Comparison { resource: predicted }.block_differs("", &predicted.arguments, &planned.after, schema)
}

struct Comparison<'a> {
    resource: &'a Resource,
}

impl Comparison<'_> {
    fn block_differs(&self, prefix: &str, written: &Value, planned: &Value, schema: &Schema) -> bool {
        written.entries().any(|(name, value)| {
            let path = format!("{prefix}{name}");
            let Some(attribute) = schema.attribute(&name) else { return false };
            if attribute.rewritten || !value.is_given() || self.resource.ignores_changes_to(&path) {
                return false;
            }
            let planned = planned.at(&name);
            let Shape::Blocks(nested) = &attribute.shape else { return value_differs(&value, &planned) };
            match (value.items().len(), planned.as_sequence().map(|blocks| blocks.items.len())) {
                (1, Some(1)) => self.block_differs(&format!("{path}.0."), &value.at("0"), &planned.at("0"), nested),
                (1.., Some(0)) => true,
                // The plan orders repeated blocks in its own way.
                _ => false,
            }
        })
    }
}

fn value_differs(written: &Value, planned: &Value) -> bool {
    if !written.is_wholly_known() || !planned.is_wholly_known() || planned.is_null() {
        return false;
    }
    match &written.kind {
        Kind::Mapping(_) => {
            let entry_differs = |(key, value): (SmolStr, Value)| match planned.entry(&key) {
                Some(planned) => value_differs(&value, &planned),
                None => value.is_given(),
            };
            written.entries().any(entry_differs)
        }
        Kind::Sequence(_) => {
            let texts = |list: &Value| list.items().map(|item| comparable_text(&item)).collect::<Option<BTreeSet<_>>>();
            texts(written).zip(texts(planned)).is_some_and(|(written, planned)| written != planned)
        }
        _ => {
            comparable_text(written).zip(comparable_text(planned)).is_some_and(|(written, planned)| written != planned)
        }
    }
}

/// None for what a provider may normalise, as it does documents and URLs.
fn comparable_text(value: &Value) -> Option<String> {
    match &value.kind {
        Kind::Bool(flag) => Some(flag.to_string()),
        Kind::Number(number) => Some(number.to_string()),
        Kind::String(text) if !text.contains(['\n', '{']) && !text.contains("://") => {
            Some(text.trim_end_matches('.').to_lowercase())
        }
        _ => None,
    }
}
