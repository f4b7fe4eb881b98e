//! Wildcards and directory listings, which are matched against the disk only when a command acts on their files.

use std::path::Path;

use automode_core::Span;
use glob::{MatchOptions, Pattern};

use super::machine::Machine;
use super::objects::{Object, Objects, Shape};
use super::paths::{inside, split};
use crate::command::Value;
use crate::overlay::{Entry, Kind};

/// The most directories that the wildcards in the middle of a path may stand for.
const MAX_ROOTS: usize = 64;
const MAX_PATTERN_BYTES: usize = 256;

/// Files in a directory.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Listing {
    pub(super) root: String,
    /// A name must match one pattern of each group.
    pub(super) names: Vec<Vec<String>>,
    pub(super) excluded: Vec<String>,
    /// Whether only files, or only directories, are listed.
    pub(super) kind: Option<Entry>,
    pub(super) is_recursive: bool,
    /// Whether `.git` is listed, which every system hides. Windows hides no other name for its dot.
    pub(super) shows_hidden: bool,
    /// Whether a test that was not followed has left some out.
    pub(super) is_partial: bool,
    /// Whether it holds the files' paths as strings.
    pub(super) is_text: bool,
}

pub(super) fn has_wildcard(text: &str) -> bool {
    text.contains(['*', '?']) || text.split_once('[').is_some_and(|(_, rest)| rest.contains(']'))
}

/// `None` for a pattern that cannot be followed.
fn compile(pattern: &str) -> Option<Pattern> {
    let mut text = if pattern == "*.*" { "*".to_owned() } else { pattern.to_owned() };
    while text.contains("**") {
        text = text.replace("**", "*");
    }
    Pattern::new(&text)
        .ok()
        .filter(|_| text.len() <= MAX_PATTERN_BYTES && !text.contains(['`', '\\', '/']) && !text.contains("[!"))
}

fn is_match(pattern: &Pattern, name: &str) -> bool {
    pattern.matches_with(name, MatchOptions { case_sensitive: false, ..MatchOptions::new() })
}

impl Listing {
    pub(super) fn of(root: &str) -> Self {
        Self { root: root.to_owned(), ..Self::default() }
    }

    pub(super) fn may_match(&self, name: &str) -> bool {
        self.names
            .iter()
            .all(|group| group.iter().any(|pattern| compile(pattern).is_none_or(|pattern| is_match(&pattern, name))))
    }

    fn takes_all(&self) -> bool {
        let takes_any_name =
            self.names.iter().all(|group| group.iter().any(|name| matches!(name.as_str(), "*" | "*.*" | "**")));
        takes_any_name && self.excluded.is_empty() && !self.is_partial
    }

    /// The path that stands for the listing where nothing on this disk matches it.
    fn stand_in(&self) -> String {
        let pattern = self.names.iter().flatten().find(|name| *name != "*").map_or("…", String::as_str);
        inside(&self.root, if self.takes_all() && self.kind.is_none() { "*" } else { pattern })
    }
}

impl Machine<'_, '_> {
    /// The listings that an absolute path with wildcards stands for.
    pub(super) fn matching(&mut self, path: &str, span: Span) -> Vec<Listing> {
        let (mut directory, name) = split(path);
        let mut names = vec![name];
        while self.is_pattern(directory) {
            let (parent, name) = split(directory);
            names.push(name);
            directory = parent;
        }
        let named = |root: &str, name: &str| Listing { names: vec![vec![name.to_owned()]], ..Listing::of(root) };
        let mut roots = vec![directory.to_owned()];
        for middle in names.iter().skip(1).rev() {
            let listings = roots.iter().map(|root| Listing { kind: Some(Entry::Directory), ..named(root, middle) });
            let found = listings.flat_map(|listing| self.expand(&listing, false, span));
            match found.map(|path| path.known().map(str::to_owned)).collect::<Option<Vec<_>>>() {
                Some(found) if found.len() <= MAX_ROOTS => roots = found,
                _ => return vec![Listing { is_recursive: true, ..named(directory, name) }],
            }
        }
        roots.iter().map(|root| named(root, name)).collect()
    }

    /// The paths in a listing, or else one value that covers them.
    pub(super) fn expand(&mut self, listing: &Listing, is_deleting: bool, span: Span) -> Vec<Value> {
        if is_deleting && listing.takes_all() && self.cx.workspace.is_vital(Path::new(&listing.root)) {
            return vec![Value::Known(inside(&listing.root, "*"))];
        }
        match self.search(listing, is_deleting, span) {
            Some(found) if found.is_empty() => vec![Value::Known(listing.stand_in())],
            Some(found) => found.into_iter().map(Value::Known).collect(),
            None => vec![Value::PathsIn(listing.root.clone().into())],
        }
    }

    /// `None` if the matches are not known or too many. With `prunes`, what lies below a match is left out.
    fn search(&mut self, listing: &Listing, prunes: bool, span: Span) -> Option<Vec<String>> {
        let compile_all =
            |group: &Vec<String>| group.iter().map(|pattern| compile(pattern)).collect::<Option<Vec<_>>>();
        let groups: Vec<_> = listing.names.iter().filter_map(compile_all).collect();
        let excluded: Vec<_> =
            listing.excluded.iter().filter(|name| *name != "*.*").filter_map(|name| compile(name)).collect();
        let (mut found, mut directories, mut visited) = (Vec::new(), vec![listing.root.clone()], 0);
        let root = self.cx.overlay.locate(Path::new(&listing.root), true).real;
        if !self.cx.begins_walk(&root) {
            return None;
        }
        while let Some(directory) = directories.pop() {
            let children = self.cx.children(Path::new(&directory))?;
            visited += children.len();
            for child in children.iter().filter(|child| listing.shows_hidden || child.name != ".git") {
                let name = &child.name;
                let is_named = groups.iter().all(|group| group.iter().any(|pattern| is_match(pattern, name)))
                    && !excluded.iter().any(|pattern| is_match(pattern, name));
                if !is_named && (!listing.is_recursive || child.kind == Kind::File) {
                    continue;
                }
                let (path, entry) = (inside(&directory, name), self.cx.entry_of(Path::new(&directory), child));
                let is_taken = is_named && listing.kind.is_none_or(|kind| kind == entry || entry == Entry::Uncertain);
                let may_hold_more = matches!(entry, Entry::Directory | Entry::Uncertain) && !(prunes && is_taken);
                if listing.is_recursive && may_hold_more && child.kind != Kind::Link {
                    directories.push(path.clone());
                }
                found.extend(is_taken.then_some(path));
            }
            if self.cx.ends_walk(&root, visited, found.len(), span) {
                return None;
            }
        }
        found.sort();
        Some(found)
    }

    /// The objects of a value, with each listing of up to `limit` files replaced by them.
    pub(super) fn elements(&mut self, value: &Objects, limit: usize, span: Span) -> Objects {
        value.map(|item| {
            let Object::Files(listing) = item else { return item.clone().into() };
            let object = |path: &Value| {
                path.known().map(|path| if listing.is_text { Object::text(path) } else { Object::File(path.into()) })
            };
            let files: Option<Vec<_>> = self.expand(listing, false, span).iter().map(object).collect();
            files
                .filter(|files| files.len() <= limit)
                .map_or_else(|| item.clone().into(), |files| Objects::new(files, Shape::Some))
        })
    }
}
