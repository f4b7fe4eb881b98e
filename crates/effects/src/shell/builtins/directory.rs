//! `cd` and its kin.

use std::path::{Path, PathBuf};

use super::take_letters;
use crate::command::{Stream, Value, Word};
use crate::context::Context;
use crate::overlay::Entry;
use crate::shell::scope::Content;
use crate::shell::state::{Outcome, State};
use crate::shell::streams;

/// The slot of the directories that `popd` goes back to.
pub(in crate::shell) const DIRECTORY_STACK: &str = "-directories";

pub(super) fn cd(cx: &mut Context<'_>, mut args: &[Word]) -> Outcome {
    let is_physical = take_letters(&mut args).contains('P');
    let variable = |name: &str| cx.scope.content(name, cx.workspace).values().pop().unwrap_or(Value::ANY);
    let (to, is_sure) = match args {
        [] => (variable("HOME"), true),
        [word] if word.known() == Some("-") => (variable("OLDPWD"), true),
        [word] => (word.value.clone(), true),
        [word, ..] => (word.value.clone(), false),
    };
    let failure = (!is_sure).then(|| State::of(cx));
    let prints = args.first().and_then(Word::known) == Some("-");
    let outcome =
        enter(cx, &to, is_physical, |cx| cx.scope.print(if prints { Stream::Opaque } else { streams::SILENCE }));
    outcome.join(Outcome { success: None, failure })
}

pub(super) fn pushd(cx: &mut Context<'_>, args: &[Word]) -> Outcome {
    let (mut stack, here) = (cx.scope.content(DIRECTORY_STACK, cx.workspace).values(), here(cx));
    let to = match args {
        [word] if !word.known().is_some_and(|text| text.starts_with(['+', '-'])) => word.value.clone(),
        _ => {
            stack = vec![Value::ANY; stack.len()];
            Value::ANY
        }
    };
    stack.push(here);
    cx.scope.print(Stream::Opaque);
    enter(cx, &to, false, |cx| cx.scope.assign(DIRECTORY_STACK, Content::Array(stack)))
}

pub(super) fn popd(cx: &mut Context<'_>, args: &[Word]) -> Outcome {
    cx.scope.print(Stream::Opaque);
    let (before, mut outcome) = (State::of(cx), Outcome::default());
    for content in cx.scope.contents(DIRECTORY_STACK, cx.workspace) {
        before.clone().resume(cx);
        let mut stack = content.values();
        let to = stack.pop().map(|to| if args.is_empty() { to } else { Value::ANY });
        let rest = if matches!(content, Content::Array(_)) && args.is_empty() {
            Content::Array(stack)
        } else {
            Content::Inherited
        };
        outcome = outcome.join(match to {
            Some(to) => enter(cx, &to, false, |cx| cx.scope.assign(DIRECTORY_STACK, rest)),
            None => Outcome::of(cx, Some(false)),
        });
    }
    outcome
}

pub(super) fn pwd(cx: &mut Context<'_>, mut args: &[Word]) -> Outcome {
    let real = take_letters(&mut args).contains('P').then(|| cx.place(".", true)).flatten();
    cx.scope.print(streams::line(&real.map_or_else(|| here(cx), |place| text(&place.real))));
    Outcome::succeeded(cx)
}

fn here(cx: &Context<'_>) -> Value {
    cx.scope.cwd().map_or(Value::ANY, text)
}

fn text(path: &Path) -> Value {
    path.to_str().map_or(Value::ANY, |text| Value::Known(text.to_owned()))
}

/// Changes directory, and then does `arrive`. It fails, and stays where it is, unless the directory surely exists.
fn enter(cx: &mut Context<'_>, to: &Value, is_physical: bool, arrive: impl FnOnce(&mut Context<'_>)) -> Outcome {
    let searches = |path: &&str| {
        !path.starts_with(['/', '.'])
            && cx.variable("CDPATH").is_some_and(|list| !matches!(list.known(), Some("" | ".")))
    };
    let place = to.known().filter(|path| !searches(path)).and_then(|path| cx.place(path, true));
    let is_sure = place
        .as_ref()
        .is_some_and(|place| exists(cx, &place.real) && (place.given == place.real || exists(cx, &place.given)));
    let is_missing = |path: &str| !cx.place(path, true).is_some_and(|place| exists(cx, &place.real));
    let passes_missing =
        to.known().is_some_and(|path| path.match_indices("/..").any(|(at, _)| is_missing(&path[..=at])));
    let may_be_gone = cx.overlay.has_checked_out()
        && place.as_ref().is_some_and(|place| {
            !cx.scope.cwd().is_some_and(|cwd| cwd.starts_with(&place.given))
                && place.real.starts_with(cx.workspace.project())
        });
    let failure = (!is_sure || passes_missing || may_be_gone).then(|| State::of(cx));
    // Bash folds `..` before it follows links, and falls back on the other order.
    let is_logical = |given: &PathBuf, real: &PathBuf| {
        !is_physical && (given == real || cx.entry(given) != Entry::Missing || cx.entry(real) == Entry::Missing)
    };
    let directory = place.map(|place| if is_logical(&place.given, &place.real) { place.given } else { place.real });
    let old = here(cx);
    cx.scope.set_cwd(directory);
    cx.scope.assign("OLDPWD", Content::Scalar(old));
    cx.scope.put("PWD", None);
    arrive(cx);
    Outcome { success: Some(State::of(cx)), failure }
}

fn exists(cx: &Context<'_>, path: &Path) -> bool {
    cx.entry(path) == Entry::Directory
}
