//! Fixtures, benchmarks and packaging.

mod bench;
mod dist;
mod fixtures;
mod probe;
mod seeds;
mod sessions;

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use clap::Parser;

/// The project's chores.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Chore {
    /// Time the release program and the library.
    Bench(bench::Args),
    /// Build the release archive, and print its path.
    Dist(dist::Args),
    /// Profile typical hook calls, and write the order in which the release program is linked.
    LinkOrder {
        /// Profile this release build, which must not be stripped, rather than a new one.
        #[arg(long, value_name = "FILE")]
        binary: Option<PathBuf>,
    },
    /// Render the classifier's prompts to crates/prompt/fixtures.
    Fixtures {
        /// Write nothing, and fail if a file is stale.
        #[arg(long)]
        check: bool,
    },
    /// Measure the injection probe.
    Probe(probe::Args),
    /// Fill fuzz/corpus with inputs from the tests.
    Seeds,
    /// Measure the gate and the classifier's requests on recorded sessions.
    Sessions(sessions::Args),
}

fn main() -> Result<()> {
    match Chore::parse() {
        Chore::Bench(args) => bench::run(&args),
        Chore::Dist(args) => dist::run(&args),
        Chore::LinkOrder { binary } => bench::order::run(binary),
        Chore::Fixtures { check } => fixtures::run(check),
        Chore::Probe(args) => probe::run(&args),
        Chore::Seeds => seeds::run(),
        Chore::Sessions(args) => sessions::run(&args),
    }
}

/// The root of the repository.
fn root() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
}

/// Cargo, at that root.
fn cargo() -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.current_dir(root());
    cargo
}

/// What a command prints, if it succeeds.
fn output(command: &mut Command) -> Result<String> {
    let output = command.stderr(Stdio::inherit()).output().with_context(|| format!("cannot run {command:?}"))?;
    ensure!(output.status.success(), "{command:?} failed");
    Ok(String::from_utf8(output.stdout)?)
}

/// The files at or below `path` that git does not ignore.
fn files(path: &Path) -> Result<Vec<PathBuf>> {
    let paths = ignore::Walk::new(path).map(|entry| Ok(entry?.into_path()));
    Ok(paths.collect::<Result<Vec<_>>>()?.into_iter().filter(|path| path.is_file()).collect())
}
