//! A key that is passed to a module which never reads it.

use ekslint_facts::modules::{Family, NameKind};
use ekslint_facts::spelling::nearest;
use ekslint_facts::upgrade;
use ekslint_model::{At, CallSite, Deployment, Finding, Fix, SmolStr, UnreadKey};

use crate::common::call_name;

/// A longer list of the keys that a module reads would not help.
const MAX_LISTED_KEYS: usize = 12;

pub fn check(deployment: &Deployment) -> Vec<Finding> {
    let mut findings = Vec::new();
    for unread in deployment.outline.unread_keys.get() {
        let is_secret = deployment.secret_spans.iter().any(|secret| secret.contains(unread.key.span));
        if !is_secret {
            findings.push(finding(&deployment.outline.calls[unread.call], unread));
        }
    }
    findings
}

fn finding(call: &CallSite, unread: &UnreadKey) -> Finding {
    let key = unread.key.text.as_str();
    let new_name = new_name(call, unread);
    let meant = new_name.or_else(|| nearest(key, unread.accepted.iter().map(SmolStr::as_str)));
    let rename_to = meant.filter(|name| !unread.siblings.iter().any(|sibling| sibling == name));

    let message = format!("{} never reads `{key}` in `{}`", call_name(&call.address), unread.path);
    let finding = Finding::warning(At::span(unread.key.span, &call.address), message)
        .label("is silently dropped")
        .help(help(call, unread, new_name, rename_to))
        .fix(
            rename_to.map(|name| Fix::safe(format!("rename `{key}` to `{name}`"), unread.key.span, name).only_shown()),
        );
    let may_be_newer_than_table = call.interface.as_ref().is_some_and(|interface| interface.may_have_more);
    if may_be_newer_than_table && new_name.is_none() {
        return finding.note("the module is not installed, and a version newer than ekslint knows may read it");
    }
    finding
}

/// The key that took this one's place in the eks module, if the called module reads that.
fn new_name(call: &CallSite, unread: &UnreadKey) -> Option<&'static str> {
    if call.known_version.is_some_and(|module| module.family != Family::Eks) {
        return None;
    }
    upgrade::later_key_names(&unread.key.text).find(|name| unread.accepted.iter().any(|accepted| accepted == name))
}

fn help(call: &CallSite, unread: &UnreadKey, new_name: Option<&str>, rename_to: Option<&str>) -> String {
    let path = format!("{}.{}", unread.path, unread.key.text);
    if new_name.is_none()
        && let Some(version) = call.known_version.and_then(|module| module.arrival(NameKind::Key, &path))
    {
        return format!("upgrade the module to {version}, which reads it, or remove it");
    }
    if let Some(name) = rename_to {
        return format!("did you mean `{name}`?");
    }
    if let Some(name) = new_name {
        return format!("remove it; `{name}` has taken its place");
    }
    if unread.accepted.len() <= MAX_LISTED_KEYS {
        return format!("remove it; the module reads {}", unread.accepted.join(", "));
    }
    "remove it, or look up its replacement in the module's variables".into()
}
