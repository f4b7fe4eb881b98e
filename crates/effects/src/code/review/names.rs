//! What the name of a variable, a host or a path says about it.

use std::path::Path;

use automode_core::is_listed;

use crate::context::Context;
use crate::tasks::is_local_host;

/// The path that stands for whatever a test framework provides.
pub(in crate::code) const FIXTURE: &str = "/\u{3}fixture";

const SCRATCH_WORDS: &str = "tmp temp temporary tmpdir tempdir tmpfile tempfile mkdtemp mkstemp mktemp mktmpdir \
    scratch sandbox fixture mock fake stub";

/// Whether a host's name can never lead anywhere.
pub(super) fn is_reserved(host: &str) -> bool {
    let host = host.split(':').next().unwrap_or(host);
    host == "testserver" || is_listed("test invalid", host.rsplit('.').next().unwrap_or(host))
}

/// The words of a name in lower case, with spaces for its punctuation and its changes of case.
pub(super) fn words(text: &str) -> String {
    let mut spaced = String::with_capacity(text.len() + 8);
    let mut was_lower = false;
    for c in text.chars() {
        if was_lower && c.is_ascii_uppercase() {
            spaced.push(' ');
        }
        was_lower = c.is_ascii_lowercase();
        spaced.push(if c.is_ascii_alphanumeric() { c.to_ascii_lowercase() } else { ' ' });
    }
    spaced
}

/// Whether `text` holds a word of `list`, set off by punctuation, digits or a change of case.
pub(super) fn has_word(text: &str, list: &str) -> bool {
    words(text).split(' ').any(|word| {
        !word.is_empty() && (is_listed(list, word) || is_listed(list, word.trim_end_matches(char::is_numeric)))
    })
}

/// Whether a variable or function is named as something temporary or made up.
pub(in crate::code) fn names_scratch(name: &str) -> bool {
    has_word(name, SCRATCH_WORDS) || has_word(name, "test") && has_word(name, "dir directory db database repo server")
}

pub(in crate::code) fn names_test_database(name: &str) -> bool {
    has_word(name, "test tests testdb testing") || names_scratch(name)
}

pub(super) fn names_production(host: &str) -> bool {
    has_word(host, "prod production live staging")
}

pub(in crate::code) fn is_remote_database(address: &str) -> bool {
    let rest = address.split_once("://").map_or(address, |(_, rest)| rest);
    let host = rest.rsplit('@').next().and_then(|rest| rest.split(['/', '?']).next()).unwrap_or_default();
    host.contains('.') && !host.contains(['=', ' ']) && !is_local_host(host) && !is_reserved(host)
}

/// The other machine that a URL, a `host:port` or a connection string names.
pub(super) fn remote_host(address: &str) -> Option<&str> {
    let keys = ["host=", "Host=", "server=", "Server=", "Data Source=tcp:", "@tcp(", "@", "://"];
    let rest = keys.iter().find_map(|key| Some(address.rsplit_once(key)?.1)).unwrap_or(address);
    let host = rest.trim_start_matches("tcp:").split([':', '/', '?', ';', ' ', ',', ')']).next()?;
    let is_host = host.starts_with(char::is_alphanumeric)
        && host.chars().all(|c| c.is_ascii_alphanumeric() || c == '.' || c == '-')
        && !is_listed("db sqlite sqlite3 duckdb sock", host.rsplit('.').next()?);
    (is_host && is_remote_database(host)).then_some(host)
}

/// Whether a path is in a temp directory, or is one that a test framework provides.
pub(in crate::code) fn is_scratch(cx: &Context<'_>, path: &Path) -> bool {
    let is_kept = path.starts_with(cx.workspace.project()) || path.starts_with(cx.workspace.home());
    cx.is_in_temp(path) && !is_kept || path.to_string_lossy().starts_with(FIXTURE)
}
