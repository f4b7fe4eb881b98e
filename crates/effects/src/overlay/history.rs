//! Which changes a branch has surely made.

use std::rc::Rc;

const BITS: usize = u64::BITS as usize;

/// A set of changes, with one bit for each place in their order. Every branch copies and joins it.
#[derive(Clone, Debug, Default)]
pub(crate) struct History(Rc<Vec<u64>>);

impl History {
    /// Keeps what `other` has made too.
    pub(crate) fn join(&mut self, other: &Self) {
        if self.0 != other.0 {
            self.0 = Rc::new(self.0.iter().zip(other.0.iter()).map(|(ours, theirs)| ours & theirs).collect());
        }
    }

    pub(super) fn has(&self, id: usize) -> bool {
        self.0.get(id / BITS).is_some_and(|bits| bits >> (id % BITS) & 1 == 1)
    }

    pub(super) fn add(&mut self, id: usize) {
        let bits = Rc::make_mut(&mut self.0);
        bits.resize(bits.len().max(id / BITS + 1), 0);
        bits[id / BITS] |= 1 << (id % BITS);
    }
}
