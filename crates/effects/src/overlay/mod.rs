//! The disk as the earlier parts of a call have left it.
//!
//! Changes are kept in the order of analysis, over all branches. Those that the current branch has surely made are its
//! [`History`]; any other may or may not have happened.

mod history;
mod listing;
mod resolve;
mod tree;
mod versions;
mod view;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use automode_core::{Data, Effect, EffectKind, Git, Purpose, Removal, Target, Writing};
pub(crate) use history::History;
pub(crate) use listing::{Child, Children, Directories, Kind};
use tree::Tree;

/// What is at a path.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Entry {
    Missing,
    File,
    Directory,
    /// An earlier part of the call may have changed it.
    Uncertain,
}

#[derive(Debug, Default)]
pub(crate) struct Overlay {
    pub(crate) history: History,
    pub(crate) directories: Rc<Directories>,
    /// The project, which is known to be its own real path, so that the way to it need not be looked at.
    root: PathBuf,
    changes: Vec<Change>,
    by_path: Tree,
    /// Where something was copied or moved to.
    copies: BTreeSet<PathBuf>,
    /// The files that were given content, by their last names.
    written: BTreeSet<(OsString, PathBuf)>,
    /// Whether a link may be somewhere else than on the disk.
    moves_links: bool,
    has_run_code: bool,
    has_checked_out: bool,
}

#[derive(Debug)]
enum Change {
    Removed,
    Directory,
    /// A file or a directory is made if nothing is there.
    Created,
    Replaced(Option<String>),
    /// The file gets this text at its end, or else is changed in some other part.
    Edited(Option<String>),
    Downloaded(String),
    Link(PathBuf),
    /// What was at `source` before the change `before`.
    Copy {
        source: PathBuf,
        before: usize,
        is_move: bool,
    },
    /// Anything at or below the path may differ.
    Tree,
    /// Anything below the path may be gone.
    Thinned,
    /// Git has replaced the content of the files that it tracks.
    Checkout,
}

impl Change {
    fn has_content(&self) -> bool {
        matches!(self, Self::Replaced(_) | Self::Edited(_) | Self::Downloaded(_) | Self::Link(_) | Self::Copy { .. })
    }

    fn may_move_link(&self) -> bool {
        matches!(self, Self::Link(_) | Self::Copy { .. } | Self::Removed)
    }
}

impl Overlay {
    pub(crate) fn new(root: &Path) -> Self {
        Self { root: root.to_owned(), ..Self::default() }
    }

    /// How many changes there are so far.
    pub(crate) fn count(&self) -> usize {
        self.changes.len()
    }

    /// Whether git may have changed which files there are.
    pub(crate) fn has_checked_out(&self) -> bool {
        self.has_checked_out
    }

    /// Whether git, or code that was not read, may have made files.
    pub(crate) fn has_run_code(&self) -> bool {
        self.has_run_code || self.has_checked_out
    }

    /// The files of this name that the call may have put content in.
    pub(crate) fn written_as<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Path> {
        let from = self.written.range((OsString::from(name), PathBuf::new())..);
        from.take_while(move |(own, _)| own == name).map(|(_, path)| path.as_path())
    }

    /// Whether the call may have put content in a real path, or in place of a directory around it.
    pub(crate) fn is_written(&self, path: &Path) -> bool {
        self.by_path.along(path).flat_map(|(_, ids)| ids).any(|id| self.changes[*id].has_content())
    }

    /// Whether the call has put content in a real path since it had made `count` changes.
    pub(crate) fn is_written_since(&self, path: &Path, count: usize) -> bool {
        self.by_path.at(path).iter().any(|id| *id >= count && self.changes[*id].has_content())
    }

    pub(crate) fn apply(&mut self, effect: &Effect) {
        match (&effect.kind, &effect.target) {
            (
                EffectKind::Run(Purpose::Script)
                | EffectKind::Write(Writing::Attributes | Writing::Format | Writing::Snapshot, _),
                _,
            ) => {}
            (EffectKind::Run(_) | EffectKind::Unknown, _) => self.has_run_code = true,
            (EffectKind::Write(..), Target::Within(place)) => self.record(&place.real, Change::Tree, true),
            (EffectKind::Delete(_), Target::Within(place)) => self.record(&place.real, Change::Thinned, true),
            (EffectKind::Delete(removal), Target::Path(place)) => {
                self.record(&place.real, Change::Removed, *removal == Removal::Whole)
            }
            (EffectKind::Write(writing, data), Target::Path(place)) => self.write(&place.real, *writing, data),
            (EffectKind::Git(Git::Discard | Git::Clean { .. }), Target::Path(place) | Target::Within(place)) => {
                self.check_out(&place.real)
            }
            (
                EffectKind::Git(Git::Checkout | Git::Rewrite | Git::Rewind(_)),
                Target::Path(place) | Target::Within(place),
            ) => {
                let changed = if place.real.starts_with(&self.root) { &self.root } else { &place.real };
                self.check_out(&changed.to_owned());
            }
            _ => {}
        }
    }

