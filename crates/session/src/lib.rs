//! Folds an agent session's events into the facts that a gate needs.
