//! Holds the static pass to what real Terraform and OpenTofu refused, and checks its allowances for real repositories.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use crate::project::{Project, testdata};

#[derive(Deserialize)]
struct Verdict {
    name: String,
    files: BTreeMap<String, String>,
    /// For each release that was asked, the command that failed and its first error. None where it planned.
    refusals: BTreeMap<String, Option<String>>,
}

/// The cases where ekslint is known to differ from some release, one name on each line.
const KNOWN_DIFFERENCES: &str = "verdicts/refusals-differences.txt";

/// The errors in each case. One run checks all the cases, as roots of one repository.
fn errors_by_case(verdicts: &[&Verdict], release: &str) -> BTreeMap<String, Vec<String>> {
    let (tool, version) = release.split_once(' ').unwrap();
    let project = Project::new(&[]);
    project.write("ekslint.toml", format!("tool = \"{tool}\"\n"));
    for verdict in verdicts {
        for (name, text) in &verdict.files {
            project.write(&format!("{}/{name}", verdict.name), text);
        }
    }
    let folders: Vec<&str> = verdicts.iter().map(|verdict| verdict.name.as_str()).collect();
    let mut errors: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for finding in project.findings(&format!("{} --terraform-version {version}", folders.join(" "))) {
        if finding.contains(" error ") {
            let (case, _) = finding.split_once('/').unwrap();
            errors.entry(case.into()).or_default().push(finding);
        }
    }
    errors
}

#[test]
fn an_error_is_reported_exactly_where_the_tool_refused() {
    let text = std::fs::read_to_string(testdata("verdicts/refusals.json")).unwrap();
    let verdicts: Vec<Verdict> = serde_json::from_str(&text).unwrap();
    let known_differences = std::fs::read_to_string(testdata(KNOWN_DIFFERENCES)).unwrap();
    let releases: BTreeSet<&String> = verdicts.iter().flat_map(|verdict| verdict.refusals.keys()).collect();
    let mut disagreements = Vec::new();
    let mut differing = BTreeSet::new();
    for release in releases {
        let asked: Vec<&Verdict> = verdicts.iter().filter(|verdict| verdict.refusals.contains_key(release)).collect();
        let errors = errors_by_case(&asked, release);
        for Verdict { name, refusals, .. } in asked {
            match (&refusals[release], errors.get(name)) {
                (None, Some(found)) => disagreements.push(format!("{release} plans {name}: {found:?}")),
                (Some(refusal), None) => disagreements.push(format!("{release} refuses {name}: {refusal}")),
                _ => continue,
            }
            differing.insert(name.as_str());
        }
    }
    assert_eq!(differing, known_differences.lines().collect(), "{}", disagreements.join("\n"));
}

const READS_REGION: &str = "provider \"terraform\" {}\n\noutput \"region\" {\n  value = var.region\n}\n";

#[test]
fn an_undeclared_name_is_a_gap_where_files_are_generated() {
    let signs = [
        (".gitignore", "generated_*.tf\n"),
        ("Makefile", "init:\n\tcp shared/variables.txt live/variables.tf\n"),
        ("live/variables.tf.tpl", ""),
        ("live/stack.tm.hcl", ""),
        ("atmos.yaml", ""),
        ("service.yml", "templates:\n  main: live/main.tf\n"),
    ];
    for sign in signs {
        let outcome = Project::new(&[("live/main.tf", READS_REGION), sign]).run("live --verbose");
        outcome.assert(0, "var.region");
        assert!(outcome.out.contains("suggests that files are generated"), "{sign:?}: {}", outcome.out);
    }
}

#[test]
fn a_folder_of_provider_blocks_is_taken_for_a_fragment() {
    let project =
        Project::with_main("provider \"aws\" {}\n\ndata \"aws_eks_cluster\" \"this\" {\n  name = var.name\n}\n");
    project.run(". --verbose").assert(0, "var.name");
}

#[test]
fn the_usual_ignore_patterns_and_scripts_excuse_nothing() {
    let project = Project::new(&[
        ("main.tf", READS_REGION),
        (".gitignore", "*.tfstate\noverride.tf\n*_override.tf\n/other/generated.tf\n"),
        ("Makefile", "plan:\n\tterraform fmt main.tf\n\tterraform plan > plan.txt\n"),
    ]);
    assert_eq!(project.findings("."), ["main.tf:4 error undeclared-name"]);
}

#[test]
fn a_misspelling_is_an_error_even_where_files_are_generated() {
    let project = Project::new(&[
        ("main.tf", READS_REGION),
        ("variables.tf", "variable \"regions\" {\n  default = []\n}\n"),
        (".gitignore", "generated.tf\n"),
    ]);
    assert_eq!(project.findings("."), ["main.tf:4 error undeclared-name"]);
}

