//! What programs do with their arguments.
//!
//! The knowledge is data, in `programs/*.toml`; `docs/programs.md` describes its format. A command is routed to the
//! entry of its subcommand, parsed by that entry's flags, and turned into effects by the roles of its words. What a
//! table cannot say, a handler does.

mod args;
mod custom;
mod engine;
mod notation;
mod parser;
mod roles;
mod routing;
mod schema;
mod strays;
mod table;

pub(crate) use args::{Args, head, strip_prefix, tail};
pub use custom::Programs;
pub(crate) use engine::some_lines;
pub(crate) use roles::{assigned_name, change_directory, run_command, run_path, run_shell, set_variable};
use routing::Router;
pub(crate) use strays::check_value;
use table::{Behaviour, Entry, Program};
pub(crate) use table::{is_among, is_among_any_case, matches};

use crate::command::{Command, Stream};
use crate::context::Context;

/// Reports the effects of the installed program of this name, and returns what it prints.
pub(crate) fn run(cx: &mut Context<'_>, command: Command<'_>) -> Stream {
    let (router, entry) = Router::new(described(cx.programs, command.name).collect());
    if entry.is_none() && !router.is_open() {
        cx.unknown(format!("the program `{}`", command.name), command.span);
        return command.stdin.passed_on();
    }
    // Of a program that has entries only for its subcommands, nothing says what it does without one.
    let bare = Behaviour { effects: command.args.is_empty().then_some("unknown"), ..Behaviour::default() };
    let entry = entry.unwrap_or(Entry { base: bare, ..Entry::default() });
    match parser::parse(cx, command, router, entry) {
        Some(parsed) => cx.in_child(|cx| engine::apply(cx, &parsed)),
        None => Stream::Opaque,
    }
}

/// Whether some entry describes the program of this name.
pub(crate) fn is_known(cx: &Context<'_>, name: &str) -> bool {
    described(cx.programs, name).next().is_some()
}

/// Parses words by a `flags` list, for a function that has options of its own to read. Flags that are not listed are
/// reported; roles are not applied. With `operands` as `"args"`, flags end at the first operand.
pub(crate) fn parse<'a>(cx: &mut Context<'_>, command: Command<'a>, flags: &'a str, operands: &'a str) -> Args<'a> {
    let base = Behaviour { operands: Some(operands), ..Behaviour::default() };
    let parsed = parser::parse(cx, command, Router::default(), Entry { flags, base, ..Entry::default() });
    parsed.map_or_else(|| Args::new(command), |parsed| parsed.args)
}

fn described<'a>(programs: &'a Programs, name: &str) -> impl Iterator<Item = Program<'a>> {
    Program::among(&programs.packed, name).chain(Program::built_in(name))
}
