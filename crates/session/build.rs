//! Compiles the data files into constant tables.

fn main() {}
