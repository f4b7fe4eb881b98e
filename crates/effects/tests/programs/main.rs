//! The program tables: their examples, their format and the entries that users add.

mod custom;
mod details;
mod examples;
mod format;
mod outcome;
mod robustness;
