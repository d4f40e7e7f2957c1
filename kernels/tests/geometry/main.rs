//! The geometric kernels against independent answers in binary64.
#![allow(clippy::disallowed_types, reason = "the independent answers are in binary64")]

mod bounds;
#[path = "../common/draw.rs"]
mod draw;
mod mass;
mod narrow;
mod support;
mod tree;
