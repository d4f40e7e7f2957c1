//! Fixed point, quantities and geometry against exact integers and `f64` formulas.

mod boxes;
mod decimal;
mod fixed;
mod fixed_lanes;
mod functions;
mod golden;
mod input;
mod interop;
mod matrices;
mod quantities;
mod random;
mod rotations;
mod support;
mod vectors;
