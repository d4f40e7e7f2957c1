//! Queries through the public API, against formulas and brute force.
#![allow(clippy::disallowed_types, reason = "the independent answers are in binary64")]

mod batches;
mod changes;
mod choosing;
mod far;
mod input;
mod shapes;
mod support;
mod surfaces;
mod zoo;
