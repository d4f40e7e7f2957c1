//! Clusters and distance fields, against formulas and brute force.
#![allow(clippy::disallowed_types)]

mod baked;
mod cluster;
mod contacts;
#[path = "../common/draw.rs"]
mod draw;
mod sampled;
mod support;
