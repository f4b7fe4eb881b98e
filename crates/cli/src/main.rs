//! Decides whether a coding agent's tool call may run without asking its user.

fn main() {}
