//! Joints through the public API, against formulas.
#![allow(clippy::disallowed_types)]

mod carrying;
mod changes;
mod determinism;
mod input;
mod motion;
mod motors;
mod rigs;
#[path = "../behaviour/support.rs"]
#[allow(dead_code, reason = "shared with the other test binaries")]
mod support;
