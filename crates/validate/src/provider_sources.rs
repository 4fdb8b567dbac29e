//! Provider addresses that `init` will not find in a public registry.
//!
//! These are warnings, since a mirror or a plugin folder can serve a provider under any address.

use ekslint_config::declared_provider_name;
use ekslint_facts::provider_address::{ProviderAddress, published_elsewhere};
use ekslint_facts::schema::Catalogue;
use ekslint_facts::since::Since;
use ekslint_facts::spelling::is_near_miss;
use ekslint_model::{Refusal, Rule, SmolStr, Span};
use ekslint_syntax::{Block, Expr};
use rustc_hash::FxHashSet;

use crate::check::ModuleCheck;
use crate::fault::Cause;

impl<'a> ModuleCheck<'a, '_> {
    pub fn provider_sources(&mut self) {
        // Earlier releases found a provider by its name alone.
        if !self.has(Since::terraform(0, 13)) || self.module.is_third_party {
            return;
        }
        let module = self.module;
        let mut seen: FxHashSet<SmolStr> = FxHashSet::default();
        self.block = None;
        for entry in module.required_providers() {
            seen.insert(entry.name.clone());
            match entry.value.item("source") {
                Some(source) => self.written_source(&source.value),
                None => self.implied_source(&entry.name, entry.name_span),
            }
        }
        let configured = module.providers.iter().map(|block| (declared_provider_name(block), block));
        let used = module.resources.values().filter_map(|resource| Some((resource.provider_name()?, &resource.block)));
        for (name, block) in configured.chain(used) {
            self.first_use(&name, block, &mut seen);
        }
    }

    /// `name` may have an alias, as `aws.west` does.
    fn first_use(&mut self, name: &str, block: &'a Block, seen: &mut FxHashSet<SmolStr>) {
        let local_name = name.split_once('.').map_or(name, |(local_name, _)| local_name);
        if seen.insert(local_name.into()) {
            self.block = Some(block);
            self.implied_source(local_name, block.header);
        }
    }

    /// A module inherits no `source` from its caller, so a name without one always means HashiCorp's provider.
    fn implied_source(&mut self, local_name: &str, span: Span) {
        let implied = ProviderAddress::implied(local_name);
        let Some(usual) = published_elsewhere(&implied) else { return };
        if self.is_locked(&implied) {
            return;
        }
        let mut required = self.configuration.nodes.iter().map(|node| node.module.provider_address(local_name));
        let source = required.find(|address| *address != implied).map_or(usual.into(), |address| address.to_string());
        let message = format!(
            "this module gives no source for the provider `{local_name}`, and the public registries have no {implied}"
        );
        let help = format!("add `{local_name} = {{ source = \"{source}\" }}` to this module's `required_providers`");
        let refusal = Refusal::new(Rule::UndeclaredName, message).help(help).uncertain();
        let name = format!("provider.{local_name}").into();
        self.report(span, refusal).cause(Cause::Absence { name, is_misspelling: false });
    }

    fn written_source(&mut self, written: &Expr) {
        let Some(address) = written.as_str().and_then(ProviderAddress::parse) else { return };
        let Some(intended) = published_elsewhere(&address).map(String::from).or_else(|| misspelt(&address)) else {
            return;
        };
        if self.is_locked(&address) {
            return;
        }
        let refusal = Refusal::new(Rule::InvalidBlock, format!("{address} is no known provider"))
            .help(format!("did you mean \"{intended}\"?"));
        self.report(written.span, refusal.uncertain());
    }

    /// The lock file shows that `init` has found it somewhere.
    fn is_locked(&self, address: &ProviderAddress) -> bool {
        self.configuration.providers.get(address).is_some_and(|version| version.locked.is_some())
    }
}

/// The address of the provider that is one slip away, among those that have a built-in schema.
fn misspelt(address: &ProviderAddress) -> Option<String> {
    let written = address.to_string();
    let mut known = Catalogue::built_in_names().map(|name| ProviderAddress::implied(name).to_string());
    if known.clone().any(|known| known == written) {
        return None;
    }
    known.find(|known| is_near_miss(&written, known))
}
