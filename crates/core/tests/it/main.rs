//! The vocabulary, through its public interface.
#![cfg(test)]

mod actions;
mod counters;
mod rules;
mod secrets;

use proptest::test_runner::{Config, RngSeed};

fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
