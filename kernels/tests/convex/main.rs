//! Convex shapes against formulas and brute force in binary64.
#![allow(clippy::disallowed_types)]

mod bodies;
mod casts;
mod contacts;
mod distances;
mod extremes;
mod mass;
mod points;
mod rays;
mod resting;
