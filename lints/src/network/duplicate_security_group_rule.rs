//! Two rules that EC2 takes for the same one.

use ekslint_model::{Action, At, Basis, Deployment, Finding, Lookup, Resource};
use ekslint_views::network::Rule;

use crate::common::{Repeat, collide, repeats};

pub fn check(deployment: &Deployment) -> Vec<Finding> {
    // A plan alone does not say which group an unknown id stands for.
    let is_comparable =
        |rule: &&Resource| deployment.basis != Basis::Plan || rule.after.at("security_group_id").is_known();
    let comparable = Rule::resources(deployment).filter(is_comparable);
    let rules: Vec<Rule> = comparable.map(|resource| Rule::of(resource, &resource.after)).collect();
    let permissions = rules.iter().flat_map(|rule| rule.keys().into_iter().map(move |key| (key, rule)));
    let mut findings = Vec::new();
    for Repeat { first: (_, first), second: (_, second) } in repeats(permissions, |(key, _)| Some(key)) {
        if first.owner.address == second.owner.address || !collide(first.owner, second.owner) {
            continue;
        }
        let is_second_users = deployment.written_at(&second.protocol).is_some();
        findings.push(if is_second_users { repeated(second, first) } else { repeated(first, second) });
    }
    findings.extend(rules.iter().filter_map(repeats_its_old_self));
    findings
}

fn at(rule: &Rule) -> At {
    At::resource(rule.owner).value(&rule.from_port).value(&rule.protocol)
}

fn repeated(rule: &Rule, other: &Rule) -> Finding {
    Finding::error(at(rule), format!("this rule repeats {}", other.owner.address))
        .label("the same group, direction, protocol, ports and peer")
        .end_label("the rule")
        .related(at(other), "the other rule comes from here")
        .help(
            "remove this rule; in the eks module, node_security_group_enable_recommended_rules = false turns off the \
             built-in ones",
        )
}

fn repeats_its_old_self(rule: &Rule) -> Option<Finding> {
    if rule.owner.action != Action::CreateThenDelete {
        return None;
    }
    let old_keys = Rule::of(rule.owner, &rule.owner.before).keys();
    if !rule.keys().iter().any(|key| old_keys.contains(key)) {
        return None;
    }
    let finding =
        Finding::error(at(rule), "this rule is replaced create-first, and the new one repeats a part of the old");
    Some(finding.help("give each range a rule of its own, or remove the rule in one apply and add it in the next"))
}
