//! One type for each physical quantity, with only the operators that mean something.
//!
//! Lengths, times and speeds are fixed point, so they are as exact far from the origin as near it.
//! Masses and forces span too many powers of ten for that, and are [`Float32`](crate::Float32).

mod dynamics;
mod geometry;
mod kinematics;
mod operators;
mod scalar;
mod vector;

pub use dynamics::{AngularImpulse, Force, Impulse, Inertia, Mass, Torque};
pub use scalar::{Angle, Compliance, Distance, Length, Seconds, Speed};
pub use vector::{AngularVelocity, Direction, Displacement, Offset, Position, Velocity};
