//! The state of a git repository, read without running any program.
