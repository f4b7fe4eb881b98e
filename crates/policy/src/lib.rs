//! The gate that decides whether a coding agent's tool call may run.
