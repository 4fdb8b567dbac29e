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
    assert_eq!(resource.attribute("tags").to_string(), "{ (sensitive entry), late = (known after apply) }");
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
fn a_plan_after_a_log_prefix_is_read_or_refused() {
    let plan = r#"{"format_version":"1.2","planned_values":{}}"#;
    for prefix in ["[prod] ", "12:00:01 STDOUT [a{b}] terraform: ", "\u{1b}[0m"] {
        assert_eq!(read(&format!("{plan}\n{prefix}{plan}\n{prefix}done")).unwrap().len(), 2, "{prefix}");
    }
    let indented = "[prod] {\n[prod]   \"format_version\": \"1.2\",\n[prod]   \"planned_values\": {}\n[prod] }";
    assert!(read(&format!("{plan}\n{indented}")).err().unwrap().contains("is not valid JSON"));
    let in_a_log_line = json!({"level": "stdout", "msg": plan});
    assert!(read(&format!("{plan}\n{in_a_log_line}")).err().unwrap().contains("holds a plan inside other JSON"));
}

#[test]
fn large_variables_do_not_make_a_plan_look_like_a_state() {
    let versions = r#"{"format_version":"1.2","terraform_version":"1.9.0","#;
    assert!(crate::looks_like_plan(format!(r#"{versions}"variables":{{"a":{{"value":{{"values":["#).as_bytes(), false));
    assert!(!crate::looks_like_plan(format!(r#"{versions}"values":{{"outputs":{{"variables":"#).as_bytes(), false));
}

#[test]
fn an_attribute_is_found_by_its_name_alone() {
    let entry = |name: &str, after: &str| {
        format!(
            r#"{{"address":"","mode":"managed","type":"a","name":"{name}","change":{{"actions":["create"],"after":{after}}}}}"#
        )
    };
    let entries = [entry("x", r#"{"ab":1,"c":2}"#), entry("y", r#"{"a":3,"bc":4,"":5,"\u0064":6}"#)].join(",");
    let plan = read(&format!(r#"{{"format_version":"1.2","resource_changes":[{entries}]}}"#)).unwrap().remove(0);
    let number = |address, name| plan.find(address).unwrap().attribute(name).as_i64();
    assert_eq!(["ab", "c", "a"].map(|name| number("a.x", name)), [Some(1), Some(2), None]);
    assert_eq!(["a", "bc", "d", "ab"].map(|name| number("a.y", name)), [Some(3), Some(4), Some(6), None]);
}

#[test]
fn instances_with_the_same_attributes_keep_their_own_values() {
    // Neighbours are equal, or one starts or ends as the other does.
    let values = json!([1, 1, 12, 2, 1, null, null, "é", "é ", "é ", [1], [1, 2], {"a": 1}, true, 1]);
    let values = values.as_array().unwrap();
    let change = |(index, value)| {
        json!({"address": "", "mode": "managed", "type": "a", "name": "n", "index": index,
               "change": {"actions": ["update"], "before": {"x": 7, "y": value}, "after": {"x": value, "y": index}}})
    };
    let plan = plan_with(values.iter().enumerate().map(change).collect());
    assert_eq!(plan.all().len(), values.len());
    for (index, resource) in plan.all().iter().enumerate() {
        let expected = ekslint_model::Value::from_json(&values[index]).to_string();
        assert_eq!(resource.attribute("x").to_string(), expected);
        assert_eq!(resource.prior("y").to_string(), expected);
        assert_eq!(resource.attribute("y").to_string(), index.to_string());
        assert_eq!(resource.prior("x").as_i64(), Some(7));
    }
}

#[test]
fn a_plan_with_no_mark_is_partial_only_if_a_block_has_no_instance() {
    let change = json!({"address": "", "mode": "managed", "type": "a", "name": "keyed", "index": "k", "change": {"actions": ["create"]}});
    let is_partial = |other: serde_json::Value| {
        // A plan has no `for_each_expression` for `toset(["k"])`.
        let resources = json!([{"mode": "managed", "type": "a", "name": "keyed"}, other]);
        let plan = json!({"format_version": "1.2", "resource_changes": [change], "configuration": {"root_module": {"resources": resources}}});
        read(&plan.to_string()).unwrap()[0].plan.unwrap().is_targeted
    };
    assert!(is_partial(json!({"mode": "managed", "type": "a", "name": "single"})));
    assert!(!is_partial(
        json!({"mode": "managed", "type": "a", "name": "off", "count_expression": {"constant_value": 0}})
    ));
}

#[test]
fn a_damaged_plan_is_not_quoted() {
    let message = read(r#"{"format_version":"1.2","resource_changes":"hunter2"}"#).err().unwrap();
    assert!(message.starts_with("plan.json:1:44: this is not what a plan holds") && !message.contains("hunter2"));
}

/// Large enough to be read on two threads. `padding` moves the second one's start through the entries.
fn large_plan(padding: usize) -> serde_json::Value {
    let entry = |number: usize, after| {
        json!({"address": "", "mode": "managed", "type": if number.is_multiple_of(3) { "a" } else { "b" }, "name": "n",
               "index": number, "change": {"actions": ["create"], "after": after}})
    };
    // Each entry holds a value that looks like an entry.
    let changes =
        (0..3_000).map(|number| entry(number, json!({"decoy": [entry(9_999, json!({}))], "text": "é".repeat(250)})));
    json!({"format_version": "1.2", "planned_values": "x".repeat(padding), "resource_changes": changes.collect::<Vec<_>>()})
}

#[test]
fn a_second_thread_reads_each_change_once_and_in_order() {
    let expected: Vec<String> = (0..3_000).step_by(3).map(|number| format!("a.n[{number}]")).collect();
    for padding in [0, 700, 1_400] {
        let plan = large_plan(padding);
        for text in [format!("{plan}"), format!("log\n{plan:#}\nlog")] {
            let plan = read(&text).unwrap().remove(0);
            assert_eq!(plan.all().len(), 3_000);
            assert_eq!(plan.changes("a").map(|resource| resource.address.to_string()).collect::<Vec<_>>(), expected);
        }
    }
}

#[test]
fn damage_in_the_second_threads_part_is_reported() {
    let text = large_plan(0).to_string();
    let damaged = text.replace(r#""index":2900"#, r#""index":?900"#);
    let column = damaged.split('?').next().unwrap().chars().count() + 1;
    assert!(read(&damaged).err().unwrap().starts_with(&format!("plan.json:1:{column}: the plan is cut short or")));
    assert!(read(&text[..text.len() - 2]).err().unwrap().contains("the plan is cut short;"));
}

#[test]
fn planned_values_are_checked_although_the_main_reader_jumps_over_them() {
    let changes = large_plan(0)["resource_changes"].to_string();
    let plan = |values: &str| {
        format!(
            r#"{{"format_version":"1.2","terraform_version":"1.9.0","planned_values": {values},"resource_changes":{changes}}}"#
        )
    };
    let decoy = r#"{"a":{},"resource_changes":[]}"#;
    for values in ["{}", r#"{"a":[1]} "#, r#"{},"resource_drift":[]"#, decoy, r#"{},"other":1"#] {
        assert_eq!(read(&plan(values)).unwrap()[0].all().len(), 3_000, "{values}");
    }
    assert!(read(&plan(r#"{},"errored":true"#)).unwrap()[0].plan.unwrap().is_errored);
    let damaged = plan(r#"{"a":?}"#);
    let column = damaged.find('?').unwrap() + 1;
    assert!(read(&damaged).err().unwrap().starts_with(&format!("plan.json:1:{column}: the plan is cut short or")));
}

#[test]
fn masks_that_start_alike_are_told_apart() {
    let marks = [true, true, false, true, false, false];
    let change = |(index, mark)| {
        json!({"address": "", "mode": "managed", "type": "a", "name": "n", "index": index, "change": {
            "actions": ["create"], "after": {"z": "x"}, "after_sensitive": {"a".repeat(40): false, "z": mark}}})
    };
    let plan = plan_with(marks.iter().enumerate().map(change).collect());
    assert_eq!(plan.all().iter().map(|resource| resource.attribute("z").sensitive).collect::<Vec<_>>(), marks);
}

#[test]
fn a_change_that_is_not_understood_is_refused() {
    let entry =
        r#"{"address":"a.b","mode":"managed","type":"a","name":"b","change":{"actions":["create"],"after":{}}}"#;
    let plan = |entry: &str| read(&format!(r#"{{"format_version":"1.2","resource_changes":[{entry}]}}"#));
    assert!(plan(entry).is_ok() && plan(&entry.replace("type", r"\u0074ype")).is_ok());
    for (old, new) in [("actions", "verbs"), ("type", "kind"), ("{}", "[]"), (r#"["create"]"#, "1")] {
        assert!(plan(&entry.replace(old, new)).err().unwrap().contains("not what a plan holds"), "{new}");
    }
    let deep = format!(r#"{{"a":{}{}}}"#, "[".repeat(100_000), "]".repeat(100_000));
    assert!(plan(&entry.replace("{}", &deep)).err().unwrap().contains("200 deep, which is ekslint's limit"));
}
