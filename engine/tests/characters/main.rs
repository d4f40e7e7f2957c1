//! Characters, judged against formulas and brute force.
#![allow(clippy::disallowed_types)]

mod alone;
mod as_body;
mod bodies;
mod crowds;
mod determinism;
mod flight;
mod input;
mod platforms;
mod recovery;
mod rubble;
mod slopes;
mod steps;
mod support;
mod walls;
