//! The arithmetic of an Isostep step, as functions over slices.
//!
//! Nothing here knows of worlds, threads or clocks. The crate is internal to Isostep: its items
//! may change in any release.
#![forbid(unsafe_code)]

#[macro_use]
mod macros;

pub mod body;
pub mod bounds;
pub mod broad;
pub mod character;
pub mod contact;
pub mod convert;
pub mod convex;
pub mod crowd;
pub mod form;
pub mod hull;
pub mod mass;
pub mod narrow;
pub mod particle;
pub mod polyhedron;
pub mod shape;
pub mod solver;
pub mod sweep;
pub mod target;
pub mod tree;
pub mod triangles;
pub mod volume;