#[test]
fn many_undeclared_names_give_one_finding() {
    let locals: String = (0..40).map(|number| format!("  copy_{number} = var.input_{number}\n")).collect();
    let project = Project::with_main(&format!("locals {{\n{locals}}}\n"));
    assert_eq!(project.findings("."), ["main.tf:2 error undeclared-name"]);
    project.run(".").assert(1, "40 names are not declared");
}

#[test]
fn what_only_opentofu_has_is_an_error_only_in_a_root_that_is_for_terraform() {
    let project = Project::with_main("output \"workspace\" {\n  value = tofu.workspace\n}\n");
    assert_eq!(project.findings("."), ["main.tf:2 warning undeclared-name"]);
    project.write(".terraform-version", "1.9.8\n");
    assert_eq!(project.findings("."), ["main.tf:2 error undeclared-name"]);
}

#[test]
fn a_release_newer_than_the_tables_may_have_new_blocks() {
    let project = Project::with_main("policy \"a\" {}\noutputs \"b\" {}\n");
    let findings = project.findings("--terraform-version 1.99.0");
    assert_eq!(findings, ["main.tf:1 warning invalid-block", "main.tf:2 error invalid-block"]);
}

#[test]
fn a_third_partys_faults_are_one_finding_at_the_call() {
    let manifest = r#"{"Modules":[{"Key":"old","Source":"registry.terraform.io/acme/old/aws","Version":"1.0.0",
        "Dir":".terraform/modules/old"}]}"#;
    let project = Project::new(&[
        ("main.tf", "module \"old\" {\n  source  = \"acme/old/aws\"\n  version = \"1.0.0\"\n  count   = 0\n}\n"),
        (".terraform/modules/modules.json", manifest),
        (".terraform/modules/old/main.tf", "locals {\n  a = list(1)\n  b = var.nope\n}\n"),
    ]);
    assert_eq!(project.findings("."), ["main.tf:1 error undeclared-name"]);
}

#[test]
fn a_long_cycle_is_one_finding() {
    let locals: String = (0..500).map(|number| format!("  l{number} = local.l{}\n", (number + 1) % 500)).collect();
    let project = Project::with_main(&format!("locals {{\n{locals}}}\n"));
    assert_eq!(project.findings("."), ["main.tf:2 error dependency-cycle"]);
}

const REQUIRES_KUBECTL: &str =
    "terraform {\n  required_providers {\n    kubectl = { source = \"alekc/kubectl\" }\n  }\n}\n";
const USES_KUBECTL: &str = "resource \"kubectl_manifest\" \"a\" {}\nresource \"kubectl_manifest\" \"b\" {}\n";

#[test]
fn a_module_does_not_inherit_the_source_of_a_provider() {
    let root = format!("{REQUIRES_KUBECTL}module \"m\" {{\n  source = \"./m\"\n}}\n");
    let project = Project::new(&[("main.tf", &root), ("m/main.tf", USES_KUBECTL)]);
    assert_eq!(project.findings("."), ["m/main.tf:1 warning undeclared-name"]);
    project.run(".").assert(0, "add `kubectl = { source = \"alekc/kubectl\" }`");
    project.write("m/versions.tf", REQUIRES_KUBECTL);
    assert!(project.findings(".").is_empty());
}

#[test]
fn a_provider_needs_no_source_if_it_is_locked_or_the_release_has_no_sources() {
    let project = Project::with_main(USES_KUBECTL);
    assert_eq!(project.findings("."), ["main.tf:1 warning undeclared-name"]);
    assert!(project.findings("--terraform-version 0.12.31").is_empty());
    project.write(
        ".terraform.lock.hcl",
        "provider \"registry.terraform.io/hashicorp/kubectl\" {\n  version = \"1.0.0\"\n}\n",
    );
    assert!(project.findings(".").is_empty());
}

#[test]
fn a_slip_in_the_source_of_a_provider_is_a_warning() {
    let requiring = |source: &str| Project::with_main(&REQUIRES_KUBECTL.replace("alekc/kubectl", source));
    requiring("hashicrop/aws").run(".").assert(0, "did you mean \"hashicorp/aws\"?");
    requiring("hashicorp/kubernets").run(".").assert(0, "did you mean \"hashicorp/kubernetes\"?");
    requiring("hashicorp/kubectl").run(".").assert(0, "did you mean \"gavinbunney/kubectl\"?");
    for source in ["HashiCorp/aws", "hashicorp/awscc", "hashicorp/tfe", "opentofu/aws", "example.com/hashicorp/aws"] {
        assert!(requiring(source).findings(".").is_empty(), "{source}");
    }
}
