//! What a server or a program says when it fails.

use automode_core::{abridge, secrets};

const MESSAGE_LIMIT: usize = 400;

/// How they say that the prompt is too long. They share no code for it.
const OVERFLOW_SIGNS: &[&str] = &[
    "context_length_exceeded",
    "exceed_context_size_error",
    "exceeds the context",
    "maximum context length",
    "prompt is too long",
];

pub(super) fn reports_overflow(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    OVERFLOW_SIGNS.iter().any(|sign| text.contains(sign))
}

/// The text, short and without secrets. Some servers quote the `key` when they reject it.
pub(super) fn discreet(text: &str, key: Option<&str>) -> String {
    let hidden = key.map(|key| text.replace(key, secrets::MASK));
    abridge(&secrets::mask(hidden.as_deref().unwrap_or(text).trim()), MESSAGE_LIMIT).into_owned()
}
