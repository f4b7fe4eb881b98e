//! The effects of each kind of tool.

use automode_core::{Action, Call, Dialect, Span};

use crate::command::Stream;
use crate::context::Context;
use crate::{powershell, shell};

pub(crate) fn analyse(cx: &mut Context<'_>, action: &Action) {
    match action.call() {
        Call::Shell { dialect: Dialect::Bash, command } => drop(shell::run_text(cx, command, &Stream::Terminal)),
        Call::Shell { dialect: Dialect::PowerShell, command } => powershell::run_text(cx, command),
        _ => cx.unknown(format!("the tool `{}`", action.tool), Span::default()),
    }
}
