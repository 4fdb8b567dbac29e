//! Finding roots, changed files, variables and settings.

use crate::project::{DRIFT, Outcome, Project, command};

const MODULE: &str = r#"variable "alias" { default = "$Latest" }
resource "aws_eks_node_group" "this" {
  launch_template {
    version = var.alias
    name    = "nodes"
  }
  labels        = { script = file("${path.module}/start.sh") }
  cluster_name  = "shop"
  node_role_arn = "arn:aws:iam::123456789012:role/nodes"
  subnet_ids    = ["subnet-1"]
  scaling_config {
    min_size     = 1
    desired_size = 1
    max_size     = 1
  }
}
"#;
const CALLER: &str = "provider \"aws\" {}\nmodule \"nodes\" {\n  source = \"../../modules/nodes\"\n}\n";
const IN_MODULE: &str = "modules/nodes/main.tf:4 error launch-template-drift";
const FROM_VARIABLE: &str = r#"variable "v" { default = "$Latest" }
resource "aws_eks_node_group" "a" {
  launch_template {
    version = var.v
    name    = "nodes"
  }
  cluster_name  = "shop"
  node_role_arn = "arn:aws:iam::123456789012:role/nodes"
  subnet_ids    = ["subnet-1"]
  scaling_config {
    min_size     = 1
    desired_size = 1
    max_size     = 1
  }
}
provider "aws" {}
"#;

fn repository() -> Project {
    Project::new(&[
        (".gitignore", "scratch/\n"),
        ("envs/a/main.tf", CALLER),
        ("envs/b/main.tf", CALLER),
        ("envs/c/main.tf", DRIFT),
        ("modules/nodes/main.tf", MODULE),
        ("modules/nodes/start.sh", "true"),
        ("modules/spare/main.tf", &MODULE.replace("start.sh", "other.sh")),
        ("scratch/main.tf", DRIFT),
        ("README.md", ""),
    ])
}

#[test]
fn every_root_is_checked_and_a_shared_finding_is_reported_once() {
    let project = repository();
    assert_eq!(project.findings(""), ["envs/c/main.tf:4 error launch-template-drift", IN_MODULE]);
    project.run("").assert(1, "inputs of modules that no root calls: alias (in modules/spare)");
}

#[test]
fn a_changed_file_brings_in_the_roots_that_it_affects() {
    let project = repository();
    for files in
        ["modules/nodes/main.tf", "modules/nodes/start.sh", "--changed README.md modules/nodes/start.sh envs/a/main.tf"]
    {
        assert_eq!(project.findings(files), [IN_MODULE], "{files}");
        project.run(files).assert(1, "in 2 roots");
    }
    project.run("--changed README.md").assert(0, "Nothing was checked");
    project.run("README.md").assert(2, "README.md: is empty");
}

#[test]
fn a_deleted_or_hidden_file_still_reaches_its_roots() {
    let root =
        format!("{DRIFT}module \"a\" {{ source = \"../gone/a\" }}\nmodule \"b\" {{ source = \"../.hidden\" }}\n");
    let project = Project::new(&[
        ("root/main.tf", &root),
        (".hidden/main.tf", "module \"c\" { source = \"./inner\" }"),
        (".hidden/inner/main.tf", "locals { a = file(\"${path.module}/../../.data/a.txt\") }"),
    ]);
    for changed in
        ["gone/a/main.tf", "gone", ".hidden/main.tf", ".hidden/inner/main.tf", ".data/a.txt", "vars/deleted.tfvars"]
    {
        let findings = project.findings(&format!("--select launch-template-drift --changed {changed}"));
        assert_eq!(findings, ["root/main.tf:4 error launch-template-drift"], "{changed}");
    }
    project.run("--changed other/main.tf").assert(0, "Nothing was checked");
}

#[test]
fn a_var_flag_that_no_root_declares_is_an_error() {
    let project = Project::new(&[("a/main.tf", "variable \"region\" {}"), ("b/main.tf", "provider \"aws\" {}")]);
    project.run("--var region=x").assert(0, "No findings");
    project.run("--var regoin=x").assert(2, "did you mean `region`?");
    project.run("b --var region=x").assert(2, "--var region: no root module that was checked declares this variable");
    project.run("inspect a --var regoin=x").assert(2, "did you mean `region`?");
}

#[test]
fn verbose_logs_each_step_to_standard_error() {
    let project = repository();
    assert_eq!(project.run("").err, "");
    project.run("-v").assert_told(1, "checked root=\"envs/c\"");
}

