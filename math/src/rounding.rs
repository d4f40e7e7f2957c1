//! The integer steps that every fixed-point operation is made of: shifts and quotients,
//! each rounded once. A tie goes towards positive infinity ("half up").
//!
//! A result too large for the working width saturates. Callers work at twice the width they return,
//! so a saturated value is still out of their range and has the right sign.

macro_rules! steps {
    ($shift:ident, $divide:ident, $signed:ty, $unsigned:ty) => {
        /// `value / 2^right`, rounded half up. A negative `right` multiplies.
        #[inline(always)]
        pub(crate) const fn $shift(value: $signed, right: i32) -> $signed {
            if right >= <$signed>::BITS as i32 || value == 0 {
                0
            } else if right > 0 {
                // Adding the dropped bit afterwards cannot overflow, as adding a half first could.
                (value >> right) + ((value >> (right - 1)) & 1)
            } else if -right < <$signed>::BITS as i32 && (value << -right) >> -right == value {
                value << -right
            } else if value < 0 {
                <$signed>::MIN
            } else {
                <$signed>::MAX
            }
        }

        /// `numerator / denominator`, rounded half up. Panics if the denominator is zero.
        #[inline]
        pub(crate) const fn $divide(numerator: $signed, denominator: $signed) -> $signed {
            let (n, d) = (numerator.unsigned_abs(), denominator.unsigned_abs());
            let quotient = n / d;
            let remainder = n - quotient * d;
            if (numerator < 0) != (denominator < 0) {
                ((quotient + (remainder > d - remainder) as $unsigned) as $signed).wrapping_neg()
            } else {
                (0 as $signed)
                    .saturating_add_unsigned(quotient + (remainder >= d - remainder) as $unsigned)
            }
        }
    };
}

steps!(shift_i64, divide_i64, i64, u64);
steps!(shift_i128, divide_i128, i128, u128);

macro_rules! narrowing {
    ($checked:ident, $saturating:ident, $wide:ty, $narrow:ty) => {
        /// The same value in half the width, if it fits.
        #[inline(always)]
        pub(crate) const fn $checked(value: $wide) -> Option<$narrow> {
            if value as $narrow as $wide == value { Some(value as $narrow) } else { None }
        }

        /// The nearest value in half the width.
        #[inline(always)]
        pub(crate) const fn $saturating(value: $wide) -> $narrow {
            match $checked(value) {
                Some(narrow) => narrow,
                None if value < 0 => <$narrow>::MIN,
                None => <$narrow>::MAX,
            }
        }
    };
}

narrowing!(checked_i32, saturating_i32, i64, i32);
narrowing!(checked_i64, saturating_i64, i128, i64);

/// The exact product, in one widening multiplication.
#[inline(always)]
pub(crate) const fn product(a: i64, b: i64) -> i128 {
    a as i128 * b as i128
}

/// Unwraps the result of a checked operation on behalf of its plain form.
#[inline(always)]
#[track_caller]
pub(crate) const fn in_range<T: Copy>(result: Option<T>) -> T {
    match result {
        Some(value) => value,
        None => out_of_range(),
    }
}

#[cold]
#[inline(never)]
#[track_caller]
const fn out_of_range() -> ! {
    panic!("fixed-point result is out of range or undefined")
}
