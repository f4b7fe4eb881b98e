//! `set`, `shopt` and `shift`.

use automode_core::{Span, is_listed};

use super::declare::report_listing;
use super::take_letters;
use crate::command::{Stream, Value, Word};
use crate::context::Context;
use crate::shell::parameter::is_single;
use crate::shell::scope::{ARGUMENTS, Content, Switch};
use crate::shell::state::Outcome;

/// Options that change nothing that the analysis depends on, or only narrow what can happen.
const HARMLESS: &str = "v verbose pipefail E errtrace T functrace C noclobber h hashall m monitor b notify H histexpand history \
                        posix emacs vi extglob globstar failglob inherit_errexit checkwinsize histappend huponexit \
                        expand_aliases globasciiranges";

/// The switch that a shell option is, by its letter or name. One that is not understood is reported.
pub(in crate::shell) fn switch(cx: &mut Context<'_>, option: &str, span: Span) -> Option<Switch> {
    Some(match option {
        "e" | "errexit" => Switch::ExitOnError,
        "u" | "nounset" => Switch::NoUnset,
        "f" | "noglob" => Switch::NoGlob,
        "a" | "allexport" => Switch::ExportAll,
        "x" | "xtrace" => Switch::Trace,
        "dotglob" => Switch::DotGlob,
        "nullglob" => Switch::NullGlob,
        "nocaseglob" => Switch::NoCaseGlob,
        _ => {
            if !is_listed(HARMLESS, option) {
                cx.unknown(format!("the shell option `{option}`"), span);
            }
            return None;
        }
    })
}

fn turn(cx: &mut Context<'_>, option: &str, is_on: bool, span: Span) {
    if let Some(switch) = switch(cx, option, span) {
        cx.scope.switch(switch, is_on);
    }
}

pub(super) fn set(cx: &mut Context<'_>, mut args: &[Word], span: Span) -> Outcome {
    if args.is_empty() {
        report_listing(cx, span);
        return Outcome::printing(cx, Stream::Opaque);
    }
    let mut has_dashes = false;
    while !has_dashes
        && let Some(option) = args.first().and_then(Word::known).filter(|text| text.starts_with(['-', '+']))
    {
        args = &args[1..];
        has_dashes = option == "--";
        for letter in option.chars().skip(1).filter(|_| !has_dashes) {
            let name = if letter == 'o' { args.split_off_first().map(Word::shown) } else { Some(letter.to_string()) };
            match name {
                Some(name) => turn(cx, &name, option.starts_with('-'), span),
                None => cx.scope.print(Stream::Opaque),
            }
        }
    }
    if let Some(word) = args.first().filter(|word| !has_dashes && word.may_hide_option()) {
        cx.unknown(format!("the argument `{}` of `set`", word.shown()), word.span);
    }
    if has_dashes || !args.is_empty() {
        cx.scope.assign(ARGUMENTS, Content::Array(args.iter().map(|word| word.value.clone()).collect()));
    }
    Outcome::succeeded(cx)
}

pub(super) fn shopt(cx: &mut Context<'_>, mut args: &[Word]) -> Outcome {
    let letters = take_letters(&mut args);
    if !letters.contains(['s', 'u']) && args.iter().all(|word| !word.may_hide_option()) {
        return Outcome::printing(cx, Stream::Opaque);
    }
    args.iter().for_each(|word| turn(cx, &word.shown(), letters.contains('s'), word.span));
    Outcome::either(cx)
}

pub(super) fn shift(cx: &mut Context<'_>, args: &[Word]) -> Outcome {
    let count = args.first().map_or(Some(1), |word| word.known()?.parse::<usize>().ok());
    let values = cx.scope.content(ARGUMENTS, cx.workspace).values();
    let Some(count) = count.filter(|count| values.iter().take(*count).all(is_single)) else {
        cx.scope.assign(ARGUMENTS, Content::Scalar(Value::ANY_WORDS));
        return Outcome::either(cx);
    };
    let Some(rest) = values.get(count..) else { return Outcome::of(cx, Some(false)) };
    cx.scope.assign(ARGUMENTS, Content::Array(rest.to_vec()));
    Outcome::succeeded(cx)
}
