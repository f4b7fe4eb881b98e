//! Stores a session's events, verdicts and approvals.
