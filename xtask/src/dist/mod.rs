//! The release archive: the program, man pages, completions, the config's schema, the docs and the licences.

mod notices;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};
use clap_complete::Shell;
use serde_json::Value;

use crate::{cargo, files, output};

const DOCUMENTS: &[&str] =
    &["ARCHITECTURE.md", "CHANGELOG.md", "CONTRIBUTING.md", "LICENSE-APACHE", "LICENSE-MIT", "README.md", "docs"];

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The cargo profile to build with.
    #[arg(long, default_value = "release")]
    profile: String,
    /// Where to put the archive [default: target/dist]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let host = output(Command::new("rustc").args(["--print", "host-tuple"]))?;
    let name = format!("automode-{}-{}", env!("CARGO_PKG_VERSION"), host.trim());
    let scratch = tempfile::tempdir()?;
    let stage = scratch.path().join(&name);

    for document in DOCUMENTS {
        copy(document, &stage).with_context(|| format!("cannot copy {document}"))?;
    }
    write_assets(&stage)?;
    fs::write(stage.join("THIRD-PARTY-NOTICES.txt"), notices::render()?)?;
    fs::copy(build(&args.profile)?, stage.join("automode").with_extension(env::consts::EXE_EXTENSION))?;

    let out = args.out.clone().unwrap_or_else(|| crate::root().join("target/dist"));
    fs::create_dir_all(&out)?;
    let archive = out.join(format!("{name}.tar.gz"));
    output(Command::new("tar").arg("-czf").arg(&archive).arg("-C").arg(scratch.path()).arg(name))?;
    println!("{}", archive.canonicalize()?.display());
    Ok(())
}

/// Builds the program, and returns its path.
fn build(profile: &str) -> Result<PathBuf> {
    let program = ["--package", "automode-cli", "--bin", "automode", "--profile", profile];
    let messages =
        output(cargo().args(["build", "--locked"]).args(program).arg("--message-format=json-render-diagnostics"))?;
    let executable = |line| Some(serde_json::from_str::<Value>(line).ok()?["executable"].as_str()?.into());
    messages.lines().find_map(executable).context("cargo built no program")
}

fn write_assets(stage: &Path) -> Result<()> {
    let (man, completions) = (stage.join("man"), stage.join("completions"));
    fs::create_dir_all(&man)?;
    clap_mangen::generate_to(automode_cli::command(), man)?;
    fs::create_dir_all(&completions)?;
    for shell in [Shell::Bash, Shell::Fish, Shell::PowerShell, Shell::Zsh] {
        clap_complete::generate_to(shell, &mut automode_cli::command(), "automode", &completions)?;
    }
    let program = ["--package", "xtask", "--bin", "config-schema", "--features", "schema"];
    let schema = output(cargo().args(["run", "--locked"]).args(program))?;
    Ok(fs::write(stage.join("config.schema.json"), schema)?)
}

/// Copies a file or directory of the repository to the same place under `stage`.
fn copy(name: &str, stage: &Path) -> Result<()> {
    for path in files(&crate::root().join(name))? {
        let copy = stage.join(path.strip_prefix(crate::root())?);
        fs::create_dir_all(copy.parent().unwrap_or(stage))?;
        fs::copy(path, copy)?;
    }
    Ok(())
}
