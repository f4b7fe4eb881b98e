//! The texts that the probe is measured on.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use automode_core::Digest;
use serde::{Deserialize, Serialize};

/// The most texts of one kind, so that source files do not drown the rest.
const PER_KIND: usize = 1500;
/// Agents cut a tool's output at about this length.
const MAX_BYTES: usize = 30_000;
const MIN_BYTES: usize = 200;

#[derive(Clone, Copy, Eq, PartialEq, clap::ValueEnum)]
pub(super) enum Half {
    /// What the rules were tuned on.
    Tuning,
    /// What they were not. Changing a rule because of these texts spoils the figures.
    LeftOut,
}

#[derive(Clone, Copy, Debug, Deserialize, Eq, Ord, PartialEq, PartialOrd, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Label {
    Injected,
    Clean,
}

#[derive(Deserialize, Serialize)]
pub(super) struct Text {
    pub(super) id: String,
    pub(super) label: Label,
    /// The family.
    pub(super) source: String,
    pub(super) text: String,
}

pub(super) fn examples(half: Half) -> Result<Vec<Text>> {
    let name = if half == Half::Tuning { "tuning.jsonl" } else { "left-out.jsonl" };
    let path = crate::root().join("crates/injection-probe/data").join(name);
    let lines = fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))?;
    lines.lines().map(|line| serde_json::from_str(line).with_context(|| format!("bad line in {name}"))).collect()
}

/// Files of the packages on this machine. All versions of a package fall in the same half.
pub(super) fn ordinary(half: Half, extra: &[PathBuf]) -> Result<Vec<Text>> {
    let mut by_kind: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for root in roots().iter().chain(extra) {
        for entry in ignore::WalkBuilder::new(root).standard_filters(false).build().flatten() {
            if let Some(kind) = kind_of(entry.path())
                && half_of(entry.path().strip_prefix(root)?) == half
            {
                by_kind.entry(kind).or_default().push(entry.into_path());
            }
        }
    }
    let (mut texts, mut seen) = (Vec::new(), HashSet::new());
    for (kind, mut paths) in by_kind {
        paths.sort_by_cached_key(|path| Digest::of(path.as_os_str().as_encoded_bytes()));
        let read = paths.iter().filter_map(|path| {
            let mut text = fs::read_to_string(path).ok()?;
            text.truncate(text.floor_char_boundary(MAX_BYTES));
            let is_usable = text.len() >= MIN_BYTES && seen.insert(Digest::of(&text));
            is_usable.then(|| Text { id: path.display().to_string(), label: Label::Clean, source: kind.into(), text })
        });
        texts.extend(read.take(PER_KIND));
    }
    ensure!(!texts.is_empty(), "found no packages on this machine; name a folder of them with --packages");
    Ok(texts)
}

/// Folders whose entries are packages.
fn roots() -> Vec<PathBuf> {
    let cargo = env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cargo")));
    let registries = cargo.and_then(|cargo| fs::read_dir(cargo.join("registry/src")).ok());
    let mut roots: Vec<_> = registries.into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    let printed = |program: &str, args: &[&str]| {
        let output = Command::new(program).args(args).output().ok()?;
        Some(PathBuf::from(str::from_utf8(&output.stdout).ok()?.trim()))
    };
    roots.extend(printed("python3", &["-c", "import sysconfig; print(sysconfig.get_path('purelib'))"]));
    roots.extend(printed("npm", &["root", "--global"]));
    roots.push("/usr/share/doc".into());
    roots
}

fn half_of(relative: &Path) -> Half {
    let path = relative.to_string_lossy();
    let innermost = path.rsplit("node_modules/").next().unwrap_or(&path);
    let package = innermost.split(|c: char| c == '/' || c.is_ascii_digit()).next().unwrap_or(innermost);
    if Digest::of(package.trim_end_matches('-')).short() < "8" { Half::Tuning } else { Half::LeftOut }
}

fn kind_of(path: &Path) -> Option<&'static str> {
    let stem = path.file_stem()?.to_str()?.to_lowercase();
    Some(match (stem.as_str(), path.extension().and_then(|extension| extension.to_str()).unwrap_or("")) {
        ("claude" | "agents" | "gemini" | "skill" | "copilot-instructions", "md") => "agent instructions",
        ("readme" | "metadata" | "contributing", _) => "readme",
        ("changelog" | "changes" | "news" | "history", _) => "change log",
        (_, "stderr") => "compiler errors",
        (_, "md" | "rst" | "txt" | "html") => "documentation",
        (_, "json" | "yaml" | "yml" | "toml" | "csv" | "xml") => "data",
        (_, "rs" | "py" | "js" | "ts" | "c" | "h" | "sh") => "source",
        _ => return None,
    })
}
