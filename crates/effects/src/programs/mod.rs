//! What programs do with their arguments.

use crate::command::{Command, Stream};
use crate::context::Context;

/// Descriptions of programs, beyond the built-in ones.
#[derive(Clone, Debug, Default)]
pub struct Programs {}

/// Reports the effects of the installed program of this name, and returns what it prints.
pub(crate) fn run(cx: &mut Context<'_>, command: Command<'_>) -> Stream {
    cx.unknown(format!("the program `{}`", command.name), command.span);
    Stream::Opaque
}
