//! Claude Code. Its tools' names and fields are the canonical ones.

mod hook;
mod rules;
mod transcript;

pub(crate) use hook::parse;
pub(crate) use rules::rules;
pub(crate) use transcript::{SIGNS, read_line};
