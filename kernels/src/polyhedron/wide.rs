//! 256-bit sums. A second moment is a product of five lengths, each of up to 40 bits.

use std::ops::{Add, AddAssign, Neg};

use isostep_math::Float32;

/// A signed integer in two's complement.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Wide {
    high: i128,
    low: u128,
}

impl Wide {
    pub const ZERO: Self = Self { high: 0, low: 0 };

    /// For factors below 2^126.
    #[inline]
    pub fn product(a: i128, b: i128) -> Self {
        let halves = |value: i128| (value >> 64, i128::from(value as u64));
        let ((a_high, a_low), (b_high, b_low)) = (halves(a), halves(b));
        let middle = a_high * b_low + a_low * b_high;
        Self { high: a_high * b_high, low: a_low as u128 * b_low as u128 }
            + Self { high: middle >> 64, low: (middle as u128) << 64 }
    }

    pub fn signum(self) -> i32 {
        if self.high < 0 { -1 } else { i32::from(self != Self::ZERO) }
    }

    /// The length of the magnitude.
    fn bits(self) -> i32 {
        match if self.high < 0 { -self } else { self } {
            Self { high: 0, low } => 128 - low.leading_zeros() as i32,
            Self { high, .. } => 256 - high.leading_zeros() as i32,
        }
    }

    /// `self / 2^right` rounded down, which must fit.
    fn shifted(self, right: i32) -> i128 {
        match right {
            ..=0 => (self.low << -right) as i128,
            1..128 => self.high << (128 - right) | (self.low >> right) as i128,
            _ => self.high >> (right - 128),
        }
    }

    /// The nearest integer to `self / divisor`, half up, unless it is beyond about 2^60. The
    /// divisor is positive.
    pub fn rounded_over(self, divisor: Self) -> Option<i64> {
        if self.bits() > divisor.bits() + 60 {
            return None;
        }
        let right = (self.bits().max(divisor.bits()) - 124).max(0);
        let (dividend, divisor) = (self.shifted(right), divisor.shifted(right));
        Some((2 * dividend + divisor).div_euclid(2 * divisor) as i64)
    }

    /// `self / divisor × 2^exponent`, as zero where it would be too small for a normal float. The
    /// divisor is positive.
    pub fn over(self, divisor: Self, exponent: i32) -> Float32 {
        /// The quotient is worked out to this many bits, give or take one.
        const BITS: i32 = 60;
        let power = |exponent: i32| Float32::from_bits(((127 + exponent.min(126)) as u32) << 23);
        let exponent = exponent + self.bits() - divisor.bits();
        if self == Self::ZERO || exponent < -120 {
            return Float32::ZERO;
        }
        let quotient =
            self.shifted(self.bits() - 2 * BITS) / divisor.shifted(divisor.bits() - BITS);
        Float32::from_i64(quotient as i64) * power(-BITS) * power(exponent)
    }
}

impl From<i128> for Wide {
    #[inline]
    fn from(value: i128) -> Self {
        Self { high: value >> 127, low: value as u128 }
    }
}

impl Add for Wide {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        let (low, carry) = self.low.overflowing_add(other.low);
        Self { high: self.high + other.high + i128::from(carry), low }
    }
}

impl AddAssign for Wide {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Neg for Wide {
    type Output = Self;
    fn neg(self) -> Self {
        Self { high: !self.high, low: !self.low } + Self::from(1)
    }
}
