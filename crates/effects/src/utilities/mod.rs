//! Handlers for the core, text, archive, network and system utilities, where a table cannot say enough.

pub(crate) mod archives;
pub(crate) mod awk;
pub(crate) mod copying;
pub(crate) mod files;
pub(crate) mod http;
pub(crate) mod jq;
mod keys;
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

use automode_core::{EffectKind, Reading, Search, Span, Target, secrets};

use crate::command::{Value, Word};
use crate::context::Context;
use crate::overlay::Entry;
use crate::shell;

/// What is at the path that a word names.
fn entry_at(cx: &Context<'_>, word: &Word) -> Entry {
    word.known().and_then(|path| cx.place(path, true)).map_or(Entry::Uncertain, |place| cx.entry(&place.real))
}

/// Reads the files that a filter is given. A dash is its standard input.
fn read_files<'a>(cx: &mut Context<'_>, files: impl IntoIterator<Item = &'a Word>) {
    for file in files.into_iter().filter(|file| file.known() != Some("-")) {
        cx.read(file, Reading::Content);
    }
}

/// Reads a file, or whatever `search` reaches below a directory.
pub(crate) fn read_deep(cx: &mut Context<'_>, word: &Word, search: &Search) {
    let is_file = entry_at(cx, word) == Entry::File;
    cx.read(word, if is_file { Reading::Content } else { Reading::Tree(search.clone()) });
}

/// The text of a file that holds a program's script. Reports the file if its text is not to be had.
fn script_text(cx: &mut Context<'_>, file: &Word) -> Option<String> {
    let text = match file.known().and_then(|path| cx.place(path, true)) {
        Some(place) => cx.read_file(&place.real).map_err(|why| why.to_string()),
        None => Err("cannot be located".to_owned()),
    };
    cx.read(file, Reading::Content);
    text.map_err(|why| cx.unknown(format!("the file `{}`, which {why}", file.shown()), file.span)).ok()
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
fn reveal_variable(cx: &mut Context<'_>, name: Option<&str>, span: Span) {
    match name {
        Some(name) if !secrets::is_secret_name(name) && !shell::holds_secret(cx, name) => {}
        Some(name) => report(cx, EffectKind::Secret, format!("the variable {name}"), span),
        None => report(cx, EffectKind::Secret, "the environment's variables", span),
    }
}

/// Reports an effect on something outside the file system.
pub(crate) fn report(cx: &mut Context<'_>, kind: EffectKind, what: impl Into<String>, span: Span) {
    cx.emit(kind, Target::Resource(what.into()), span);
}
