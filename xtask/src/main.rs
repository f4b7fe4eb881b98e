//! Fixtures, benchmarks and packaging.

fn main() {}
