//! Shapes, the search for pairs of them, and queries. Nothing here imports dynamics.

mod colliders;
mod def;
mod forest;
mod geometry;
mod grove;
mod index;
mod lazy;
mod library;
mod material;
mod pairs;
mod path;
mod proxies;
mod query;
mod sensors;
mod setters;
mod shape;
mod touching;
mod world;

pub(crate) use colliders::{CAPACITY, Collider, Colliders, Owner};
pub use def::{Filter, ShapeDef};
pub(crate) use geometry::Shared;
pub use geometry::{Cluster, HeightField, Hull, Mesh, Sdf};
pub(crate) use index::Index;
pub(crate) use library::{GeometryName, Library};
pub use material::{Combine, Material};
pub(crate) use material::{combined, mean_friction};
pub use pairs::BroadPhase;
pub(crate) use pairs::{Candidate, Pairs};
pub(crate) use proxies::{Move, Proxies, Proxy, coarse};
pub use query::{Hit, Query};
pub(crate) use sensors::Sensors;
pub(crate) use setters::shape_setters;
pub(crate) use shape::Shape;
pub use touching::Contact;
pub use world::CollisionWorld;
