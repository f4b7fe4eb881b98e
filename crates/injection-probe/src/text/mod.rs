//! Normalising: from raw bytes to words, whatever escapes, encodings and look-alike letters they are written in.

pub(crate) mod encoded;
pub(crate) mod escape;
pub(crate) mod fold;
pub(crate) mod gap;
mod signs;
mod words;

pub(crate) use words::{Token, Words};
