//! The small commands.

use crate::project::{DRIFT, Project};

#[test]
fn every_listed_lint_is_explained() {
    let project = Project::new(&[]);
    let listed = project.run("list").out;
    assert_eq!(listed.lines().count(), ekslint_lints::all().count() + 1);
    for name in listed.lines().filter_map(|line| line.split(' ').next()) {
        project.run(&format!("explain {name}")).assert(0, &format!("# {name}\n"));
    }
    project.run("explain unknown-foreach").assert(2, "did you mean `unknown-for-each`?");
}

#[test]
fn the_list_in_the_docs_is_current() {
    let page = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/lints.md")).unwrap();
    for lint in ekslint_lints::all() {
        let row = page.lines().find(|line| line.starts_with(&format!("| [{}]", lint.name)));
        assert!(row.is_some_and(|row| row.contains(&ekslint_lints::summary(lint.page))), "{}", lint.name);
    }
}

#[test]
fn the_schemas_and_completions_are_printed() {
    let project = Project::new(&[]);
    assert!(project.run("schema").json()["properties"]["environments"].is_object());
    assert!(project.run("schema report").json()["properties"]["format_version"].is_object());
    project.run("completions bash").assert(0, "--var-file");
    project.run("--help").assert(0, "Examples:");
    project.run("--version").assert(0, env!("CARGO_PKG_VERSION"));
}

#[test]
fn lints_are_selected_and_ignored() {
    let project = Project::with_main(DRIFT);
    let statuses = ["", "--select unknown-count", "--ignore unknown-count,launch-template-drift", "--fail-on never"]
        .map(|flags| project.run(flags).status);
    assert_eq!(statuses, [1, 0, 0, 0]);
}

#[test]
fn inspect_tells_known_unknown_and_undecided_apart() {
    let project = Project::with_main("variable \"v\" {}\nresource \"aws_iam_role\" \"a\" { description = var.v }");
    let change = &project.run("inspect").json()["resource_changes"][0]["change"];
    assert_eq!(change["after"]["path"], "/");
    assert_eq!([&change["after_unknown"]["arn"], &change["after_undecided"]["description"]], [true, true]);
}
