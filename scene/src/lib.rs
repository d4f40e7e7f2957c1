//! Scene files and built-in scenes for Isostep.
//!
//! A [`Scene`] is read from TOML or JSON or made by a [`Builtin`]. A
//! [`Simulation`] builds its world, plays its commands and answers its queries. [`import`] reads
//! meshes and terrain, with or without a scene.
//!
//! ```
//! use isostep_scene::{Scene, Simulation};
//!
//! let scene = Scene::builtin("pile", Some(50))?;
//! let mut simulation = Simulation::new(&scene)?;
//! simulation.world_mut().set_threads(2)?;
//! for _ in 0..scene.frames() {
//!     simulation.step()?;
//! }
//! println!("{}", simulation.world().hash());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![forbid(unsafe_code)]

mod answers;
mod building;
mod builtin;
mod description;
mod error;
mod file;
pub mod import;
mod place;
mod scene;
mod shared;
mod simulation;
mod spelling;
mod text;

pub use answers::Answer;
pub use builtin::Builtin;
// The benchmarks read these, to give other engines the same scenes.
#[doc(hidden)]
pub use description::{
    Agent, Body, Character, Door, Geometry, Joint, Kind, ParticleSet, Shape, Sheet,
};
pub use error::Error;
pub use file::Format;
pub use scene::Scene;
#[doc(hidden)]
pub use shared::Shared;
pub use simulation::Simulation;
