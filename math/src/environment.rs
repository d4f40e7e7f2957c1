//! Detects a thread whose float unit has been set to give other bits than IEEE-754's defaults.

use crate::float32::SOFT;
use core::hint::black_box;

/// Whether hardware floats on this thread round to nearest-even and keep subnormals.
///
/// Audio code, some drivers and libraries built with `-ffast-math` turn on flush-to-zero or
/// denormals-are-zero, and [`Float32`](crate::Float32) then gives other bits. The probe is four
/// additions, so it works on every target. It is always true under the `soft-float` feature.
#[inline]
pub fn float_environment_is_standard() -> bool {
    if SOFT {
        return true;
    }
    // Additions, because many x86 cores take a slow microcode path to multiply a subnormal.
    let sum =
        |a: u32, b: u32| (f32::from_bits(black_box(a)) + f32::from_bits(black_box(b))).to_bits();
    const ONE: u32 = 0x3f80_0000;
    const HALF_A_PLACE: u32 = 0x3380_0000;
    const LEAST_NORMAL: u32 = 0x0080_0000;
    const NEGATIVE: u32 = 0x8000_0000;

    let tie_falls_to_even = sum(ONE, HALF_A_PLACE) == ONE;
    let tie_rises_to_even = sum(ONE + 1, HALF_A_PLACE) == ONE + 2;
    let reads_subnormals = sum(LEAST_NORMAL, 1) == LEAST_NORMAL + 1;
    let writes_subnormals = sum(LEAST_NORMAL + 1, NEGATIVE | LEAST_NORMAL) == 1;
    tie_falls_to_even & tie_rises_to_even & reads_subnormals & writes_subnormals
}
