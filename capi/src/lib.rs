//! The C interface of Isostep. `include/isostep.h` is made from this source, docs and all.
//!
//! A pointer to one thing is an `Option` of a reference here, so null is an error and not undefined.
//! The functions that take lists are `unsafe`, and share one rule: a list's pointer leads to as many
//! items as its count says, which nothing else changes during the call.
#![allow(clippy::missing_safety_doc, reason = "it is the same for all, and is given above")]

mod agents;
mod bodies;
mod characters;
mod events;
mod geometry;
mod joints;
mod lists;
mod poses;
mod queries;
mod shapes;
mod snapshots;
mod status;
mod values;
mod world;
