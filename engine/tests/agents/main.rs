//! Crowd agents through the public API, against formulas and brute force.
#![allow(clippy::disallowed_types)]

mod bodies;
mod changes;
mod characters;
mod crowds;
mod determinism;
mod ground;
mod input;
mod measure;
#[path = "../behaviour/support.rs"]
#[allow(dead_code, reason = "shared with the other test binaries")]
mod support;
mod walls;
