//! `echo` and `printf`.

use automode_core::Span;

use super::declare::set_named;
use crate::command::{Stream, Value, Word};
use crate::context::{Context, MAX_TEXT_BYTES};
use crate::shell::escapes::{self, Dialect};
use crate::shell::scope::Content;
use crate::shell::state::Outcome;
use crate::shell::streams;

pub(super) fn echo(cx: &mut Context<'_>, args: &[Word]) -> Outcome {
    let is_option = |text: &&str| {
        text.strip_prefix('-').is_some_and(|letters| !letters.is_empty() && letters.chars().all(|c| "neE".contains(c)))
    };
    let options: Vec<_> = args.iter().map_while(|word| word.known().filter(is_option)).collect();
    let (args, letters) = (&args[options.len()..], options.concat());
    let output = match (args, args.iter().map(Word::known).collect::<Option<Vec<_>>>()) {
        (_, Some(texts)) => {
            let text = texts.join(" ");
            // Without `-e`, Bash prints escapes as they are, but zsh and dash do not.
            let decodes = letters.trim_end_matches('n').trim_end_matches(['-', 'n']).ends_with('e');
            let decoded = escapes::decode(&text, Dialect::Echo).filter(|decoded| decodes || *decoded == text);
            decoded.map_or(Stream::Opaque, |text| Stream::Text(if letters.contains('n') { text } else { text + "\n" }))
        }
        ([only], None) => streams::line(&only.value),
        _ => Stream::Opaque,
    };
    print(cx, output, args);
    Outcome::succeeded(cx)
}

pub(super) fn printf(cx: &mut Context<'_>, args: &[Word], span: Span) -> Outcome {
    let (variable, args) = match args {
        [option, name, rest @ ..] if option.known() == Some("-v") => (Some(name), rest),
        [option, rest @ ..] if option.known() == Some("--") => (None, rest),
        _ => (None, args),
    };
    let Some((format, args)) = args.split_first() else { return Outcome::of(cx, Some(false)) };
    if format.known().is_some_and(|format| format.starts_with("-v") || (format.contains("%n") && !args.is_empty())) {
        cx.unknown("a `printf` that sets a variable", span);
    }
    let output = match (format.known(), args) {
        (Some("%s" | "%s\\n" | "%s\\0"), [only]) if only.known().is_none() => streams::line(&only.value),
        (Some(format), _) => args
            .iter()
            .map(Word::known)
            .collect::<Option<Vec<_>>>()
            .and_then(|args| render(format, &args))
            .map_or(Stream::Opaque, Stream::Text),
        (None, _) => Stream::Opaque,
    };
    match (variable, output) {
        (Some(name), Stream::Text(text)) => set_named(cx, name, Content::text(text)),
        (Some(name), _) => set_named(cx, name, Content::Scalar(Value::ANY)),
        (None, output) => print(cx, output, args),
    }
    Outcome::either(cx)
}

/// Prints an output, which may hold a download if a word is not known.
fn print(cx: &mut Context<'_>, output: Stream, args: &[Word]) {
    let has_opaque = args.iter().any(|word| matches!(word.value, Value::Opaque { .. }));
    cx.scope.print(cx.shell.download.clone().filter(|_| has_opaque).map_or(output, Stream::Download));
}

/// What `printf` prints, for formats with no widths or conversions of numbers.
fn render(format: &str, mut args: &[&str]) -> Option<String> {
    let mut text = String::new();
    loop {
        let (count, mut rest) = (args.len(), format);
        while let Some((before, after)) = rest.split_once('%') {
            text += &escapes::decode(before, Dialect::Quotes).filter(|_| !before.ends_with('\\'))?;
            let mut next = || args.split_off_first().copied();
            match after.bytes().next()? {
                b'%' => text.push('%'),
                b's' => text += next().unwrap_or_default(),
                b'b' => text += &escapes::decode(next().unwrap_or_default(), Dialect::Echo)?,
                b'd' => {
                    text += next()
                        .or(Some("0"))
                        .filter(|number| number.parse::<i64>().is_ok_and(|parsed| parsed.to_string() == *number))?
                }
                _ => return None,
            }
            rest = &after[1..];
        }
        text += &escapes::decode(rest, Dialect::Quotes)?;
        if text.len() > MAX_TEXT_BYTES {
            return None;
        }
        if args.is_empty() || args.len() == count {
            return Some(text);
        }
    }
}
