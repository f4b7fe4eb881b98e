//! What git commands do.
