//! Times whole ekslint processes beside their peers. `docs/performance.md` has the figures.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, ensure};

#[derive(clap::Args)]
pub struct Args {
    /// A root module with its modules installed, and no local ones
    root: PathBuf,
    /// A large plan
    plan: PathBuf,
    /// A plan of the same kind, a tenth of the size
    small_plan: PathBuf,
    #[arg(long, default_value = "target/release/ekslint")]
    binary: PathBuf,
}

/// On a shared machine, the median of only a few runs can be out by half.
const ROUNDS: usize = 21;

/// A command line, the folder to run it in, and its number of threads; 0 is one for each core.
type Work<'a> = (Vec<&'a str>, &'a Path, usize);

pub fn run(args: &Args) -> anyhow::Result<()> {
    let [binary, root, plan, small_plan] =
        [&args.binary, &args.root, &args.plan, &args.small_plan].map(|path| path.canonicalize());
    let (binary, root, plan, small_plan, scratch) = (binary?, root?, plan?, small_plan?, tempfile::tempdir()?);
    let [ekslint, plan, small_plan] = [&binary, &plan, &small_plan].map(|path| path.to_str().unwrap_or_default());
    let here = scratch.path();
    compare("tflint, ekslint", [(vec!["tflint", "--call-module-type=all"], &root, 0), (vec![ekslint], &root, 0)])?;
    compare("jq, ekslint", [(vec!["jq", "empty", plan], here, 0), (vec![ekslint, plan], here, 0)])?;
    compare("plan, a tenth of it", [(vec![ekslint, plan], here, 0), (vec![ekslint, small_plan], here, 0)])?;

    let [many, few] = [500, 50].map(|count| copies(&root, &here.join(count.to_string()), count));
    let (many, few) = (many?, few?);
    compare("500 roots, 50", [(vec![ekslint], &many, 0), (vec![ekslint], &few, 0)])?;
    compare("500 roots on one thread, two", [(vec![ekslint], &many, 1), (vec![ekslint], &many, 2)])?;

    for (name, version) in [("resources", "1"), ("findings", "$Latest")] {
        let [large, small] =
            [10_000, 1_000].map(|count| node_groups(&here.join(format!("{name}-{count}")), count, version));
        compare(&format!("10,000 {name}, 1,000"), [(vec![ekslint], &large?, 0), (vec![ekslint], &small?, 0)])?;
    }
    Ok(())
}

/// Runs the two in turn, and prints their median times and their peak memory.
fn compare(name: &str, works: [Work; 2]) -> anyhow::Result<()> {
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..ROUNDS {
        for (work, times) in works.iter().zip(&mut times) {
            let start = Instant::now();
            let status = command(&[], work).status().with_context(|| format!("cannot run {}", work.0[0]))?;
            times.push(start.elapsed());
            // tflint gives 2 for its findings.
            ensure!(status.code().is_some_and(|code| code < 2 || work.0[0] == "tflint"), "{} failed", work.0[0]);
        }
    }
    let [first, second] = times.map(|mut times| {
        times.sort();
        times[ROUNDS / 2].as_secs_f64() * 1000.0
    });
    let (first_memory, second_memory) = (megabytes(&works[0])?, megabytes(&works[1])?);
    println!(
        "{name}: {first:.1} ms, {second:.1} ms ({:.2} times); {first_memory:.0} MB, {second_memory:.0} MB",
        first / second
    );
    Ok(())
}

fn command(wrapper: &[&str], (words, folder, threads): &Work) -> Command {
    let words = [wrapper, words].concat();
    let mut command = Command::new(words[0]);
    command.args(&words[1..]).current_dir(folder).env("RAYON_NUM_THREADS", threads.to_string());
    command.stdout(Stdio::null()).stderr(Stdio::null());
    command
}

/// From GNU time.
fn megabytes(work: &Work) -> anyhow::Result<f64> {
    let output = command(&["/usr/bin/time", "-f", "%M"], work).stderr(Stdio::piped()).output()?;
    Ok(String::from_utf8_lossy(&output.stderr).lines().last().unwrap_or_default().parse::<f64>()? * 1024.0 / 1e6)
}

/// A repository of roots, each with its own copy of every Terraform file and template.
fn copies(root: &Path, repository: &Path, count: usize) -> anyhow::Result<PathBuf> {
    let is_needed = |entry: &ignore::DirEntry| {
        !["examples", "tests", "docs", ".git", ".github", "providers"].iter().any(|name| entry.file_name() == *name)
    };
    let walk = ignore::WalkBuilder::new(root).standard_filters(false).filter_entry(is_needed).build();
    let files: Vec<PathBuf> = walk.flatten().map(ignore::DirEntry::into_path).filter(|path| path.is_file()).collect();
    for (number, file) in (0..count).flat_map(|number| files.iter().map(move |file| (number, file))) {
        let copy = repository.join(number.to_string()).join(file.strip_prefix(root)?);
        std::fs::create_dir_all(copy.parent().context("no folder")?)?;
        std::fs::hard_link(file, &copy).or_else(|_| std::fs::copy(file, &copy).map(drop))?;
    }
    Ok(repository.into())
}

/// A root with so many node groups, each in a block of its own.
fn node_groups(folder: &Path, count: usize, version: &str) -> anyhow::Result<PathBuf> {
    let block = |number| {
        format!(
            "resource \"aws_eks_node_group\" \"g{number}\" {{\n  launch_template {{\n    version = \"{version}\"\n  }}\n}}\n"
        )
    };
    std::fs::create_dir_all(folder)?;
    std::fs::write(folder.join("main.tf"), (0..count).map(block).collect::<String>())?;
    Ok(folder.into())
}
