use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::Timestamp;

/// Spares each call a time-out while the model's provider is down.
///
/// Three failures in a row open it. It then admits one trial request every 30 seconds, until one succeeds.
#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, PartialEq, Serialize)]
pub struct Breaker {
    failures: u32,
    last_attempt: Timestamp,
}

impl Breaker {
    const THRESHOLD: u32 = 3;
    const PAUSE: Duration = Duration::from_secs(30);

    /// Whether a request may go out now. Admitting a trial holds back the next one.
    pub fn admit(&mut self, now: Timestamp) -> bool {
        if !self.is_open() {
            return true;
        }
        // A clock that was set back must not keep the breaker open until it catches up.
        let is_due = now < self.last_attempt || now.since(self.last_attempt) >= Self::PAUSE;
        if is_due {
            self.last_attempt = now;
        }
        is_due
    }

    /// Notes that the provider answered.
    pub fn succeed(&mut self) {
        *self = Self::default();
    }

    /// Notes that the provider failed or timed out.
    pub fn fail(&mut self, now: Timestamp) {
        *self = Self { failures: self.failures.saturating_add(1), last_attempt: now };
    }

    /// Whether requests are being held back.
    pub fn is_open(&self) -> bool {
        self.failures >= Self::THRESHOLD
    }
}
