//! A small agent loop that embeds the gate.

fn main() {}
