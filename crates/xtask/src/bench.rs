//! Times whole ekslint processes beside their peers. `docs/performance.md` has the figures.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};

#[derive(clap::Args)]
pub struct Args {
    /// A root module in which `terraform init` has run, with no local modules
    root: PathBuf,
    /// A large plan
    plan: PathBuf,
    /// A plan of the same kind, a tenth of the size
    small_plan: PathBuf,
    #[arg(long, default_value = "target/release/ekslint")]
    binary: PathBuf,
    /// How often to run each process; on a shared machine, the median of only a few runs can be out by half
    #[arg(long, default_value = "21")]
    rounds: NonZeroUsize,
}

/// One process to time.
#[derive(Clone)]
struct Work {
    program: OsString,
    arguments: Vec<OsString>,
    folder: PathBuf,
    /// Zero is one for each core.
    threads: usize,
    /// The highest exit status that does not mean that the program failed.
    highest_status: i32,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let binary = args.binary.canonicalize()?;
    let root = args.root.canonicalize()?;
    let plan = args.plan.canonicalize()?;
    let small_plan = args.small_plan.canonicalize()?;
    let scratch = tempfile::tempdir()?;
    let scratch = scratch.path();
    let ekslint = |folder: &Path| Work { highest_status: 1, ..Work::new(&binary, folder) };
    let compare = |name: &str, first: &Work, second: &Work| compare_in_turn(args.rounds, name, first, second);

    let validate = Work::new("terraform", &root).argument("validate");
    compare("terraform validate, ekslint", &validate, &ekslint(&root))?;
    // tflint exits with 2 for its findings.
    let tflint = Work { highest_status: 2, ..Work::new("tflint", &root).argument("--call-module-type=all") };
    compare("tflint, ekslint", &tflint, &ekslint(&root))?;

    let on_plan = ekslint(scratch).argument(&plan);
    compare("jq, ekslint", &Work::new("jq", scratch).argument("empty").argument(&plan), &on_plan)?;
    compare("plan, a tenth of it", &on_plan, &ekslint(scratch).argument(&small_plan))?;

    let many_roots = ekslint(&copies(&root, scratch, 500)?);
    compare("500 roots, 50", &many_roots, &ekslint(&copies(&root, scratch, 50)?))?;
    let on_threads = |threads| Work { threads, ..many_roots.clone() };
    compare("500 roots on one thread, two", &on_threads(1), &on_threads(2))?;

    // These have the root's own files alone, and share one cached copy of each module.
    let cache = scratch.join("cache");
    let cached = |folder: &Path| ekslint(folder).argument("--cache-dir").argument(&cache);
    let one_clone = cached(&fresh_clones(&root, scratch, 1)?);
    one_clone.clone().argument("--fetch").time()?;
    compare("cached modules, installed ones", &one_clone, &ekslint(&root))?;
    let many_clones = cached(&fresh_clones(&root, scratch, 500)?);
    compare("500 roots with cached modules, 50", &many_clones, &cached(&fresh_clones(&root, scratch, 50)?))?;
    compare("500 units, 50", &cached(&units(&root, scratch, 500)?), &cached(&units(&root, scratch, 50)?))?;

    for (name, version) in [("resources", "1"), ("findings", "$Latest")] {
        let large = node_groups(&scratch.join(format!("many-{name}")), 10_000, version)?;
        let small = node_groups(&scratch.join(format!("few-{name}")), 1_000, version)?;
        compare(&format!("10,000 {name}, 1,000"), &ekslint(&large), &ekslint(&small))?;
    }
    Ok(())
}

/// The times of one process in all rounds.
#[derive(Default)]
struct Times {
    /// Straight after the other process.
    in_turn: Vec<Duration>,
    /// Straight after a run of its own. A virtual machine hands out memory sooner if it was in use a moment ago.
    repeated: Vec<Duration>,
}

impl Times {
    fn add_round(&mut self, work: &Work) -> anyhow::Result<()> {
        let time = work.time()?;
        self.in_turn.push(time);
        // Beside a long run's own work, the wait for memory is too short to be worth a second run.
        self.repeated.push(if time < Duration::from_secs(1) { work.time()? } else { time });
        Ok(())
    }
}

/// Runs the two in turn, and prints their median times and their peak memory.
fn compare_in_turn(rounds: NonZeroUsize, name: &str, first: &Work, second: &Work) -> anyhow::Result<()> {
    let mut first_times = Times::default();
    let mut second_times = Times::default();
    for _ in 0..rounds.get() {
        first_times.add_round(first)?;
        second_times.add_round(second)?;
    }
    println!(
        "{name}: {} in turn; {} repeated; {:.0} MB, {:.0} MB",
        medians(first_times.in_turn, second_times.in_turn),
        medians(first_times.repeated, second_times.repeated),
        first.peak_megabytes()?,
        second.peak_megabytes()?
    );
    Ok(())
}

fn medians(first: Vec<Duration>, second: Vec<Duration>) -> String {
    let first = median_milliseconds(first);
    let second = median_milliseconds(second);
    format!("{first:.1} ms, {second:.1} ms ({:.2} times)", first / second)
}

