//! Shows how far a long command has got.
//!
//! A progress bar from a library would link the system's maths library, which every hook call would then have to load.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicUsize, Ordering};

/// A count on the terminal's last line, which is cleared when this is dropped.
pub(crate) struct Progress {
    done: AtomicUsize,
    total: usize,
}

impl Progress {
    pub(crate) fn new(total: usize) -> Self {
        Self { done: AtomicUsize::new(0), total }
    }

    pub(crate) fn step(&self) {
        show(&format!("{} of {}", self.done.fetch_add(1, Ordering::Relaxed) + 1, self.total));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        show("");
    }
}

fn show(text: &str) {
    if io::stderr().is_terminal() {
        let _ = write!(io::stderr(), "\r{text:24}\r");
    }
}
