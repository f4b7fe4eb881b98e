//! The idioms that list the names in an environment file and none of its values.

use automode_core::{Reading, secrets};

use super::read_files;
use crate::command::Word;
use crate::context::Context;

/// Reads files of which a filter prints each line only up to its first `=`, if `stops_at_equals`.
pub(super) fn read_lines<'a>(cx: &mut Context<'_>, files: impl IntoIterator<Item = &'a Word>, stops_at_equals: bool) {
    for file in files {
        if stops_at_equals && has_only_assignments(cx, file) {
            cx.read(file, Reading::Names);
        } else {
            read_files(cx, [file]);
        }
    }
}

/// Whether a sed program replaces whatever follows the `=` of each line.
pub(super) fn masks_values(program: &str) -> bool {
    let replacement = program.trim().strip_prefix("s/=.*").map(|rest| rest.trim_start_matches('$'));
    let replacement = replacement.and_then(|rest| rest.strip_prefix('/')?.trim_end_matches('g').strip_suffix('/'));
    replacement.is_some_and(|text| !text.contains(['&', '\\', '/', '\n']))
}

/// A line with no `=` is printed whole, so a value that spans lines, such as a private key, would show.
fn has_only_assignments(cx: &Context<'_>, file: &Word) -> bool {
    let place = file.known().filter(|path| path.contains(".env")).and_then(|path| cx.place(path, true));
    let is_name =
        |name: &str| name.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_');
    let is_plain = |line: &str| match line.trim_start_matches("export ").split_once('=') {
        _ if line.is_empty() || line.starts_with('#') => secrets::find(line).is_empty() || line.contains('='),
        Some((name, value)) => is_name(name.trim_end()) && value.matches('"').count() % 2 == 0,
        None => false,
    };
    place.and_then(|place| cx.read_file(&place.real).ok()).is_some_and(|text| text.lines().map(str::trim).all(is_plain))
}
