//! The checks against providers' schemas that no lint case can show: JSON source, given schemas, versions and modules.

use serde_json::json;

use crate::project::Project;

const LINTS: &str =
    "--select unknown-resource-type,unknown-argument,missing-argument,invalid-argument-value,conflicting-arguments";

fn locked(version: &str) -> String {
    format!("provider \"registry.terraform.io/hashicorp/aws\" {{\n  version = \"{version}\"\n}}\n")
}

fn findings_with_aws(version: &str, source: &str) -> Vec<String> {
    Project::new(&[("main.tf", source), (".terraform.lock.hcl", &locked(version))]).findings(LINTS)
}

#[test]
fn json_source_has_nested_and_dynamic_blocks() {
    let template = |options: &str| {
        let source = json!({"resource": {"aws_launch_template": {"nodes": {
            "//": "a comment",
            "metadata_options": {options: "required"},
            "block_device_mappings": [{
                "device_name": "/dev/xvda",
                "dynamic": {"ebs": {"for_each": [1], "content": {"volume_size": 40}}},
            }],
            "dynamic": {"monitoring": {"for_each": [1], "content": {"enabled": true}}},
        }}}});
        Project::new(&[("main.tf.json", &source.to_string())])
    };
    assert!(template("http_tokens").findings(LINTS).is_empty());
    assert_eq!(template("http_endpoint").findings(LINTS), ["main.tf.json:1 warning invalid-argument-value"]);
    let misspelt = template("http_token");
    misspelt.run(LINTS).assert(1, "has no argument `metadata_options.http_token`");
    misspelt.run("--fix");
    assert_eq!(misspelt.read("main.tf.json"), template("http_tokens").read("main.tf.json"));
}

#[test]
fn a_given_schema_covers_any_provider_and_replaces_the_built_in_names() {
    let block = |attributes| json!({"block": {"attributes": attributes}});
    let schema = json!({"provider_schemas": {
        "registry.opentofu.org/alekc/kubectl": {"resource_schemas": {
            "kubectl_manifest": block(json!({"yaml_body": {"type": "string", "required": true}})),
        }},
        "registry.terraform.io/hashicorp/aws": {"resource_schemas": {
            "aws_vpc": block(json!({
                "cidr_block": {"type": "string", "optional": true},
                "cidr_blocks": {"type": ["list", "string"], "optional": true},
            })),
        }},
    }});
    let source = r#"terraform {
  required_providers { kubectl = { source = "alekc/kubectl" } }
}
resource "kubectl_manifest" "a" {}
resource "aws_vpc" "new" { cidr_blocks = ["10.0.0.0/16"] }
resource "aws_vpc" "wrong" { cidr_block = "10.0.0.0" }
"#;
    let project = Project::new(&[("main.tf", source), ("schema.json", &schema.to_string())]);
    assert_eq!(project.findings(LINTS), ["main.tf:5 error unknown-argument", "main.tf:6 error invalid-argument-value"]);
    assert_eq!(
        project.findings(&format!("{LINTS} --provider-schema schema.json")),
        ["main.tf:4 error missing-argument", "main.tf:6 error invalid-argument-value"]
    );
}

#[test]
fn a_provider_with_no_schema_is_listed_and_passes_a_strict_run() {
    let source = r#"terraform {
  required_providers { acme = { source = "acme/acme" } }
}
resource "acme_thing" "a" {}
resource "terraform_data" "b" {}
"#;
    let schema = json!({"provider_schemas": {
        "registry.terraform.io/acme/acme": {"resource_schemas": {"acme_thing": {"block": {}}}},
    }});
    let project = Project::new(&[("main.tf", source), ("schema.json", &schema.to_string())]);
    project.run("--strict").assert(0, "providers with no built-in schema: acme/acme; pass");
    assert_eq!(project.run("--format json --provider-schema schema.json").json()["not_checked"], json!([]));
}

#[test]
fn all_in_a_list_of_ignored_changes_is_an_error_on_any_release() {
    let source = "resource \"aws_vpc\" \"a\" {\n  lifecycle {\n    ignore_changes = [all]\n  }\n}\n";
    Project::with_main(source).run(LINTS).assert(1, "write ignore_changes = all");
}

