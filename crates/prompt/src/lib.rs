//! The classifier's prompt templates and rule slots.
