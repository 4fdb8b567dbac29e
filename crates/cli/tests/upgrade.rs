//! `ekslint upgrade`.

use crate::project::{Project, testdata};

fn call(version: &str, arguments: &str) -> Project {
    Project::with_main(&format!(
        "module \"eks\" {{\n  source  = \"terraform-aws-modules/eks/aws\"\n  version = \"{version}\"\n\n  cluster_name = \"demo\"\n{arguments}\n}}\n"
    ))
}

#[test]
fn a_call_goes_from_17_to_21_one_apply_at_a_time() {
    let original = std::fs::read_to_string(testdata("upgrade/main.tf")).unwrap();
    let project = Project::with_main(&original);
    project.run("upgrade --to 21").assert(0, "+  subnet_ids");
    assert_eq!(project.read("main.tf"), original);
    for major in 18..=21 {
        let outcome = project.run("upgrade --to 21 --write");
        outcome.assert(0, &format!("for version {major}"));
        assert_eq!(outcome.out.contains("continue with:\n  ekslint upgrade --to 21 --write"), major < 21);
        assert!(project.findings("--select unknown-module-input,unknown-module-output,ignored-module-key").is_empty());
        if major == 18 || major == 21 {
            insta::assert_snapshot!(format!("version-{major}"), project.read("main.tf"));
        }
    }
    project.run("upgrade --to 21 --write").assert(0, "at version 21 or later");
}

#[test]
fn line_endings_are_kept() {
    let project =
        Project::with_main(&std::fs::read_to_string(testdata("upgrade/main.tf")).unwrap().replace('\n', "\r\n"));
    project.run("upgrade --to 18 --write").assert(0, "Rewrote");
    assert!(!project.read("main.tf").replace("\r\n", "").contains(['\r', '\n']));
}

#[test]
fn old_terraform_gets_commands_in_place_of_blocks() {
    let project = call("17.24.0", "");
    let outcome = project.run("upgrade --to 18 --write --terraform-version 1.2.9");
    outcome.assert(0, "terraform state mv 'module.eks.aws_iam_role.cluster[0]' 'module.eks.aws_iam_role.this[0]'");
    assert!(!project.read("main.tf").contains("moved {"));
}

#[test]
fn what_cannot_be_carried_over_is_kept_as_a_comment_and_listed() {
    let project =
        call("19.21.0", "  manage_aws_auth_configmap = true\n  aws_auth_roles = [\n    { rolearn = \"admin\" },\n  ]");
    project.run("upgrade --to 20 --write").assert(0, "main.tf:7: `aws_auth_roles` is commented out");
    let text = project.read("main.tf");
    assert!(
        text.contains("  #   { rolearn = \"admin\" },")
            && text.contains("from = module.eks.kubernetes_config_map_v1_data.aws_auth")
    );
}

#[test]
fn keys_in_a_variable_become_a_manual_step() {
    call("17.24.0", "  node_groups = var.groups").run("upgrade --to 18").assert(0, "min_capacity to min_size");
}

#[test]
fn a_policy_that_only_the_state_names_gets_a_command_to_complete() {
    let outcome = call("18.31.2", "  iam_role_additional_policies = [aws_iam_policy.own.arn]").run("upgrade --to 19");
    outcome.assert(0, "aws_iam_policy_own = aws_iam_policy.own.arn");
    outcome.assert(0, "FILL-IN:arn-of-aws_iam_policy_own");
}

#[test]
fn constraints_are_raised_only_where_they_must_be() {
    let project = call("~> 20.0", "");
    project.write("versions.tf", "terraform {\n  required_version = \">= 1.0\"\n  required_providers {\n    aws = { version = \"~> 5.0\" }\n  }\n}\n");
    project.run("upgrade --to 21 --write").assert(0, "Rewrote");
    assert!(project.read("versions.tf").contains("\">= 1.0\"") && project.read("versions.tf").contains("\"~> 6.28\""));
    assert!(project.read("main.tf").contains("\"~> 21.19\""));
}

#[test]
fn a_call_that_cannot_be_placed_is_refused() {
    call(">= 17.0", "").run("upgrade --to 21").assert(2, "pin its version");
    call("16.2.0", "").run("upgrade --to 18").assert(2, "from version 17");
    call("20.37.2", "").run("upgrade --to 22").assert(2, "18, 19, 20, 21");
    Project::with_main("").run("upgrade --to 21").assert(2, "has no call");
}
