//! Trigonometry, exponentials and logarithms in integer code.
//!
//! Each function reduces its argument with a constant of at least 96 bits or an exact identity,
//! sums a Taylor series with 62 fraction bits, and rounds once. The series are longer than a fitted
//! polynomial would be, but their coefficients are plain reciprocals that anyone can check.

mod exponential;
pub(crate) mod trigonometry;

use crate::rounding::product;

/// One, with the 62 fraction bits that the series work in.
const ONE: i64 = 1 << 62;

#[inline(always)]
const fn times(a: i64, b: i64) -> i64 {
    ((product(a, b) + (1 << 61)) >> 62) as i64
}

/// The polynomial with these coefficients, lowest power first.
#[inline(always)]
fn polynomial<const N: usize>(coefficients: &[i64; N], x: i64) -> i64 {
    coefficients.iter().rev().fold(0, |sum, coefficient| coefficient + times(sum, x))
}

/// `1/first!`, `1/(first + stride)!` and so on.
const fn inverse_factorials<const N: usize>(first: usize, stride: usize) -> [i64; N] {
    let mut coefficients = [0; N];
    let (mut n, mut factorial, mut i) = (0, 1, 0);
    while i < N {
        while n < first + i * stride {
            n += 1;
            factorial *= n as i64;
        }
        coefficients[i] = (ONE + factorial / 2) / factorial;
        i += 1;
    }
    coefficients
}

/// `1`, `1/3`, `1/5` and so on.
const fn inverse_odds<const N: usize>() -> [i64; N] {
    let mut coefficients = [0; N];
    let mut i = 0;
    while i < N {
        coefficients[i] = (ONE + i as i64) / (2 * i as i64 + 1);
        i += 1;
    }
    coefficients
}
