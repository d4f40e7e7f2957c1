//! Loom models of the shipping executor, driven through its public API.
//!
//! Run them with `cargo test -p isostep-loom-tests`. Each model names how many preemptions it
//! explores; `LOOM_MAX_PREEMPTIONS` overrides that for a deeper run.

mod graphs;
mod helpers;
mod latest;
mod loops;
mod support;
