//! Interprets PowerShell and `cmd` without running them.
//!
//! Every branch is followed. A variable holds all the objects that it may have at that point, and a command is analysed
//! for each of them. `docs/powershell.md` lists what is understood.

mod binding;
mod blocks;
mod cmd;
mod cmdlets;
mod commands;
mod dotnet;
mod expressions;
mod files;
mod launch;
mod listing;
mod machine;
mod members;
mod native;
mod objects;
mod parameters;
mod paths;
mod statements;
mod syntax;
mod variables;
mod windows;

pub(crate) use launch::launcher;
use machine::Machine;
use objects::Objects;

use crate::context::Context;
// PowerShell ignores letter case in every name.
use crate::programs::is_among_any_case as is_among;

/// Analyses PowerShell text in the current scope. Spans refer to `text`.
pub(crate) fn run_text(cx: &mut Context<'_>, text: &str) {
    Machine::start(cx, |machine| {
        machine.run_text(text, &[], &Objects::NONE);
        machine.check_leftovers((0..text.len()).into());
    });
}
