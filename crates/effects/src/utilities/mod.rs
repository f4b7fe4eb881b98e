//! Handlers for the core, text, archive, network and system utilities, where a table cannot say enough.

pub(crate) mod archives;
pub(crate) mod automode;
pub(crate) mod awk;
pub(crate) mod copying;
pub(crate) mod files;
pub(crate) mod http;
pub(crate) mod jq;
mod keys;
mod lines;
pub(crate) mod modes;
pub(crate) mod output;
pub(crate) mod patch;
pub(crate) mod perl;
pub(crate) mod remote;
mod scanner;
pub(crate) mod search;
pub(crate) mod sed;
pub(crate) mod system;
pub(crate) mod wrappers;

use std::path::{Path, PathBuf};

use automode_core::{EffectKind, Reading, Search, Span, secrets};

use crate::command::{Stream, Value, Word};
use crate::context::Context;
use crate::overlay::Entry;
use crate::shell;

/// Reads the files that a filter is given. A dash is its standard input.
fn read_files<'a>(cx: &mut Context<'_>, files: impl IntoIterator<Item = &'a Word>) {
    for file in files.into_iter().filter(|file| file.known() != Some("-")) {
        cx.read(file, Reading::Content);
    }
}

/// Reads a file, or whatever `search` reaches below a directory.
pub(crate) fn read_deep(cx: &mut Context<'_>, word: &Word, search: &Search) {
    let is_file = cx.entry_at(word) == Entry::File;
    cx.read(word, if is_file { Reading::Content } else { Reading::Tree(search.clone()) });
}

/// The text that a program is given in a file. Reports the read, and why there is no text. `what` names the text.
fn file_text(cx: &mut Context<'_>, file: &Word, what: &str) -> Option<String> {
    cx.read(file, Reading::Content);
    text_at(cx, cx.place_of(file).map(|place| place.real), what, file.span)
}

/// Like [`file_text`], where a dash stands for the standard input.
pub(crate) fn given_text(cx: &mut Context<'_>, file: &Word, stdin: &Stream, what: &str) -> Option<String> {
    match (file.known(), stdin) {
        (Some("-"), Stream::Text(text)) => Some(text.clone()),
        (Some("-"), Stream::File(path)) => text_at(cx, Some(path.clone()), what, file.span),
        (Some("-"), _) => text_at(cx, None, what, file.span),
        _ => file_text(cx, file, what),
    }
}

fn text_at(cx: &mut Context<'_>, path: Option<PathBuf>, what: &str, span: Span) -> Option<String> {
    let problem = match path.map(|path| (cx.read_file(&path), path)) {
        Some((Ok(text), _)) => return Some(text),
        Some((Err(why), path)) => format!("{what} in {}, which {why}", cx.workspace.show(&path)),
        None => format!("{what} that the program is given"),
    };
    cx.unknown(problem, span);
    None
}

/// The text of a word that holds code. In it, `\0` stands for a number, a hash or the like.
fn inline_text<'a>(cx: &mut Context<'_>, language: &str, word: &'a Word) -> Option<&'a str> {
    match &word.value {
        Value::Known(text) | Value::Shaped(text) => Some(text),
        Value::PathsIn(_) | Value::Opaque { .. } => {
            cx.unknown(format!("the {language} program `{}`", word.shown()), word.span);
            None
        }
    }
}

/// A word for text that a scanner cut out of [`inline_text`].
fn word_of(text: &str, span: Span) -> Word {
    let value = if text.contains('\0') { Value::Shaped(text.to_owned()) } else { Value::Known(text.to_owned()) };
    Word { value, span }
}

/// A word with more text at its end.
fn with_suffix(word: &Word, suffix: &str) -> Word {
    match &word.value {
        Value::Known(text) | Value::Shaped(text) => word_of(&format!("{text}{suffix}"), word.span),
        Value::PathsIn(_) | Value::Opaque { .. } => word.clone(),
    }
}

/// A word for some files at or below the directory that `word` names.
fn paths_in(cx: &Context<'_>, word: &Word) -> Word {
    let place = cx.target(word, true).place().cloned();
    Word { value: place.map_or(Value::ANY, |place| Value::PathsIn(place.given)), span: word.span }
}

/// The deepest path that all of `words` lie at or below.
fn common_root<'a>(cx: &Context<'_>, words: impl IntoIterator<Item = &'a Word>) -> Option<PathBuf> {
    let paths = words.into_iter().map(|word| cx.target(word, true).place().map(|place| place.given.clone()));
    paths.reduce(|root, path| {
        let path = path?;
        root?.ancestors().find(|ancestor| path.starts_with(ancestor)).map(Path::to_owned)
    })?
}

/// Reports that a variable is printed, if it may hold a secret. With no name, the whole environment is.
pub(crate) fn reveal_variable(cx: &mut Context<'_>, name: Option<&str>, span: Span) {
    match name {
        Some(name) if !secrets::is_secret_name(name) && !shell::holds_secret(cx, name) => {}
        Some(name) => cx.report(EffectKind::Secret, format!("the variable {name}"), span),
        None => cx.report(EffectKind::Secret, "the environment's variables", span),
    }
}
