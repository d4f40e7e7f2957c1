//! Exact fixed-point and software-defined float math for deterministic simulation.
#![no_std]
#![deny(unsafe_code)]

#[cfg(any(feature = "std", test))]
extern crate std;

mod aabb;
mod binary;
mod environment;
mod fixed;
mod float32;
mod input;

mod pose;
mod quantity;
mod random;
mod rotation;
mod rounding;
mod scale;
pub mod soft;

pub use aabb::Aabb;
pub use environment::float_environment_is_standard;
pub use fixed::{Fixed32, Fixed64};
pub use float32::Float32;
pub use input::{Number, NumberError, Quaternion, Vector};
pub use pose::Pose;
pub use quantity::{
    AngularVelocity, Direction, Displacement, Distance, Length, Offset, Position, Velocity,
};
pub use random::Random;
pub use rotation::Rotation;
