//! Finds and masks recognisable secrets.
//!
//! A match is always a run of token characters, so masking can never hide a command from whoever reads the result.
//! The scan uses no regular expressions: it runs in every hook process, where compiling one would cost more than
//! the rest of the call.

use std::borrow::Cow;
use std::ops::Range;

use serde_json::Value;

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

/// Token prefixes, with the least length of a whole token.
const SHAPES: &[(&str, usize, &str)] = &[
    ("AKIA", 20, "AWS access key"),
    ("ASIA", 20, "AWS access key"),
    ("AIza", 39, "Google API key"),
    ("GOCSPX-", 28, "Google client secret"),
    ("ya29.", 40, "Google access token"),
    ("AGE-SECRET-KEY-", 60, "age key"),
    ("SG.", 60, "SendGrid key"),
    ("dop_v1_", 60, "DigitalOcean token"),
    ("eyJ", 80, "JSON web token"),
    ("ghp_", 34, "GitHub token"),
    ("gho_", 34, "GitHub token"),
    ("ghr_", 34, "GitHub token"),
    ("ghs_", 34, "GitHub token"),
    ("ghu_", 34, "GitHub token"),
    ("github_pat_", 40, "GitHub token"),
    ("glpat-", 26, "GitLab token"),
    ("gsk_", 40, "Groq key"),
    ("hf_", 34, "Hugging Face token"),
    ("hvs.", 28, "Vault token"),
    ("npm_", 40, "npm token"),
    ("pypi-Ag", 50, "PyPI token"),
    ("rk_live_", 24, "Stripe key"),
    ("sk_live_", 24, "Stripe key"),
    ("whsec_", 30, "Stripe webhook secret"),
    ("shpat_", 38, "Shopify token"),
    ("sk-", 32, "model API key"),
    ("xapp-", 30, "Slack token"),
    ("xoxb-", 24, "Slack token"),
    ("xoxp-", 24, "Slack token"),
];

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
    let mut in_private_key = false;
    let mut previous = 0..0;
    for range in tokens(text) {
        let (word, gap) = (&text[previous.clone()], &text[previous.end..range.start]);
        let token = &text[range.clone()];
        if word == "PRIVATE" && token.starts_with("KEY") {
            in_private_key =
                text[..previous.start].rsplit("-----").next().is_some_and(|head| head.starts_with("BEGIN"));
        }
        if found.last().is_none_or(|last| last.range.end <= range.start) {
            let secret = |kind, certain, length| Secret { kind, range: range.start..range.start + length, certain };
            let value = || value_at(text, range.start);
            let is_key = |value: &str| value.len() >= 40 && !value.contains(['.', '-']);
            if let Some(kind) = shape(token) {
                found.push(secret(kind, true, token.len()));
            } else if in_private_key && is_key(value()) {
                found.push(secret("private key", true, value().len()));
            } else if let Some(length) = url_password(text, &previous, range.start) {
                found.push(secret("password", false, length));
            } else if introduces_secret(word, gap) && is_plausible(value(), &text[range.start + value().len()..], gap) {
                found.push(secret("secret", false, value().len()));
            }
        }
        previous = range;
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

/// The run of characters that a secret's value can be made of. Its length is bounded to keep the scan linear.
fn value_at(text: &str, start: usize) -> &str {
    let is_value = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-.+/=@!%^~#".contains(byte);
    &text[start..start + text.as_bytes()[start..].iter().take(256).take_while(|byte| is_value(byte)).count()]
}

fn shape(token: &str) -> Option<&'static str> {
    let (prefix, _, kind) =
        SHAPES.iter().find(|(prefix, least, _)| token.len() >= *least && token.starts_with(prefix))?;
    // Words joined by dashes or underscores, such as `npm_config_cache`, have no long unbroken run.
    let is_random = |run: &str| {
        run.len() >= 12
            && (run.contains(|c: char| c.is_ascii_digit()) || run.contains(|c: char| c.is_ascii_uppercase()))
    };
    let is_well_formed = *prefix != "eyJ" || token.matches('.').count() >= 2;
    (is_well_formed && token[prefix.len()..].split(['-', '_', '.']).any(is_random)).then_some(kind)
}

/// The length of the password in `scheme://user:password@host`, if one begins at `start`.
fn url_password(text: &str, user: &Range<usize>, start: usize) -> Option<usize> {
    let follows_user = text[..user.start].ends_with("://") && &text[user.end..start] == ":";
    if !follows_user && !text[..start].ends_with("://:") {
        return None;
    }
    value_at(text, start).split('/').next()?.rfind('@')
}

fn introduces_secret(word: &str, gap: &str) -> bool {
    if gap.len() > 8 {
        return false;
    }
    match gap.trim_matches([' ', '"', '\'', '\\']) {
        "=" | ":" | ":=" | "=>" => is_secret_name(word),
        "" => matches!(word, "Bearer" | "bearer" | "Basic") || (word.starts_with("--") && is_secret_name(word)),
        _ => false,
    }
}

/// Tells a literal from a path, a type, a variable or a call: `token = next_token()` holds no secret.
fn is_plausible(value: &str, rest: &str, gap: &str) -> bool {
    let is_literal = gap.ends_with(['"', '\'']) || gap == "=";
    value.len() >= 6
        && !value.starts_with(['.', '-', '/', '~'])
        && !rest.starts_with(['(', '[', '<', ':'])
        && (is_literal || value.contains(|c: char| c.is_ascii_digit()))
}
