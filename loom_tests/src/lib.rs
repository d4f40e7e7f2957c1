//! Loom models of the Isostep executor.
