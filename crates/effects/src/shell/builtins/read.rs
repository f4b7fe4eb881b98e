//! `read`, `mapfile` and `getopts`.

use automode_core::Span;

use super::declare::set_named;
use crate::command::{Command, Stream, Value, Word};
use crate::context::Context;
use crate::programs::{self, Args};
use crate::shell::scope::{ARGUMENTS, Content, MAX_CONTENTS};
use crate::shell::state::{Outcome, State, join};
use crate::shell::{expand, find, input_text, streams};

const READ_FLAGS: &str = "-r -s -e -a= -d= -n= -N= -p= -t= -u= -i=";
const MAPFILE_FLAGS: &str = "-t -d= -n= -O= -s= -u=";

pub(super) fn read(cx: &mut Context<'_>, name: &str, words: &[Word], span: Span) -> Outcome {
    let input = cx.scope.input.clone();
    let flags = if name == "read" { READ_FLAGS } else { MAPFILE_FLAGS };
    let args = programs::parse(cx, Command { name, args: words, stdin: &input, span }, flags, "args");
    let is_first = !std::mem::replace(&mut cx.scope.is_input_used, true);
    if let Stream::Download(url) = &*input {
        cx.shell.download = Some(url.clone());
    }
    let mut names: Vec<_> = args.values("-a").chain(&args.operands).cloned().collect();
    if names.is_empty() {
        names.push(Word::literal(if name == "read" { "REPLY" } else { "MAPFILE" }, span));
    }
    let is_array = name != "read" || args.has("-a");
    let values = match (names.as_slice(), lines(cx, &args, &input, is_array)) {
        ([_], Some(values)) => values,
        _ => vec![if is_array { Value::ANY_WORDS } else { Value::ANY }],
    };
    let before = State::of(cx);
    let mut assign = |value: Value| {
        before.clone().resume(cx);
        names.iter().for_each(|name| set_named(cx, name, Content::Scalar(value.clone())));
        Some(State::of(cx))
    };
    let success = values.into_iter().map(&mut assign).fold(None, join);
    // At the end of the input the variable is emptied, but a last line with no line break is still assigned.
    let has_line = is_first && matches!(&*input, Stream::Text(text) if text.contains('\n'));
    let may_end = !is_array && !has_line;
    let failure = join(success.clone(), may_end.then(|| assign(Value::ANY)).flatten());
    Outcome { success, failure }
}

/// Values that cover every line of the input.
fn lines(cx: &mut Context<'_>, args: &Args<'_>, input: &Stream, is_array: bool) -> Option<Vec<Value>> {
    let separators =
        expand::separators(cx).filter(|separators| separators.trim().is_empty() && !args.has("-n -N -u"))?;
    let value = streams::value(input);
    if matches!(value, Value::PathsIn(_) | Value::Shaped(_)) {
        let paths =
            find::refine(cx, &value, args.command.span).filter(|paths| !is_array && paths.len() < MAX_CONTENTS - 2);
        let is_whole = args.value("-d").is_none_or(|delimiter| delimiter.known() == Some(""));
        return is_whole.then(|| paths.map_or(vec![value], |paths| paths.into_iter().map(Value::Known).collect()));
    }
    let text = input_text(cx, input)
        .filter(|text| !is_array && !args.has("-d") && (args.has("-r") || !text.contains('\\')))?;
    let lines: Vec<_> = text
        .split_terminator('\n')
        .map(|line| Value::Known(line.trim_matches(|c| separators.contains(c)).to_owned()))
        .collect();
    (1..MAX_CONTENTS - 2).contains(&lines.len()).then_some(lines)
}

pub(super) fn getopts(cx: &mut Context<'_>, args: &[Word], span: Span) -> Outcome {
    let values = cx.scope.content(ARGUMENTS, cx.workspace).values();
    let first = args.get(2).map(|word| &word.value).or(values.first());
    let has_options = first.is_some_and(|first| first.known().is_none_or(|text| text.starts_with('-')));
    for name in args.get(1).into_iter().chain([&Word::literal("OPTARG", span)]) {
        set_named(cx, name, Content::Scalar(Value::ANY));
    }
    let is_first_call =
        cx.scope.slot("OPTIND").is_none() || cx.scope.content("OPTIND", cx.workspace) == Content::text("1");
    cx.scope.assign(
        "OPTIND",
        if has_options || !is_first_call { Content::Scalar(Value::token()) } else { Content::text("1") },
    );
    Outcome::of(cx, (!has_options).then_some(false))
}
