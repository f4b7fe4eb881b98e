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

    /// The room for earlier calls. An action of ordinary size has no say in it, so that it seldom changes.
    pub(crate) fn room_for_calls(self, kept: usize, action: usize) -> usize {
        let reserved = action.max(self.total / 8);
        self.calls.min(self.total.saturating_sub(kept + reserved + NOTICE))
    }
}

/// How many of the oldest of `count` lines to drop, so that the rest fit in `room`. `sizes` begins with the newest,
/// and is read no further than fits.
///
/// Each change of this number rewrites the request from its first call on, which loses the provider's cache. So of all
/// the numbers that leave the room between half full and full, the roundest is taken: it stays the same for longest.
pub(crate) fn lines_to_drop(count: usize, sizes: impl Iterator<Item = usize>, room: usize) -> usize {
    let (mut used, mut least, mut most) = (0, count, count);
    for (older, size) in (0..count).rev().zip(sizes) {
        used += size;
        if used > room {
            break;
        }
        least = older;
        if used <= room / 2 {
            most = older;
        }
    }
    (least..=most).max_by_key(|number| number.trailing_zeros()).unwrap_or(count)
}
