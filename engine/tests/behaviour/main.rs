//! The engine through its public API, against formulas. One binary, so that it links once.
#![allow(clippy::disallowed_types)]

mod bounce;
mod changes;
mod determinism;
mod events;
mod flight;
mod floors;
mod friction;
mod input;
mod islands;
mod mass;
mod meshes;
mod sleep;
mod stacks;
mod support;
