//! A deterministic 3D physics engine: the same world and the same calls give the same bits on any
//! thread count, CPU and platform.
//!
//! ```
//! use isostep::{BodyDef, Event, Rules, ShapeDef, World};
//!
//! let mut world = World::new(Rules::default())?;
//! let floor = world.add_body(BodyDef::fixed().at([0, -1, 0]))?;
//! world.add_shape(floor, ShapeDef::cuboid([50, 1, 50]))?;
//! let ball = world.add_body(BodyDef::dynamic().at([0, 5, 0]))?;
//! world.add_shape(ball, ShapeDef::sphere(0.5))?;
//!
//! world.set_threads(4)?; // Any count gives the same bits.
//! while !matches!(world.events(), [Event::ContactBegin { .. }]) {
//!     world.step()?;
//! }
//! let [_, height, _] = world.body(ball)?.position().to_f64();
//! assert!(height < 0.6);
//! # Ok::<(), isostep::Error>(())
//! ```
//!
//! | For | Start at |
//! |---|---|
//! | Bodies and shapes | [`World`], [`Rules`], [`BodyDef`], [`ShapeDef`], [`Event`] |
//! | Joints, cloth and rope | [`JointDef`], [`ParticleSetDef`] |
//! | Players and crowds | [`CharacterDef`], [`AgentDef`] |
//! | Rays, casts and overlaps | [`Query`], [`CollisionWorld`] |
//! | A game loop, and drawing | [`Runner`], [`AsyncRunner`], [`World::interpolate`], [`ShapeView`] |
//! | Rollback, saving and replays | [`Checkpoint`], [`Snapshot`], [`Command`], [`Recorder`], [`Replay`] |
//!
//! A `…Def` describes something, an `…Id` names it once it is added, and a view such as [`Body`] reads
//! it. Arguments take plain numbers and arrays. Results are the exact types of [`math`], whose
//! `to_f64` gives plain numbers back.
//!
//! Units are metres, kilograms, seconds and radians. A call that returns an error has changed
//! nothing.
#![forbid(unsafe_code)]

mod agents;
mod characters;
mod codec;
mod collision;
mod command;
mod dynamics;
mod error;
mod events;
mod hash;
mod ids;
mod input;
mod particles;
mod poses;
mod replay;
mod rules;
mod runner;
#[cfg(feature = "serde")]
mod serialization;
mod shards;
mod snapshot;
mod step;
mod tracked;
mod tuning;
mod world;

pub use agents::AgentDef;
pub use characters::{Character, CharacterController, CharacterDef, Ground};
pub use collision::{
    Cluster, CollisionWorld, Combine, Contact, Filter, Geometry, HeightField, Hit, Hull, Material,
    Mesh, Query, Sdf, ShapeDef, ShapeView, Triangles,
};
pub use command::{Applied, Command};
pub use dynamics::{Axes, BodyDef, BodyKind, JointDef, JointKind, MassDef, Motor};
pub use error::Error;
pub use events::{Event, Quantity};
pub use hash::{SIMULATION_VERSION, StateHash};
pub use ids::{BodyId, JointId, ParticleId, ShapeId};
pub use isostep_math as math;
pub use isostep_schedule::{NodeTrace, Span, Trace, rayon};
pub use particles::{LinkDef, ParticleDef, ParticleSetDef};
pub use poses::{Poses, Transform};
pub use replay::{Recorder, Replay};
pub use rules::Rules;
pub use runner::{AsyncDef, AsyncRunner, PoseReader, Published, Reply, Runner, StepReport};
pub use snapshot::{Delta, Diff, Difference, Snapshot};
pub use step::Counters;
pub use tuning::{BroadPhase, Tuning};
pub use world::{Agent, Body, Checkpoint, IdMap, Island, Joint, ParticleSet, World};
