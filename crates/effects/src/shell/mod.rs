//! Interprets Bash without running it.

mod scope;

use automode_core::Span;
pub(crate) use scope::Scope;

use crate::command::{Command, Stream, Value, Word};
use crate::context::Context;

/// Analyses shell text in the current scope. Spans refer to `text`, so nested text goes through `Context::in_text`.
pub(crate) fn run_text(cx: &mut Context<'_>, text: &str, _stdin: &Stream) -> Stream {
    let mut words = Vec::new();
    for word in text.split_whitespace() {
        words.push(Word::literal(word, (0..text.len()).into()));
    }
    cx.unknown("shell syntax", (0..text.len()).into());
    run_words(cx, &words, &Stream::Terminal)
}

/// Analyses the start of a program, as a wrapper, a task runner or another language starts it: `words[0]` names it.
pub(crate) fn run_words(cx: &mut Context<'_>, words: &[Word], stdin: &Stream) -> Stream {
    let (Some((first, args)), Some(last)) = (words.split_first(), words.last()) else { return Stream::Opaque };
    let span = first.span.to(last.span);
    let name = first.shown();
    cx.invoke(words, span, |cx| crate::programs::run(cx, Command { name: &name, args, stdin, span }))
}

/// Sets a variable for the commands that follow in this scope, reporting it if it makes programs run or write.
pub(crate) fn export(cx: &mut Context<'_>, name: &str, _value: Value, span: Span) {
    cx.unknown(format!("the variable `{name}`"), span);
}
