//! The real clients against a scripted model, each set up by `automode install`. `.ci/clients test` runs these.
//!
//! A call that is let through really runs, in a scratch home, so every scripted call is harmless.
#![cfg(test)]
#![cfg(target_os = "linux")]

mod classifier;
mod drive;
mod every_host;
