//! `test`, `[` and `[[`.

use automode_core::Span;

use crate::command::{Value, Word};
use crate::context::Context;
use crate::overlay::Entry;
use crate::shell::parameter::is_single;
use crate::shell::pattern::Pattern;
use crate::shell::scope::Content;
use crate::shell::state::Outcome;
use crate::shell::syntax::{Part, Text, is_name};
use crate::shell::{arithmetic, expand};

const COMPARISONS: [&str; 6] = ["-eq", "-ne", "-lt", "-le", "-gt", "-ge"];

pub(super) fn test(cx: &mut Context<'_>, name: &str, mut args: &[Word]) -> Outcome {
    if name == "[" && args.split_off_last().and_then(Word::known) != Some("]") {
        return Outcome::either(cx);
    }
    check_names(cx, args);
    // An empty value that is not quoted leaves no word at all.
    let is_counted = args.iter().all(|word| is_single(&word.value));
    Outcome::of(cx, is_counted.then(|| decide(cx, args)).flatten())
}

pub(in crate::shell) fn extended_test(cx: &mut Context<'_>, texts: &[Text], span: Span) -> Outcome {
    let is_sign = |index: Option<usize>, signs: &[&str]| {
        index.and_then(|index| texts.get(index)?.plain()).is_some_and(|sign| signs.contains(&sign))
    };
    // A match leaves parts of the value in `BASH_REMATCH`.
    let captures = texts.iter().any(|text| text.plain() == Some("=~"));
    let mut terms = Vec::new();
    for (index, text) in texts.iter().enumerate() {
        let is_number = is_sign(index.checked_sub(1), &COMPARISONS) || is_sign(Some(index + 1), &COMPARISONS);
        let is_pattern = is_sign(index.checked_sub(1), &["=", "==", "!="]);
        // What follows `&&` or `||` is expanded only on some branches.
        let before =
            (!text.parts.iter().all(|part| matches!(part, Part::Plain(_) | Part::Quoted(_)))).then(|| cx.scope.clone());
        let (value, pattern) = cx.perhaps(|cx| {
            expand::comparing(cx, !captures, |cx| match (is_number, is_pattern) {
                (true, _) => (arithmetic::evaluate(cx, text), None),
                (_, true) => (Value::ANY, expand::pattern(cx, text)),
                _ => (expand::value(cx, text), None),
            })
        });
        before.inspect(|before| cx.scope.join(before));
        terms.push(Term { word: Word { value, span: text.span }, pattern, sign: text.plain() });
    }
    let words: Vec<_> = terms.iter().map(|term| term.word.clone()).collect();
    check_names(cx, &words);
    if captures {
        cx.scope.assign("BASH_REMATCH", Content::Scalar(Value::ANY_WORDS));
    }
    let listed = [&[Word::literal("[[", span)], words.as_slice(), &[Word::literal("]]", span)]].concat();
    cx.invoke(&listed, span, |cx| Outcome::of(cx, decide_extended(cx, &terms)))
}

/// One word between `[[` and `]]`.
struct Term<'a> {
    word: Word,
    pattern: Option<Pattern>,
    /// Its text, if it could be an operator.
    sign: Option<&'a str>,
}

fn decide_extended(cx: &Context<'_>, terms: &[Term<'_>]) -> Option<bool> {
    if terms.iter().any(|term| term.sign == Some("(")) {
        return None;
    }
    let primary = |terms: &[Term<'_>]| {
        let negations = terms.iter().take_while(|term| term.sign == Some("!")).count();
        let result = match &terms[negations..] {
            [left, Term { sign: Some(sign @ ("=" | "==" | "!=")), .. }, right] => {
                right.pattern.as_ref()?.matches(left.word.known()?, false)? == (*sign != "!=")
            }
            rest => decide(cx, &rest.iter().map(|term| term.word.clone()).collect::<Vec<_>>())?,
        };
        Some(result != (negations % 2 == 1))
    };
    let all = |terms: &[Term<'_>]| combine(terms.split(|term| term.sign == Some("&&")).map(primary), false);
    combine(terms.split(|term| term.sign == Some("||")).map(all), true)
}

/// Three-valued `or`, or `and` if the result that decides is false.
fn combine(results: impl Iterator<Item = Option<bool>>, decisive: bool) -> Option<bool> {
    let results: Vec<_> = results.collect();
    if results.contains(&Some(decisive)) { Some(decisive) } else { (!results.contains(&None)).then_some(!decisive) }
}

/// `-v` evaluates the subscript of the name that it is given.
fn check_names(cx: &mut Context<'_>, words: &[Word]) {
    for (operator, name) in words.iter().zip(words.iter().skip(1)) {
        if matches!(operator.known(), Some("-v" | "-R"))
            && !name.known().is_some_and(|name| is_name(name) || !name.contains('['))
        {
            arithmetic::check_value(cx, &name.value, name.span);
        }
    }
}

/// The result of a test, if it is known.
fn decide(cx: &Context<'_>, words: &[Word]) -> Option<bool> {
    let is_empty = |word: &Word| match &word.value {
        Value::Known(text) => Some(text.is_empty()),
        Value::Opaque { prefix, .. } if !prefix.is_empty() => Some(false),
        _ => None,
    };
    match words {
        [] => Some(false),
        [word] => is_empty(word).map(|is_empty| !is_empty),
        [operator, word] => match operator.known()? {
            "-z" | "!" => is_empty(word),
            "-n" => is_empty(word).map(|is_empty| !is_empty),
            operator => decide_file(cx, operator, word.known()?),
        },
        [left, operator, right] if left.known() != Some("!") || !operator.known()?.starts_with('-') => {
            compare(left.known()?, operator.known()?, right.known()?)
        }
        [not, rest @ ..]
            if not.known() == Some("!")
                && rest.len() <= 3
                && rest[0].known() != Some("-a")
                && rest[0].known() != Some("-o") =>
        {
            decide(cx, rest).map(|result| !result)
        }
        _ => None,
    }
}

fn compare(left: &str, operator: &str, right: &str) -> Option<bool> {
    let order = || Some(left.parse::<i64>().ok()?.cmp(&right.parse().ok()?));
    Some(match operator {
        "=" | "==" => left == right,
        "!=" => left != right,
        "-eq" => order()?.is_eq(),
        "-ne" => order()?.is_ne(),
        "-lt" => order()?.is_lt(),
        "-le" => order()?.is_le(),
        "-gt" => order()?.is_gt(),
        "-ge" => order()?.is_ge(),
        _ => return None,
    })
}

/// Only the files of the project are taken to be as they look from here, and only until code has run.
fn decide_file(cx: &Context<'_>, operator: &str, path: &str) -> Option<bool> {
    if path.is_empty() {
        return matches!(operator, "-e" | "-f" | "-d" | "-s" | "-r" | "-w" | "-x").then_some(false);
    }
    let place = cx
        .place(path, true)
        .filter(|place| !cx.overlay.has_run_code() && place.real.starts_with(cx.workspace.project()))?;
    match (operator, cx.entry(&place.real)) {
        (_, Entry::Uncertain) => None,
        ("-e", entry) => Some(entry != Entry::Missing),
        ("-d", entry) => Some(entry == Entry::Directory),
        ("-f", entry) => Some(entry == Entry::File),
        _ => None,
    }
}
