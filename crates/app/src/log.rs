//! Past verdicts.
