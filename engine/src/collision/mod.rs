//! Shapes and the search for pairs of them. Nothing here imports dynamics.

mod colliders;
mod def;
mod forest;
mod pairs;
mod proxies;

pub(crate) use colliders::{Collider, Colliders, Owner};
pub(crate) use def::Shape;
pub use def::{Filter, ShapeDef};
pub(crate) use pairs::{Candidate, Pairs};
pub(crate) use proxies::{Move, Proxies, Proxy};
