use serde::{Deserialize, Serialize};

/// Which of the classifier's denials goes to the user instead.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct DenialLimits {
    /// This one in a row, and each after it.
    pub in_a_row: u32,
    /// This one in a session, and each after it.
    pub in_session: u32,
}

impl Default for DenialLimits {
    fn default() -> Self {
        Self { in_a_row: 3, in_session: 20 }
    }
}

/// Counts the classifier's denials in a session.
#[derive(Clone, Copy, Debug, Default, Deserialize, Eq, PartialEq, Serialize)]
pub struct Denials {
    /// Since the last call that was let through.
    pub in_a_row: u32,
    /// In all.
    pub in_session: u32,
}

impl Denials {
    /// The counts after one more denial.
    #[must_use]
    pub fn denied(self) -> Self {
        Self { in_a_row: self.in_a_row.saturating_add(1), in_session: self.in_session.saturating_add(1) }
    }

    /// The counts after an allow, which ends the run.
    #[must_use]
    pub fn allowed(self) -> Self {
        Self { in_a_row: 0, ..self }
    }

    /// Names the limit that these counts have reached, if any.
    pub fn reached(self, limits: DenialLimits) -> Option<String> {
        if self.in_a_row >= limits.in_a_row {
            Some(format!("{} calls in a row were blocked", self.in_a_row))
        } else {
            (self.in_session >= limits.in_session)
                .then(|| format!("{} calls were blocked in this session", self.in_session))
        }
    }
}
