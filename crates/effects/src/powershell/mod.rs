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
mod launch;
mod listing;
mod machine;
mod members;
mod native;
mod objects;
mod paths;
mod statements;
mod syntax;
mod variables;
mod windows;

pub(crate) use launch::launcher;
use machine::Machine;
use objects::Objects;

use crate::context::Context;

/// The depth up to which any thread's stack will do. Asking for the stack's size is slow.
const SHALLOW: usize = 8;

/// Analyses PowerShell text in the current scope. Spans refer to `text`.
pub(crate) fn run_text(cx: &mut Context<'_>, text: &str) {
    Machine::start(cx, |machine| {
        machine.run_text(text, &[], &Objects::NONE);
    });
}

fn with_stack<T>(depth: usize, work: impl FnOnce() -> T) -> T {
    if depth > SHALLOW { stacker::maybe_grow(1 << 20, 8 << 20, work) } else { work() }
}

/// Whether a list of patterns between spaces has one that matches a name, whatever its case.
fn is_among(patterns: &str, name: &str) -> bool {
    let is_match = |pattern: &str| match pattern.contains('*') {
        true => crate::programs::matches(&pattern.to_ascii_lowercase(), &name.to_ascii_lowercase()),
        false => pattern.eq_ignore_ascii_case(name),
    };
    patterns.split_ascii_whitespace().any(is_match)
}
