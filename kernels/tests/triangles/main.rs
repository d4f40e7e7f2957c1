//! Meshes, height fields and the merging of patches, against formulas and brute force.
#![allow(clippy::disallowed_types)]

mod building;
mod casts;
#[path = "../common/draw.rs"]
mod draw;
mod fast;
mod flat;
mod merging;
mod queries;
mod rays;
mod segments;
mod shaped;
mod support;
