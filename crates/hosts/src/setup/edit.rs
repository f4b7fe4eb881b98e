//! Edits to a settings file, whatever its format.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::find_hook;
use super::json_file::JsonFile;
use super::toml_file::TomlFile;
use crate::{Error, json};

/// What an installation does to one file.
pub(crate) struct Step {
    pub(crate) path: PathBuf,
    pub(crate) purpose: &'static str,
    pub(crate) edits: Vec<Edit>,
    pub(crate) loosens: bool,
}

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Edit {
    /// The file is automode's own, and has this text, which says that `automode install` wrote it.
    Whole(String),
    /// automode's hook for this event is this handler.
    Hook { event: String, handler: Value },
    /// The setting at this path has this value.
    Set { keys: Vec<String>, value: Value },
}

/// A parsed settings file that keeps its comments and layout.
///
/// A path is a list of keys, in which an index into a list is written as a number.
pub(super) trait Document {
    /// The content.
    fn value(&self) -> Result<Value, String>;
    /// Sets a member of an object, making the objects above it.
    fn set(&mut self, keys: &[&str], value: &Value) -> Option<()>;
    /// Adds an object to a list, making the list and the objects above it.
    fn push(&mut self, keys: &[&str], value: &Value) -> Option<()>;
    /// Removes a member or an item.
    fn remove(&mut self, keys: &[&str]) -> Option<()>;
    fn text(&self) -> String;
}

impl Step {
    pub(crate) fn new(path: PathBuf, purpose: &'static str, edits: Vec<Edit>) -> Self {
        Self { path, purpose, edits, loosens: false }
    }

    /// The edits that can be told from the user's own with no receipt.
    pub(super) fn leftovers(&self) -> Vec<Edit> {
        self.edits.iter().filter(|edit| !matches!(edit, Edit::Set { .. })).cloned().collect()
    }
}

impl Edit {
    pub(crate) fn set(keys: &[&str], value: impl Into<Value>) -> Self {
        Self::Set { keys: keys.iter().map(|&key| key.into()).collect(), value: value.into() }
    }
}

/// The text of the file at `path` after the edits.
pub(super) fn apply(path: &Path, text: Option<&str>, edits: &[Edit]) -> Result<String, Error> {
    if let [Edit::Whole(text)] = edits {
        return Ok(text.clone());
    }
    rewrite(path, text.unwrap_or_default(), |document| edits.iter().try_for_each(|edit| make(document, edit)))
}

/// The text of the file at `path` without the edits. `original` shows what was there before them.
pub(super) fn undo(
    path: &Path,
    text: Option<&str>,
    edits: &[Edit],
    original: Option<&str>,
) -> Result<Option<String>, Error> {
    let Some(text) = text else { return Ok(None) };
    if matches!(edits.first(), Some(Edit::Whole(_))) {
        let is_theirs = |text: &&str| !text.is_empty() && !text.contains("`automode install`");
        return Ok([Some(text), original].into_iter().flatten().find(is_theirs).map(String::from));
    }
    let undone = rewrite(path, text, |document| {
        let original = parse(path, original.unwrap_or_default().trim_start_matches('\u{feff}'))?.value()?;
        edits.iter().try_for_each(|edit| unmake(document, edit, &original))
    })?;
    let is_blank = undone.chars().all(|c| c.is_whitespace() || "{}".contains(c));
    Ok((original.is_some() || !is_blank).then_some(undone))
}

/// The text after `change`. It stays as it is, byte for byte, unless its content changes.
fn rewrite(
    path: &Path,
    text: &str,
    change: impl FnOnce(&mut dyn Document) -> Result<(), String>,
) -> Result<String, Error> {
    let rewritten = in_own_style(text, |text| {
        let mut document = parse(path, text)?;
        let before = document.value()?;
        change(&mut *document)?;
        Ok(if document.value()? == before { text.into() } else { document.text() })
    });
    rewritten.map_err(|problem| Error::content(path, problem))
}

