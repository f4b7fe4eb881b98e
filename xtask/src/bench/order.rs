//! Writes the linker script that puts the code of a typical hook call side by side.
//!
//! The system maps a program 64 KiB at a time, as it is first touched, so code that is spread over the whole program
//! costs many page faults and much memory. A stale entry in the script only costs a little of that again.

use std::collections::{BTreeSet, HashSet};
use std::fmt::Write;
use std::fs;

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
pub(crate) fn run() -> Result<()> {
    let stage = Stage::new(&release_build(&["rustc", "--bin", "automode"], &["--", "-Cstrip=none"])?)?;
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
            functions.extend(called(&stage, &payload)?);
            stage.finish(&payload, 500)?;
        }
        for function in functions.into_iter().filter(|function| placed.insert(function.clone())) {
            writeln!(script, "*(.text.{function} .text.unlikely.{function})")?;
        }
    }
    fs::write(root().join(SCRIPT), script + "}\n} INSERT BEFORE .text;\n")?;
    println!("{SCRIPT}: {} functions", placed.len());
    Ok(())
}

/// A pattern for each function that one hook call runs. It leaves out the hashes, which differ between builds.
fn called(stage: &Stage, payload: &Value) -> Result<Vec<String>> {
    let profile = stage.home.join("callgrind.out");
    let output = format!("--callgrind-out-file={}", profile.display());
    let profiler = ["valgrind", "--tool=callgrind", "--demangle=no", "--compress-strings=no", &output];
    stage.time(stage.under(&profiler, &["hook", "claude-code"]), payload, "")?;
    let profile = fs::read_to_string(profile)?;
    let names = profile.lines().filter_map(|line| line.strip_prefix("fn=")?.split('\'').next());
    Ok(names
        .filter_map(|name| Some(format!("{}17h*", name.rsplit_once("17h").filter(|_| name.starts_with("_ZN"))?.0)))
        .collect())
}
