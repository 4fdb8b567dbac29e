//! Two rules that EC2 takes for the same one.

use ekslint_model::{Action, At, Basis, Deployment, Finding, Resource};

use super::rules::{self, Rule};
use crate::common::{collide, repeats};

pub fn check(deployment: &Deployment) -> Vec<Finding> {
    // A plan alone does not say which group an unknown id stands for.
    let is_comparable =
        |rule: &&Resource| deployment.basis != Basis::Plan || rule.attribute("security_group_id").is_known();
    let rules: Vec<(&Resource, Rule)> = rules::resources(deployment)
        .filter(is_comparable)
        .map(|resource| (resource, Rule::of(resource, &resource.after)))
        .collect();
    let keyed = rules.iter().flat_map(|rule| rule.1.keys().into_iter().map(move |key| (key, rule)));
    let pairs = repeats(keyed).into_iter().filter(|(a, b)| a.0.address != b.0.address && collide(a.0, b.0));
    let mut findings: Vec<Finding> = pairs.map(|(first, second)| twice(deployment, first, second)).collect();
    for (resource, rule) in rules.iter().filter(|(resource, _)| resource.action == Action::CreateThenDelete) {
        let old = Rule::of(resource, &resource.before).keys();
        findings.extend(rule.keys().iter().any(|key| old.contains(key)).then(|| {
            Finding::error(
                at(resource, rule),
                "this rule is replaced create-first, and the new one repeats a part of the old",
            )
            .help("give each range a rule of its own, or remove the rule in one apply and add it in the next")
        }));
    }
    findings
}

fn at(resource: &Resource, rule: &Rule) -> At {
    At::resource(resource).value(&rule.from_port).value(&rule.protocol)
}

fn twice(deployment: &Deployment, first: &(&Resource, Rule), second: &(&Resource, Rule)) -> Finding {
    let (first, second) =
        if deployment.written_at(&second.1.protocol).is_some() { (first, second) } else { (second, first) };
    Finding::error(at(second.0, &second.1), format!("this rule repeats {}", first.0.address))
        .label("the same group, direction, protocol, ports and peer")
        .end_label("the rule")
        .related(at(first.0, &first.1), "the other rule comes from here")
        .help("remove this rule; in the eks module, node_security_group_enable_recommended_rules = false turns off the built-in ones")
}
