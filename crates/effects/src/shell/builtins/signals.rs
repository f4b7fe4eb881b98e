//! `trap` and `kill`.

use automode_core::{EffectKind, Removal, Span};

use super::take_letters;
use crate::command::{Stream, Word};
use crate::context::Context;
use crate::shell::scope::Content;
use crate::shell::state::{self, Outcome, State};
use crate::shell::{JOB_ID, interpret, scripts};

/// The slot of every trap that the shell has set.
pub(in crate::shell) const TRAPS: &str = "-traps";
const MAX_TRAPS: usize = 64;

pub(super) fn trap(cx: &mut Context<'_>, mut args: &[Word]) -> Outcome {
    take_letters(&mut args);
    let [code, signals @ ..] = args else { return Outcome::printing(cx, Stream::Opaque) };
    if signals.is_empty() && code.known().is_some() || matches!(code.known(), Some("" | "-")) {
        return Outcome::succeeded(cx);
    }
    let runs_between =
        |signal: &&Word| signal.known().is_none_or(|name| ["DEBUG", "RETURN"].contains(&&*name.to_ascii_uppercase()));
    if let Some(signal) = signals.iter().find(runs_between) {
        cx.unknown(format!("a trap on `{}`", signal.shown()), signal.span);
    }
    let mut traps: Vec<_> = cx.scope.contents(TRAPS, cx.workspace).iter().flat_map(Content::values).collect();
    if !traps.contains(&code.value) {
        traps.push(code.value.clone());
    }
    if traps.len() > MAX_TRAPS {
        cx.past_limit(format!("a shell sets more than the limit of {MAX_TRAPS} traps"), code.span);
    } else {
        cx.scope.assign(TRAPS, Content::Array(traps));
    }
    Outcome::succeeded(cx)
}

/// Analyses the traps of a shell that ends in `end`, whatever signal they are for.
pub(in crate::shell) fn run_traps(cx: &mut Context<'_>, mut end: State, span: Span) -> State {
    if end.scope.slot(TRAPS).is_none() {
        return end;
    }
    for code in end.scope.contents(TRAPS, cx.workspace).iter().flat_map(Content::values) {
        end.clone().resume(cx);
        let output =
            state::subshell(cx, span, |cx| scripts::run_code(cx, "a trap", &code, span, interpret).unwrap_or_default());
        if output != crate::shell::streams::SILENCE {
            end.scope.print(Stream::Opaque);
        }
    }
    end
}

pub(super) fn kill(cx: &mut Context<'_>, args: &[Word], span: Span) -> Outcome {
    let option = args.first().and_then(Word::known).filter(|text| text.starts_with('-'));
    let targets = match option {
        Some("-0" | "-l" | "-L") => &[],
        Some("-s" | "-n") => args.get(2..).unwrap_or_default(),
        Some(_) => &args[1..],
        None => args,
    };
    let has_jobs = cx.scope.slot("!").is_some();
    let is_own = |text: &str| matches!(text, "--" | "") || text == JOB_ID || (has_jobs && text.starts_with('%'));
    for target in targets.iter().filter(|word| !word.known().is_some_and(is_own)) {
        let what = match target.known() {
            Some("-1") => "every process of the user".to_owned(),
            Some(id) => format!("process {id}"),
            None => "processes that are not known".to_owned(),
        };
        cx.report(EffectKind::Delete(Removal::Whole), what, span);
    }
    Outcome::printing(cx, Stream::Opaque)
}
