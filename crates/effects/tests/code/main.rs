//! Python, JavaScript, SQL and the review of written code.

#![cfg(all(feature = "javascript", feature = "python", feature = "sql"))]

#[path = "../support/mod.rs"]
mod support;

mod clients;
mod javascript;
mod launch;
mod limits;
mod python;
mod review;
mod settings;
mod sql;

use support::Scratch;

/// Asserts the effects of each text when `program` reads it from a here-document.
#[track_caller]
fn check_input(scratch: &Scratch, program: &str, cases: &[(&str, &str)]) {
    let commands: Vec<_> = cases.iter().map(|(code, _)| format!("{program} <<'CODE'\n{code}\nCODE")).collect();
    let rows: Vec<_> = commands.iter().zip(cases).map(|(command, (_, effects))| (command.as_str(), *effects)).collect();
    scratch.check(&rows);
}
