//! Paths, and the effects on them, as the earlier parts of the call leave the disk.

use std::path::{Path, PathBuf};

use automode_core::{Data, Effect, EffectKind, Place, Reading, Removal, Target, Writing};

use super::Context;
use crate::command::{Stream, Value, Word};
use crate::disk::{Unreadable, platform};
use crate::overlay::{Child, Children, Entry, Kind};
use crate::shell::Interpreter;

/// The target of an empty word. It names no file, not even the working directory.
const EMPTY_PATH: &str = "an empty path";

impl Context<'_> {
    pub(crate) fn read(&mut self, word: &Word, reading: Reading) {
        self.emit(EffectKind::Read(reading), self.target(word, true), word.span);
    }

    pub(crate) fn write(&mut self, word: &Word, writing: Writing, data: Data) {
        self.emit(EffectKind::Write(writing, data), self.target(word, true), word.span);
    }

    pub(crate) fn delete(&mut self, word: &Word, removal: Removal) {
        self.emit(EffectKind::Delete(removal), self.target(word, false), word.span);
    }

    /// Reports that a directory is made, with the missing ones above it if `makes_parents`.
    pub(crate) fn make_directory(&mut self, word: &Word, makes_parents: bool) {
        if let Some((passed, _)) = word.known().and_then(|path| path.split_once("/../")).filter(|_| makes_parents) {
            self.make_directory(&Word::literal(passed, word.span), true);
        }
        let real = match self.target(word, true) {
            Target::Path(place) if !self.is_remote() => place.real,
            _ => PathBuf::new(),
        };
        let may_be_missing = |path: &&Path| {
            path.has_root() && matches!(self.overlay.real_entry(path), Entry::Missing | Entry::Uncertain)
        };
        let missing: Vec<_> =
            real.ancestors().take_while(may_be_missing).take(if makes_parents { usize::MAX } else { 1 }).collect();
        let is_free =
            missing.iter().all(|path| matches!(self.overlay.entry_if_any(path), Entry::Missing | Entry::Directory));
        // Outside the user's own directories, it may well be refused.
        let is_allowed = missing.last().and_then(|top| top.parent()).is_some_and(|base| {
            let own = [self.workspace.home(), self.workspace.project()];
            self.entry(base) == Entry::Directory
                && (own.iter().any(|root| base.starts_with(root)) || self.is_in_temp(base))
        });
        self.write(word, Writing::Create, Data::Opaque);
        missing.iter().rev().for_each(|path| self.overlay.make_directory(path, is_free && is_allowed));
    }

    /// Whether a real path is a temp directory or lies in one.
    pub(crate) fn is_in_temp(&self, path: &Path) -> bool {
        self.workspace.temp.iter().any(|temp| path.starts_with(temp))
    }

    /// A word as a path. `follow` says whether a link at its end is followed; a final slash follows it regardless.
    pub(crate) fn target(&self, word: &Word, follow: bool) -> Target {
        let target = match &word.value {
            Value::Known(text) if text.is_empty() => Some(Target::Unresolved(EMPTY_PATH.to_owned())),
            Value::Known(text) => self.place(text, follow).map(Target::Path),
            Value::PathsIn(directory) => Some(Target::Within(self.overlay.locate(directory, true))),
            Value::Shaped(shape) => {
                let fixed = shape.split('\0').next().unwrap_or_default();
                let directory = fixed.rfind('/').map_or(".", |slash| &fixed[..=slash]);
                self.place(directory, true).filter(|_| !shape[fixed.len()..].contains("..")).map(Target::Within)
            }
            Value::Opaque { .. } => None,
        };
        target.unwrap_or_else(|| Target::Unresolved(format!("the path `{}`", word.shown())))
    }

    /// Resolves a path. `None` if it is relative and the working directory is not known, or if a limit is passed.
    pub(crate) fn place(&self, path: &str, follow: bool) -> Option<Place> {
        let follow = follow || path.ends_with('/') || path.ends_with("/.");
        let path = &*platform::native(path);
        let path = if Path::new(path).is_absolute() { path.into() } else { self.scope.cwd()?.join(path) };
        let is_in_reach = path.as_os_str().len() <= platform::MAX_PATH_BYTES && !self.is_overdue();
        is_in_reach.then(|| self.overlay.locate(&path, follow))
    }

    /// The path that a word names, with links followed, if it is known.
    pub(crate) fn place_of(&self, word: &Word) -> Option<Place> {
        self.place(word.known()?, true)
    }

    /// What is at the path that a word names.
    pub(crate) fn entry_at(&self, word: &Word) -> Entry {
        self.place_of(word).map_or(Entry::Uncertain, |place| self.entry(&place.real))
    }

    /// A file's text at this point of the call.
    pub(crate) fn read_file(&self, path: &Path) -> Result<String, Unreadable> {
        match self.shell.pipe(path) {
            _ if self.remote.is_some() => Err(Unreadable::Missing),
            Some(Stream::Text(text)) => Ok(text.clone()),
            _ if path.starts_with("/dev") && !path.starts_with("/dev/shm") => Err(Unreadable::Special),
            _ => self.overlay.read_text(path),
        }
    }

    /// The names that may be in a directory at this point of the call, sorted. `None` if they are not known.
    pub(crate) fn list(&self, directory: &Path) -> Option<Vec<String>> {
        Some(self.children(directory)?.iter().map(|child| child.name.clone()).collect())
    }

    /// Like [`list`](Self::list), with what each name is.
    pub(crate) fn children(&self, directory: &Path) -> Option<Children> {
        if self.remote.is_some() { None } else { self.overlay.children(&self.overlay.locate(directory, true).real) }
    }

    /// What one of the [`children`](Self::children) of `directory` is, following links.
    pub(crate) fn entry_of(&self, directory: &Path, child: &Child) -> Entry {
        match child.kind {
            Kind::File => Entry::File,
            Kind::Directory => Entry::Directory,
            Kind::Link | Kind::Uncertain => self.entry(&directory.join(&child.name)),
        }
    }

    /// What is at a path at this point of the call, following links.
    pub(crate) fn entry(&self, path: &Path) -> Entry {
        if self.remote.is_some() || self.is_overdue() { Entry::Uncertain } else { self.overlay.entry(path) }
    }

    /// What an effect also does, because an earlier part of the call has copied, moved or linked its target.
    pub(super) fn implied_by(&self, effect: &Effect) -> Vec<Effect> {
        let Some(place) = effect.target.place() else { return Vec::new() };
        let at = |real: PathBuf| {
            let place = Place { given: real.clone(), real };
            if matches!(effect.target, Target::Within(_)) { Target::Within(place) } else { Target::Path(place) }
        };
        let (kind, targets) = match &effect.kind {
            EffectKind::Read(Reading::Names) => return Vec::new(),
            _ if self.overlay.is_doubtful(&place.given, place.given != place.real) => {
                let what = format!("where `{}` leads, since the call may link it", self.workspace.show(&place.given));
                (EffectKind::Unknown, vec![Target::Unresolved(what)])
            }
            EffectKind::Read(_) => {
                (effect.kind.clone(), self.overlay.origins(&place.real).into_iter().map(at).collect())
            }
            EffectKind::Delete(Removal::Whole) | EffectKind::Write(Writing::Replace, _) => {
                (EffectKind::Delete(Removal::Whole), self.overlay.moved_from(&place.real).into_iter().map(at).collect())
            }
            _ => return Vec::new(),
        };
        targets.into_iter().map(|target| Effect { kind: kind.clone(), target, site: effect.site.clone() }).collect()
    }
}

/// Whether an effect touches no file: it only passes data between the call's processes, or throws it away.
pub(super) fn is_plumbing(kind: &EffectKind, target: &Target) -> bool {
    let place = match target {
        Target::Path(place) => place,
        Target::Unresolved(what) => {
            return what == EMPTY_PATH
                && matches!(kind, EffectKind::Read(_) | EffectKind::Write(..) | EffectKind::Delete(_));
        }
        _ => return false,
    };
    let Some(device) = place.given.to_str().and_then(|path| path.strip_prefix("/dev/")) else { return false };
    let is_output =
        matches!(device, "null" | "stdout" | "stderr" | "fd/1" | "fd/2") || Interpreter::is_pipe(&place.given);
    match kind {
        EffectKind::Read(_) => is_output || matches!(device, "stdin" | "fd/0"),
        EffectKind::Write(Writing::Attributes, _) | EffectKind::Write(_, Data::Moved(_) | Data::Link(_)) => false,
        EffectKind::Write(..) => is_output || device == "tty",
        _ => false,
    }
}
