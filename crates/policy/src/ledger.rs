use std::sync::{Mutex, PoisonError};

use automode_core::{Breaker, Digest};

/// What a gate shares with other sessions, and perhaps with other processes.
pub trait Ledger: Send + Sync {
    /// Uses up the user's approval of the call with this [`seal`](automode_core::Record::seal), if there is one.
    fn spend_approval(&self, seal: &Digest) -> bool;

    /// Gives `change` the provider's breaker, and keeps what it makes of it.
    fn update_breaker(&self, change: &mut dyn FnMut(&mut Breaker));
}

/// For a gate that lives as long as its agent, and asks its user directly.
#[derive(Default)]
pub(crate) struct InMemory(Mutex<Breaker>);

impl Ledger for InMemory {
    fn spend_approval(&self, _: &Digest) -> bool {
        false
    }

    fn update_breaker(&self, change: &mut dyn FnMut(&mut Breaker)) {
        change(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner));
    }
}
