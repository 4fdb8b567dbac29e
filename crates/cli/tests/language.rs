//! Expressions with their values. `testdata/expressions.txt` holds what Terraform gives for each.

use serde_json::Value as Json;

use crate::project::{Project, testdata};

const PRELUDE: &str = concat!(include_str!("../../../testdata/unknowns.tf"), "variable \"undecided\" {}\n");

/// As JSON, with `unknown` and `undecided` for those parts.
fn shown(after: &Json, unknown: &Json, undecided: &Json) -> String {
    match after {
        _ if *unknown == true => "unknown".into(),
        _ if *undecided == true => "undecided".into(),
        Json::Array(items) => {
            format!(
                "[{}]",
                (0..items.len())
                    .map(|at| shown(&after[at], &unknown[at], &undecided[at]))
                    .collect::<Vec<_>>()
                    .join(",")
            )
        }
        Json::Object(_) => {
            let keys: std::collections::BTreeSet<_> = [after, unknown, undecided]
                .iter()
                .flat_map(|side| side.as_object())
                .flatten()
                .map(|(key, _)| key)
                .collect();
            let entries =
                keys.iter().map(|key| format!("{key:?}:{}", shown(&after[key], &unknown[key], &undecided[key])));
            format!("{{{}}}", entries.collect::<Vec<_>>().join(","))
        }
        _ => after.to_string(),
    }
}

fn assert_values(cases: &[(&str, &str)], arguments: &str) {
    let resources = cases.iter().enumerate().map(|(at, (expression, _))| {
        format!("resource \"terraform_data\" \"a{at:04}\" {{\n  input = {expression}\n}}\n")
    });
    let plan = Project::with_main(&(PRELUDE.to_owned() + &resources.collect::<String>()))
        .run(&format!("inspect {arguments}"))
        .json();
    for (at, (expression, expected)) in cases.iter().enumerate() {
        let [after, unknown, undecided] = ["after", "after_unknown", "after_undecided"]
            .map(|side| &plan["resource_changes"][at]["change"][side]["input"]);
        assert_eq!(shown(after, unknown, undecided), *expected, "{expression}");
    }
}

#[test]
fn expressions_have_terraforms_values() {
    let text = std::fs::read_to_string(testdata("expressions.txt")).unwrap();
    let cases: Vec<_> =
        text.lines().filter(|line| !line.starts_with('#')).map(|line| line.rsplit_once("  =>  ").unwrap()).collect();
    assert_values(&cases, "");
}

#[test]
fn undecided_wins_wherever_it_could_change_the_outcome() {
    let cases = [
        ("try(var.undecided.x, 1)", "undecided"),
        ("try({ a = var.undecided.x }, 1)", "undecided"),
        ("try({ a = var.undecided }, 1)", "{\"a\":undecided}"),
        ("coalesce(var.undecided, local.string)", "undecided"),
        ("var.undecided && local.bool", "undecided"),
        ("var.undecided && false", "false"),
        ("var.undecided ? coalesce(\"\") : \"a\"", "undecided"),
        ("length(toset([var.undecided, local.string]))", "unknown"),
        ("tolist([null, { a = 1 }])", "undecided"),
        ("can(sort(toset([1, local.number])))", "undecided"),
        ("can(true ? { a = toset([]) } : { a = 1, b = \"y\" })", "undecided"),
        ("tomap({ a = toset([[1]]), b = toset([]) })", "undecided"),
        ("can(true ? [1] : [{}][*].a)", "undecided"),
        ("tomap({ a = toset([\"a\", local.string]), b = range(3) })", "undecided"),
        ("formatlist(\"%s%s\", [local.string, \"a\"], [1, 2])", "[unknown,undecided]"),
        ("can(true ? [{ a = 1 }, null] : [])", "undecided"),
        ("can(local.bool ? [local.any, [1]] : [])", "undecided"),
        ("can(contains(1, var.undecided))", "undecided"),
        ("tomap({ a = tolist([]), b = [[1]] })", "undecided"),
        ("toset([[toset([])], setproduct(local.list, [1])])", "undecided"),
        ("can(transpose({ a = toset([2, local.number]) }))", "undecided"),
        ("local.bool ? ({}.a ? toset([1]) : toset([2])) : toset([3])", "undecided"),
        ("0 * -1", "undecided"),
        ("can((local.bool ? [] : [])[var.undecided])", "undecided"),
        ("can(true ? { a = 1 } : tomap({ a = range(1), b = toset([local.string]) }))", "undecided"),
        ("can(false && (null ? [] : []))", "undecided"),
        ("toset([]) == toset(local.list) ? true : true", "undecided"),
        ("provider::aws::arn_parse(\"a\")", "undecided"),
    ];
    assert_values(&cases, "");
}

