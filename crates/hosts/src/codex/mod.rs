//! Codex.

mod hook;
mod rules;
mod setup;
mod starlark;
mod tools;
mod transcript;

pub(crate) use hook::parse;
pub(crate) use rules::rules;
pub(crate) use setup::{inspect, steps};
pub(crate) use transcript::{SIGNS, read_line, root_transcript};
