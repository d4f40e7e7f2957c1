//! Hulls, mass properties and broad phases against formulas and brute force.
#![allow(clippy::disallowed_types, reason = "the independent answers are in binary64")]

mod broad;
#[path = "../common/draw.rs"]
mod draw;
mod enclosed;
mod hulls;
mod public;
mod support;
mod valid;
