//! Drops old calls when a session outgrows the model.

/// How many bytes a transcript may take.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct Budget {
    /// The most for everything together.
    pub total: usize,
    /// The most for earlier tool calls.
    pub calls: usize,
}

impl Default for Budget {
    /// No limit.
    fn default() -> Self {
        Self { total: usize::MAX, calls: usize::MAX }
    }
}

/// What may never be cut does not fit the budget.
#[derive(Clone, Copy, Debug, Eq, PartialEq, thiserror::Error)]
#[error("the user's messages, the instructions and the action take {needed} bytes, and there is room for {room}")]
pub struct TooLong {
    /// The bytes that they take.
    pub needed: usize,
    /// The budget's total.
    pub room: usize,
}

/// Room for the entry that says how much was dropped.
const NOTICE: usize = 64;

impl Budget {
    /// The room that is left once the parts that are never cut are in.
    pub(crate) fn spare(self, needed: usize) -> Result<usize, TooLong> {
        let needed = needed + NOTICE;
        self.total.checked_sub(needed).ok_or(TooLong { needed, room: self.total })
    }

    /// How many bytes of the oldest calls to drop, out of `calls`.
    ///
    /// Each change of this number rewrites the request from its first call on, which loses the provider's cache. So it
    /// moves in large steps, and an action of ordinary size has no say in it.
    pub(crate) fn excess(self, kept: usize, calls: usize, action: usize) -> usize {
        let reserved = action.max(self.total / 8);
        let room = self.calls.min(self.total.saturating_sub(kept + reserved + NOTICE));
        let step = 1 << (room / 2).max(1).ilog2();
        calls.saturating_sub(room).next_multiple_of(step)
    }
}
