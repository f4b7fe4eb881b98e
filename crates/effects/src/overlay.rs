//! The disk as the earlier parts of a call have left it.
//!
//! Changes are kept in the order of analysis, over all branches. Those that the current branch has surely made are its
//! [`History`]; any other may or may not have happened.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::fs;
use std::ops::Bound;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use automode_core::{Data, Effect, EffectKind, Place, Purpose, Removal, Target, Writing};

use crate::disk::{self, MAX_FILE_BYTES, Unreadable};

/// As many links as Linux follows in one path.
const MAX_LINKS: usize = 40;
const MAX_LISTED: usize = 20_000;

/// What is at a path.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Entry {
    Missing,
    File,
    Directory,
    /// An earlier part of the call may have changed it.
    Uncertain,
}

/// The changes that a branch has surely made, by their place in the order.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
pub(crate) struct History(Rc<Vec<usize>>);

#[derive(Debug, Default)]
pub(crate) struct Overlay {
    pub(crate) history: History,
    changes: Vec<Change>,
    by_path: BTreeMap<PathBuf, Vec<usize>>,
    /// Whether a link may be somewhere else than on the disk.
    moves_links: bool,
    has_run_code: bool,
}

#[derive(Debug)]
enum Change {
    Removed,
    Directory,
    /// Something is there now that was not before.
    Created,
    File(Option<String>),
    Appended(Option<String>),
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
    /// Git has replaced the files that it tracks.
    Checkout,
}

/// What decides the state of a path, once copies and moves are traced back.
struct Trace<'a> {
    /// The last change that counts, with its place in the order. With none, the disk decides.
    change: Option<(usize, &'a Change)>,
    /// Where the content was at that time.
    path: PathBuf,
    is_sure: bool,
    is_moved: bool,
}

impl History {
    /// Keeps what `other` has made too.
    pub(crate) fn join(&mut self, other: &Self) {
        if self != other {
            Rc::make_mut(&mut self.0).retain(|id| other.has(*id));
        }
    }

    fn has(&self, id: usize) -> bool {
        self.0.binary_search(&id).is_ok()
    }

    fn add(&mut self, id: usize) {
        if let Err(at) = self.0.binary_search(&id) {
            Rc::make_mut(&mut self.0).insert(at, id);
        }
    }
}

impl Overlay {
    /// How many changes there are so far.
    pub(crate) fn count(&self) -> usize {
        self.changes.len()
    }

    /// Whether code that was not read has run, and may have made files.
    pub(crate) fn has_run_code(&self) -> bool {
        self.has_run_code
    }

    pub(crate) fn apply(&mut self, effect: &Effect) {
        match (&effect.kind, &effect.target) {
            (EffectKind::Run(Purpose::Script), _)
            | (EffectKind::Write(Writing::Attributes | Writing::Format, _), _) => {}
            (EffectKind::Run(_) | EffectKind::Unknown, _) => self.has_run_code = true,
            (EffectKind::Write(..) | EffectKind::Delete(_), Target::Within(place)) => {
                self.record(&place.real, Change::Tree, true);
            }
            (EffectKind::Delete(removal), Target::Path(place)) => {
                self.record(&place.real, Change::Removed, *removal == Removal::Whole);
            }
            (EffectKind::Write(writing, data), Target::Path(place)) => self.write(&place.real, *writing, data),
            _ => {}
        }
    }

    /// Notes that git has changed the tracked files at or below a path.
    pub(crate) fn check_out(&mut self, path: &Path) {
        self.record(path, Change::Checkout, true);
    }

    /// Notes that there is a directory at a real path where there was nothing.
    pub(crate) fn make_directory(&mut self, path: &Path, is_sure: bool) {
        self.record(path, Change::Directory, is_sure);
    }

    /// Fills in what the write that made the change `id` turned out to put in its file.
    pub(crate) fn amend(&mut self, id: usize, data: &Data) {
        let change = match (self.changes.get(id), data) {
            (Some(Change::Appended(_)), Data::Text(text)) => Change::Appended(Some(text.clone())),
            (Some(Change::File(_)), _) => content(data, id),
            _ => return,
        };
        self.changes[id] = change;
    }

