//! Tools that run several scripts or commands of one package.

use automode_core::Span;

use super::packages::Package;
use crate::command::{Stream, Word};
use crate::context::Context;
use crate::programs::{self, Args};
use crate::tasks::{Outcome, files, literal, settle, split_words, without_dashes};

/// Analyses `npm-run-all`, `run-s` and `run-p`.
pub(crate) fn run_all(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    settle(cx, args, |cx, span| {
        args.split_at_dashes().0.iter().try_for_each(|word| run_matching(cx, literal(word)?, true, span))
    })
}

/// Analyses `concurrently`, whose operands are commands or short forms such as `npm:watch-*`.
pub(crate) fn concurrently(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    settle(cx, args, |cx, span| {
        for word in &args.operands {
            match literal(word)?.split_once(':') {
                Some(("npm" | "pnpm" | "yarn" | "bun" | "node", call)) => run_matching(cx, call, false, span)?,
                _ => drop(programs::run_shell(cx, args.command.name, word, &Stream::Terminal)),
            }
        }
        Ok(())
    })
}

/// Runs the scripts that the first word of `call` matches. If colons `separate`, only `**` reaches past one.
fn run_matching(cx: &mut Context<'_>, call: &str, separate: bool, span: Span) -> Outcome {
    let (package, words) = (Package::nearest(cx)?, split_words(call, span)?);
    let (pattern, args) =
        words.split_first().filter(|_| !call.contains('{')).ok_or_else(|| format!("the script `{call}`"))?;
    let pattern = Word::shown(pattern);
    let is_as_deep =
        |name: &str| !separate || pattern.contains("**") || name.split(':').count() == pattern.split(':').count();
    let names: Vec<_> = package.scripts().filter(|name| files::matches(&pattern, name) && is_as_deep(name)).collect();
    for name in &names {
        package.run(cx, name, without_dashes(args), span);
    }
    names.first().map(drop).ok_or_else(|| format!("the script `{pattern}`, which package.json does not have"))
}
