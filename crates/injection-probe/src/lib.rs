//! Finds instructions injected into tool output.