#[test]
fn paths_for_programs_start_at_the_repository() {
    let project = repository();
    assert_eq!(Outcome::of(command(&project.path("envs/a")).args(["--format", "json"])).findings(), [IN_MODULE]);
}

#[test]
fn one_broken_root_does_not_hide_the_others() {
    let project = repository();
    project.write("envs/a/main.tf", "provider \"aws\" {\n  region = \n}");
    project.run("").assert(2, "envs/a/main.tf:2:12: syntax error");
    assert_eq!(project.findings("").len(), 2);
}

#[test]
fn no_input_is_an_error() {
    Project::new(&[]).run("").assert(2, "holds no Terraform source and no plan");
    Project::new(&[]).run("nowhere").assert(2, "nowhere: does not exist");
}

#[test]
fn the_output_does_not_depend_on_the_threads() {
    let project = repository();
    let with = |threads| Outcome::of(project.command("--format sarif").env("RAYON_NUM_THREADS", threads)).out;
    let alone = with("1");
    assert!(alone.contains("modules/nodes/main.tf") && alone.contains("envs/c/main.tf"), "{alone}");
    assert_eq!(alone, with("8"));
}

#[test]
fn modules_that_are_read_in_parallel_are_reported_in_the_order_of_their_calls() {
    let call = |name: &str, folder: &str| format!("module \"{name}\" {{\n  source = \"{folder}\"\n}}\n");
    let project = Project::new(&[
        ("root/main.tf", &[call("a", "../a"), call("b", "../b"), call("c", "../c")].concat()),
        ("a/main.tf", &call("inner", "../c")),
        ("b/main.tf", DRIFT),
        ("c/main.tf", DRIFT),
    ]);
    let with = |threads| Outcome::of(project.command("root").env("RAYON_NUM_THREADS", threads));
    let in_parallel = with("8");
    for instance in ["module.a.module.inner.", "module.b.", "module.c."] {
        assert!(in_parallel.out.contains(instance), "{}", in_parallel.out);
    }
    assert_eq!(in_parallel.out, with("1").out);

    project.write("b/main.tf", "locals {");
    project.write("c/main.tf", "locals {");
    let broken = with("8");
    broken.assert(2, "c/main.tf");
    assert!(!broken.out.contains("b/main.tf"), "{}", broken.out);
}

#[cfg(unix)]
#[test]
fn symbolic_links_are_followed_to_files_and_never_in_circles() {
    let project = Project::new(&[("shared/nodes.txt", DRIFT), ("root/empty.tf", "")]);
    for (target, link) in [
        ("../shared/nodes.txt", "root/nodes.tf"),
        ("gone", "root/generated.tf"),
        ("..", "root/loop"),
        ("self.tf", "root/self.tf"),
    ] {
        std::os::unix::fs::symlink(target, project.path(link)).unwrap();
    }
    assert_eq!(project.findings("shared/nodes.txt"), ["shared/nodes.txt:4 error launch-template-drift"]);
    project.run("").assert(1, "generated.tf, self.tf");
}

#[test]
fn variables_follow_terraforms_order() {
    let project = Project::with_main("variable \"v\" {}\nresource \"terraform_data\" \"a\" { input = var.v }");
    let value = |arguments: &str| {
        let outcome = Outcome::of(project.command(&format!("inspect {arguments}")).env("TF_VAR_v", "shell"));
        outcome.json()["resource_changes"][0]["change"]["after"]["input"].clone()
    };
    assert_eq!(value(""), "shell");
    for name in ["terraform.tfvars", "a.auto.tfvars", "b.auto.tfvars"] {
        project.write(name, format!("v = \"{name}\""));
        assert_eq!(value(""), name);
    }
    assert_eq!(value("--var v=flag --var-file a.auto.tfvars"), "a.auto.tfvars");
    assert_eq!(value("--var-file a.auto.tfvars --var v=flag"), "flag");
}

#[test]
fn a_default_is_not_trusted_where_the_value_comes_from_elsewhere() {
    Project::new(&[("root/main.tf", FROM_VARIABLE)]).run("").assert(1, "launch-template-drift");
    for (name, text, gap) in [
        ("root/prod.tfvars.example", "v = \"1\"", "a file that was not loaded"),
        ("examples/prod.tfvars", "v = \"1\"", "a file that was not loaded"),
        ("root/terraform.tfvars", "\0GITCRYPT\0", "git-crypt unlock"),
    ] {
        let project = Project::new(&[("root/main.tf", FROM_VARIABLE), (name, text)]);
        project.run("").assert(0, gap);
        project.run("--strict").assert(1, gap);
    }
}