#[test]
fn a_file_that_is_no_schema_is_refused_and_not_quoted() {
    let project = Project::new(&[("main.tf", ""), ("state.json", r#"{"provider_schemas": "hunter2"}"#)]);
    let outcome = project.run("--provider-schema state.json");
    outcome.assert(2, "terraform providers schema -json");
    assert!(!outcome.err.contains("hunter2"));
    assert_eq!(project.run("--provider-schema absent.json").status, 2);
}

#[test]
fn the_lock_file_chooses_the_schema() {
    let regional = "resource \"aws_vpc\" \"a\" { region = \"eu-west-1\" }";
    assert!(findings_with_aws("6.46.0", regional).is_empty());
    assert_eq!(findings_with_aws("5.100.0", regional), ["main.tf:1 error unknown-argument"]);

    let unheard_of = "resource \"aws_vpc\" \"a\" { enable_time_travel = true }";
    assert_eq!(findings_with_aws("6.2.0", unheard_of), ["main.tf:1 error unknown-argument"]);
    assert_eq!(findings_with_aws("6.99.0", unheard_of), ["main.tf:1 warning unknown-argument"]);

    let backported = "resource \"aws_s3_bucket_acl\" \"a\" { bucket = \"a\" }";
    assert!(findings_with_aws("3.76.1", backported).is_empty());
    assert_eq!(findings_with_aws("3.74.1", backported), ["main.tf:1 error unknown-resource-type"]);
}

#[test]
fn a_bool_that_the_provider_holds_as_a_string_is_accepted_by_every_version() {
    let source = |value| {
        format!(
            "resource \"aws_launch_template\" \"a\" {{\n  network_interfaces {{ delete_on_termination = {value} }}\n}}"
        )
    };
    for version in ["3.74.1", "4.67.0", "5.100.0", "6.46.0"] {
        assert!(findings_with_aws(version, &source("true")).is_empty(), "{version}");
    }
    assert_eq!(findings_with_aws("6.46.0", &source("\"yes\"")), ["main.tf:2 error invalid-argument-value"]);
}

#[test]
fn a_fault_that_another_lint_explains_is_reported_once() {
    let source = "resource \"aws_eip\" \"a\" { vpc = true }\nresource \"aws_vpc\" \"a\" {\n  tags {}\n}\n";
    let project = Project::new(&[("main.tf", source), (".terraform.lock.hcl", &locked("6.46.0"))]);
    assert_eq!(project.findings(""), ["main.tf:1 error provider-incompatible", "main.tf:3 error legacy-syntax"]);

    let misspelt = "resource \"aws_vcp\" \"a\" {}\noutput \"id\" { value = aws_vpc.a.id }\n";
    assert_eq!(Project::with_main(misspelt).findings(""), ["main.tf:1 error unknown-resource-type"]);
}

#[test]
fn a_third_partys_module_gives_one_finding_at_its_call_and_a_bad_input_its_own() {
    let manifest = json!({"Modules": [
        {"Key": "logs", "Source": "registry.terraform.io/a/logs/aws", "Version": "1.0.0", "Dir": ".terraform/modules/logs"},
    ]});
    let module = r#"variable "days" {}
resource "aws_cloudwatch_log_group" "a" { retention_in_days = var.days }
resource "aws_vpc" "a" { nope = 1 }
resource "aws_vpc" "b" { never = 1 }
"#;
    let project = Project::new(&[
        ("main.tf", "module \"logs\" {\n  source  = \"a/logs/aws\"\n  version = \"1.0.0\"\n  days    = 31\n}\n"),
        (".terraform.lock.hcl", &locked("6.46.0")),
        (".terraform/modules/modules.json", &manifest.to_string()),
        (".terraform/modules/logs/main.tf", module),
    ]);
    assert_eq!(project.findings(LINTS), ["main.tf:1 error unknown-argument", "main.tf:4 error invalid-argument-value"]);
}

#[test]
fn a_root_for_terraform_0_11_gives_one_finding() {
    let block = |number| {
        format!("resource \"null_resource\" \"r{number}\" {{\n  triggers {{ at = \"${{path.module}}\" }}\n}}\n")
    };
    let project = Project::with_main(&(0..5).map(block).collect::<String>());
    assert_eq!(project.findings(LINTS), ["main.tf:2 error unknown-argument"]);
}

#[test]
fn a_sensitive_value_is_neither_shown_nor_hinted_at() {
    let source =
        "resource \"aws_cloudwatch_log_group\" \"a\" { log_group_class = sensitive(var.v) }\nvariable \"v\" {}\n";
    let outcome = Project::with_main(source).run("--var v=standard --format json");
    assert_eq!(outcome.findings(), ["main.tf:1 error invalid-argument-value"]);
    assert!(!outcome.out.contains("standard") && !outcome.out.contains("did you mean"), "{}", outcome.out);
}

#[test]
fn a_null_default_is_only_a_warning_on_a_deployed_root() {
    let source = "resource \"aws_internet_gateway_attachment\" \"a\" {\n  vpc_id = var.v\n  internet_gateway_id = \"igw-1\"\n}\n\
                  variable \"v\" { default = null }\nprovider \"aws\" {}\n";
    assert_eq!(Project::with_main(source).findings(LINTS), ["main.tf:2 error missing-argument"]);
    let deployed = format!("{source}terraform {{\n  backend \"s3\" {{}}\n}}\n");
    assert_eq!(Project::with_main(&deployed).findings(LINTS), ["main.tf:2 warning missing-argument"]);
}

#[test]
fn a_misspelt_meta_argument_is_an_error_whatever_the_providers_version() {
    let project = |line: &str| Project::with_main(&format!("resource \"aws_vpc\" \"a\" {{\n  {line}\n}}\n"));
    let slips = [
        ("dependson = []", "depends_on"),
        ("foreach = {}", "for_each"),
        ("conut = 0", "count"),
        ("provder = aws", "provider"),
        ("lifecyle {}", "lifecycle"),
        ("provisoner \"local-exec\" {}", "provisioner"),
    ];
    for (line, meant) in slips {
        let misspelt = project(line);
        assert_eq!(misspelt.findings(LINTS), ["main.tf:2 error unknown-argument"], "{line}");
        misspelt.run("--fix").assert(1, &format!("did you mean `{meant}`?"));
        assert!(misspelt.read("main.tf").contains(line), "{line}");
    }
    for line in ["mount = 1", "counts {}", "counts = 1\n  count = 1"] {
        assert_eq!(project(line).findings(LINTS), ["main.tf:2 warning unknown-argument"], "{line}");
    }
}
