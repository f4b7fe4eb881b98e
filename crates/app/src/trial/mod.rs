//! What is needed to try a policy out on calls that are not live: a scratch disk, a judge, and some arithmetic.

mod judge;
mod offline;
mod playback;
mod rate;
mod scratch;
mod script;
mod traffic;

use std::fs;
use std::num::NonZero;
use std::path::Path;

pub use judge::{Judge, Question};
pub use playback::Playback;
pub use rate::Rate;
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;
pub use scratch::{GitState, Layout, Scratch};
pub use script::{Entry, Script, ToolUse};
use serde::de::DeserializeOwned;
use traffic::Meter;
pub use traffic::{Estimate, Traffic};

use crate::Error;

/// Reads a file with one JSON value a line. Each value comes with its place, as `file:line`.
pub fn read_lines<T: DeserializeOwned>(path: &Path) -> Result<Vec<(String, T)>, Error> {
    let bytes = fs::read(path).map_err(Error::file(path))?;
    parse_lines(&path.display().to_string(), &encoding_rs::UTF_8.decode(&bytes).0)
}

pub(crate) fn parse_lines<T: DeserializeOwned>(name: &str, text: &str) -> Result<Vec<(String, T)>, Error> {
    let parse = |(line, number): (&str, usize)| {
        let place = format!("{name}:{number}");
        match serde_json::from_str(line) {
            Ok(value) => Ok((place, value)),
            Err(error) => Err(Error::Config { place, problem: error.to_string().replace("line 1 column", "column") }),
        }
    };
    text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()).map(parse).collect()
}

/// Applies `work` to each item on up to `jobs` threads, and returns the results in the items' order.
pub fn in_parallel<T: Sync, R: Send>(
    items: &[T],
    jobs: NonZero<usize>,
    work: impl Fn(&T) -> R + Sync,
) -> Result<Vec<R>, Error> {
    /// As much as the hook's main thread has.
    const STACK: usize = 8 << 20;
    let pool = ThreadPoolBuilder::new().num_threads(jobs.get().min(items.len()).max(1)).stack_size(STACK).build();
    let pool = pool.map_err(|error| Error::Refused(format!("cannot start {jobs} jobs: {error}")))?;
    Ok(pool.install(|| items.par_iter().with_max_len(1).map(&work).collect()))
}
