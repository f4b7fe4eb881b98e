//! How far globs and searches go through the disk.

use std::path::Path;
use std::time::Duration;

use automode_core::Span;

use super::Context;
use crate::Unlisted;

/// The most files that a glob or a search names one by one.
pub(crate) const MAX_MATCHES: usize = 1000;
/// The most directory entries that a glob or a search looks at.
pub(crate) const MAX_VISITED: usize = 500_000;
/// As many are looked at wherever they lie, and however slow the disk is.
const ALWAYS_VISITED: usize = 20_000;
/// This leaves the rest of the analysis time to judge the directory as a whole.
const MAX_TIME: Duration = Duration::from_millis(1500);

/// When the call runs, and so what today's disk says of its globs and searches.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Tense {
    Ahead,
    /// It has run, so what it deleted is no longer there to be found.
    Past,
    /// It has run, and every glob and search stands for its whole directory.
    PastInOutline,
}

impl Context<'_> {
    /// Whether a walk from `root` is to be made at all.
    pub(crate) fn begins_walk(&mut self, root: &Path) -> bool {
        if self.tense == Tense::PastInOutline {
            self.leave_unlisted(root, "a call in the past is only outlined".to_owned());
        }
        self.tense != Tense::PastInOutline
    }

    /// Whether a walk from `root` that has come so far must stop, in which case the limit is noted.
    pub(crate) fn ends_walk(&mut self, root: &Path, visited: usize, matches: usize, span: Span) -> bool {
        let limit = if matches > MAX_MATCHES {
            format!("{MAX_MATCHES} matches")
        } else if visited > MAX_VISITED {
            format!("{MAX_VISITED} entries")
        } else if visited > ALWAYS_VISITED && !self.is_own(root) {
            format!("{ALWAYS_VISITED} entries outside the project")
        } else if visited > ALWAYS_VISITED && self.budget.began.elapsed() > MAX_TIME {
            format!("{} seconds", MAX_TIME.as_secs_f32())
        } else {
            return self.is_exhausted(span);
        };
        self.leave_unlisted(root, format!("the search for files passes the limit of {limit}"));
        true
    }

    /// Whether a real path lies in the project or a temp directory, and does not hold the home.
    pub(crate) fn is_own(&self, path: &Path) -> bool {
        (path.starts_with(self.workspace.project()) || self.is_in_temp(path))
            && !self.workspace.home().starts_with(path)
    }

    fn leave_unlisted(&mut self, directory: &Path, cause: String) {
        if self.analysis.unlisted.iter().all(|known| known.directory != directory) {
            self.analysis.unlisted.push(Unlisted { directory: directory.to_owned(), cause });
        }
    }
}
