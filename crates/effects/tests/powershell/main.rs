//! PowerShell and `cmd`, through the analyser.
//!
//! A table has one `COMMAND => EFFECTS` a line. `⏎` is a line break, and `nothing` is no effect.

#![cfg(all(unix, feature = "powershell"))]

#[path = "../support/mod.rs"]
mod support;

mod cmd;
mod cmdlets;
mod language;
mod launchers;
mod limits;
mod paths;

use automode_core::Action;
use automode_effects::{Analyser, Analysis};
use support::Scratch;

fn project() -> Scratch {
    let files =
        "a.txt b.txt .env src/main.rs src/old.tmp src/deep/lib.rs src/deep/x.tmp build/out.bin .git/HEAD ~/notes.md";
    Scratch::new().files(&files.split(' ').collect::<Vec<_>>())
}

fn analyse(scratch: &Scratch, command: &str) -> Analysis {
    let action = Action::new("PowerShell", serde_json::json!({ "command": command }));
    Analyser::default().analyse(&action, &scratch.workspace())
}

fn effects(scratch: &Scratch, command: &str) -> String {
    scratch.render(&analyse(scratch, command).effects)
}

#[track_caller]
fn check(scratch: &Scratch, table: &str) {
    let mut wrong = Vec::new();
    for row in table.lines().map(str::trim).filter(|row| !row.is_empty()) {
        let (command, expected) = row.rsplit_once(" => ").unwrap_or((row, "a row with `=>`"));
        let actual = effects(scratch, &command.replace('⏎', "\n"));
        if actual != expected.replace("nothing", "") {
            wrong.push(format!("{command}\n  expected: {expected}\n    actual: {actual}"));
        }
    }
    assert!(wrong.is_empty(), "\n{}\n", wrong.join("\n"));
}