fn median_milliseconds(mut times: Vec<Duration>) -> f64 {
    times.sort();
    times[times.len() / 2].as_secs_f64() * 1000.0
}

impl Work {
    fn new(program: impl Into<OsString>, folder: &Path) -> Work {
        Work { program: program.into(), arguments: Vec::new(), folder: folder.into(), threads: 0, highest_status: 0 }
    }

    fn argument(mut self, argument: impl Into<OsString>) -> Work {
        self.arguments.push(argument.into());
        self
    }

    /// Completes a command that so far ends with the program's name.
    fn prepare<'a>(&self, command: &'a mut Command) -> &'a mut Command {
        command.args(&self.arguments).current_dir(&self.folder).stdout(Stdio::null());
        command.env("RAYON_NUM_THREADS", self.threads.to_string()).env("CHECKPOINT_DISABLE", "1")
    }

    fn time(&self) -> anyhow::Result<Duration> {
        let name = self.program.display();
        let start = Instant::now();
        let status = self.prepare(&mut Command::new(&self.program)).stderr(Stdio::null()).status();
        let elapsed = start.elapsed();
        let code = status.with_context(|| format!("cannot run {name}"))?.code();
        ensure!(code.is_some_and(|code| code <= self.highest_status), "{name} failed");
        Ok(elapsed)
    }

    /// GNU time prints the peak in kibibytes, as the last line of standard error.
    fn peak_megabytes(&self) -> anyhow::Result<f64> {
        let output = self.prepare(Command::new("/usr/bin/time").args(["-f", "%M"]).arg(&self.program)).output()?;
        let kibibytes: f64 = String::from_utf8_lossy(&output.stderr).lines().last().unwrap_or_default().parse()?;
        Ok(kibibytes * 1024.0 / 1e6)
    }
}

/// Makes a repository of roots, each with its own copy of every Terraform file and template.
fn copies(root: &Path, scratch: &Path, count: usize) -> anyhow::Result<PathBuf> {
    let is_needed = |entry: &ignore::DirEntry| {
        !["examples", "tests", "docs", ".git", ".github", "providers"].iter().any(|name| entry.file_name() == *name)
    };
    let walk = ignore::WalkBuilder::new(root).standard_filters(false).filter_entry(is_needed).build();
    let files: Vec<PathBuf> = walk.flatten().map(ignore::DirEntry::into_path).filter(|path| path.is_file()).collect();
    let repository = scratch.join(format!("{count}-roots"));
    for number in 0..count {
        for file in &files {
            let copy = repository.join(number.to_string()).join(file.strip_prefix(root)?);
            std::fs::create_dir_all(copy.parent().context("no folder")?)?;
            // A link cannot cross from one file system to another.
            if std::fs::hard_link(file, &copy).is_err() {
                std::fs::copy(file, &copy)?;
            }
        }
    }
    Ok(repository)
}

/// Makes a repository of roots in which `terraform init` has not run.
fn fresh_clones(root: &Path, scratch: &Path, count: usize) -> anyhow::Result<PathBuf> {
    let repository = scratch.join(format!("{count}-clones"));
    for number in 0..count {
        copy_source(root, &repository.join(number.to_string()))?;
    }
    Ok(repository)
}

/// Makes a repository of Terragrunt units that share one include, and the root as their module.
fn units(root: &Path, scratch: &Path, count: usize) -> anyhow::Result<PathBuf> {
    let repository = scratch.join(format!("{count}-units"));
    copy_source(root, &repository.join("module"))?;
    std::fs::write(repository.join("root.hcl"), "terraform {\n  source = \"../module\"\n}\n")?;
    for number in 0..count {
        let unit = repository.join(number.to_string());
        std::fs::create_dir_all(&unit)?;
        let include = "include \"root\" {\n  path = find_in_parent_folders(\"root.hcl\")\n}\n";
        std::fs::write(unit.join("terragrunt.hcl"), include)?;
    }
    Ok(repository)
}

fn copy_source(root: &Path, folder: &Path) -> anyhow::Result<()> {
    std::fs::create_dir_all(folder)?;
    for entry in std::fs::read_dir(root)? {
        let entry = entry?;
        if entry.path().extension().is_some_and(|extension| extension == "tf") {
            std::fs::copy(entry.path(), folder.join(entry.file_name()))?;
        }
    }
    Ok(())
}

/// Makes a root with so many node groups, each in a block of its own.
fn node_groups(folder: &Path, count: usize, version: &str) -> anyhow::Result<PathBuf> {
    let block = |number| {
        format!(
            r#"resource "aws_eks_node_group" "g{number}" {{
  cluster_name  = "shop"
  node_role_arn = "arn:aws:iam::123456789012:role/nodes"
  subnet_ids    = ["subnet-1"]
  scaling_config {{
    min_size     = 1
    desired_size = 1
    max_size     = 1
  }}
  launch_template {{
    name    = "nodes"
    version = "{version}"
  }}
}}
"#
        )
    };
    std::fs::create_dir_all(folder)?;
    std::fs::write(folder.join("main.tf"), (0..count).map(block).collect::<String>())?;
    Ok(folder.into())
}
