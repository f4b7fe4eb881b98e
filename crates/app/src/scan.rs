//! Scans files for injected instructions.
