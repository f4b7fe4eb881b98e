//! Wrappers that do more to a command than start it.

use automode_core::{Data, Writing};

use super::reveal_variable;
use crate::command::{Stream, Value, Word};
use crate::context::Context;
use crate::programs::{Args, assigned_name, head, run_command, run_shell};

pub(crate) fn env(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let mut words = &args.operands[..];
    let has_dash = words.first().and_then(Word::known) == Some("-") && words.split_off_first().is_some();
    let is_emptied = has_dash || args.has("-i");
    if is_emptied {
        cx.scope.clear(cx.workspace);
    }
    for name in args.values("-u") {
        match name.known() {
            Some(name) => cx.scope.unset(name),
            None => cx.unknown(format!("the variable `{}`", name.shown()), name.span),
        }
    }
    if let Some(split) = args.value("-S") {
        return run_joined(cx, "env", &[std::slice::from_ref(split), words].concat(), args.command.stdin);
    }
    if !is_emptied && words.iter().all(|word| assigned_name(word).is_some()) {
        reveal_variable(cx, None, args.command.span);
    }
    run_command(cx, words, args.command.stdin)
}

/// A wrapper that joins its operands into one line for a shell, as `watch` does.
pub(crate) fn joined(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    if args.has("--exec") {
        return run_command(cx, &args.operands, args.command.stdin);
    }
    run_joined(cx, args.command.name, &args.operands, args.command.stdin)
}

pub(super) fn run_joined(cx: &mut Context<'_>, program: &str, words: &[Word], stdin: &Stream) -> Stream {
    let Some((first, last)) = words.first().zip(words.last()) else { return Stream::Opaque };
    let span = first.span.to(last.span);
    match words.iter().map(Word::known).collect::<Option<Vec<_>>>() {
        Some(texts) => run_shell(cx, program, &Word::literal(texts.join(" "), span), stdin),
        None => {
            cx.unknown(format!("the command that `{program}` runs"), span);
            run_command(cx, words, stdin)
        }
    }
}

pub(crate) fn parallel(cx: &mut Context<'_>, args: &Args<'_>) -> Stream {
    let span = args.command.span;
    let mut groups = args.operands.split(|word| head(word).starts_with(":::"));
    let template = groups.next().unwrap_or_default();
    let inputs: Vec<Word> = match (groups.next(), groups.next(), args.command.stdin) {
        _ if args.operands.iter().any(|word| head(word).starts_with("::::")) => vec![Word { value: Value::ANY, span }],
        (Some(inputs), None, _) => inputs.to_vec(),
        (None, _, Stream::PathsIn(root)) => vec![Word { value: Value::PathsIn(root.clone()), span }],
        _ => vec![Word { value: Value::ANY, span }],
    };
    let is_placeholder = |word: &Word| word.known() == Some("{}");
    let is_bare = |word: &Word| {
        word.known().is_some_and(|text| {
            !text.is_empty() && text.chars().all(|letter| letter.is_alphanumeric() || "-_./=:,+".contains(letter))
        })
    };
    if !template.iter().all(|word| is_bare(word) || is_placeholder(word)) {
        cx.unknown("the commands that `parallel` makes", span);
        return run_joined(cx, "parallel", template, &Stream::Terminal);
    }
    for input in &inputs {
        if template.is_empty() {
            run_shell(cx, "parallel", input, &Stream::Terminal);
            continue;
        }
        let mut words: Vec<Word> =
            template.iter().map(|word| if is_placeholder(word) { input } else { word }.clone()).collect();
        words.extend((!template.iter().any(is_placeholder)).then(|| input.clone()));
        cx.in_child(|cx| run_command(cx, &words, &Stream::Terminal));
    }
    Stream::Opaque
}

/// The role of a lock, which is a file that is made if missing, or the number of a descriptor.
pub(crate) fn lock(cx: &mut Context<'_>, word: &Word) {
    if word.known().is_none_or(|text| text.parse::<u16>().is_err()) {
        cx.write(word, Writing::Create, Data::Opaque);
    }
}