    /// Notes that git has changed the tracked files at or below a path.
    fn check_out(&mut self, path: &Path) {
        self.has_checked_out = true;
        self.record(path, Change::Checkout, true);
    }

    /// Notes that there is a directory at a real path where there was nothing.
    pub(crate) fn make_directory(&mut self, path: &Path, is_sure: bool) {
        self.record(path, Change::Directory, is_sure);
    }

    /// Fills in what the write that made the change `id` turned out to put in the file at `path`.
    pub(crate) fn amend(&mut self, id: usize, path: &Path, data: &Data) {
        match (self.changes.get_mut(id), data) {
            (Some(Change::Edited(tail)), Data::Text(text)) => *tail = Some(text.clone()),
            (Some(change @ Change::Replaced(_)), _) => {
                *change = replacement(data, id);
                self.copies.extend(matches!(change, Change::Copy { .. }).then(|| path.to_owned()));
            }
            _ => {}
        }
    }

    fn write(&mut self, path: &Path, writing: Writing, data: &Data) {
        let (entry, now) = (self.entry(path), self.count());
        let can_succeed = path.parent().is_some_and(|parent| self.entry(parent) == Entry::Directory)
            && !path.metadata().is_ok_and(|found| found.permissions().readonly());
        let is_sure = can_succeed && (writing != Writing::Create || entry == Entry::Missing);
        let exists = |path: &Path, before| matches!(self.entry_before(path, before), Entry::File | Entry::Directory);
        match (writing, data) {
            (_, Data::Moved(source)) => {
                // The delete that comes just before is sure only now that the move is known to have somewhere to go.
                let is_pending = |id: &usize| matches!(self.changes[*id], Change::Removed) && !self.history.has(*id);
                let removal = self.by_path.at(&source.real).last().copied().filter(is_pending);
                let before = removal.unwrap_or(now);
                let fits = entry == Entry::Missing
                    || (entry, self.entry_before(&source.real, before)) == (Entry::File, Entry::File);
                let is_sure = is_sure && fits && exists(&source.real, before) && !path.starts_with(&source.real);
                removal.filter(|_| is_sure).into_iter().for_each(|removal| self.history.add(removal));
                self.record(path, Change::Copy { source: source.real.clone(), before, is_move: true }, is_sure);
            }
            (Writing::Append, Data::Text(text)) => self.record(path, Change::Edited(Some(text.clone())), is_sure),
            (Writing::Append, _) => self.record(path, Change::Edited(None), is_sure),
            (_, Data::Copy(source)) => self.record(path, replacement(data, now), is_sure && exists(&source.real, now)),
            (_, Data::Link(_)) => self.record(path, replacement(data, now), is_sure && entry != Entry::Directory),
            (Writing::Create, Data::Opaque) => self.record(path, Change::Created, can_succeed),
            _ if entry == Entry::Directory || writing == Writing::Generate => self.record(path, Change::Tree, true),
            (Writing::Edit, Data::Opaque | Data::Edits(_)) => {
                self.record(path, Change::Edited(None), is_sure && entry == Entry::File)
            }
            _ => self.record(path, replacement(data, now), is_sure),
        }
    }

    fn record(&mut self, path: &Path, change: Change, is_sure: bool) {
        let id = self.count();
        // Loops repeat these, and a second one leaves nothing more in doubt than the first.
        let is_repeat = matches!(
            (self.changes.last(), &change),
            (Some(Change::Tree), Change::Tree)
                | (Some(Change::Thinned), Change::Thinned)
                | (Some(Change::Checkout), Change::Checkout)
        );
        if is_repeat && self.by_path.at(path).last() == Some(&(id - 1)) {
            return;
        }
        self.moves_links |= change.may_move_link();
        self.copies.extend(matches!(change, Change::Copy { .. }).then(|| path.to_owned()));
        self.written
            .extend(path.file_name().filter(|_| change.has_content()).map(|name| (name.to_owned(), path.to_owned())));
        self.changes.push(change);
        self.by_path.insert(path, id);
        if is_sure {
            self.history.add(id);
        }
    }
}

fn replacement(data: &Data, before: usize) -> Change {
    match data {
        Data::Text(text) => Change::Replaced(Some(text.clone())),
        Data::Copy(source) => Change::Copy { source: source.real.clone(), before, is_move: false },
        Data::Link(target) => Change::Link(target.real.clone()),
        Data::Foreign(source) => Change::Downloaded(source.clone()),
        Data::Opaque | Data::Edits(_) | Data::Moved(_) => Change::Replaced(None),
    }
}
