//! Particles, rope and cloth through the public API, against formulas and brute force.
#![allow(clippy::disallowed_types)]

mod changes;
mod cloth;
mod determinism;
mod input;
mod loose;
mod measure;
mod rope;
#[path = "../behaviour/support.rs"]
#[allow(dead_code, reason = "shared with the other test binaries")]
mod support;
