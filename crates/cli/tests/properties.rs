//! Properties of the evaluator and the lints, on generated roots.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::project::Project;

const VALUES: [&str; 8] = ["\"\"", "\"a\"", "null", "true", "false", "\"$Latest\"", "[\"a\"]", "{ a = \"\" }"];
/// `@` stands for an operand.
const FORMS: [&str; 12] = [
    "try(@, @)",
    "coalesce(@, @)",
    "(@ == @)",
    "(@ != null ? @ : @)",
    "(@ && @)",
    "toset([@, @])",
    "compact([@, @])",
    "length(@)",
    "merge(@, { b = @ })",
    "{ for k, v in @ : k => v if v != @ }",
    "can(@.a)",
    "\"x${@}\"",
];
const USES: [&str; 5] = [
    "resource \"terraform_data\" \"NAME\" { for_each = @ }",
    "resource \"terraform_data\" \"NAME\" { count = @ == \"a\" ? 1 : 0 }",
    "resource \"aws_cloudformation_stack\" \"NAME\" { tags = { a = @ } }",
    "resource \"aws_eks_node_group\" \"NAME\" {\n  launch_template { version = @ }\n}",
    "locals { NAME = @ }",
];

fn expression() -> impl Strategy<Value = String> {
    let leaf = prop::sample::select(&["var.v0", "var.v1", "var.v2", "terraform_data.new.id", "\"a\"", "null"][..])
        .prop_map(String::from);
    leaf.prop_recursive(3, 12, 3, |inner| {
        let fill = |(form, operands): (&str, [String; 3])| {
            operands.iter().fold(form.to_owned(), |text, operand| text.replacen('@', &format!("({operand})"), 1))
        };
        (prop::sample::select(&FORMS[..]), [inner.clone(), inner.clone(), inner]).prop_map(fill)
    })
}

fn blocks() -> impl Strategy<Value = Vec<String>> {
    let named = |(at, (form, expression)): (usize, (&str, String))| {
        form.replace("NAME", &format!("b{at}")).replace('@', &expression) + "\n"
    };
    prop::collection::vec((prop::sample::select(&USES[..]), expression()), 30)
        .prop_map(move |uses| uses.into_iter().enumerate().map(named).collect())
}

/// A variable with no value is undecided.
fn variables(values: [Option<&str>; 3]) -> String {
    let variable = |(at, value): (usize, Option<&str>)| {
        format!("variable \"v{at}\" {{ {} }}\n", value.map(|value| format!("default = {value}")).unwrap_or_default())
    };
    values.into_iter().enumerate().map(variable).collect::<String>() + "resource \"terraform_data\" \"new\" {}\n"
}

/// Each error's lint with what it affects, which does not depend on where the blocks are.
fn errors(files: &[(&str, &str)]) -> std::collections::BTreeSet<String> {
    let report = Project::new(files).run("--format json").json();
    assert_eq!(report["unreadable"], serde_json::json!([]));
    let errors = report["findings"].as_array().unwrap().iter().filter(|found| found["level"] == "error");
    errors.map(|found| format!("{} {}", found["lint"], found["instances"])).collect()
}

proptest! {
    #![proptest_config(Config { cases: 32, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_order_of_files_and_blocks_changes_nothing(blocks in blocks(), values in prop::array::uniform3(prop::sample::select(&VALUES[..])), cut in 0..30_usize) {
        let variables = variables(values.map(Some));
        let reversed = |part: &[String]| part.iter().rev().cloned().collect::<String>();
        let shuffled = [("z.tf", reversed(&blocks[..cut])), ("a.tf", reversed(&blocks[cut..]) + &variables)];
        prop_assert_eq!(errors(&[("main.tf", &(variables.clone() + &blocks.concat()))]), errors(&shuffled.each_ref().map(|(name, text)| (*name, text.as_str()))));
    }

    /// An expression that Terraform refuses is an error of its own, so it counts as one already.
    #[test]
    fn making_an_input_undecided_never_adds_an_error(blocks in blocks(), values in prop::array::uniform3(prop::sample::select(&VALUES[..])), hidden in 0..3_usize) {
        let mut values = values.map(Some);
        let files: Vec<(String, &str)> = blocks.iter().enumerate().map(|(at, block)| (format!("b{at}.tf"), block.as_str())).collect();
        let failing = |values| {
            let variables = variables(values);
            let project = Project::new(&files.iter().map(|(name, text)| (name.as_str(), *text)).chain([("v.tf", variables.as_str())]).collect::<Vec<_>>());
            let outcome = project.run("--format json");
            let refused = outcome.json()["not_checked"].as_array().unwrap().iter().map(|gap| gap["subject"].as_str().unwrap().to_owned()).collect::<Vec<_>>();
            let file = |text: &String| text.split(':').next().unwrap().to_owned();
            (outcome.findings().iter().filter(|finding| finding.contains(" error ")).map(file).collect::<Vec<_>>(), refused.iter().map(file).collect::<Vec<_>>())
        };
        let (errors, refused) = failing(values);
        values[hidden] = None;
        for file in failing(values).0 {
            prop_assert!(errors.contains(&file) || refused.contains(&file), "{:?}", files.iter().find(|(name, _)| *name == file));
        }
    }
}
