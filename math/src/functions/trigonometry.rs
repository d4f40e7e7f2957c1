//! The circular functions of an [`Angle`] and their inverses.

use super::{inverse_factorials, inverse_odds, polynomial, times};
use crate::root::nearest_root;
use crate::rounding::{checked_i64, divide_i128, in_range, product, shift_i64, shift_i128};
use crate::{Angle, Fixed32, Fixed64};

/// π with 61 fraction bits, which is also π/2 with 62.
const PI: i64 = 0x6487_ed51_10b4_611a;
/// 2/π with 128 fraction bits.
const QUARTERS_PER_RADIAN: u128 = 0xa2f9_836e_4e44_1529_fc27_57d1_f534_ddc1;
/// π/180 with 68 fraction bits.
const RADIANS_PER_DEGREE: i64 = 0x477d_1a89_4a74_e457;
/// 180/π with 57 fraction bits.
const DEGREES_PER_RADIAN: i64 = 0x7297_7069_8f07_dee2;

// Up to π/4, the first terms left out are under 2^-63.
const SINE: [i64; 9] = inverse_factorials(1, 2);
const COSINE: [i64; 10] = inverse_factorials(0, 2);
// Up to 5/12, the first term left out is under 2^-46.
const ARCTANGENT: [i64; 16] = inverse_odds();

/// The angle `magnitude * 2^-fraction_bits`, less whole turns, in quarter turns with 96 fraction
/// bits.
#[inline]
fn quarter_turns(magnitude: u64, fraction_bits: u32) -> u128 {
    let magnitude = u128::from(magnitude);
    let high = magnitude * (QUARTERS_PER_RADIAN >> 64);
    let low = magnitude * u128::from(QUARTERS_PER_RADIAN as u64);
    ((high + (low >> 64)) >> (fraction_bits - 32)) % (4 << 96)
}

/// The sine and cosine of `raw * 2^-fraction_bits`, with 62 fraction bits. There must be at least
/// 32.
#[inline]
pub(crate) fn sin_cos(raw: i64, fraction_bits: u32) -> (i64, i64) {
    let quarters = quarter_turns(raw.unsigned_abs(), fraction_bits);
    // Read as signed, the fraction is the distance from the nearest quarter turn.
    let x = shift_i128(product((quarters >> 32) as i64, PI), 64) as i64;
    let minus_square = -times(x, x);
    let (sin, cos) = (times(x, polynomial(&SINE, minus_square)), polynomial(&COSINE, minus_square));
    let (sin, cos) = match ((quarters + (1 << 95)) >> 96) % 4 {
        0 => (sin, cos),
        1 => (cos, -sin),
        2 => (-sin, -cos),
        _ => (-cos, sin),
    };
    (if raw < 0 { -sin } else { sin }, cos)
}

/// The angle of the point `(x, y)`, from -π to π with 61 fraction bits. The origin gives zero.
#[inline]
pub(crate) fn atan2(y: i64, x: i64) -> i64 {
    let (rise, run) = (i128::from(y.unsigned_abs()), i128::from(x.unsigned_abs()));
    let (small, large) = (rise.min(run), rise.max(run));
    if large == 0 {
        return 0;
    }
    // 5/12 is close to tan(π/8). Past it, measuring from the diagonal keeps the series short.
    let (base, numerator, denominator) = if 12 * small > 5 * large {
        (PI / 4, small - large, small + large)
    } else {
        (0, small, large)
    };
    let t = divide_i128(numerator << 62, denominator) as i64;
    let in_octant = base + times(t, polynomial(&ARCTANGENT, -times(t, t))) / 2;
    let in_quadrant = if rise > run { PI / 2 - in_octant } else { in_octant };
    let in_half = if x < 0 { PI - in_quadrant } else { in_quadrant };
    if y < 0 { -in_half } else { in_half }
}

/// The two legs of a right triangle with a unit hypotenuse, given one, with 60 fraction bits.
#[inline]
fn legs(leg: Fixed32<30>) -> Option<(i64, i64)> {
    let leg = i64::from(leg.raw()) << 30;
    let other_squared = u128::try_from((1 << 120) - product(leg, leg)).ok()?;
    Some((leg, nearest_root(other_squared) as i64))
}

