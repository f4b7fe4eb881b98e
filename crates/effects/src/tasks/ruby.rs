//! The Ruby interpreter, whose code is not parsed.

use automode_core::Purpose;

use super::roles;
use crate::command::{Stream, Word};
use crate::context::Context;
use crate::programs::{Args, is_among};

/// Analyses `ruby`. Minitest files are run by the interpreter itself.
pub(crate) fn run(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let is_test =
        |file: &&Word| file.known().is_some_and(|it| is_among("test/*_test.rb test/*test_*.rb spec/*_spec.rb", it));
    match args.operands.first().filter(is_test) {
        _ if args.has("-c") => {}
        Some(file) if !args.has("-e -r") => roles::test(cx, file),
        _ => cx.run_here(Purpose::Program, args.command.span),
    }
    Stream::Opaque
}
