//! Follows a command's leading words to the entry of its subcommand.

use super::table::{Entry, Program, Route, matches};

/// The routes that the words so far leave open.
#[derive(Debug, Default)]
pub(super) struct Router<'a> {
    /// The programs whose routes have yet to be looked up by the first word.
    unopened: Vec<Program<'a>>,
    open: Vec<Progress<'a>>,
    /// Whether one route has matched every word so far without a wildcard.
    is_exact: bool,
}

#[derive(Clone, Copy, Debug)]
struct Progress<'a> {
    route: Route<'a>,
    /// How many characters matched without a wildcard: in the last word, then in all of them.
    score: (usize, usize),
    is_exact: bool,
}

impl<'a> Router<'a> {
    /// A router at the program's name, and the program's own entry if it has one. Earlier programs win ties.
    pub(super) fn new(mut programs: Vec<Program<'a>>) -> (Self, Option<Entry<'a>>) {
        let entry = programs.iter().find_map(|program| program.routes("").first().map(Route::entry));
        programs.retain(|program| program.has_subcommands());
        (Self { unopened: programs, open: Vec::new(), is_exact: true }, entry)
    }

    pub(super) fn is_open(&self) -> bool {
        !self.unopened.is_empty() || !self.open.is_empty()
    }

    pub(super) fn is_exact(&self) -> bool {
        self.is_exact
    }

    pub(super) fn close(&mut self) {
        *self = Self::default();
    }

    /// Takes the next word, and returns the entry that it leads to, if any.
    pub(super) fn advance(&mut self, word: &str) -> Option<Entry<'a>> {
        for program in self.unopened.drain(..) {
            let keys = [word, "*"].into_iter().filter(|key| !key.is_empty() && !key.contains(['\t', '\n']));
            let routes = keys.flat_map(|key| program.routes(key));
            self.open.extend(routes.map(|route| Progress { route, score: (0, 0), is_exact: true }));
        }
        for mut progress in std::mem::take(&mut self.open) {
            if let Some(rest) = progress.route.words.strip_prefix("** ") {
                progress.is_exact = false;
                self.open.push(progress);
                progress.route.words = rest;
            }
            let (patterns, rest) = progress.route.words.split_once(' ').unwrap_or((progress.route.words, ""));
            let Some(pattern) = patterns.split('|').find(|pattern| matches(pattern, word)) else { continue };
            let literal = pattern.bytes().filter(|&byte| byte != b'*').count() + usize::from(pattern == word);
            progress.route.words = rest;
            progress.score = (literal, progress.score.1 + literal);
            progress.is_exact &= pattern == word;
            self.open.push(progress);
        }
        self.is_exact = self.open.iter().any(|progress| progress.is_exact);
        let entry = self.take_finished()?;
        // In `gcloud compute instances delete list`, `list` names an instance.
        if entry.base.effects.or(entry.base.operands).or(entry.handler).is_some() {
            self.open.retain(|progress| !progress.route.words.starts_with("** "));
        }
        Some(entry)
    }

    fn take_finished(&mut self) -> Option<Entry<'a>> {
        let finished = self.open.iter().filter(|progress| progress.route.words.is_empty());
        let entry = finished.rev().max_by_key(|progress| progress.score).map(|progress| progress.route.entry());
        self.open.retain(|progress| !progress.route.words.is_empty());
        entry
    }
}
