//! Gemini CLI.

mod hook;
mod rules;
mod tools;
mod transcript;

pub(crate) use hook::parse;
pub(crate) use rules::rules;
pub(crate) use transcript::{project_of, read_line};
