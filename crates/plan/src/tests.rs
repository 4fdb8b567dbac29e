//! The plans here are synthesised, for the corners that no recorded one has.

use std::path::Path;

use ekslint_model::{Action, Deployment, Lookup};
use serde_json::json;

use crate::PlanText;

fn read(text: &str) -> Result<Vec<Deployment>, String> {
    let plans = PlanText::decode(Path::new("plan.json"), text.into()).plans().map_err(|error| error.to_string())?;
    Ok(plans.into_iter().map(|plan| plan.deployment).collect())
}

fn plan_with(changes: serde_json::Value) -> Deployment {
    read(&json!({"format_version": "1.2", "resource_changes": changes}).to_string()).unwrap().remove(0)
}

#[test]
fn masks_apply_at_any_depth() {
    let plan = plan_with(json!([{
        "address": "a.b", "mode": "managed", "type": "a", "name": "b",
        "change": {
            "actions": ["create"],
            "after": {"tags": {"k": "secret"}, "tags_all": {"k": "secret"}, "ids": ["x", null]},
            "after_unknown": {"id": true, "tags": {"late": true}, "ids": [false, true]},
            "after_sensitive": {"tags": {"k": true}},
        },
    }]));
    let resource = plan.find("a.b").unwrap();
    assert_eq!(resource.attribute("tags").to_string(), "{ k = (sensitive value), late = (known after apply) }");
    assert_eq!(resource.attribute("tags_all").at("k").to_string(), "(sensitive value)");
    assert_eq!(resource.attribute("ids").to_string(), "[\"x\", (known after apply)]");
    assert!(resource.attribute("id").is_unknown() && resource.before.is_null());
}

#[test]
fn a_deposed_object_does_not_hide_the_current_one() {
    let module = r#"module.m["a.module.b"].module.n"#;
    let entry = |actions, deposed| {
        json!({"address": "", "module_address": module, "mode": "managed", "type": "a", "name": "b", "index": 0,
               "deposed": deposed, "change": {"actions": [actions], "before": {}}})
    };
    let plan = plan_with(json!([entry("no-op", None), entry("delete", Some("0a"))]));
    assert_eq!(plan.find(&format!("{module}.a.b[0]")).unwrap().action, Action::NoOp);
    assert_eq!((plan.changes("a").count(), plan.resources("a").count(), plan.modules.len()), (2, 1, 3));
}

#[test]
fn documents_may_follow_each_other_and_log_lines() {
    let plan = r#"{"format_version":"0.1","planned_values":{}}"#;
    assert_eq!(read(&format!("{{oops\n{plan}{plan}\r\n::debug::{plan}\n{{\"level\":1}}\n")).unwrap().len(), 2);
}

#[test]
fn a_damaged_plan_is_not_quoted() {
    let message = read(r#"{"format_version":"1.2","resource_changes":"hunter2"}"#).err().unwrap();
    assert!(message.starts_with("plan.json:1:52: this is not what a plan holds") && !message.contains("hunter2"));
}
