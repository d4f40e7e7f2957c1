//! Carriers for numbers on their way in. Making one never fails, so a builder can accept anything
//! and report a bad value later, with the name of its field.
//!
//! Conversions out of a carrier read its bits in integer code. Equal inputs give equal results on
//! every target and in every float environment.

mod number;
mod vector;

pub use number::{Number, NumberError};
pub use vector::{Quaternion, Vector};
