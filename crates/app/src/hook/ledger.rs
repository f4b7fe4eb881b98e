use automode_core::{Breaker, Digest, Timestamp};
use automode_journal::Store;
use automode_policy::Ledger;

/// Approvals and the provider's breaker, shared by all of a user's hook processes.
pub(super) struct StoredLedger {
    pub(super) store: Store,
    /// Tells providers apart, so that one that is down does not hold up another.
    pub(super) provider: String,
}

impl Ledger for StoredLedger {
    fn spend_approval(&self, seal: &Digest) -> bool {
        self.store
            .spend(seal, Timestamp::now())
            .inspect_err(|error| tracing::warn!(%error, "cannot use an approval"))
            .unwrap_or(false)
    }

    /// Without its breaker a call only waits longer, so a failure here is no reason to fail the call.
    fn update_breaker(&self, change: &mut dyn FnMut(&mut Breaker)) {
        let name = format!("breaker-{}", Digest::of(&self.provider).short());
        if let Err(error) = self.store.update(&name, change) {
            tracing::warn!(%error, "cannot use the provider's breaker");
        }
    }
}
