//! Writes the linker script that puts the code of a typical hook call side by side.
//!
//! The system maps a program 64 KiB at a time, as it is first touched, so code that is spread over the whole program
//! costs many page faults and much memory. A stale entry in the script only costs a little of that again.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use automode_core::Action;
use serde_json::{Value, json};

use super::hook::{after, grow, prose};
use super::stage::Stage;
use super::{EVERYDAY, release_build, root};

const SCRIPT: &str = "crates/cli/link/hot.ld";

/// Commands that reach the rest of the shell's syntax and the common task runners.
const FURTHER: &[&str] = &[
    "for f in src/*.rs; do echo \"$f: $(wc -l < \"$f\")\"; done",
    "X=1; if [ -f Cargo.toml ] && [[ -d src ]]; then printf '%s\\n' \"${X:-2}\"; fi || true",
    "find . -name '*.rs' -not -path './target/*' | xargs awk '{print $1}' | sort | uniq -c > /tmp/counts.txt",
    "make check && mise run lint && npx vitest run && uv run pytest -q",
    "gh api repos/team/app/pulls --jq '.[] | .title' && curl -s localhost:3000",
    "mkdir -p out && cp src/main.rs out/ && nl -ba out/main.rs",
    "git push origin main; frobnicate",
];

/// It needs Valgrind.
pub(crate) fn run(binary: Option<PathBuf>) -> Result<()> {
    let build = || release_build(&["rustc", "--bin", "automode"], &["--", "-Cstrip=none"]);
    let binary = binary.map_or_else(build, Ok)?.canonicalize()?;
    let (stage, instances) = (Stage::new(&binary)?, instances(&binary)?);
    let pattern =
        |symbol: String| if instances.get(stem(&symbol)) == Some(&1) { stem(&symbol).to_owned() } else { symbol };
    grow(&stage, "s", 40)?;
    stage.scratch.put(
        "~/.config/automode/config.toml",
        "version = 1\n[permissions]\ndeny = ['Bash(halt:*)']\n[classifier]\nprovider = 'none'",
    )?;
    stage.scratch.put("~/.claude/settings.json", r#"{"permissions":{"allow":["Bash(ls:*)","Read(docs/**)"]}}"#)?;
    stage.say("new", "Fix the parser, but don't push.")?;

    let bash = |commands: &[&str]| commands.iter().map(|command| stage.payload("s", &Action::bash(*command))).collect();
    let tool = |tool: &str, input: Value| stage.payload("s", &Action::new(tool, input));
    let file = stage.project.join("src/main.rs");
    let edit = tool("Edit", json!({ "file_path": file, "old_string": "{}", "new_string": "{ run() }" }));
    // Each group is laid out together, so that a call maps only the groups that it needs.
    let groups: [Vec<Value>; 7] = [
        vec![tool("Read", json!({ "file_path": file }))],
        bash(EVERYDAY),
        vec![stage.payload("new", &Action::bash("ls")), tool("Grep", json!({ "pattern": "main" })), edit.clone()],
        vec![after(edit, ""), after(stage.payload("s", &Action::bash("cat notes")), &prose(10_000))],
        bash(FURTHER),
        bash(&["git add -A && git reset --hard && rm src/main.rs"]),
        bash(&["python3 -c 'import json, sys; print(json.load(open(\"package.json\"))[\"a\"])'"]),
    ];

    let mut script = String::from(
        "/* Written by `cargo xtask link-order`. See crates/cli/build.rs. */\nSECTIONS {\n.text.hot : {\n",
    );
    let mut placed = HashSet::new();
    for group in groups {
        let mut functions = BTreeSet::new();
        for payload in group {
            functions.extend(called(&stage, &payload)?.into_iter().map(pattern));
            stage.finish(&payload, 500)?;
        }
        for function in functions.into_iter().filter(|function| placed.insert(function.clone())) {
            writeln!(script, "*(.text*.{function}*)")?;
        }
    }
    fs::write(root().join(SCRIPT), script + "}\n} INSERT BEFORE .text;\n")?;
    println!("{SCRIPT}: {} functions", placed.len());
    Ok(())
}

/// The symbols of the Rust functions that one hook call runs.
fn called(stage: &Stage, payload: &Value) -> Result<Vec<String>> {
    let profile = stage.home.join("callgrind.out");
    let output = format!("--callgrind-out-file={}", profile.display());
    let profiler = ["valgrind", "--tool=callgrind", "--demangle=no", "--compress-strings=no", &output];
    stage.time(stage.under(&profiler, &["hook", "claude-code"]), payload, "")?;
    let profile = fs::read_to_string(profile)?;
    let names = profile.lines().filter_map(|line| line.strip_prefix("fn=")?.split('\'').next()?.split(".llvm.").next());
    Ok(names.filter(|name| name.starts_with("_ZN") || name.starts_with("_R")).map(str::to_owned).collect())
}

/// A symbol without its hash, which differs between compilers.
fn stem(symbol: &str) -> &str {
    symbol.rsplit_once("17h").filter(|_| symbol.starts_with("_ZN")).map_or(symbol, |(stem, _)| stem)
}

/// How many symbols share each stem. A generic function can have thousands of instances, of which few are hot.
fn instances(binary: &Path) -> Result<HashMap<String, usize>> {
    let symbols = String::from_utf8(Command::new("nm").arg("--just-symbols").arg(binary).output()?.stdout)?;
    let mut counts = HashMap::new();
    symbols.lines().for_each(|symbol| *counts.entry(stem(symbol).to_owned()).or_default() += 1);
    Ok(counts)
}
