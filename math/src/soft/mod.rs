//! IEEE-754 binary32 in integer code. This is the definition of [`Float32`](crate::Float32): the
//! hardware is used only for operations on which it gives the same bits.
//!
//! Operands and results are bit patterns. Rounding is to nearest, ties to even; subnormals are
//! kept; every NaN result is [`NAN`]. Nothing here reads or changes the thread's float environment.
//!
//! ```
//! use isostep_math::soft;
//!
//! assert_eq!(soft::add(0.1f32.to_bits(), 0.2f32.to_bits()), 0x3e99_999a);
//! assert_eq!(soft::sqrt((-1.0f32).to_bits()), soft::NAN);
//! ```

mod arithmetic;
mod convert;
mod format;

pub use arithmetic::{add, div, mul, sqrt, sub};
pub use convert::{from_i64, round_to_i32, round_to_i64};
pub use format::{NAN, classify, compare};

pub(crate) use format::{INFINITY, SIGN, round, shift_ties_even};
