//! `--fix` and `--diff`.

use crate::project::{Project, testdata};

const BEFORE: &str = "\u{feff}module \"eks\" {\r\n  source  = \"terraform-aws-modules/eks/aws\"\r\n  version = \"18.31.2\"\r\n\r\n  \
                      subnets = [] # private\r\n  eks_managed_node_groups = { a = { min_capacity = 3 } }\r\n}\r\n";

#[test]
fn a_safe_fix_touches_only_its_bytes_and_an_unsafe_one_is_only_shown() {
    let project = Project::with_main(BEFORE);
    project.run("--diff").assert(1, "+  subnet_ids = [] # private");
    project.run("--diff").assert(1, "{ min_size = 3 }");
    assert_eq!(project.read("main.tf"), BEFORE);
    project.run("--fix").assert(0, "Applied 1 fix.");
    assert_eq!(project.read("main.tf"), BEFORE.replace("subnets", "subnet_ids"));
    assert!(!project.run("--fix").err.contains("Applied"));
}

#[test]
fn each_safe_fix_removes_its_finding() {
    for (case, lint, fixed) in [
        ("launch-template-drift/latest", "launch-template-drift", "version = aws_launch_template.nodes.latest_version"),
        ("kubernetes-version-invalid/malformed", "kubernetes-version-invalid", "= \"1.30\""),
        ("invalid-eks-argument/refused", "invalid-eks-argument", "\"NO_SCHEDULE\""),
        ("legacy-syntax/own-code", "legacy-syntax", "tags = {"),
        ("unknown-module-output/removed", "unknown-module-output", "module.eks.node_security_group_id"),
        ("cluster-read-too-early/cluster-id", "cluster-read-too-early", "module.eks.cluster_name"),
        ("unknown-provider-config/fragile-host", "unknown-provider-config", "v1beta1"),
    ] {
        let project = Project::with_main(&std::fs::read_to_string(testdata(&format!("lints/{case}/main.tf"))).unwrap());
        let before = project.findings(&format!("--select {lint}")).len();
        assert_eq!(project.findings(&format!("--select {lint} --fix")).len(), before - 1, "{case}");
        assert!(project.read("main.tf").contains(fixed), "{case}");
    }
}

#[test]
fn a_module_is_pinned_to_what_is_installed_and_is_itself_never_edited() {
    let legacy = "resource \"aws_vpc\" \"a\" {\n  tags {}\n}\n";
    let project = Project::new(&[
        ("main.tf", "module \"a\" {\n  source = \"example/a/aws\" # ours\n}\n"),
        (
            ".terraform/modules/modules.json",
            r#"{"Modules":[{"Key":"a","Source":"example/a/aws","Version":"2.3.4","Dir":".terraform/modules/a"}]}"#,
        ),
        (".terraform/modules/a/main.tf", legacy),
    ]);
    assert_eq!(project.findings("--fix"), ["main.tf:1 error legacy-syntax"]);
    assert_eq!(
        project.read("main.tf"),
        "module \"a\" {\n  version = \"~> 2.3\"\n  source = \"example/a/aws\" # ours\n}\n"
    );
    assert_eq!(project.read(".terraform/modules/a/main.tf"), legacy);
}

#[test]
fn only_an_equal_repeated_key_is_removed() {
    let project = Project::with_main("locals {\n  a = {\n    x = 1\n    x = 1\n    y = 1\n    y = 2\n  }\n}\n");
    project.run("--fix").assert(0, "`y` is set twice");
    assert_eq!(project.read("main.tf"), "locals {\n  a = {\n    x = 1\n    y = 1\n    y = 2\n  }\n}\n");
}
