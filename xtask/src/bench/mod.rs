//! Times the release program and the library. Every comparison is made within one run.

mod hook;
mod library;
mod link_map;
pub(crate) mod order;
mod sizes;
mod stage;

use std::env;
use std::path::PathBuf;

use crate::{cargo, root};
use anyhow::{Result, ensure};
use clap::ValueEnum;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Run only these.
    only: Vec<Bench>,
    /// Recorded sessions, for `recorded`.
    #[arg(long, value_name = "FILE")]
    sessions: Option<PathBuf>,
    /// The peer that `recorded` is compared with: `cargo install --locked rippy-cli@0.2.6`.
    #[arg(long, value_name = "FILE", default_value = "rippy")]
    rippy: PathBuf,
    /// Time this build of automode, rather than a new one.
    #[arg(long, value_name = "FILE")]
    binary: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Bench {
    /// A tier 1 call, beside /bin/true.
    Start,
    /// The recorded shell calls, beside rippy.
    Recorded,
    /// A call late in a long session, beside one early in a new session.
    Long,
    /// A verdict that needs git state in a large repository, beside git status.
    Git,
    /// Peak memory. It needs GNU time and GNU dd.
    Memory,
    /// The time added around a request to the model.
    Classifier,
    /// An after-tool call, beside a before-tool one.
    After,
    /// The gate in process.
    Library,
    /// Each host's hook and each command, at the usual size and ten times it.
    Sizes,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let binary = match &args.binary {
        Some(binary) => binary.canonicalize()?,
        None => release_build(&["build"], &[])?,
    };
    if cfg!(debug_assertions) && args.binary.is_none() {
        let again = ["run", "--quiet", "--release", "--package", "xtask", "--"];
        let status = cargo().args(again).args(env::args_os().skip(1)).arg("--binary").arg(binary).status()?;
        ensure!(status.success(), "the benchmarks failed");
        return Ok(());
    }
    for bench in Bench::value_variants().iter().filter(|bench| args.only.is_empty() || args.only.contains(bench)) {
        match (bench, &args.sessions) {
            (Bench::Start, _) => hook::start(&binary)?,
            (Bench::Recorded, Some(sessions)) => hook::recorded(&binary, sessions, &args.rippy)?,
            (Bench::Recorded, None) => println!("recorded shell calls: skipped without --sessions"),
            (Bench::Long, _) => hook::long_session(&binary)?,
            (Bench::Git, _) => hook::large_repository(&binary)?,
            (Bench::Memory, _) => hook::memory(&binary)?,
            (Bench::Classifier, _) => hook::classifier(&binary)?,
            (Bench::After, _) => hook::after_tool(&binary)?,
            (Bench::Library, _) => library::run(&binary)?,
            (Bench::Sizes, _) => sizes::run(&binary)?,
        }
    }
    Ok(())
}

fn release_build(command: &[&str], flags: &[&str]) -> Result<PathBuf> {
    ensure!(
        cargo().args(command).args(["--release", "--package", "automode-cli"]).args(flags).status()?.success(),
        "the build failed"
    );
    Ok(release_binary().canonicalize()?)
}

fn release_binary() -> PathBuf {
    root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into())).join("release/automode")
}

/// Routine commands of the kinds that agents run most.
const EVERYDAY: &[&str] = &[
    "git status --short",
    "git diff --stat HEAD~1 && git log --oneline -5",
    "ls -la src",
    "cargo test 2>&1 | tail -20",
    "grep -rn 'fn main' src | head",
    "sed -n '1,80p' src/main.rs",
    "npm test",
    "cd src && cat main.rs | wc -l",
    "go build ./... && go vet ./...",
    "gh pr view 12 --json title --jq .title",
    "rg -n \"TODO|FIXME\" src",
    "git add src/main.rs && git commit -m \"$(cat <<'EOF'\nFix the parser\nEOF\n)\"",
];
