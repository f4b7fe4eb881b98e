//! The program tables: their examples, their format and the entries that users add.

mod examples;
mod outcome;
