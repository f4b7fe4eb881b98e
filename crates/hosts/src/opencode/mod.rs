//! OpenCode, which has no command hooks: a plugin passes its events on, with what it knows about the session.

mod hook;
mod rules;
mod setup;
mod tools;
mod transcript;

pub(crate) use hook::parse;
pub(crate) use rules::rules;
pub(crate) use setup::{inspect, steps};
pub(crate) use transcript::read_line;