    fn write(&mut self, path: &Path, writing: Writing, data: &Data) {
        let (entry, now) = (self.entry(path), self.count());
        let is_sure = path.parent().is_some_and(|parent| self.entry(parent) == Entry::Directory)
            && (writing != Writing::Create || entry == Entry::Missing)
            && !path.metadata().is_ok_and(|found| found.permissions().readonly());
        match (writing, data) {
            (_, Data::Moved(source)) => {
                let removal = self.by_path.get(&source.real).and_then(|ids| ids.last().copied());
                let removal =
                    removal.filter(|id| matches!(self.changes[*id], Change::Removed) && !self.history.has(*id));
                let before = removal.unwrap_or(now);
                let is_sure =
                    is_sure && matches!(self.entry_before(&source.real, before), Entry::File | Entry::Directory);
                if let Some(removal) = removal.filter(|_| is_sure && entry != Entry::Directory) {
                    self.history.add(removal);
                }
                self.record(path, Change::Copy { source: source.real.clone(), before, is_move: true }, is_sure);
            }
            (_, Data::Link(target)) => self.record(path, Change::Link(target.real.clone()), is_sure),
            (Writing::Append, Data::Text(text)) => self.record(path, Change::Appended(Some(text.clone())), is_sure),
            (Writing::Append, _) => self.record(path, Change::Appended(None), is_sure),
            (_, Data::Copy(source)) => {
                let exists = matches!(self.entry(&source.real), Entry::File | Entry::Directory);
                self.record(path, content(data, now), is_sure && exists);
            }
            (Writing::Create, Data::Opaque) if matches!(entry, Entry::File | Entry::Directory) => {}
            (Writing::Create, Data::Opaque) => self.record(path, Change::Created, is_sure),
            (Writing::Generate, _) => self.record(path, Change::Tree, true),
            _ if entry == Entry::Directory => self.record(path, Change::Tree, true),
            _ => self.record(path, content(data, now), is_sure),
        }
    }

    fn record(&mut self, path: &Path, change: Change, is_sure: bool) {
        let id = self.count();
        self.moves_links |= matches!(change, Change::Link(_) | Change::Copy { .. } | Change::Removed);
        self.changes.push(change);
        self.by_path.entry(path.to_owned()).or_default().push(id);
        if is_sure {
            self.history.add(id);
        }
    }

