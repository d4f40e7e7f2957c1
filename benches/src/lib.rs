//! Benchmarks of Isostep and its comparison with other engines.
//!
//! A [`Trial`] runs one built-in scene on one [`Engine`] and measures it. The `compare` binary
//! gives each trial a process of its own. Box3D and Rapier are built only with the `peers` feature.

#![cfg_attr(not(feature = "peers"), forbid(unsafe_code))]
#![deny(unsafe_code)]

pub mod agents;
mod ball_joint;
pub mod characters;
mod engines;
mod judge;
mod mixes;
mod pose;
mod rays;
mod snapshots;
mod trial;
mod upkeep;

pub use engines::Engine;
pub use judge::{Penetration, Stretch};
pub use mixes::MIXES;
pub use rays::{RAY_SCENES, Range, Volley};
pub use snapshots::{Lap, Rollback, Stored};
pub use trial::{Measurement, SCENES, Trial};
pub use upkeep::{Burden, Upkeep};

/// The milliseconds that some work takes, and its result.
fn timed<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = std::time::Instant::now();
    let result = work();
    (1000.0 * start.elapsed().as_secs_f64(), result)
}

/// Runs the README's example, from a crate that is never packaged without it.
#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Readme;
