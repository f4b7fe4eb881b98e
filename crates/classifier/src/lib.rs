//! A two-stage model classifier for an agent's tool calls.
