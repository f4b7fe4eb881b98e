//! Tasks that a project declares, and the services that its runs point at.

#[path = "../support/mod.rs"]
mod support;

mod builds;
mod hostile;
mod make;
mod packages;
mod runners;
mod secrets;
mod targets;

use support::Scratch;

/// Asserts what each command does once its tasks are read, leaving out the reading itself.
#[track_caller]
fn check(scratch: &Scratch, cases: &[(&str, &str)]) {
    let inner = |command: &str| {
        let effects = scratch.effects(command);
        effects.split("; ").filter(|effect| !effect.starts_with("run:script")).collect::<Vec<_>>().join("; ")
    };
    let wrong = cases.iter().map(|(command, expected)| (command, expected, inner(command)));
    let wrong: Vec<_> = wrong
        .filter(|(_, expected, actual)| *expected != actual)
        .map(|(command, expected, actual)| format!("{command}\n  expected: {expected}\n    actual: {actual}"))
        .collect();
    assert!(wrong.is_empty(), "\n{}\n", wrong.join("\n"));
}
