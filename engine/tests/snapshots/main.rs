//! Snapshots, checkpoints, merging and replays, through the public API.
#![allow(clippy::disallowed_types)]

mod cases;
mod churn;
mod differences;
mod fuzz;
mod geometry;
mod merging;
mod refusals;
mod replays;
mod serialization;
#[path = "../behaviour/support.rs"]
#[allow(dead_code)]
mod support;
mod zoo;
