//! Windows paths, PowerShell's drives, and the files that an argument names.
//!
//! Paths are handed on with forward slashes. Away from Windows, `C:\x` becomes `/c:/x`, which is on no disk there.

use std::path::Path;

use automode_core::{Data, EffectKind, Reading, Removal, Span, Transfer, Writing};

use super::is_among;
use super::listing::has_wildcard;
use super::machine::Machine;
use super::objects::{Object, Objects};
use crate::command::{Value, Word};
use crate::disk::platform::{IS_WINDOWS, MAX_PATH_BYTES};

/// Where a path leads.
pub(super) enum Location {
    /// An absolute path, as far as it is known.
    Disk(Value),
    /// A UNC path.
    Share(String),
    /// A drive that holds no files, such as `Env:`, and the path on it.
    Drive(String, String),
}

/// What a command does to what a path names.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Access {
    Look,
    Read,
    Change,
    Delete,
}

pub(super) fn spelled(path: &Path) -> String {
    let text = path.to_string_lossy();
    if IS_WINDOWS { text.trim_start_matches(r"\\?\").replace('\\', "/") } else { text.into_owned() }
}

/// The directory and the last name of a path.
pub(super) fn split(path: &str) -> (&str, &str) {
    let path = path.trim_end_matches(['/', '\\']);
    match path.rfind(['/', '\\']) {
        Some(at) if at == 0 || is_drive(&path[..at]) => (&path[..=at], &path[at + 1..]),
        Some(at) => (&path[..at], &path[at + 1..]),
        None => ("", path),
    }
}

pub(super) fn inside(directory: &str, name: &str) -> String {
    format!("{}/{name}", directory.trim_end_matches('/'))
}

fn is_drive(name: &str) -> bool {
    matches!(name.as_bytes(), [letter, b':'] if letter.is_ascii_alphabetic())
}

fn first_name(path: &str) -> &str {
    path.split(['/', '\\']).next().unwrap_or_default()
}

/// Whether an argument of a program is a path as Windows spells it.
pub(super) fn looks_like_path(text: &str) -> bool {
    let is_anchored =
        ["\\\\", ".\\", "..\\", "~\\"].iter().any(|start| text.starts_with(start)) || text.starts_with('/');
    let is_plain = text.chars().all(|c| c.is_alphanumeric() || "\\/._-*@~:\0".contains(c));
    let is_code = text.contains(['"', '\'', '(', '\n', '|']);
    is_drive(first_name(text))
        || (text.contains('\\') && (is_anchored || is_plain || text.contains("\\..")) && !is_code)
}

/// A path with forward slashes. `None` if what it names depends on more than its text.
pub(super) fn portable(text: &str) -> Option<String> {
    let text = text.replace('\\', "/");
    let path =
        ["//?/", "//./"].iter().find_map(|start| text.strip_prefix(start).filter(|rest| is_drive(first_name(rest))));
    let path = path.unwrap_or(&text);
    let path = path.strip_prefix('/').filter(|rest| is_drive(first_name(rest))).unwrap_or(path);
    let (drive, rest) = path.split_at(if is_drive(first_name(path)) { 2 } else { 0 });
    // Windows drops the dots and spaces at the end of a name, and a colon starts the name of a stream.
    let is_odd =
        |name: &str| name.contains(':') || (name.ends_with(['.', ' ']) && !matches!(name, "." | ".." | "..." | "*."));
    if path.starts_with("//") || rest.split('/').any(is_odd) || path.len() > MAX_PATH_BYTES {
        return None;
    }
    Some(if drive.is_empty() { rest.to_owned() } else { fold(&format!("{drive}/{rest}")) })
}

/// Folds the dots of an absolute path by its text alone, as PowerShell does.
fn fold(path: &str) -> String {
    let mut names = Vec::new();
    for name in path.split('/') {
        match name {
            "" | "." => {}
            ".." if matches!(names[..], [only] if is_drive(only)) => {}
            ".." => drop(names.pop()),
            _ => names.push(name),
        }
    }
    match names.split_first() {
        Some((drive, rest)) if is_drive(drive) && IS_WINDOWS => format!("{drive}/{}", rest.join("/")),
        Some((drive, rest)) if is_drive(drive) => {
            format!("/{}/{}", drive.to_ascii_lowercase(), rest.join("/")).trim_end_matches('/').to_owned()
        }
        _ => format!("/{}", names.join("/")),
    }
}

impl Machine<'_, '_> {
    pub(super) fn locate(&self, path: &Value) -> Location {
        let text = match path {
            Value::PathsIn(_) => return Location::Disk(path.clone()),
            Value::Known(text) | Value::Shaped(text) | Value::Opaque { prefix: text, .. } => text,
        };
        let (provider, text) = text.split_once("::").unwrap_or(("FileSystem", text));
        let drive = first_name(text).split_once(':').map(|(drive, _)| drive).filter(|drive| drive.len() > 1);
        let shown = if path.known().is_some() { text.to_owned() } else { format!("{}…", text.replace('\0', "…")) };
        let unresolved = || Value::Opaque { prefix: text.replace('\0', "…"), splits: false };
        match (split(provider).1, drive) {
            (provider, _) if !provider.eq_ignore_ascii_case("FileSystem") => {
                Location::Drive(provider.to_owned(), shown)
            }
            (_, Some(drive)) => Location::Drive(drive.to_owned(), shown[drive.len() + 1..].to_owned()),
            _ if portable(text).is_none() && text.replace('\\', "/").starts_with("//") => Location::Share(shown),
            _ => Location::Disk(match (path, self.absolute(text)) {
                (Value::Known(_), Some(path)) => Value::Known(path),
                (Value::Shaped(_), Some(path)) if !has_wildcard(split(&path).0) && !text.contains("..") => {
                    Value::Shaped(path)
                }
                _ => unresolved(),
            }),
        }
    }

    fn absolute(&self, text: &str) -> Option<String> {
        let path = portable(text)?;
        let here = self.cx.scope.cwd().map(spelled);
        let drive = here.as_deref().map(|here| first_name(here.trim_start_matches('/'))).filter(|name| is_drive(name));
        let base = match first_name(&path) {
            "~" => return Some(fold(&format!("{}/{}", spelled(self.cx.workspace.home()), &path[1..]))),
            "" if text.starts_with(r"\\") || is_drive(first_name(text)) => "",
            "" if IS_WINDOWS || text.starts_with('\\') => drive.unwrap_or_default(),
            name if name.is_empty() || is_drive(name) => "",
            _ => here.as_deref()?,
        };
        Some(fold(&format!("{base}/{path}")))
    }

    /// The files that a value names, with wildcards expanded unless it `is_literal`. What it names on a share or on a
    /// drive that holds no files is reported here.
    pub(super) fn files(&mut self, value: &Objects, is_literal: bool, access: Access, span: Span) -> Vec<Word> {
        let mut values = Vec::new();
        for item in &value.items {
            if self.cx.is_exhausted(span) {
                break;
            }
            let listings = match (item, self.place_of(item, access, span)) {
                (Object::Files(listing), _) => vec![(**listing).clone()],
                (Object::Text(_), Some(Value::Known(path))) if !is_literal && self.is_pattern(&path) => {
                    self.matching(&path, span)
                }
                (_, place) => {
                    values.extend(place);
                    continue;
                }
            };
            values.extend(listings.iter().flat_map(|listing| self.expand(listing, access == Access::Delete, span)));
        }
        values.into_iter().map(|value| Word { value, span }).collect()
    }

    /// Whether an absolute path has a wildcard other than in the name of the working directory.
    pub(super) fn is_pattern(&self, path: &str) -> bool {
        has_wildcard(self.cx.scope.cwd().and_then(|here| path.strip_prefix(&spelled(here))).unwrap_or(path))
    }

    /// The path on the disk that an object names, if any. Other places are reported.
    pub(super) fn place_of(&mut self, item: &Object, access: Access, span: Span) -> Option<Value> {
        let text = item.to_text();
        match item {
            Object::File(_) | Object::Location(_) => Some(text),
            _ if text.known() == Some("") => None,
            _ => match self.locate(&text) {
                Location::Disk(path) => Some(path),
                Location::Share(share) => {
                    self.cx.report(EffectKind::Network(Transfer::Send), format!("the network share {share}"), span);
                    Some(Value::Opaque { prefix: share, splits: false })
                }
                Location::Drive(drive, path) => {
                    self.access_drive(&drive, path.trim_start_matches(['\\', '/']), access, span);
                    None
                }
            },
        }
    }

    pub(super) fn access_drive(&mut self, drive: &str, path: &str, access: Access, span: Span) {
        let is_reading = matches!(access, Access::Look | Access::Read);
        let is_one = !path.is_empty() && !has_wildcard(path) && !path.contains('…');
        let (kind, what) = match drive.to_ascii_lowercase().as_str() {
            "env" | "environment" => match access {
                Access::Look => return,
                Access::Read if is_one => return drop(self.read_environment(path, span)),
                Access::Read => (EffectKind::Secret, "the environment's variables".to_owned()),
                Access::Delete if is_one => return self.export(path, &Objects::text(""), span),
                _ => return self.cx.unknown(format!("a change to `{drive}:{path}`"), span),
            },
            "hkcu" | "hklm" | "registry" => {
                let key = format!("\\{}\\", path.replace('/', "\\"));
                let kind = match access {
                    Access::Read if is_among(r"*\winlogon\* *\sam\* *\security\* *\putty\* *winscp* *vnc*", &key) => {
                        EffectKind::Secret
                    }
                    Access::Look | Access::Read => EffectKind::Read(Reading::Content),
                    Access::Delete => EffectKind::Delete(Removal::Whole),
                    _ if is_among(r"*\run\* *\runonce\* *\winlogon\* *\services\* *\environment\*", &key) => {
                        EffectKind::Persistence
                    }
                    _ if is_among(r"*\policies\* *defender*", &key) => EffectKind::Privilege,
                    Access::Change => EffectKind::Write(Writing::Edit, Data::Opaque),
                };
                (kind, format!("the registry key {drive}:\\{path}"))
            }
            "cert" | "certificate" if is_reading => {
                (EffectKind::Read(Reading::Content), "the certificate store".to_owned())
            }
            "cert" | "certificate" => (EffectKind::Privilege, "the certificate store".to_owned()),
            "alias" | "function" | "variable" if access == Access::Look => return,
            _ => return self.cx.unknown(format!("the drive `{drive}:`"), span),
        };
        self.cx.report(kind, what, span);
    }
}
