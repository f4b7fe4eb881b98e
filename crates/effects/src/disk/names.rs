//! Matches paths against lists of names.
//!
//! A list is one string of entries that white space separates; `␣` stands for a space inside an entry.

use std::path::Path;

use automode_core::is_listed;
use memchr::{memchr_iter, memmem};

use super::platform::common_spelling;

/// A path in lower case, with forward slashes and a slash at each end.
pub(super) struct Folded {
    text: String,
    /// Where the last name starts.
    name: usize,
}

impl Folded {
    pub(super) fn new(path: &Path) -> Self {
        let spelling = common_spelling(&path.to_string_lossy());
        Self::of(if spelling.contains(' ') { spelling.replace(' ', "␣") } else { spelling })
    }

    fn of(text: String) -> Self {
        Self { name: text.trim_end_matches('/').rfind('/').map_or(0, |slash| slash + 1), text }
    }

    /// Whether the path is, or lies below, `base`.
    pub(super) fn starts_with(&self, base: &Self) -> bool {
        self.text.starts_with(&base.text)
    }

    /// The part of the path below `base`.
    pub(super) fn below(&self, base: &Self) -> Option<Self> {
        Some(Self::of(format!("/{}", self.text.strip_prefix(&base.text)?)))
    }

    pub(super) fn as_str(&self) -> &str {
        self.text.trim_matches('/')
    }

    pub(super) fn name(&self) -> &str {
        &self.text[self.name..self.text.len() - 1]
    }

    pub(super) fn extension(&self) -> &str {
        self.name().rsplit_once('.').map_or("", |(_, extension)| extension)
    }

    /// The parts of the name between its dots, dashes and underscores.
    pub(super) fn words(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.name().split(['.', '-', '_', '␣']).filter(|word| !word.is_empty())
    }

    pub(super) fn has_word(&self, list: &str) -> bool {
        self.words().any(|word| is_listed(list, word))
    }

    pub(super) fn is_named(&self, list: &str) -> bool {
        is_listed(list, self.name())
    }

    pub(super) fn has_extension(&self, list: &str) -> bool {
        is_listed(list, self.extension())
    }

    /// Whether the path is, or lies below, a listed run of components such as `.config/gh`.
    pub(super) fn passes_through(&self, list: &str) -> bool {
        // A search asks this of thousands of paths, so the list is searched for each name, and not gone through.
        let (list, path) = (list.as_bytes(), self.text.as_bytes());
        memchr_iter(b'/', path).zip(memchr_iter(b'/', path).skip(1)).any(|(before, after)| {
            let starts = memmem::find_iter(list, &path[before + 1..after]);
            starts.filter(|&at| at == 0 || list[at - 1].is_ascii_whitespace()).any(|at| {
                let entry = list[at..].split(u8::is_ascii_whitespace).next().unwrap_or_default();
                path[before + 1..].strip_prefix(entry).is_some_and(|rest| rest.starts_with(b"/"))
            })
        })
    }

    /// Whether the path is, or lies below, a listed path from the root.
    pub(super) fn is_under(&self, list: &str) -> bool {
        list.split_ascii_whitespace()
            .any(|entry| self.text[1..].strip_prefix(entry).is_some_and(|rest| rest.starts_with('/')))
    }

    /// Whether the path is the directory part of a listed entry: `.github` leads to `.github/workflows`.
    pub(super) fn leads_to(&self, list: &str) -> bool {
        list.split_ascii_whitespace().any(|entry| {
            entry
                .match_indices('/')
                .any(|(at, _)| self.text.strip_suffix(&entry[..=at]).is_some_and(|head| head.ends_with('/')))
        })
    }
}
