//! Stands in for the PowerShell interpreter in a build without it.

use crate::command::{Command, Stream};
use crate::context::Context;

pub(crate) fn run_text(cx: &mut Context<'_>, text: &str) {
    cx.unknown("PowerShell, which this build does not read", (0..text.len()).into());
}

pub(crate) fn launcher(cx: &mut Context<'_>, command: Command<'_>) -> Stream {
    cx.unknown(format!("the program `{}`", command.name), command.span);
    Stream::Opaque
}
