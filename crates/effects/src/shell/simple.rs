//! Simple commands: assignments, words and what they name.

use automode_core::Span;

use super::scope::Content;
use super::state::{self, Outcome};
use super::syntax::{Redirect, Redirection, Simple, Text};
use super::{builtins, expand, flow, functions, launch, redirect, variables};
use crate::command::{Stream, Word};
use crate::context::Context;
use crate::programs::is_among;

pub(super) fn run(cx: &mut Context<'_>, simple: &Simple, redirects: &[Redirect], span: Span) -> Outcome {
    let is_builtin =
        |name: &&str| matches!(*name, "[" | "test" | ":") && cx.scope.slot(&functions::slot(name)).is_none();
    let is_comparing = simple.words.first().and_then(Text::plain).filter(is_builtin).is_some();

    let expand_all = |cx: &mut Context<'_>| {
        let words = expand::comparing(cx, is_comparing, |cx| {
            simple.words.iter().flat_map(|text| expand::words(cx, text)).collect()
        });
        (words, simple.declarations.iter().map(|declaration| variables::evaluate(cx, declaration)).collect())
    };
    let Some((mut words, declared)): Option<(Vec<Word>, Vec<Content>)> = state::expanding(cx, expand_all) else {
        return Outcome::default();
    };
    if words.is_empty() {
        return assign(cx, simple, redirects);
    }
    if words.len() == 1 && words[0].known() == Some("exec") && !redirects.is_empty() {
        let outcome = redirect::apply(cx, redirects, |cx| cx.invoke(&words, span, builtins::lose_streams));
        return flow::from(cx, outcome.any(), builtins::lose_streams);
    }
    let is_qualified = |text: &&Text| text.plain().is_some_and(|it| is_among("*(/*) *(.*) *(N*) *(D*) *(@)", it));
    if let Some(text) = simple.words.iter().find(is_qualified) {
        cx.unknown("a glob qualifier of zsh", text.span);
    }
    if is_endless(&words) && redirects.iter().any(redirect::is_to_file) {
        cx.unknown("output without end, which fills the disk", span);
    }
    let declarations: Vec<_> = simple.declarations.iter().zip(declared).collect();
    let operands = words.len();
    words.extend(declarations.iter().map(|(declaration, content)| variables::word(declaration, content)));
    let command = |cx: &mut Context<'_>| match declarations.as_slice() {
        [] => functions::call_or(cx, &words, span, |cx| launch::run(cx, &words, span)),
        _ => cx.invoke(&words, span, |cx| builtins::declare(cx, &words[..operands], &declarations, span)),
    };
    let mut outcome = redirect::apply(cx, redirects, |cx| {
        if simple.assignments.is_empty() {
            return command(cx);
        }
        let saved: Vec<_> =
            simple.assignments.iter().map(|set| (&set.name, cx.scope.slot(&set.name).cloned())).collect();
        for assignment in &simple.assignments {
            let content = variables::evaluate(cx, assignment);
            variables::export(cx, &assignment.name, content, assignment.span);
        }
        state::finally(cx, command, |scope| saved.iter().for_each(|(name, slot)| scope.put(name, slot.clone())))
    });
    if let Some(last) = words.last().filter(|_| cx.shell.uses_last_argument) {
        outcome.states().for_each(|state| state.scope.assign("_", Content::Scalar(last.value.clone())));
    }
    outcome
}

fn is_endless(words: &[Word]) -> bool {
    let is_device = |word: &Word| matches!(word.known(), Some("/dev/zero" | "/dev/random" | "/dev/urandom"));
    match words.first().and_then(Word::known) {
        Some("yes") => true,
        Some("cat" | "base64") => words.iter().any(is_device),
        _ => false,
    }
}

/// A command that has no words.
fn assign(cx: &mut Context<'_>, simple: &Simple, redirects: &[Redirect]) -> Outcome {
    for assignment in &simple.assignments {
        let Some(content) = state::expanding(cx, |cx| variables::evaluate(cx, assignment)) else {
            return Outcome::default();
        };
        variables::assign(cx, &assignment.name, content, assignment.span);
    }
    let runs_commands = simple.assignments.iter().flat_map(|assignment| &assignment.values).any(Text::has_substitution);
    if cx.shell.uses_last_argument {
        cx.scope.assign("_", Content::text(""));
    }
    let is_sure = !runs_commands && redirects.is_empty() && simple.words.is_empty();
    // `$(<file)` is `cat`.
    let prints = |cx: &mut Context<'_>| {
        if redirects.iter().any(|redirect| redirect.operator == Redirection::Read) {
            cx.scope.print(Stream::Opaque);
        }
        Outcome::of(cx, is_sure.then_some(true))
    };
    redirect::apply(cx, redirects, prints)
}