#[test]
fn old_releases_know_less() {
    let expressions = ["startswith(\"arn:${local.string}\", \"arn\")", "false && local.bool"];
    for (version, values) in
        [("1.5.7", ["unknown", "unknown"]), ("1.9.8", ["true", "unknown"]), ("1.12.0", ["true", "false"])]
    {
        assert_values(&[0, 1].map(|at| (expressions[at], values[at])), &format!("--terraform-version {version}"));
    }
}

#[test]
fn old_releases_check_less_of_an_unknown_value() {
    let expressions = ["can([for v in local.list : v if null])", "can((local.bool ? { a = 1 } : { a = 2 })[\"b\"])"];
    for (version, value) in [("1.9.8", "unknown"), ("1.15.5", "false")] {
        assert_values(&expressions.map(|expression| (expression, value)), &format!("--terraform-version {version}"));
    }
}

#[test]
fn terraform_1_9_formats_no_untyped_value_and_refuses_a_negative_index() {
    let cases = [
        ("format(\"%v\", local.any) != null", "unknown"),
        ("formatlist(\"%v%v\", [\"a\"], null)", "undecided"),
        ("true || format(\"%v\", null) == \"\"", "undecided"),
        ("can(element(local.list, -0.5))", "false"),
    ];
    assert_values(&cases, "--terraform-version 1.9.8");
}

fn input(files: &[(&str, &str)]) -> Json {
    Project::new(files).run("inspect").json()["resource_changes"][0]["change"]["after"]["input"].clone()
}

#[test]
fn json_override_and_tofu_files_are_loaded() {
    let written = |value: &str| format!("resource \"terraform_data\" \"a\" {{ input = \"{value}\" }}");
    assert_eq!(input(&[("a.tf.json", r#"{"resource":{"terraform_data":{"a":{"input":"${1 + 1}"}}}}"#)]), 2);
    assert_eq!(input(&[("a.tf", &written("first")), ("a_override.tf", &written("second"))]), "second");
    assert_eq!(input(&[("a.tf", &written("terraform")), ("a.tofu", &written("tofu"))]), "tofu");
}

#[test]
fn a_variables_type_converts_and_fills_in() {
    let module = "variable \"a\" { type = object({ n = string, o = optional(set(number), [2, 1, 2]) }) }\n\
                  variable \"b\" {\n  nullable = false\n  default = 3\n}\nresource \"terraform_data\" \"a\" { input = [var.a, var.b] }";
    let root = "module \"m\" {\n  source = \"./m\"\n  a = { n = 1.50, extra = 0 }\n  b = null\n}";
    assert_eq!(input(&[("main.tf", root), ("m/main.tf", module)]), serde_json::json!([{ "n": "1.5", "o": [1, 2] }, 3]));
}

/// Terraform 1.5, 1.15 and OpenTofu 1.11 all put off exactly these.
#[test]
fn a_data_source_waits_for_what_terraform_waits_for() {
    let project = Project::with_main(&std::fs::read_to_string(testdata("deferral/main.tf")).unwrap());
    project.write("m/main.tf", std::fs::read(testdata("deferral/m/main.tf")).unwrap());
    let plan = project.run("inspect").json();
    let deferred = plan["resource_changes"].as_array().unwrap().iter().filter(|change| change["mode"] == "data");
    assert_eq!(
        deferred.map(|change| &change["name"]).collect::<Vec<_>>(),
        ["count_ref", "first", "on_local", "on_module", "post"]
    );
}
