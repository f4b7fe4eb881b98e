//! Reading the JSON that hosts write.

use std::borrow::Cow;

use automode_core::Timestamp;
use jsonc_parser::ParseOptions;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

/// JSON with comments and trailing commas, and no other liberty.
pub(crate) const JSONC: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_extended_string_escapes: false,
    allow_non_finite_numbers: false,
};

/// JSON text that Rust can parse. JavaScript cuts strings in mid-character and writes the half that is left.
pub(crate) fn text(bytes: &[u8]) -> Cow<'_, str> {
    let mut text = encoding_rs::UTF_8.decode(bytes).0;
    let mut at = 0;
    while let Some(found) = text.get(at..).and_then(|rest| memchr::memmem::find(rest.as_bytes(), br"\ud")) {
        at += found;
        let unit = |at: usize| u16::from_str_radix(text.get(at..at + 6)?.strip_prefix(r"\u")?, 16).ok();
        let is_escaped = text[..at].bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1;
        match (unit(at), unit(at + 6)) {
            (Some(0xd800..=0xdbff), Some(0xdc00..=0xdfff)) if !is_escaped => at += 9,
            (Some(0xd800..=0xdfff), _) if !is_escaped => text.to_mut().replace_range(at..at + 6, r"\ufffd"),
            _ => {}
        }
        at += 3;
    }
    text
}

/// A field that was left unparsed, if it has the shape wanted.
pub(crate) fn field<'a, T: Deserialize<'a>>(raw: Option<&'a RawValue>) -> Option<T> {
    serde_json::from_str(raw?.get()).ok()
}

/// The items of a list. Anything else has none.
pub(crate) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The members of an object. Anything else has none.
pub(crate) fn members(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

/// A string, or the strings in a list.
pub(crate) fn strings(value: &Value) -> Vec<&str> {
    value.as_str().into_iter().chain(items(value).iter().filter_map(Value::as_str)).collect()
}

/// An RFC 3339 time.
pub(crate) fn time(text: Option<&str>) -> Option<Timestamp> {
    let millis = text?.parse::<jiff::Timestamp>().ok()?.as_millisecond();
    u64::try_from(millis).ok().map(Timestamp)
}