    /// The last change before `before` that bears on a real path, and the path that it was made to.
    fn last_change<'a>(&self, path: &'a Path, before: usize) -> Option<(usize, &'a Path)> {
        let last_at = |at: &'a Path| {
            let ids = self.by_path.get(at)?;
            let mut earlier = ids[..ids.partition_point(|id| *id < before)].iter().rev();
            let id = earlier.find(|id| match self.changes[**id] {
                Change::Directory | Change::Created | Change::Appended(_) | Change::Link(_) => at == path,
                Change::Checkout => !is_never_tracked(path.strip_prefix(at).unwrap_or(path)),
                _ => true,
            });
            Some((*id?, at))
        };
        path.ancestors().filter_map(last_at).max()
    }

    /// Finds what decides a real path. With `past_doubts`, changes that leave the path as it may have been are skipped.
    fn trace(&self, path: &Path, mut before: usize, past_doubts: bool) -> Trace<'_> {
        let mut trace = Trace { change: None, path: path.to_owned(), is_sure: true, is_moved: false };
        while let Some((id, at)) = self.last_change(&trace.path, before) {
            let (change, is_sure) = (&self.changes[id], self.history.has(id));
            trace.is_sure &= is_sure;
            match change {
                Change::Copy { source, before: then, is_move } => {
                    let below = trace.path.strip_prefix(at).unwrap_or(Path::new(""));
                    let origin: PathBuf = source.join(below).components().collect();
                    // A copy of a directory leaves what the destination already had.
                    if at != trace.path
                        && origin.symlink_metadata().is_err()
                        && self.last_change(&origin, *then).is_none()
                    {
                        before = id;
                    } else {
                        trace.is_moved = *is_move && (trace.is_moved || trace.path == path);
                        (trace.path, before) = (origin, *then);
                    }
                }
                Change::Tree | Change::Checkout | Change::Appended(_) if past_doubts => before = id,
                Change::Removed if past_doubts && !is_sure => before = id,
                _ => {
                    trace.change = Some((id, change));
                    break;
                }
            }
        }
        trace
    }

    /// Resolves an absolute path. `follow` says whether a link at its end is followed.
    pub(crate) fn locate(&self, path: &Path, follow: bool) -> Place {
        let place = disk::locate(path, follow);
        if !self.moves_links || place.given.starts_with("/dev") {
            return place;
        }
        let names =
            |path: &Path| path.components().rev().map(|name| name.as_os_str().to_owned()).collect::<Vec<OsString>>();
        let (mut real, mut pending, mut links) = (PathBuf::new(), names(path), 0);
        while let Some(name) = pending.pop() {
            match Path::new(&name).components().next() {
                Some(Component::ParentDir) => drop(real.pop()),
                Some(Component::CurDir) => {}
                _ => real.push(name),
            }
            if (follow || !pending.is_empty())
                && links < MAX_LINKS
                && let Some(target) = self.link(&real)
            {
                links += 1;
                real.pop();
                pending.extend(names(&target));
            }
        }
        Place { real, ..place }
    }

    /// Where the link at a real path may lead.
    pub(crate) fn link(&self, path: &Path) -> Option<PathBuf> {
        let trace = self.trace(path, usize::MAX, true);
        match trace.change {
            Some((_, Change::Link(target))) => Some(target.clone()),
            Some(_) => None,
            None => fs::read_link(trace.path).ok(),
        }
    }

    /// Whether a path leads through a link that the call may or may not have made.
    pub(crate) fn has_doubtful_link(&self, place: &Place) -> bool {
        let is_doubtful = |id: &usize| matches!(self.changes[*id], Change::Link(_)) && !self.history.has(*id);
        let mut last_changes = place.given.ancestors().filter_map(|at| self.by_path.get(at)?.last());
        place.given != place.real && last_changes.any(is_doubtful)
    }

    /// Where the content at a real path was before the call copied it there.
    pub(crate) fn origin(&self, path: &Path) -> Option<PathBuf> {
        let trace = self.trace(path, usize::MAX, true);
        (trace.change.is_none() && trace.path != path).then_some(trace.path)
    }

    /// Where the things at or below a real path were before the call moved them there.
    pub(crate) fn moved_from(&self, path: &Path) -> Vec<PathBuf> {
        let traces = self.changed_below(path).chain([path]).map(|at| (at, self.trace(at, usize::MAX, true)));
        let moved = traces.filter(|(at, trace)| trace.is_moved && trace.change.is_none() && trace.path != *at);
        moved.map(|(_, trace)| trace.path).collect()
    }

    fn changed_below<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = &'a Path> {
        let later = self.by_path.range::<Path, _>((Bound::Excluded(path), Bound::Unbounded));
        later.map(|(at, _)| at.as_path()).take_while(move |at| at.starts_with(path))
    }

    /// The files that the call may have put content in by name.
    pub(crate) fn written(&self) -> impl Iterator<Item = &Path> {
        let has_content = |id: &usize| {
            use Change::{Appended, Copy, Downloaded, File, Link};
            matches!(self.changes[*id], File(_) | Appended(_) | Downloaded(_) | Link(_) | Copy { .. })
        };
        self.by_path.iter().filter(move |(_, ids)| ids.iter().any(has_content)).map(|(path, _)| path.as_path())
    }

    /// What the call has filled a real path from, if that is a download or an archive.
    pub(crate) fn downloaded(&self, path: &Path) -> Option<&str> {
        match self.trace(path, usize::MAX, true).change? {
            (_, Change::Downloaded(source)) => Some(source),
            _ => None,
        }
    }

    pub(crate) fn read_text(&self, path: &Path) -> Result<String, Unreadable> {
        if self.changes.is_empty() {
            return disk::read_text(path);
        }
        let (mut path, mut before, mut tails) = (self.locate(path, true).real, usize::MAX, Vec::new());
        let head = loop {
            let trace = self.trace(&path, before, false);
            match trace.change {
                _ if !trace.is_sure => return Err(Unreadable::Changed),
                None => break disk::read_text(&trace.path),
                Some((id, Change::Appended(Some(tail)))) => {
                    tails.push(tail.as_str());
                    (path, before) = (trace.path, id);
                }
                Some((_, Change::File(Some(text)))) => break Ok(text.clone()),
                Some((_, Change::Removed)) => break Err(Unreadable::Missing),
                Some((_, Change::Directory)) => break Err(Unreadable::Special),
                // A file that this branch lacks is not asked about, or every optional config file would be in doubt.
                Some((_, Change::Checkout)) if self.entry_past_doubts(&trace.path) == Entry::Missing => {
                    break Err(Unreadable::Missing);
                }
                Some(_) => return Err(Unreadable::Changed),
            }
        };
        if tails.iter().map(|tail| tail.len() as u64).sum::<u64>() > MAX_FILE_BYTES {
            return Err(Unreadable::TooLarge);
        }
        let mut text = if head == Err(Unreadable::Missing) && !tails.is_empty() { String::new() } else { head? };
        text.extend(tails.into_iter().rev());
        Ok(text)
    }

    /// What is at a path, following links.
    pub(crate) fn entry(&self, path: &Path) -> Entry {
        if self.changes.is_empty() {
            on_disk(path)
        } else {
            self.entry_before(&self.locate(path, true).real, usize::MAX)
        }
    }

    /// Like [`entry`](Self::entry), but git is taken to change what files hold and not which ones there are.
    fn entry_before(&self, path: &Path, mut before: usize) -> Entry {
        let (mut path, mut found) = (path.to_owned(), None);
        loop {
            let trace = self.trace(&path, before, false);
            let entry = match trace.change {
                Some((id, Change::Checkout)) if trace.is_sure || trace.path == path => {
                    (path, before) = (trace.path, id);
                    continue;
                }
                None => on_disk(&trace.path),
                Some((_, Change::Removed)) => Entry::Missing,
                Some((_, Change::Directory)) => Entry::Directory,
                Some((_, Change::File(_) | Change::Appended(_) | Change::Downloaded(_)))
                    if self.by_path.contains_key(&trace.path) =>
                {
                    Entry::File
                }
                // Whatever happens inside a directory, it stays one.
                Some((id, Change::Tree)) if self.by_path.get(&trace.path).is_some_and(|ids| ids.contains(&id)) => {
                    Entry::Directory
                }
                Some(_) => return Entry::Uncertain,
            };
            match (*found.get_or_insert(entry) == entry, trace.change) {
                (true, Some((id, change)))
                    if trace.path == path && (!trace.is_sure || matches!(change, Change::Tree)) =>
                {
                    before = id
                }
                (true, Some((_, Change::Tree))) | (false, _) => return Entry::Uncertain,
                (true, _) => return if trace.is_sure { entry } else { Entry::Uncertain },
            }
        }
    }

    /// What is at a real path if it exists at all.
    pub(crate) fn entry_past_doubts(&self, path: &Path) -> Entry {
        let trace = self.trace(path, usize::MAX, true);
        match trace.change {
            None if trace.path.symlink_metadata().is_ok() => {
                if trace.path.is_dir() {
                    Entry::Directory
                } else {
                    Entry::File
                }
            }
            None if self
                .by_path
                .get(path)
                .is_some_and(|ids| ids.iter().any(|id| matches!(self.changes[*id], Change::Appended(_)))) =>
            {
                Entry::File
            }
            None | Some((_, Change::Removed)) => Entry::Missing,
            Some((_, Change::Directory)) => Entry::Directory,
            Some((_, Change::Created | Change::Link(_))) => Entry::Uncertain,
            Some(_) => Entry::File,
        }
    }

    /// The names that may be in the directory at a real path, sorted. `None` if they are not known or too many.
    pub(crate) fn list(&self, directory: &Path) -> Option<Vec<String>> {
        let (mut names, mut sources) = (BTreeSet::new(), vec![(directory.to_owned(), usize::MAX)]);
        for _ in 0..MAX_LINKS {
            let Some((source, mut before)) = sources.pop() else {
                let may_exist = |name: &String| {
                    self.changes.is_empty() || self.entry_past_doubts(&directory.join(name)) != Entry::Missing
                };
                return Some(names.into_iter().filter(may_exist).collect());
            };
            for entry in fs::read_dir(&source).into_iter().flatten().flatten() {
                names.insert(entry.file_name().into_string().ok()?);
                if names.len() > MAX_LISTED {
                    return None;
                }
            }
            let changed = self.changed_below(&source).filter_map(|path| path.strip_prefix(&source).ok()?.iter().next());
            names.extend(changed.map(|name| name.to_string_lossy().into_owned()));
            while let Some((id, at)) = self.last_change(&source, before) {
                match &self.changes[id] {
                    Change::Tree => return None,
                    Change::Downloaded(_) if at != source => return None,
                    Change::Removed if self.history.has(id) => break,
                    Change::Copy { source: from, before, .. } => {
                        sources.push((from.join(source.strip_prefix(at).ok()?), *before))
                    }
                    _ => {}
                }
                before = id;
            }
        }
        None
    }
}

fn content(data: &Data, before: usize) -> Change {
    match data {
        Data::Text(text) => Change::File(Some(text.clone())),
        Data::Copy(source) => Change::Copy { source: source.real.clone(), before, is_move: false },
        Data::Foreign(source) => Change::Downloaded(source.clone()),
        Data::Opaque | Data::Edits(_) | Data::Moved(_) | Data::Link(_) => Change::File(None),
    }
}

fn on_disk(path: &Path) -> Entry {
    path.metadata().map_or(Entry::Missing, |found| if found.is_dir() { Entry::Directory } else { Entry::File })
}

fn is_never_tracked(path: &Path) -> bool {
    path.iter().any(|name| [".git", ".env", ".venv", "node_modules"].iter().any(|untracked| name == *untracked))
}
