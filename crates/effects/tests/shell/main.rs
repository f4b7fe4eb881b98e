//! The Bash interpreter, through the analyser. `: > FILE` is the usual probe: it shows what a word expands to, and where.

#![cfg(test)]

#[path = "../support/mod.rs"]
mod support;

#[cfg(unix)]
mod differential;
mod environment;
mod expansion;
mod find;
mod flow;
mod limits;
#[cfg(unix)]
mod overlay;
mod scripts;
mod syntax;

use proptest::test_runner::{Config, RngSeed};
use support::Scratch;

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Config::default() }
}

fn project() -> Scratch {
    Scratch::new().files(&[
        "a.txt",
        "b.txt",
        ".hidden",
        "src/main.rs",
        "src/deep/lib.rs",
        "data/rows.csv",
        "~/notes.md",
    ])
}

/// Asserts which files each command creates or empties, as names between spaces, and that it does nothing else.
#[track_caller]
fn check_writes(scratch: &Scratch, cases: &[(&str, &str)]) {
    let render = |name: &str| match name {
        "unknown" | "limit" => name.to_owned(),
        _ => format!("write:replace {name}"),
    };
    let expected: Vec<_> =
        cases.iter().map(|(_, names)| names.split_whitespace().map(render).collect::<Vec<_>>().join("; ")).collect();
    scratch.check(
        &cases.iter().zip(&expected).map(|((command, _), effects)| (*command, effects.as_str())).collect::<Vec<_>>(),
    );
}

/// The arguments that the last `:` of a command gets, between bars, for each way in which it can run.
fn arguments(scratch: &Scratch, command: &str) -> Vec<String> {
    let commands = scratch.analyse(command).commands;
    let probes = commands.iter().filter(|command| command.words[0] == ":");
    probes.map(|command| command.words[1..].join("|").replace(scratch.path("~").to_str().unwrap(), "~")).collect()
}
