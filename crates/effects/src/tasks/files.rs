//! Finding and reading the files in which a project declares things.

use std::path::{Path, PathBuf};

use automode_core::Span;
use serde_json::Value as Json;

use super::yaml;
use crate::context::Context;
use crate::disk::Unreadable;
use crate::overlay::Entry;

const MAX_DIRECTORIES: usize = 5_000;

/// A JSON, TOML or YAML file, in one data model.
pub(super) struct Document {
    pub(super) path: PathBuf,
    pub(super) root: Json,
}

impl Document {
    /// Reads a file. `Ok(None)` means that there is none; an error is a noun phrase that names the file and the fault.
    pub(super) fn read(cx: &Context<'_>, path: &Path) -> Result<Option<Self>, String> {
        let Some(text) = read(cx, path)? else { return Ok(None) };
        let root = match path.extension().and_then(|extension| extension.to_str()) {
            Some("json" | "jsonc") => serde_json::from_str(&text)
                .ok()
                .or_else(|| jsonc_parser::parse_to_serde_value(&text, &Default::default()).ok()),
            Some("yaml" | "yml") => yaml::parse(&text),
            _ => toml::from_str(&text).ok(),
        };
        let root = root.ok_or_else(|| format!("{}, which does not parse", cx.workspace.show(path)))?;
        Ok(Some(Self { path: path.to_owned(), root }))
    }

    /// The first of `names` that a directory holds.
    pub(super) fn first(cx: &Context<'_>, directory: &Path, names: &[&str]) -> Result<Option<Self>, String> {
        names.iter().find_map(|name| Self::read(cx, &directory.join(name)).transpose()).transpose()
    }

    /// The first of `names` in the working directory or above it.
    pub(super) fn nearest(cx: &Context<'_>, names: &[&str]) -> Result<Option<Self>, String> {
        cwd(cx)?.ancestors().find_map(|directory| Self::first(cx, directory, names).transpose()).transpose()
    }

    pub(super) fn directory(&self) -> &Path {
        parent(&self.path)
    }
}

/// A file's text. `Ok(None)` means that there is no such file.
pub(super) fn read(cx: &Context<'_>, path: &Path) -> Result<Option<String>, String> {
    match cx.read_file(path) {
        Ok(text) => Ok(Some(text)),
        Err(Unreadable::Missing) => Ok(None),
        Err(fault) => Err(format!("{}, which {fault}", cx.workspace.show(path))),
    }
}

pub(super) fn cwd<'a>(cx: &'a Context<'_>) -> Result<&'a Path, String> {
    cx.scope.cwd().ok_or_else(|| "the tasks of a directory that is not known".to_owned())
}

pub(super) fn parent(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// Reports the fault of a result as something that was not understood.
pub(super) fn report<T>(cx: &mut Context<'_>, result: Result<T, String>, span: Span) -> Option<T> {
    result.map_err(|fault| cx.unknown(fault, span)).ok()
}

/// A string, or each string of a list.
pub(super) fn strings(value: &Json) -> impl Iterator<Item = &str> {
    items(value).iter().filter_map(Json::as_str)
}

/// The items of a list, or a lone value as a list of one.
pub(super) fn items(value: &Json) -> &[Json] {
    match value {
        Json::Null => &[],
        Json::Array(items) => items,
        other => std::slice::from_ref(other),
    }
}

/// The entries of a table, or none if the value is no table.
pub(super) fn entries(value: &Json) -> impl Iterator<Item = (&str, &Json)> {
    value.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value))
}

/// A string, number or truth value as text.
pub(super) fn scalar(value: &Json) -> Option<String> {
    match value {
        Json::String(text) => Some(text.clone()),
        Json::Number(_) | Json::Bool(_) => Some(value.to_string()),
        Json::Null | Json::Array(_) | Json::Object(_) => None,
    }
}

/// Whether a name matches a glob. A glob that does not parse matches everything, so that nothing is overlooked.
pub(super) fn matches(pattern: &str, name: &str) -> bool {
    if !pattern.contains(['*', '?', '[']) {
        return pattern == name;
    }
    glob::Pattern::new(&pattern.replace("**", "*")).map_or(true, |pattern| pattern.matches(name))
}

/// The names in a directory, sorted.
pub(super) fn list(cx: &Context<'_>, directory: &Path) -> Vec<String> {
    cx.list(directory).unwrap_or_default()
}

/// The paths below `base` that match a glob. `**` passes over hidden directories and installed dependencies.
pub(super) fn expand(cx: &Context<'_>, base: &Path, pattern: &str) -> Result<Vec<PathBuf>, String> {
    let parts: Vec<_> = pattern.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
    let mut pending = vec![(if pattern.starts_with('/') { PathBuf::from("/") } else { base.to_owned() }, &parts[..])];
    let (mut found, mut listed) = (Vec::new(), 0);
    while let Some((path, parts)) = pending.pop() {
        match parts.split_first() {
            None if cx.entry(&path) != Entry::Missing => found.push(path),
            None => {}
            Some((part, rest)) if !part.contains(['*', '?', '[']) => pending.push((path.join(part), rest)),
            Some(_) if listed >= MAX_DIRECTORIES => {
                return Err(format!("the pattern `{pattern}`, which spans more than {MAX_DIRECTORIES} directories"));
            }
            Some((part, rest)) => {
                listed += 1;
                let names = list(cx, &path).into_iter().filter(|name| part.starts_with('.') || !name.starts_with('.'));
                if *part == "**" {
                    let below = names.filter(|name| name != "node_modules").map(|name| path.join(name));
                    pending.extend(below.filter(|at| cx.entry(at) == Entry::Directory).map(|at| (at, parts)));
                    pending.push((path, rest));
                } else {
                    pending.extend(names.filter(|name| matches(part, name)).map(|name| (path.join(name), rest)));
                }
            }
        }
    }
    found.sort();
    found.dedup();
    Ok(found)
}
