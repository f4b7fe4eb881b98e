//! How much time, text and stack one analysis may take.

use std::time::{Duration, Instant};

use automode_core::{Effect, EffectKind, Span, Target};

use super::Context;

const MAX_EFFECTS: usize = 10_000;
/// Each branch copies the variables, so that their number multiplies the work.
const MAX_VARIABLES: usize = 1000;
/// The most text that all the expansions and writes of a call may come to.
const MAX_BYTES: usize = 8 << 20;
const MAX_TIME: Duration = Duration::from_secs(2);

/// The longest value or output that is kept.
pub(crate) const MAX_TEXT_BYTES: usize = 256 << 10;
/// The nesting up to which any thread's stack will do. Asking for the stack's size is slow.
pub(crate) const SHALLOW: usize = 6;

pub(super) struct Budget {
    pub(super) began: Instant,
    spent_bytes: usize,
    most_variables: usize,
    pub(super) is_exhausted: bool,
}

impl Budget {
    pub(super) fn new() -> Self {
        Self { began: Instant::now(), spent_bytes: 0, most_variables: 0, is_exhausted: false }
    }
}

impl Context<'_> {
    /// Whether a limit of time or size is passed, which it reports once. Every loop over input must check it.
    pub(crate) fn is_exhausted(&mut self, span: Span) -> bool {
        if self.budget.is_exhausted {
            return true;
        }
        let limit = if self.analysis.effects.len().max(self.analysis.commands.len()) >= MAX_EFFECTS {
            format!("{MAX_EFFECTS} commands or effects")
        } else if self.budget.spent_bytes > MAX_BYTES {
            format!("{} MiB of expanded text", MAX_BYTES >> 20)
        } else if self.budget.most_variables > MAX_VARIABLES {
            format!("{MAX_VARIABLES} variables and functions")
        } else if self.is_overdue() {
            format!("{} seconds of analysis", MAX_TIME.as_secs())
        } else {
            return false;
        };
        self.budget.is_exhausted = true;
        let target = Target::Limit(format!("the call passes the limit of {limit}"));
        self.analysis.effects.push(Effect { kind: EffectKind::Unknown, target, site: self.site(span) });
        true
    }

    /// Whether the next effect would be dropped, so that looking at the disk for it is wasted.
    pub(super) fn is_overdue(&self) -> bool {
        self.budget.is_exhausted || self.budget.began.elapsed() > MAX_TIME
    }

    /// Counts text that the analysis has made, towards the limit that [`is_exhausted`](Self::is_exhausted) checks.
    pub(crate) fn spend(&mut self, bytes: usize) {
        self.budget.spent_bytes += bytes;
    }

    /// Like [`spend`](Self::spend), for the number of variables and functions that a shell holds at once.
    pub(crate) fn hold_variables(&mut self, count: usize) {
        self.budget.most_variables = self.budget.most_variables.max(count);
    }

    /// Reports that input is past a stated limit, as a clause: `the command is over the limit of 128 KiB`.
    pub(crate) fn past_limit(&mut self, what: impl Into<String>, span: Span) {
        self.emit(EffectKind::Unknown, Target::Limit(what.into()), span);
    }
}

/// Does `work`, which lies `depth` levels deep in a recursion, with stack to spare.
pub(crate) fn with_stack<T>(depth: usize, work: impl FnOnce() -> T) -> T {
    if depth > SHALLOW { stacker::maybe_grow(1 << 20, 8 << 20, work) } else { work() }
}
