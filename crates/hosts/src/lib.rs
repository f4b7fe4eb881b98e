//! Hook formats, transcript readers and installers for coding agents.
