//! Matches paths against lists of names.
//!
//! A list is one string of entries that white space separates; `␣` stands for a space inside an entry.

use std::path::Path;

use automode_core::is_listed;

use super::platform::common_spelling;

/// A path in lower case, with forward slashes and a slash at each end.
pub(super) struct Folded(String);

impl Folded {
    pub(super) fn new(path: &Path) -> Self {
        let spelling = common_spelling(&path.to_string_lossy());
        Self(if spelling.contains(' ') { spelling.replace(' ', "␣") } else { spelling })
    }

    /// Whether the path is, or lies below, `base`.
    pub(super) fn starts_with(&self, base: &Self) -> bool {
        self.0.starts_with(&base.0)
    }

    /// The part of the path below `base`.
    pub(super) fn below(&self, base: &Self) -> Option<Self> {
        Some(Self(format!("/{}", self.0.strip_prefix(&base.0)?)))
    }

    pub(super) fn as_str(&self) -> &str {
        self.0.trim_matches('/')
    }

    pub(super) fn name(&self) -> &str {
        self.as_str().rsplit('/').next().unwrap_or_default()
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
        list.split_ascii_whitespace().any(|entry| {
            let is_whole = |at: usize| self.0[..at].ends_with('/') && self.0[at + entry.len()..].starts_with('/');
            self.0.contains(entry) && self.0.match_indices(entry).any(|(at, _)| is_whole(at))
        })
    }

    /// Whether the path is, or lies below, a listed path from the root.
    pub(super) fn is_under(&self, list: &str) -> bool {
        list.split_ascii_whitespace()
            .any(|entry| self.0[1..].strip_prefix(entry).is_some_and(|rest| rest.starts_with('/')))
    }

    /// Whether the path is the directory part of a listed entry: `.github` leads to `.github/workflows`.
    pub(super) fn leads_to(&self, list: &str) -> bool {
        list.split_ascii_whitespace().any(|entry| {
            entry
                .match_indices('/')
                .any(|(at, _)| self.0.strip_suffix(&entry[..=at]).is_some_and(|head| head.ends_with('/')))
        })
    }
}
