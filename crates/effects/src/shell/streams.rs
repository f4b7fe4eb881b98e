//! How outputs combine, and how they become values.

use crate::command::{Stream, Value};
use crate::context::MAX_TEXT_BYTES;

/// The output of a command that prints nothing.
pub(super) const SILENCE: Stream = Stream::Text(String::new());

/// One output followed by another.
pub(super) fn append(first: &Stream, second: Stream) -> Stream {
    match (first, second) {
        (first, second) if *first == SILENCE => second,
        (Stream::Text(first), Stream::Text(second)) if first.len() + second.len() <= MAX_TEXT_BYTES => {
            Stream::Text(format!("{first}{second}"))
        }
        (Stream::Text(_) | Stream::File(_), Stream::Text(_) | Stream::File(_)) => Stream::Opaque,
        (first, second) => either(first, &second),
    }
}

/// What covers both of two different outputs.
pub(super) fn either(one: &Stream, other: &Stream) -> Stream {
    let is_tokens = |stream: &Stream| match stream {
        Stream::Text(text) => text.trim_end().bytes().all(|byte| byte.is_ascii_digit()),
        _ => *stream == Stream::Tokens,
    };
    match (one, other) {
        (download @ Stream::Download(_), _) | (_, download @ Stream::Download(_)) => download.clone(),
        (paths @ Stream::PathsIn(_), rest) | (rest, paths @ Stream::PathsIn(_))
            if rest == paths || *rest == SILENCE =>
        {
            paths.clone()
        }
        _ if is_tokens(one) && is_tokens(other) => Stream::Tokens,
        _ => Stream::Opaque,
    }
}

/// The value of a command substitution.
pub(super) fn value(stream: &Stream) -> Value {
    match stream {
        Stream::Text(text) => Value::Known(text.replace('\0', "").trim_end_matches('\n').to_owned()),
        Stream::PathsIn(directory) => Value::PathsIn(directory.clone()),
        Stream::Tokens => Value::token(),
        Stream::Terminal | Stream::File(_) | Stream::Download(_) | Stream::Opaque => Value::ANY,
    }
}

/// A value on a line of its own.
pub(super) fn line(value: &Value) -> Stream {
    match value {
        Value::Known(text) => Stream::Text(format!("{text}\n")),
        Value::PathsIn(directory) => Stream::PathsIn(directory.clone()),
        _ if *value == Value::token() => Stream::Tokens,
        Value::Shaped(_) | Value::Opaque { .. } => Stream::Opaque,
    }
}
