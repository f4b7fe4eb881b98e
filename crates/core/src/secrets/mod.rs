//! Finds and masks recognisable secrets.
//!
//! A match is always a run of token characters, so masking can never hide a command from whoever reads the result.
//! The scan uses no regular expressions: it runs in every hook process, where compiling one would cost more than
//! the rest of the call.

mod context;
mod shape;

use std::borrow::Cow;
use std::ops::Range;

use context::{Context, is_plausible, value_at};
use serde_json::Value;
use shape::shape;

/// What stands in for a secret.
pub const MASK: &str = "[masked]";

/// A secret in a text.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Secret {
    /// What it seems to be, such as `GitHub token`.
    pub kind: &'static str,
    /// Where it is, in bytes.
    pub range: Range<usize>,
    /// Whether its own shape gives it away. Otherwise only the text before it suggests a secret.
    pub certain: bool,
}

/// How the names of secret settings end, in lower case and without separators.
const NAME_ENDINGS: &[&str] = &[
    "password",
    "passwd",
    "passphrase",
    "secret",
    "token",
    "apikey",
    "accesskey",
    "secretkey",
    "privatekey",
    "signingkey",
    "masterkey",
    "accountkey",
    "encryptionkey",
    "keybase",
    "credential",
    "credentials",
    "authorization",
];

/// Every secret in `text`, in order.
pub fn find(text: &str) -> Vec<Secret> {
    let mut found: Vec<Secret> = Vec::new();
    let mut context = Context::new(text);
    for range in tokens(text) {
        context.reach(range.start);
        if found.last().is_none_or(|last| last.range.end <= range.start) {
            let shaped = shape(&text[range.clone()]).map(|kind| Secret { kind, range: range.clone(), certain: true });
            found.extend(shaped.or_else(|| context.secret_at(&range)));
        }
        context.pass(range);
    }
    found
}

/// `text` with each secret replaced by [`MASK`].
pub fn mask(text: &str) -> Cow<'_, str> {
    let secrets = find(text);
    if secrets.is_empty() {
        return text.into();
    }
    let mut masked = String::with_capacity(text.len());
    let mut copied = 0;
    for secret in secrets {
        masked.extend([&text[copied..secret.range.start], MASK]);
        copied = secret.range.end;
    }
    (masked + &text[copied..]).into()
}

/// A copy of `value` in which each string is masked and then passed through `finish`.
pub fn mask_json(value: &Value, finish: &dyn Fn(&str) -> String) -> Value {
    match value {
        Value::String(text) => finish(&mask(text)).into(),
        Value::Array(items) => items.iter().map(|item| mask_json(item, finish)).collect(),
        Value::Object(fields) => {
            let field = |(name, value): (&String, &Value)| match value.as_str() {
                Some(text) if is_secret_name(name) && value_at(text, 0) == text && is_plausible(text, "", "\"") => {
                    (name.clone(), MASK.into())
                }
                _ => (mask(name).into_owned(), mask_json(value, finish)),
            };
            Value::Object(fields.iter().map(field).collect())
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => value.clone(),
    }
}

/// Whether a variable or setting of this name would hold a secret: `GITHUB_TOKEN` does, `max_tokens` does not.
pub fn is_secret_name(name: &str) -> bool {
    let letters = || name.bytes().rev().filter(u8::is_ascii_alphabetic).map(|byte| byte.to_ascii_lowercase());
    ["_KEY", "_PASS", "_PWD", "_PAT", "_DSN"].iter().any(|ending| name.ends_with(ending))
        || NAME_ENDINGS.iter().any(|ending| letters().take(ending.len()).eq(ending.bytes().rev()))
}

fn tokens(text: &str) -> impl Iterator<Item = Range<usize>> {
    let is_token = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.');
    let bytes = text.as_bytes();
    let mut end = 0;
    std::iter::from_fn(move || {
        let mut start = end + bytes[end..].iter().position(is_token)?;
        // The `n` of an escaped line break is not part of what follows it.
        if bytes[..start].ends_with(b"\\") && bytes[start] == b'n' {
            start += 1;
        }
        end = start + bytes[start..].iter().take_while(|byte| is_token(byte)).count();
        Some(start..end)
    })
}
