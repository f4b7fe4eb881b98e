//! Claude Code. Its tools' names and fields are the canonical ones.

mod hook;
mod rules;
mod setup;
mod transcript;

pub(crate) use hook::parse;
pub(crate) use rules::rules;
pub(crate) use setup::{inspect, steps};
pub(crate) use transcript::{SIGNS, read_line};