#[test]
fn a_first_apply_fault_is_a_warning_on_a_deployed_root() {
    let project = Project::with_main(
        "terraform {\n  cloud {}\n}\nresource \"terraform_data\" \"a\" {}\nresource \"terraform_data\" \"b\" { for_each = toset([terraform_data.a.id]) }",
    );
    project.run("").assert(0, "fails on a first apply");
    project.run("--first-apply").assert(1, "error[unknown-for-each]");
}

#[test]
fn stack_names_are_compared_across_roots() {
    let root =
        "provider \"aws\" { region = \"eu-west-1\" }\nresource \"aws_cloudformation_stack\" \"a\" { name = \"demo\" }";
    let project = Project::new(&[("a/main.tf", root), ("b/main.tf", root)]);
    assert_eq!(
        project.findings(""),
        ["a/main.tf:2 warning duplicate-stack-name", "b/main.tf:2 warning duplicate-stack-name"]
    );
    assert!(project.findings("a").is_empty());
}

#[test]
fn settings_give_levels_exclusions_and_environments() {
    let settings = "exclude = [\"old\"]\n[lints]\nlaunch-template-drift = \"warning\"\n\
                    [environments.dev]\nroot = \"app\"\nvar-files = [\"dev.tfvars\"]\n\
                    [environments.prod]\nroot = \"app\"\nvar-files = [\"prod.tfvars\"]\n";
    let project = Project::new(&[
        ("ekslint.toml", settings),
        ("old/main.tf", "broken {"),
        ("app/main.tf", FROM_VARIABLE),
        ("app/dev.tfvars", "v = \"1\""),
        ("app/prod.tfvars", "v = \"$Default\""),
    ]);
    assert_eq!(project.findings(""), ["app/main.tf:4 warning launch-template-drift"]);
    project.run("").assert(0, "root: app (prod)");
    project.run("--fail-on warning").assert(1, "in 2 roots");
}

#[test]
fn a_misspelt_setting_stops_the_run_with_its_line() {
    for (text, message) in [
        ("\nexlude = []", "ekslint.toml:2:1: `exlude` is not known here; did you mean `exclude`?"),
        ("[lints]\nunknown-foreach = \"off\"", "did you mean `unknown-for-each`?"),
        ("[lints]\nunknown-count = \"warn\"", "did you mean `warning`?"),
        ("[environments.a]\nroot = \"nowhere\"", "ekslint.toml:2:8: this root is not a folder"),
        ("exclude = [", "ekslint.toml:1:"),
    ] {
        Project::new(&[("main.tf", DRIFT), ("ekslint.toml", text)]).run("").assert(2, message);
    }
}

#[test]
fn each_file_is_parsed_once_however_many_roots_use_it() {
    let log = repository().run("-v").err;
    for file in ["envs/a/main.tf", "modules/nodes/main.tf"] {
        assert_eq!(log.lines().filter(|line| line.contains("parsing") && line.contains(file)).count(), 1, "{log}");
    }
}

const OLD_ROOT: &str = r#"provider "aws" {}
variable "zones" {
  type    = "list"
  default = []
}
resource "aws_vpc" "main" {
  cidr_block = "${var.zones[0]}"
  tags {}
}
resource "aws_internet_gateway" "main" {
  vpc_id = "${aws_vpc.main.id}"
  tags {}
}
"#;

#[test]
fn a_folder_of_roots_for_terraform_0_11_is_one_finding() {
    let project = Project::new(&[("old/modern/main.tf", "provider \"aws\" {}\noutput \"a\" { value = var.absent }\n")]);
    for name in ["a", "b", "c", "d"] {
        project.write(&format!("old/{name}/main.tf"), OLD_ROOT);
    }
    assert_eq!(project.findings("").len(), 5);

    project.write("old/e/main.tf", OLD_ROOT);
    assert_eq!(
        project.findings(""),
        ["old/a/main.tf:3 error invalid-block", "old/modern/main.tf:2 error undeclared-name"]
    );
    project.run("").assert(1, "5 roots in `old` are written for Terraform 0.11");

    // The baseline has each root's own finding, so it also serves a run on one root.
    project.run("--baseline baseline.json --update-baseline");
    project.run("--baseline baseline.json old/e").assert(0, "No findings");
}

#[test]
fn ignores_of_old_syntax_apply_to_the_roots_one_finding() {
    let project =
        Project::with_main(&OLD_ROOT.replace("tags {}", "tags {} # ekslint: ignore[legacy-syntax] kept for reference"));
    assert_eq!(project.findings(""), Vec::<String>::new());
}
