//! Shell functions and their local variables.

use std::rc::Rc;

use automode_core::Span;

use super::flow;
use super::scope::{ARGUMENTS, Content, Function, Scope, Slot};
use super::state::{self, Jump, Outcome, State};
use super::syntax::Statement;
use crate::command::{Stream, Value, Word};
use crate::context::{Context, Source};

const SUFFIX: &str = "()";

/// The slot that holds the function of this name.
pub(super) fn slot(name: &str) -> String {
    format!("{name}{SUFFIX}")
}

/// The names of the functions that a shell has.
pub(super) fn defined(scope: &Scope) -> impl Iterator<Item = &str> {
    scope.names().filter_map(|name| name.strip_suffix(SUFFIX))
}

pub(super) fn define(cx: &mut Context<'_>, name: &str, body: &Rc<Statement>) -> Outcome {
    if matches!(name, "command_not_found_handle" | "command_not_found_handler" | "export" | "local" | "declare") {
        cx.unknown(format!("a function named `{name}`"), body.span);
    }
    let source = Rc::clone(cx.source().unwrap_or(&cx.shell.command));
    cx.scope.assign(&slot(name), Content::Function(Function { body: Rc::clone(body), source }));
    Outcome::succeeded(cx)
}

/// Analyses a call of whatever `words[0]` names: a function, or else `otherwise`.
pub(super) fn call_or(
    cx: &mut Context<'_>,
    words: &[Word],
    span: Span,
    otherwise: impl Fn(&mut Context<'_>) -> Outcome,
) -> Outcome {
    let Some(name) = words.first().and_then(Word::known) else { return otherwise(cx) };
    let Some(contents) = cx.scope.slot(&slot(name)).map(|slot| Rc::clone(&slot.contents)) else { return otherwise(cx) };
    let (before, mut outcome) = (State::of(cx), Outcome::default());
    for content in contents.iter() {
        before.clone().resume(cx);
        outcome = outcome.join(match content {
            Content::Function(function) => {
                let arguments = Content::Array(words[1..].iter().map(|word| word.value.clone()).collect());
                cx.invoke(words, span, |cx| call(cx, name, function, arguments, span))
            }
            Content::Scalar(_) => {
                cx.unknown(format!("the function `{name}`, which has too many definitions"), span);
                Outcome::either(cx)
            }
            _ => otherwise(cx),
        });
    }
    outcome
}

/// Analyses the functions that the call defines and never uses, since the agent's shell may keep them for later.
pub(super) fn call_unused(cx: &mut Context<'_>) {
    let names: Vec<_> = cx.scope.names().filter(|name| name.ends_with(SUFFIX)).cloned().collect();
    for name in names {
        for content in cx.scope.contents(&name, cx.workspace) {
            if let Content::Function(function) = content
                && !cx.shell.called.contains(&function)
                && function.source.name == Source::COMMAND
            {
                let name = name.trim_end_matches(SUFFIX);
                flow::from(cx, None, |cx| {
                    call(cx, name, &function, Content::Scalar(Value::ANY_WORDS), function.body.span)
                });
            }
        }
    }
}

fn call(cx: &mut Context<'_>, name: &str, function: &Function, arguments: Content, span: Span) -> Outcome {
    if !cx.shell.called.contains(function) {
        cx.shell.called.push(function.clone());
    }
    let Source { name: source, text } = &*function.source;
    let is_here = cx.source().map_or(source == Source::COMMAND, |here| Rc::ptr_eq(here, &function.source));
    let body = |cx: &mut Context<'_>| {
        let analyse = |cx: &mut Context<'_>| flow::statement(cx, &function.body);
        if is_here { analyse(cx) } else { cx.in_text(source, text, span, analyse) }
    };
    let outcome = state::guard_recursion(cx, &slot(name), span, |cx| {
        cx.shell.open_functions += 1;
        let (prefix, open_loops) = (local_prefix(cx), std::mem::take(&mut cx.shell.open_loops));
        make_local(cx, ARGUMENTS);
        cx.scope.assign(ARGUMENTS, arguments);
        let outcome = state::finally(cx, |cx| returning(cx, body), |scope| restore_locals(scope, &prefix));
        cx.shell.open_functions -= 1;
        cx.shell.open_loops = open_loops;
        outcome
    });
    outcome.unwrap_or_else(|| Outcome::printing(cx, Stream::Opaque))
}

/// Analyses something that `return` ends.
pub(super) fn returning(cx: &mut Context<'_>, analyse: impl FnOnce(&mut Context<'_>) -> Outcome) -> Outcome {
    let mut returned = Outcome::default();
    let outcome = state::catching(cx, analyse, |jump, state| {
        match jump {
            Jump::Return { succeeds: true } => returned.success = Some(state),
            Jump::Return { succeeds: false } => returned.failure = Some(state),
            _ => return Some((jump, state)),
        }
        None
    });
    outcome.join(returned)
}

/// How the slots start that hold what the running function's local variables hide.
fn local_prefix(cx: &Context<'_>) -> String {
    format!("{} hides ", cx.shell.open_functions)
}

pub(super) fn make_local(cx: &mut Context<'_>, name: &str) {
    let hidden = local_prefix(cx) + name;
    if cx.shell.open_functions > 0 && cx.scope.slot(&hidden).is_none() {
        let slot =
            Slot { contents: cx.scope.contents(name, cx.workspace).into(), is_exported: cx.scope.is_exported(name) };
        cx.scope.put(&hidden, Some(slot));
        cx.scope.assign(name, Content::Unset);
    }
}

fn restore_locals(scope: &mut Scope, prefix: &str) {
    let hidden: Vec<_> = scope.names().filter(|name| name.starts_with(prefix)).cloned().collect();
    for key in hidden {
        let name = &key[prefix.len()..];
        let Some(mut slot) = scope.slot(&key).cloned() else { continue };
        // On a branch that never made the variable local, it keeps the value that it has now.
        if slot.contents.contains(&Content::Initial) {
            slot.contents = slot.contents.iter().filter(|content| **content != Content::Initial).cloned().collect();
            slot = scope.slot(name).map_or(slot.clone(), |current| slot.join(current));
        }
        scope.put(name, Some(slot));
        scope.put(&key, None);
    }
}
