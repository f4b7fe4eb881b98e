//! Word expansion.

use automode_core::Span;

use super::field::{Field, Fields, Quoting};
use super::pattern::{self, Pattern};
use super::scope::{Content, Switch};
use super::state::subshell;
use super::syntax::{List, Part, Text, is_name};
use super::{arithmetic, braces, flow, glob, parameter, streams};
use crate::command::{Stream, Value, Word};
use crate::context::Context;

/// The arguments that a word becomes.
pub(super) fn words(cx: &mut Context<'_>, text: &Text) -> Vec<Word> {
    words_and_exactness(cx, text).0
}

/// Like [`words`], with whether the shell is sure to give all of them. A glob may match fewer than it seems to.
pub(super) fn words_and_exactness(cx: &mut Context<'_>, text: &Text) -> (Vec<Word>, bool) {
    let span = text.span;
    match text.parts.as_slice() {
        [Part::Plain(plain)] if !pattern::is_special(plain) && !plain.contains(['{', '~']) => {
            return (vec![Word::literal(plain, span)], true);
        }
        [Part::Quoted(quoted)] => return (vec![Word::literal(quoted, span)], true),
        _ => {}
    }
    let braced = braces::may_expand(text).then(|| braces::expand(text));
    let texts = match &braced {
        Some(Some(texts)) => texts.as_slice(),
        None => std::slice::from_ref(text),
        Some(None) => {
            cx.past_limit(format!("a brace expansion is over the limit of {} words", braces::MAX_WORDS), span);
            return (vec![Word { value: Value::ANY_WORDS, span }], false);
        }
    };
    let (mut values, mut is_exact) = (Vec::new(), true);
    for text in texts {
        if cx.is_exhausted(span) {
            break;
        }
        let mut fields = Fields::new(separators(cx));
        let is_assignment = matches!(text.parts.first(), Some(Part::Plain(plain)) if plain.split_once('=').is_some_and(|(name, _)| is_name(name)));
        push_parts(cx, &text.parts, Quoting::Typed, is_assignment, span, &mut fields);
        for field in fields.finish() {
            if values.len() > glob::MAX_WORDS || cx.is_exhausted(span) {
                cx.past_limit(format!("a word expands past the limit of {} arguments", glob::MAX_WORDS), span);
                return (vec![Word { value: Value::ANY_WORDS, span }], false);
            }
            let is_glob = |pattern: &&str| !cx.scope.is_on(Switch::NoGlob) && pattern::literal(pattern).is_none();
            let matches = field.pattern().filter(is_glob).map(|pattern| glob::expand(cx, pattern, span));
            is_exact &= matches.is_none();
            match matches {
                Some(matches) if !matches.is_empty() || cx.scope.is_on(Switch::NullGlob) => values.extend(matches),
                Some(_) if cx.scope.may_be_on(Switch::NullGlob) => values.push(Value::ANY_WORDS),
                _ => values.push(finish(cx, field)),
            }
        }
    }
    cx.spend(values.iter().map(Value::size).sum());
    (values.into_iter().map(|value| Word { value, span }).collect(), is_exact)
}

/// The value of a word that is neither split nor globbed.
pub(super) fn value(cx: &mut Context<'_>, text: &Text) -> Value {
    whole(cx, text, false)
}

/// The value on the right side of an assignment.
pub(super) fn assigned(cx: &mut Context<'_>, text: &Text) -> Value {
    whole(cx, text, true)
}

fn whole(cx: &mut Context<'_>, text: &Text, is_assignment: bool) -> Value {
    let mut fields = Fields::whole();
    push_parts(cx, &text.parts, Quoting::Quoted, is_assignment, text.span, &mut fields);
    let value = finish(cx, fields.into_field());
    cx.spend(value.size());
    match value {
        Value::Opaque { prefix, .. } => Value::Opaque { prefix, splits: false },
        value => value,
    }
}

/// A word as a pattern. `None` if its value is not known.
pub(super) fn pattern(cx: &mut Context<'_>, text: &Text) -> Option<Pattern> {
    let mut fields = Fields::whole();
    push_parts(cx, &text.parts, Quoting::Typed, false, text.span, &mut fields);
    let field = fields.into_field();
    let wild = field.pattern().map(str::to_owned);
    let Value::Known(known) = field.into_value() else { return None };
    Some(Pattern::new(&wild.unwrap_or_else(|| {
        let mut literal = String::new();
        pattern::push_literal(&mut literal, &known);
        literal
    })))
}