impl Angle {
    /// A quarter turn, to the nearest step.
    pub const QUARTER_TURN: Self = Self::from_precise(PI / 2);
    /// Half a turn, to the nearest step.
    pub const PI: Self = Self::from_precise(PI);
    /// A whole turn, to the nearest step.
    pub const TURN: Self = Self::from_raw(shift_i64(PI, 28));

    /// Rounds an angle with 61 fraction bits.
    #[inline]
    pub(crate) const fn from_precise(radians: i64) -> Self {
        Self::from_raw(shift_i64(radians, 29))
    }

    /// The angle of this many degrees.
    #[inline]
    pub const fn from_degrees(degrees: Fixed64<32>) -> Self {
        Self::from_raw(shift_i128(product(degrees.raw(), RADIANS_PER_DEGREE), 68) as i64)
    }

    /// The number of degrees. Panics beyond `2^31` degrees.
    #[inline]
    #[track_caller]
    pub const fn to_degrees(self) -> Fixed64<32> {
        Fixed64::from_raw(in_range(checked_i64(shift_i128(
            product(self.raw(), DEGREES_PER_RADIAN),
            57,
        ))))
    }

    /// The same direction as an angle from -π to π. True turns are taken off, not rounded ones.
    #[inline]
    pub fn wrapped(self) -> Self {
        // Read as signed, the top 64 of the 98 bits are half turns with 63 fraction bits.
        let half_turns = (quarter_turns(self.raw().unsigned_abs(), 32) >> 34) as i64;
        let wrapped = Self::from_raw(shift_i128(product(half_turns, PI), 92) as i64);
        // `PI` is rounded up, and would otherwise wrap to its negation.
        if self.raw().unsigned_abs() <= Self::PI.raw().unsigned_abs() {
            self
        } else if self.raw() < 0 {
            -wrapped
        } else {
            wrapped
        }
    }

    /// The sine and the cosine, each within 0.501 steps, for an angle of any size.
    ///
    /// ```
    /// use isostep_math::{Angle, fixed32, fixed64};
    ///
    /// let (sin, cos) = Angle::from_degrees(fixed64!(30)).sin_cos();
    /// assert_eq!((sin, cos), (fixed32!(0.5), fixed32!(0.866_025_403_8)));
    /// ```
    #[inline]
    pub fn sin_cos(self) -> (Fixed32<30>, Fixed32<30>) {
        let (sin, cos) = sin_cos(self.raw(), 32);
        let round = |value: i64| Fixed32::from_raw(shift_i64(value, 32) as i32);
        (round(sin), round(cos))
    }

    /// The sine, within 0.501 steps.
    #[inline]
    pub fn sin(self) -> Fixed32<30> {
        self.sin_cos().0
    }

    /// The cosine, within 0.501 steps.
    #[inline]
    pub fn cos(self) -> Fixed32<30> {
        self.sin_cos().1
    }

    /// The tangent, or `None` so near a pole that it does not fit.
    ///
    /// It is within half a step plus `(1 + tan²) * 2^-60`, so within one step up to 10,000.
    #[inline]
    pub fn tan(self) -> Option<Fixed64<32>> {
        let (sin, cos) = sin_cos(self.raw(), 32);
        Fixed64::<62>::from_raw(sin).checked_div_into(Fixed64::<62>::from_raw(cos))
    }

    /// The angle from -π/2 to π/2 with this sine, within 0.501 steps, or `None` beyond ±1.
    #[inline]
    pub fn asin(sine: Fixed32<30>) -> Option<Self> {
        legs(sine).map(|(sin, cos)| Self::from_precise(atan2(sin, cos)))
    }

    /// The angle from 0 to π with this cosine, within 0.501 steps, or `None` beyond ±1.
    #[inline]
    pub fn acos(cosine: Fixed32<30>) -> Option<Self> {
        legs(cosine).map(|(cos, sin)| Self::from_precise(atan2(sin, cos)))
    }

    /// The angle from -π to π of the point `(x, y)`, within 0.501 steps. The origin gives zero.
    ///
    /// It takes [`Fixed32`] or [`Fixed64`] values of any one format.
    #[inline]
    pub fn atan2<const F: u32, T: Into<Fixed64<F>>>(y: T, x: T) -> Self {
        Self::from_precise(atan2(y.into().raw(), x.into().raw()))
    }
}
