//! Interprets Bash without running it.
//!
//! Every branch is followed with a [`Scope`] that holds all the values a variable may have there. A command is analysed
//! once for each of those that it uses, and the scopes are joined again after it.

mod arithmetic;
mod braces;
mod builtins;
mod environment;
mod escapes;
mod expand;
mod field;
mod find;
mod flow;
mod functions;
mod glob;
mod launch;
pub(crate) mod leftovers;
mod loops;
mod parameter;
mod pattern;
mod redirect;
mod scope;
mod scripts;
mod simple;
mod startup;
mod state;
mod streams;
mod syntax;
mod tools;
mod variables;
mod xargs;

use std::path::PathBuf;

use automode_core::Span;
pub(crate) use parameter::holds_secret;
pub(crate) use redirect::data;
pub(crate) use scope::Scope;
pub(crate) use state::Interpreter;

use crate::command::{Stream, Value, Word};
use crate::context::{Context, Source, with_stack};
use scope::{ARGUMENTS, Content};
use state::Outcome;
use syntax::Fault;

/// What `$$` and `$!` stand for. No system gives a process a number this high.
const SHELL_ID: &str = "4194305";
const JOB_ID: &str = "4194306";

/// How deeply commands may nest, through functions, wrappers and scripts.
const MAX_DEPTH: usize = 128;

/// Analyses shell text in a shell of its own. Spans refer to `text`, so nested text goes through `Context::in_text`.
pub(crate) fn run_text(cx: &mut Context<'_>, text: &str, stdin: &Stream) -> Stream {
    run_script_text(cx, text, &[], stdin)
}

/// Like [`run_text`], with `args` as `$1` and so on.
pub(crate) fn run_script_text(cx: &mut Context<'_>, text: &str, args: &[Word], stdin: &Stream) -> Stream {
    if cx.source().is_none() {
        cx.shell.command = Source::new(Source::COMMAND, text);
    }
    new_shell(cx, text, args, stdin, |_| {})
}

/// Analyses the start of a program, as a wrapper, a task runner or another language starts it: `words[0]` names it.
pub(crate) fn run_words(cx: &mut Context<'_>, words: &[Word], stdin: &Stream) -> Stream {
    let (Some(first), Some(last)) = (words.first(), words.last()) else { return Stream::Opaque };
    let span = first.span.to(last.span);
    let output = deeper(cx, span, |cx| {
        state::subshell(cx, span, |cx| {
            cx.scope.connect(stdin.clone());
            launch::run(cx, words, span)
        })
    });
    output.unwrap_or_default()
}

/// Sets a variable for the commands that follow in this scope, reporting it if it makes programs run or write.
pub(crate) fn export(cx: &mut Context<'_>, name: &str, value: Value, span: Span) {
    variables::export(cx, name, Content::Scalar(value), span);
}

/// Analyses text in a new shell process, which `prepare` sets up.
fn new_shell(
    cx: &mut Context<'_>,
    text: &str,
    args: &[Word],
    stdin: &Stream,
    prepare: impl FnOnce(&mut Scope),
) -> Stream {
    let outer = (cx.shell.is_condition, cx.shell.open_functions);
    (cx.shell.is_condition, cx.shell.open_functions) = (false, 0);
    let output = state::subshell(cx, (0..text.len()).into(), |cx| {
        cx.scope.start_shell(cx.workspace);
        cx.scope.connect(stdin.clone());
        if !args.is_empty() {
            cx.scope.assign(ARGUMENTS, Content::Array(args.iter().map(|word| word.value.clone()).collect()));
        }
        prepare(&mut cx.scope);
        let outcome = interpret(cx, text);
        if cx.source().is_none() {
            if let Some(end) = outcome.success.as_ref().or(outcome.failure.as_ref()) {
                leftovers::check(cx, &end.scope, (0..text.len()).into());
            }
            functions::call_unused(cx);
            for (path, changes) in std::mem::take(&mut cx.shell.background_scripts) {
                scripts::check_unchanged(cx, &path, changes, (0..text.len()).into());
            }
        }
        outcome
    });
    (cx.shell.is_condition, cx.shell.open_functions) = outer;
    output
}

/// Analyses text in the current shell.
fn interpret(cx: &mut Context<'_>, text: &str) -> Outcome {
    cx.shell.uses_last_argument |= text.contains("$_") || text.contains("${_");
    let (list, fault) = syntax::parse(text);
    match fault {
        Some(fault @ Fault::Syntax(at)) => cx.bad_syntax(fault.to_string(), text, at),
        Some(fault) => cx.past_limit(fault.to_string(), (0..text.len()).into()),
        None => return flow::list(cx, &list),
    }
    cx.scope.print(Stream::Opaque);
    flow::list(cx, &list)
}

/// Analyses a nested command, unless a limit is passed.
fn deeper<T>(cx: &mut Context<'_>, span: Span, analyse: impl FnOnce(&mut Context<'_>) -> T) -> Option<T> {
    if cx.shell.depth >= MAX_DEPTH {
        cx.past_limit(format!("commands are nested past the limit of {MAX_DEPTH} levels"), span);
        return None;
    }
    cx.hold_variables(cx.scope.size());
    if cx.is_exhausted(span) {
        return None;
    }
    cx.shell.depth += 1;
    let result = with_stack(cx.shell.depth, || analyse(cx));
    cx.shell.depth -= 1;
    Some(result)
}

/// The content of the file at a real path, as an input.
pub(crate) fn file_stream(cx: &Context<'_>, path: PathBuf) -> Stream {
    match (cx.shell.pipe(&path), cx.overlay.downloaded(&path)) {
        (Some(stream), _) => stream.clone(),
        _ if cx.is_remote() => Stream::Opaque,
        (_, Some(source)) => Stream::Download(source.to_owned()),
        _ => Stream::File(path),
    }
}

/// The text of an input, if it is known.
pub(crate) fn input_text(cx: &Context<'_>, stream: &Stream) -> Option<String> {
    match stream {
        Stream::Text(text) => Some(text.clone()),
        Stream::File(path) if !cx.overlay.has_run_code() => cx.read_file(path).ok(),
        _ => None,
    }
}
