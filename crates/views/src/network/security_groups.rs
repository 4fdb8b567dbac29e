//! What the security groups that are managed here let in.

use ekslint_model::{Deployment, Resource, Value};
use rustc_hash::FxHashMap;

use super::rules::RULE_TYPES;
use super::{Rule, SECURITY_GROUP};

/// The ingress rules that are resources of their own.
pub struct Ingress<'a> {
    /// By the address of their group.
    by_group: FxHashMap<&'a str, Vec<Rule<'a>>>,
    /// Those whose group cannot be told, and so may be any.
    strays: Vec<Rule<'a>>,
    lists_all: bool,
}

impl<'a> Ingress<'a> {
    pub fn new(deployment: &'a Deployment) -> Ingress<'a> {
        let lists_all = deployment.lists_all(&RULE_TYPES);
        let mut ingress = Ingress { by_group: FxHashMap::default(), strays: Vec::new(), lists_all };
        let rules = Rule::resources(deployment).map(|resource| Rule::of(resource, &resource.after));
        for rule in rules.filter(Rule::may_be_ingress) {
            if let Some(group) = deployment.surely_linked(rule.owner, &rule.group, SECURITY_GROUP) {
                ingress.by_group.entry(group.address.as_str()).or_default().push(rule);
            } else if !is_certain_to_be_elsewhere(&rule.group) {
                ingress.strays.push(rule);
            }
        }
        ingress
    }

    /// `may_be_sender` is given the resource that has a rule, and one of the rule's peers.
    pub fn may_admit_tcp(
        &self,
        group: &Resource,
        port: i64,
        may_be_sender: impl Fn(&Resource, &Value) -> bool,
    ) -> bool {
        // On a live group the attribute also holds what was added from elsewhere.
        let blocks = if group.is_created() { group.configured("ingress") } else { group.attribute("ingress") };
        if !self.lists_all || !blocks.is_known() {
            return true;
        }
        let inline: Vec<Rule> = blocks.items().map(|block| Rule::inline(group, &block)).collect();
        let separate = self.by_group.get(group.address.as_str()).into_iter().flatten();
        let mut rules = inline.iter().chain(separate).chain(&self.strays);
        rules.any(|rule| rule.may_cover_tcp(port) && rule.peers.iter().any(|peer| may_be_sender(rule.owner, peer)))
    }
}

/// Whether a group's id, which names no group that is managed here, is that of another group and not merely unclear.
fn is_certain_to_be_elsewhere(id: &Value) -> bool {
    id.is_known() || id.reference().is_some_and(|reference| reference.attribute.ends_with("cluster_security_group_id"))
}
