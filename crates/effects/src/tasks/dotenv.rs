//! `.env` files.

use std::path::Path;

use automode_core::{Span, secrets};

use super::files;
use crate::command::{Value, Word};
use crate::context::Context;
use crate::shell::Scope;

/// The assignments of a `.env` file, in order, with references to other variables left as they are.
pub(super) fn parse(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.lines().filter_map(|line| {
        let line = line.trim_start();
        let (name, value) = line.strip_prefix("export ").unwrap_or(line).split_once(['=', ':'])?;
        let (name, value) = (name.trim(), value.trim());
        let value = match value.chars().next() {
            Some(quote @ ('"' | '\'' | '`')) => value[1..].split(quote).next()?,
            _ => value.split(" #").next()?.trim_end(),
        };
        let is_name = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "_.-".contains(c));
        is_name.then_some((name, value))
    })
}

/// Fills in `$NAME`, `${NAME}`, `${NAME:-default}` and `${NAME:default}`. What is not set is empty.
pub(super) fn substitute(text: &str, lookup: impl Fn(&str) -> Option<String>) -> String {
    /// Variables that each repeat the one before would otherwise double in length with every line.
    const MAX_LENGTH: usize = 1 << 14;
    let mut parts = text.split('$');
    let mut filled = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (reference, rest) = part.strip_prefix('{').and_then(|it| it.split_once('}')).unwrap_or_else(|| {
            part.split_at(part.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(part.len()))
        });
        let (name, default) = reference.split_once(':').unwrap_or((reference, ""));
        let value = lookup(name).filter(|value| filled.len() + value.len() < MAX_LENGTH);
        filled.extend([value.as_deref().unwrap_or(default.trim_start_matches('-')), rest]);
    }
    filled
}

/// Puts a file's variables in the environment. Unless it `overrides`, those that are already set keep their values.
pub(crate) fn load(cx: &mut Context<'_>, path: &Path, overrides: bool, span: Span) {
    let text = files::read(cx, path);
    let Some(text) = files::report(cx, text, span).flatten() else { return };
    let file = cx.workspace.show(path);
    let wanted: Vec<_> = parse(&text).filter(|(name, _)| overrides || cx.variable(name).is_none()).collect();
    for (name, value) in wanted {
        let value = substitute(value, |name| cx.variable(name)?.known().map(str::to_owned));
        // An address is reported only if something that would use it is run.
        if value.contains("://") || super::remote_service(name, &value).is_some() {
            cx.scope.set(name, Value::Known(value.clone()));
        } else if is_secret(name, &value) {
            // Left as the shell found it, it counts as a secret wherever it is expanded.
            continue;
        } else {
            crate::shell::export(cx, name, Value::Known(value.clone()), span);
        }
        cx.scope.set(&origin_key(name, &value), Value::Known(file.clone()));
    }
}

pub(super) fn is_secret(name: &str, value: &str) -> bool {
    secrets::is_secret_name(name) && !value.is_empty() && !value.contains("://")
}

/// The role of a flag such as `--env-file`.
pub(crate) fn file(cx: &mut Context<'_>, word: &Word) {
    match word.known().and_then(|path| cx.place(path, true)) {
        Some(place) => load(cx, &place.given, false, word.span),
        None => cx.unknown(format!("the variables in `{}`", word.shown()), word.span),
    }
}

/// The file that gave a variable its value, if [`load`] did.
pub(super) fn origin(cx: &Context<'_>, scope: &Scope, name: &str, value: &str) -> Option<String> {
    scope.variable(&origin_key(name, value), cx.workspace)?.known().map(str::to_owned)
}

/// No shell variable can have this name.
fn origin_key(name: &str, value: &str) -> String {
    format!("origin of {name}={value}")
}