/// Expands words whose values are not disclosed if they `are_compared`.
pub(super) fn comparing<T>(cx: &mut Context<'_>, are_compared: bool, expand: impl FnOnce(&mut Context<'_>) -> T) -> T {
    let outer = std::mem::replace(
        &mut cx.shell.is_comparing,
        are_compared && !cx.scope.may_be_on(Switch::Trace) && !cx.shell.uses_last_argument,
    );
    let result = expand(cx);
    cx.shell.is_comparing = outer;
    result
}

fn finish(cx: &mut Context<'_>, field: Field) -> Value {
    if let Some(directory) = field.altered_paths() {
        cx.shell.listings.forget(directory);
    }
    field.into_value()
}

pub(super) fn separators(cx: &Context<'_>) -> Option<String> {
    match cx.scope.content("IFS", cx.workspace) {
        Content::Unset => Some(" \t\n".to_owned()),
        Content::Scalar(Value::Known(text)) => Some(text),
        _ => None,
    }
}

/// Expands parts. `plain` says how their unquoted text counts.
pub(super) fn push_parts(
    cx: &mut Context<'_>,
    parts: &[Part],
    plain: Quoting,
    is_assignment: bool,
    span: Span,
    fields: &mut Fields,
) {
    let quoting =
        |is_quoted: bool| if is_quoted || plain == Quoting::Quoted { Quoting::Quoted } else { Quoting::Expanded };
    for (index, part) in parts.iter().enumerate() {
        match part {
            Part::Plain(text) if text.contains('~') => {
                let mut may_start = index == 0;
                for piece in text.split_inclusive(|c| is_assignment && matches!(c, '=' | ':')) {
                    let end = piece.find(['/', ':']).or((index + 1 == parts.len()).then_some(piece.len()));
                    let expanded = end
                        .filter(|_| may_start)
                        .and_then(|end| Some((tilde(cx, piece[..end].strip_prefix('~')?)?, end)));
                    if let Some((value, _)) = &expanded {
                        fields.push(value, Quoting::Quoted);
                    }
                    fields.push_text(&piece[expanded.map_or(0, |(_, end)| end)..], plain);
                    may_start = true;
                }
            }
            Part::Plain(text) => fields.push_text(text, plain),
            Part::Quoted(text) => fields.push_text(text, Quoting::Quoted),
            Part::Parameter { parameter, is_quoted } => parameter::expand(cx, parameter, quoting(*is_quoted), fields),
            Part::Output { list, is_quoted } => {
                let output = substitute(cx, list, None, span);
                fields.push(&streams::value(&output), quoting(*is_quoted));
            }
            Part::Arithmetic(expression) => fields.push(&arithmetic::evaluate(cx, expression), Quoting::Quoted),
            Part::Process { list, is_written } => {
                cx.shell.forks += 1;
                let output = cx.perhaps(|cx| substitute(cx, list, is_written.then_some(Stream::Opaque), span));
                cx.shell.forks -= 1;
                if *is_written {
                    cx.scope.print(Stream::Opaque);
                }
                let path = cx.shell.add_pipe(if *is_written { Stream::Opaque } else { output });
                fields.push_text(&path.to_string_lossy(), Quoting::Quoted);
            }
            Part::Opaque => fields.push(&Value::ANY, Quoting::Expanded),
        }
    }
}

/// What `~name` stands for. `None` if it stays as it is.
fn tilde(cx: &Context<'_>, name: &str) -> Option<Value> {
    let home = cx.workspace.home();
    let variable = match name {
        "" => "HOME",
        "+" => "PWD",
        "-" => "OLDPWD",
        _ if home.ends_with(name) => return Some(Value::Known(home.to_string_lossy().into_owned())),
        _ if name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._+-".contains(&byte)) => {
            return Some(Value::ANY);
        }
        _ => return None,
    };
    Some(if let Content::Scalar(value) = cx.scope.content(variable, cx.workspace) { value } else { Value::ANY })
}

fn substitute(cx: &mut Context<'_>, list: &List, input: Option<Stream>, span: Span) -> Stream {
    let output = comparing(cx, false, |cx| {
        subshell(cx, span, |cx| {
            cx.scope.switch(Switch::ExitOnError, false);
            if let Some(input) = input {
                cx.scope.connect(input);
            }
            flow::list(cx, list)
        })
    });
    cx.scope.is_input_used = true;
    if let Stream::Download(url) = &output {
        cx.shell.download = Some(url.clone());
    }
    output
}
