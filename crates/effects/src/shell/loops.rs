//! Loops: unrolled while each turn is sure to come, and otherwise taken to a fixed point.

use automode_core::{EffectKind, Span};

use super::flow::{from, list, tested};
use super::scope::Content;
use super::state::{self, Jump, Outcome, State, join};
use super::syntax::{List, Part, Text};
use super::{arithmetic, expand, find, variables};
use crate::command::Value;
use crate::context::Context;

const MAX_UNROLLED: usize = 24;
/// How many turns may change a variable before its value is given up on.
const TURNS_BEFORE_WIDENING: usize = 2;
const MAX_TURNS: usize = MAX_UNROLLED + 24;

pub(super) fn run_while(cx: &mut Context<'_>, condition: &List, runs_on: bool, body: &List, span: Span) -> Outcome {
    let enter = |cx: &mut Context<'_>| tested(cx, true, |cx| list(cx, condition)).negated_if(!runs_on);
    let (mut broken, start) = (None, State::of(cx));
    let ended = repeat(cx, start, &enter, body, &mut broken, span);
    if ended.is_none() && broken.is_none() {
        report_endless(cx, body, span);
        if cx.shell.jobs > 0 && cx.shell.jumps.is_empty() {
            cx.report(EffectKind::Persistence, "a background job that never ends", span);
        }
    }
    finish(join(ended, broken))
}

pub(super) fn run_count(cx: &mut Context<'_>, header: &Text, body: &List) -> Outcome {
    if let [Part::Quoted(text)] = header.parts.as_slice()
        && text.split(';').nth(1).is_some_and(|test| test.trim().is_empty())
    {
        report_endless(cx, body, header.span);
    }
    let enter = |cx: &mut Context<'_>| {
        arithmetic::evaluate(cx, header);
        Outcome::either(cx)
    };
    let (mut broken, start) = (None, State::of(cx));
    let ended = repeat(cx, start, &enter, body, &mut broken, header.span);
    finish(join(ended, broken))
}

fn report_endless(cx: &mut Context<'_>, body: &List, span: Span) {
    if body.iter().all(|chain| chain.is_background) {
        state::fork_bomb(cx, span);
    }
}

pub(super) fn run_for(cx: &mut Context<'_>, name: &str, values: &[Text], body: &List, span: Span) -> Outcome {
    let mut items = Vec::new();
    for text in values {
        let (words, is_exact) = expand::words_and_exactness(cx, text);
        for word in words {
            match find::refine(cx, &word.value, word.span) {
                Some(paths) => items.extend(paths.into_iter().map(|path| (Value::Known(path), false))),
                None => items.push((word.value, is_exact)),
            }
        }
    }
    let (mut next, mut broken) = (Some(State::of(cx)), None);
    if items.is_empty() {
        from(cx, None, |cx| {
            cx.scope.assign(name, Content::Scalar(Value::ANY_WORDS));
            list(cx, body)
        });
    }
    for (value, is_exact) in items {
        let Some(start) = next.take() else { break };
        let is_single = value.known().is_some();
        let value = if value.splits() { Value::ANY } else { value };
        let enter = |cx: &mut Context<'_>| {
            let failure = (!is_single || !is_exact).then(|| State::of(cx));
            variables::assign(cx, name, Content::Scalar(value.clone()), span);
            Outcome { success: Some(State::of(cx)), failure }
        };
        next = if is_single {
            start.resume(cx);
            let Outcome { success, failure } = enter(cx);
            join(turn(cx, success, body, &mut broken), failure)
        } else {
            repeat(cx, start, &enter, body, &mut broken, span)
        };
    }
    finish(join(next, broken))
}

fn finish(state: Option<State>) -> Outcome {
    Outcome { success: state.clone(), failure: state }
}

/// Analyses the body once, and gives the state in which the next turn starts.
fn turn(cx: &mut Context<'_>, start: Option<State>, body: &List, broken: &mut Option<State>) -> Option<State> {
    let mut continued = None;
    cx.shell.open_loops += 1;
    let outcome = state::catching(
        cx,
        |cx| from(cx, start, |cx| list(cx, body)),
        |jump, state| {
            match jump {
                Jump::Break(1) => *broken = join(broken.take(), Some(state)),
                Jump::Continue(1) => continued = Some(state),
                Jump::Break(levels) => return Some((Jump::Break(levels - 1), state)),
                Jump::Continue(levels) => return Some((Jump::Continue(levels - 1), state)),
                Jump::Return { .. } | Jump::Exit { .. } => return Some((jump, state)),
            }
            None
        },
    );
    cx.shell.open_loops -= 1;
    join(outcome.any(), continued)
}

/// Takes turns for as long as `enter` succeeds, and gives the state in which it fails.
fn repeat(
    cx: &mut Context<'_>,
    mut start: State,
    enter: &dyn Fn(&mut Context<'_>) -> Outcome,
    body: &List,
    broken: &mut Option<State>,
    span: Span,
) -> Option<State> {
    let (mut ended, mut joined_turns) = (None, 0);
    for count in 0..MAX_TURNS {
        let changes = cx.overlay.count();
        start.clone().resume(cx);
        let Outcome { success, failure } = enter(cx);
        let is_sure = failure.is_none() && count < MAX_UNROLLED;
        ended = join(ended, failure);
        if success.is_none() && count > 0 {
            return ended;
        }
        let Some(mut next) = turn(cx, success, body, broken) else { return ended };
        if !is_sure || next.scope.has_same_values(&start.scope) {
            let end = std::mem::replace(&mut next, start.clone());
            next.join(&end);
            joined_turns += 1;
            if joined_turns > TURNS_BEFORE_WIDENING {
                next.scope.widen(&start.scope);
            }
        }
        // A second turn sees the files that the first one changed.
        if next.scope == start.scope && (count > 0 || cx.overlay.count() == changes) || cx.is_exhausted(span) {
            return ended;
        }
        start = next;
    }
    cx.past_limit(format!("a loop does not settle within the limit of {MAX_TURNS} turns"), span);
    join(ended, Some(start))
}
