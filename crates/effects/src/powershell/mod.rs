//! Interprets PowerShell without running it.

use crate::command::{Command, Stream};
use crate::context::Context;

/// Analyses PowerShell text in the current scope. Spans refer to `text`.
pub(crate) fn run_text(cx: &mut Context<'_>, text: &str) {
    cx.unknown("PowerShell", (0..text.len()).into());
}

/// Analyses a call of `pwsh`, `powershell` or `cmd`, options included.
pub(crate) fn launcher(cx: &mut Context<'_>, command: Command<'_>) -> Stream {
    cx.unknown(format!("the program `{}`", command.name), command.span);
    Stream::Opaque
}
