//! The chores, run as a developer runs them.
#![cfg(test)]

mod sessions;
