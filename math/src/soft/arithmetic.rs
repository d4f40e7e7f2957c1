//! The five rounded operations. Each settles its special cases, forms the exact result (or enough
//! of it, with a sticky bit) in 64 bits, and rounds once.

use super::format::{INFINITY, NAN, SIGN, is_nan, round, unpack};

/// `a + b`.
#[inline]
pub const fn add(a: u32, b: u32) -> u32 {
    let (large, small) = if a & !SIGN >= b & !SIGN { (a, b) } else { (b, a) };
    if large & !SIGN >= INFINITY {
        return if is_nan(large) || large ^ small == SIGN { NAN } else { large };
    }
    if small & !SIGN == 0 {
        return if large & !SIGN == 0 { a & b } else { large };
    }
    if a ^ b == SIGN {
        return 0;
    }
    let (large_significand, large_exponent) = unpack(large);
    let (small_significand, small_exponent) = unpack(small);
    let gap = large_exponent - small_exponent;
    if gap > 25 {
        // Under a quarter of the last place, which is too little even just below a power of two.
        return large;
    }
    let aligned = large_significand << gap;
    let sum =
        if (a ^ b) & SIGN == 0 { aligned + small_significand } else { aligned - small_significand };
    round(large & SIGN, sum, small_exponent)
}

/// `a - b`.
#[inline]
pub const fn sub(a: u32, b: u32) -> u32 {
    add(a, b ^ SIGN)
}

/// `a * b`.
#[inline]
pub const fn mul(a: u32, b: u32) -> u32 {
    let sign = (a ^ b) & SIGN;
    match (a & !SIGN, b & !SIGN) {
        (1..INFINITY, 1..INFINITY) => {
            let ((a, a_exponent), (b, b_exponent)) = (unpack(a), unpack(b));
            round(sign, a * b, a_exponent + b_exponent)
        }
        (0..INFINITY, 0..INFINITY) => sign,
        (1..=INFINITY, 1..=INFINITY) => sign | INFINITY,
        _ => NAN,
    }
}

/// `a / b`.
#[inline]
pub const fn div(a: u32, b: u32) -> u32 {
    let sign = (a ^ b) & SIGN;
    match (a & !SIGN, b & !SIGN) {
        (1..INFINITY, 1..INFINITY) => {
            let ((a, a_exponent), (b, b_exponent)) = (unpack(a), unpack(b));
            let numerator = a << 30;
            let inexact = !numerator.is_multiple_of(b);
            round(sign, (numerator / b) | inexact as u64, a_exponent - b_exponent - 30)
        }
        (0..INFINITY, 1..=INFINITY) => sign,
        (1..=INFINITY, 0..INFINITY) => sign | INFINITY,
        _ => NAN,
    }
}

/// The square root. That of `-0` is `-0`.
#[inline]
pub const fn sqrt(a: u32) -> u32 {
    match a {
        1..INFINITY => {
            let (significand, exponent) = unpack(a);
            let shift = 30 + (exponent & 1);
            let square = significand << shift;
            let root = square.isqrt();
            round(0, root | (root * root != square) as u64, (exponent - shift) / 2)
        }
        0 | SIGN | INFINITY => a,
        _ => NAN,
    }
}
