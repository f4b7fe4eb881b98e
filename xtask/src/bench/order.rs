//! Writes the linker script that puts the code and the constants of a typical hook call side by side.
//!
//! The system maps a program 64 KiB or more at a time, as it is first touched, so what is spread over the whole program
//! costs many page faults and much memory. A stale entry in the script only costs a little of that again.

use std::collections::{BTreeSet, HashSet};
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::PathBuf;

use anyhow::Result;
use automode_core::Action;
use serde_json::{Value, json};

use super::hook::{after, grow, prose};
use super::link_map::LinkMap;
use super::stage::Stage;
use super::{EVERYDAY, release_binary, release_build, root};

const SCRIPT: &str = "crates/cli/link/hot.ld";
/// The constants of this many groups of calls come before all code, so that those calls use only the program's start.
const USUAL_GROUPS: usize = 2;

/// Code for instructions that Valgrind hides from a program.
const UNTRACED: &str = "*(.text._ZN4sha26sha256*)";

/// Commands that reach the rest of the shell's syntax and the common task runners.
const FURTHER: &[&str] = &[
    "for f in src/*.rs; do echo \"$f: $(wc -l < \"$f\")\"; done",
    "X=1; if [ -f Cargo.toml ] && [[ -d src ]]; then printf '%s\\n' \"${X:-2}\"; fi || true",
    "find . -name '*.rs' -not -path './target/*' | xargs awk '{print $1}' | sort | uniq -c > /tmp/counts.txt",
    "make check && mise run lint && npx vitest run && uv run pytest -q",
    "gh api repos/team/app/pulls --jq '.[] | .title' && curl -s localhost:3000",
    "mkdir -p out && cp src/main.rs out/ && nl -ba out/main.rs",
    "pnpm test && yarn lint; git log --format='%h %s' -3 main..HEAD; go test ./... -run 'Parse' -count=1 2>&1 | tail -3",
    "git push origin main; frobnicate",
];

/// It needs Valgrind and the LLVM linker. A `binary` that is given must have its map beside it, as `BINARY.map`.
pub(crate) fn run(binary: Option<PathBuf>) -> Result<()> {
    let map_of = |binary: &PathBuf| binary.with_added_extension("map");
    let write_map = format!("-Clink-arg=-Wl,-Map={}", map_of(&release_binary()).display());
    let build = || release_build(&["rustc", "--bin", "automode"], &["--", &write_map]);
    let binary = binary.map_or_else(build, Ok)?.canonicalize()?;
    let (stage, map) = (Stage::new(&binary)?, LinkMap::parse(&fs::read_to_string(map_of(&binary))?)?);

    let (mut groups, mut placed) = (Vec::new(), HashSet::new());
    for payloads in calls(&stage)? {
        let mut used = BTreeSet::new();
        for payload in payloads {
            used.extend(touched(&stage, &payload)?.into_iter().filter_map(|address| map.pattern_at(address)));
            stage.finish(&payload, 500)?;
        }
        used.retain(|pattern| placed.insert(*pattern));
        groups.push(used);
    }
    let entries = |kind: &str, groups: &[BTreeSet<&str>]| -> String {
        let patterns = groups.iter().flatten().filter(|pattern| pattern.starts_with(kind));
        patterns.map(|pattern| format!("*({pattern})\n")).collect()
    };
    let (code, pointers) = (entries(".text", &groups), entries(".data.rel.ro", &groups));
    let (usual, rarer) = groups.split_at(USUAL_GROUPS);
    let (usual, rarer) = (entries(".rodata", usual), entries(".rodata", rarer));
    // All code stays in one section: with some on each side of the unwinding table, the linker sorts that wrongly.
    let script = format!(
        "/* Written by `cargo xtask link-order`. See crates/cli/build.rs. */\n\
         SECTIONS {{\n\
         .rodata.hot : {{\n*(.rodata.str* .rodata.cst*)\n{usual}}}\n\
         .text : {{\nKEEP(*(.init))\nKEEP(*(.fini))\n*(.plt)\n*crt*.o(.text .text.*)\n{UNTRACED}\n{code}*(.text .text.*)\n}}\n\
         .rodata.warm : {{\n{rarer}}}\n\
         }} INSERT AFTER .rela.plt;\n\
         SECTIONS {{\n\
         .data.rel.ro : {{\n{pointers}*(.data.rel.ro .data.rel.ro.*)\n}}\n\
         }} INSERT BEFORE .dynamic;\n"
    );
    fs::write(root().join(SCRIPT), script)?;
    println!("{SCRIPT}: {} entries", placed.len());
    Ok(())
}

/// The payloads to run. Each group is laid out together, so that a call maps only the groups that it needs.
fn calls(stage: &Stage) -> Result<[Vec<Value>; 8]> {
    grow(stage, "s", 40)?;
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
    let (committing, simple): (Vec<_>, Vec<_>) = EVERYDAY.iter().partition(|command| command.contains("git commit"));
    Ok([
        vec![tool("Read", json!({ "file_path": file })), tool("Grep", json!({ "pattern": "main" }))],
        bash(&simple),
        vec![edit.clone(), stage.payload("new", &Action::bash("ls"))],
        vec![after(edit, ""), after(stage.payload("s", &Action::bash("cat notes")), &prose(10_000))],
        bash(&committing),
        bash(FURTHER),
        bash(&["git add -A && git reset --hard && rm src/main.rs"]),
        bash(&["python3 -c 'import json, sys; print(json.load(open(\"package.json\"))[\"a\"])'"]),
    ])
}

/// The addresses that one hook call runs, reads or writes.
fn touched(stage: &Stage, payload: &Value) -> Result<HashSet<u64>> {
    let trace = stage.home.join("trace.txt");
    let tracer = ["valgrind", "--tool=lackey", "--trace-mem=yes", &format!("--log-file={}", trace.display())];
    stage.time(stage.under(&tracer, &["hook", "claude-code"]), payload, "")?;
    let address = |line: String| u64::from_str_radix(line.get(3..)?.split_once(',')?.0, 16).ok();
    Ok(BufReader::new(File::open(trace)?).lines().map_while(Result::ok).filter_map(address).collect())
}
