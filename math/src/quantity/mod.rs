//! One type for each physical quantity, with only the operators that mean something.

mod scalar;
mod vector;

pub use scalar::{Distance, Length};
pub use vector::{AngularVelocity, Direction, Displacement, Offset, Position, Velocity};
