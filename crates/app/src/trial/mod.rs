//! What is needed to try a policy out on calls that are not live: a scratch disk, a judge, and some arithmetic.

mod judge;
mod offline;
mod playback;
mod rate;
mod scratch;
mod script;
mod traffic;

use std::num::NonZero;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fs, panic, thread};

pub use judge::{Judge, Question};
pub use playback::Playback;
pub use rate::Rate;
pub use scratch::{GitState, Layout, Scratch};
pub use script::{Entry, Script, ToolUse};
use serde::de::DeserializeOwned;
pub use traffic::{Estimate, Meter, Traffic};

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
pub fn in_parallel<T: Sync, R: Send>(items: &[T], jobs: NonZero<usize>, work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    /// As much as the hook's main thread has.
    const STACK: usize = 8 << 20;
    let next = AtomicUsize::new(0);
    let drain = || {
        let take = || Some(next.fetch_add(1, Ordering::Relaxed)).and_then(|index| Some((index, items.get(index)?)));
        std::iter::from_fn(take).map(|(index, item)| (index, work(item))).collect::<Vec<_>>()
    };
    let mut results = thread::scope(|scope| {
        // This thread works too, so one that the system will not start costs only time.
        let spawn = |_| thread::Builder::new().stack_size(STACK).spawn_scoped(scope, drain).ok();
        let others: Vec<_> = (1..jobs.get().min(items.len())).filter_map(spawn).collect();
        let mut results = drain();
        for other in others {
            results.extend(other.join().unwrap_or_else(|payload| panic::resume_unwind(payload)));
        }
        results
    });
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}