/// Edits a text as if it had no byte order mark and Unix line ends, and gives the result those that it had.
pub(super) fn in_own_style(text: &str, edit: impl FnOnce(&str) -> Result<String, String>) -> Result<String, String> {
    let bare = text.trim_start_matches('\u{feff}');
    let mark = &text[..text.len() - bare.len()];
    let unix = bare.replace("\r\n", "\n");
    Ok(match edit(&unix)? {
        edited if edited == unix => text.into(),
        edited if unix.len() < bare.len() => format!("{mark}{}", edited.replace('\n', "\r\n")),
        edited => format!("{mark}{edited}"),
    })
}

fn parse(path: &Path, text: &str) -> Result<Box<dyn Document>, String> {
    Ok(if path.extension().is_some_and(|extension| extension == "toml") {
        Box::new(TomlFile::parse(text)?)
    } else {
        Box::new(JsonFile::parse(text)?)
    })
}

fn make(document: &mut dyn Document, edit: &Edit) -> Result<(), String> {
    let content = document.value()?;
    let (keys, is_made) = match edit {
        Edit::Whole(_) => return Ok(()),
        Edit::Set { keys, value } => {
            let keys: Vec<_> = keys.iter().map(String::as_str).collect();
            if at(&content, &keys) != value {
                document.set(&keys, value);
            }
            let is_made = at(&document.value()?, &keys) == value;
            (keys, is_made)
        }
        Edit::Hook { event, handler } => {
            match find_hook(&content, event) {
                // A handler is mended where it stands, since Codex knows each by its position.
                Some((group, index, old)) => {
                    for (key, value) in json::members(handler).filter(|&(key, value)| old[key] != *value) {
                        document.set(&["hooks", event, &group.to_string(), "hooks", &index.to_string(), key], value);
                    }
                }
                None => _ = document.push(&["hooks", event], &json!({ "hooks": [handler] })),
            }
            let content = document.value()?;
            let is_made = find_hook(&content, event).is_some_and(|(.., made)| made["command"] == handler["command"]);
            (vec!["hooks", event], is_made)
        }
    };
    // Reading the result back also catches a key that stands twice, of which the host would use the other.
    if is_made { Ok(()) } else { Err(format!("`{}` has an unexpected type, or stands twice", keys.join("."))) }
}

fn unmake(document: &mut dyn Document, edit: &Edit, original: &Value) -> Result<(), String> {
    let content = document.value()?;
    match edit {
        Edit::Whole(_) => Ok(()),
        Edit::Set { keys, value } => {
            let keys: Vec<_> = keys.iter().map(String::as_str).collect();
            match at(original, &keys) {
                _ if at(&content, &keys) != value => return Ok(()),
                Value::Null => document.remove(&keys),
                old => document.set(&keys, old),
            };
            prune(document, &keys, original)
        }
        Edit::Hook { event, .. } => {
            let Some((group, index, _)) = find_hook(&content, event) else { return Ok(()) };
            let groups = json::items(&content["hooks"][event]);
            // An emptied group stays if others follow it, so that they keep their positions.
            let is_last = group + 1 == groups.len() && json::items(&groups[group]["hooks"]).len() == 1;
            let (group, index) = (group.to_string(), index.to_string());
            let keys = ["hooks", event, &group, "hooks", &index];
            document.remove(&keys[..if is_last { 3 } else { 5 }]).ok_or("a hook stands in an unexpected place")?;
            if find_hook(&document.value()?, event).is_none() {
                return prune(document, &keys[..3], original);
            }
            if document.value()? == content {
                Err("`hooks` stands twice".into())
            } else {
                unmake(document, edit, original)
            }
        }
    }
}

/// Removes the containers above `keys` that are now empty and were not there originally.
fn prune(document: &mut dyn Document, keys: &[&str], original: &Value) -> Result<(), String> {
    for keys in (1..keys.len()).rev().map(|length| &keys[..length]) {
        let content = document.value()?;
        if [json!({}), json!([])].contains(at(&content, keys)) && at(original, keys).is_null() {
            document.remove(keys);
        }
    }
    Ok(())
}

fn at<'a>(value: &'a Value, keys: &[&str]) -> &'a Value {
    keys.iter().fold(value, |value, key| &value[key])
}
