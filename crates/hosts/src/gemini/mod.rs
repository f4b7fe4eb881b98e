//! Gemini CLI.

mod hook;
mod rules;
mod setup;
mod tools;
mod transcript;

pub(crate) use hook::parse;
pub(crate) use rules::rules;
pub(crate) use setup::{inspect, steps};
pub(crate) use transcript::{project_of, read_line};
