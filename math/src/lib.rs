//! Exact fixed-point and software-defined float math for deterministic simulation.
//!
//! Every result has the same bits on every target and in every build profile, so game logic that
//! uses this crate can run in lockstep beside the Isostep engine.
//!
//! ```
//! use isostep_math::{Angle, Direction, Distance, Position, Rotation, Seconds, Speed, fixed64};
//!
//! let aim = Rotation::from_axis_angle(Direction::Y, Angle::from_degrees(fixed64!(90)));
//! let velocity = (aim * Direction::X) * Speed::new(fixed64!(12));
//! let shell = Position::ORIGIN + velocity * Seconds::new(fixed64!(0.5));
//! assert_eq!(shell.to_f64(), [0.0, 0.0, -6.0]);
//! assert_eq!((shell - Position::ORIGIN).length(), Distance::new(fixed64!(6)));
//! ```
//!
//! | For | Use |
//! |---|---|
//! | Plain numbers | [`Fixed32`], [`Fixed64`], [`Fixed128`], [`Float32`] |
//! | Numbers with units | [`Position`], [`Offset`], [`Velocity`], [`Angle`], [`Mass`] and so on |
//! | Placement | [`Rotation`], [`Pose`], [`Aabb`], [`Matrix3`] |
//! | Taking `f32`, `f64`, glam or mint values in | [`Number`], [`Vector`], [`Quaternion`] |
//! | Several values at once | [`Fixed32x4`], [`Fixed64x4`], [`lanes`] |
//! | Chance | [`Random`] |
//!
//! Fixed point rounds half up and never wraps: an operator panics on overflow, in release builds
//! too. Arithmetic that you do in `f32` or `f64` before passing a value in is outside the promise.
//!
//! # Units
//!
//! Only operators that mean something exist. A velocity and a time can move a position:
//!
//! ```
//! # use isostep_math::*;
//! let _ = Position::ORIGIN + Velocity::ZERO * Seconds::ZERO;
//! let _ = Velocity::ZERO + Force::ZERO * Seconds::ZERO / Mass::new(Float32::ONE);
//! ```
//!
//! A velocity alone cannot:
//!
//! ```compile_fail,E0308
//! # use isostep_math::*;
//! let _ = Position::ORIGIN + Velocity::ZERO;
//! ```
//!
//! Two points have no sum:
//!
//! ```compile_fail,E0308
//! # use isostep_math::*;
//! let _ = Position::ORIGIN + Position::ORIGIN;
//! ```
//!
//! A force is not an impulse:
//!
//! ```compile_fail,E0308
//! # use isostep_math::*;
//! let _ = Impulse::ZERO + Force::ZERO;
//! ```
//!
//! The sum of two directions is not a direction:
//!
//! ```compile_fail,E0369
//! # use isostep_math::*;
//! let _ = Direction::X + Direction::Y;
//! ```
//!
//! Sharing a format does not make two quantities alike:
//!
//! ```compile_fail,E0308
//! # use isostep_math::*;
//! let _ = Distance::ZERO < Speed::ZERO;
//! ```
//!
//! # Features
//!
//! No feature changes a result.
//!
//! | Feature | Effect |
//! |---|---|
//! | `std` (default) | Hardware square roots and AVX2 detection. Without it the crate is `no_std` |
//! | `soft-float` | [`Float32`] uses the integer code in [`soft`] for everything |
//! | `serde` | Saves and loads values by their raw bits |
//! | `glam`, `mint` | Conversions to and from their vectors and quaternions |
//! | `bytemuck` | Nothing more: plain-data types are always `Pod` |
#![no_std]
#![deny(unsafe_code)]

#[cfg(any(feature = "std", test))]
extern crate std;

mod aabb;
mod binary;
mod environment;
mod fixed;
mod float32;
mod functions;
mod input;
mod interop;
pub mod lanes;
mod matrix;
mod pose;
mod quantity;
mod random;
mod root;
mod rotation;
mod rounding;
mod scale;
pub mod soft;

pub use aabb::Aabb;
pub use environment::float_environment_is_standard;
pub use fixed::{Fixed32, Fixed32x4, Fixed64, Fixed64x4, Fixed128};
pub use float32::Float32;
pub use input::{Number, NumberError, Quaternion, Vector};
pub use matrix::Matrix3;
pub use pose::Pose;
pub use quantity::{
    Angle, AngularImpulse, AngularVelocity, Compliance, Direction, Displacement, Distance, Force,
    Impulse, Inertia, Length, Mass, Offset, Position, Seconds, Speed, Torque, Velocity,
};
pub use random::Random;
pub use rotation::Rotation;
