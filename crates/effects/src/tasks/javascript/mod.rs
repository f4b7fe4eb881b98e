//! JavaScript's package managers and task runners.

pub(crate) mod browser;
pub(crate) mod deno;
pub(crate) mod managers;
pub(crate) mod monorepo;
mod packages;
pub(crate) mod parallel;
