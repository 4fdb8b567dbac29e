//! Runs every case in `testdata/lints`. `docs/contributing.md` describes them.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::Deserialize;

use crate::project::{Outcome, Project, command, testdata};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Case {
    args: Vec<String>,
    mentions: Vec<String>,
    plan: Vec<String>,
    source: Option<Vec<String>>,
    both: Option<Vec<String>>,
    #[serde(rename = "edited")]
    _edited: String,
}

fn folders(parent: &Path) -> Vec<PathBuf> {
    let mut folders: Vec<_> = std::fs::read_dir(parent).unwrap().map(|entry| entry.unwrap().path()).collect();
    folders.sort();
    folders
}

/// The case's files but its plan and `before`, by their paths within it.
fn files(case: &Path) -> Vec<(String, String)> {
    let walk = ignore::WalkBuilder::new(case).standard_filters(false).build().map(|entry| entry.unwrap().into_path());
    let named = walk
        .filter(|path| path.is_file())
        .map(|path| (ekslint_config::relative(&path, case), std::fs::read_to_string(path).unwrap()));
    named.filter(|(name, _)| !name.starts_with("before/") && name != "plan.json").collect()
}

/// The findings that the case marks, as [`Outcome::findings`] words them.
fn marks(case: &Path, lint: &str) -> Vec<String> {
    let mut marks = Vec::new();
    for (name, text) in files(case) {
        let marked =
            (1..).zip(text.lines()).filter_map(|(number, line)| Some((number, line.split_once("# expect: ")?.1)));
        marks.extend(marked.map(|(number, level)| format!("{name}:{number} {level} {lint}")));
    }
    marks.sort();
    marks
}

fn problems(lint: &str, folder: &Path) -> Vec<String> {
    let case: Case = toml::from_str(&std::fs::read_to_string(folder.join("case.toml")).unwrap_or_default()).unwrap();
    let (project, elsewhere, plan) = (Project::new(&[]), Project::new(&[]), folder.join("plan.json"));
    files(folder).iter().for_each(|(name, text)| project.write(&format!("case/{name}"), text));
    // A case may call the stand-in module beside it.
    let stand_in = Some(folder.with_file_name("stand-in")).filter(|path| path.exists());
    stand_in
        .iter()
        .flat_map(|path| files(path))
        .for_each(|(name, text)| project.write(&format!("stand-in/{name}"), text));
    let run = |from: &Path, more: &[&str]| {
        Outcome::of(command(from).args(["--today", "2026-12-25", "--select", lint]).args(&case.args).args(more))
    };

    let plan_path = plan.to_str().unwrap();
    elsewhere.write("plan.json", std::fs::read(&plan).unwrap_or_default());
    let modes = [
        ("source", project.path("case"), vec!["."], case.source.clone()),
        ("plan", elsewhere.path(""), vec!["plan.json"], Some(case.plan.clone())),
        ("both", project.path("case"), vec![".", "--plan", plan_path], case.both.clone()),
    ];
    let (mut problems, mut shown) = (Vec::new(), String::new());
    for (mode, from, arguments, levels) in modes.iter().take(if plan.exists() { 3 } else { 1 }) {
        let outcome = run(from, &[arguments, &["--format", "json"][..]].concat());
        let word = |finding: &String| {
            if levels.is_some() { finding.split(' ').nth(1).unwrap().into() } else { finding.replace("case/", "") }
        };
        let mut found: Vec<String> = outcome.findings().iter().map(word).collect();
        found.sort();
        let expected = levels.clone().unwrap_or_else(|| marks(folder, lint));
        if found != expected || outcome.status != i32::from(found.iter().any(|finding| finding.contains("error"))) {
            problems.push(format!("{mode}: expected {expected:?}, found {found:?} with status {}", outcome.status));
        }
        shown += &run(from, arguments).out;
    }
    problems
        .extend(case.mentions.iter().filter(|text| !shown.contains(*text)).map(|text| format!("never says `{text}`")));
    problems.into_iter().map(|problem| format!("{}: {problem}", folder.display())).collect()
}

#[test]
fn every_case_gives_its_findings() {
    let wanted = std::env::var("CASES").unwrap_or_default();
    let cases = ekslint_lints::all()
        .flat_map(|lint| folders(&testdata("lints").join(lint.name)).into_iter().map(|case| (lint.name, case)));
    let cases: Vec<_> = cases.filter(|(_, case)| case.to_string_lossy().contains(&wanted)).collect();
    let problems: Vec<String> = cases.par_iter().flat_map(|(lint, case)| problems(lint, case)).collect();
    assert!(!cases.is_empty() && problems.is_empty(), "{}", problems.join("\n"));
}

#[test]
fn every_lint_has_a_failing_and_a_clean_case() {
    for lint in ekslint_lints::all() {
        let cases = folders(&testdata("lints").join(lint.name));
        let clean = cases.iter().filter(|case| case.to_string_lossy().ends_with("clean")).count();
        assert!(0 < clean && clean < cases.len(), "{}", lint.name);
    }
}
