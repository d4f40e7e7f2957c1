//! Four fixed-point lanes against the scalars.

use crate::support::{config, raw_i32, raw_i64};
use isostep_math::{Fixed32, Fixed32x4, Fixed64, Fixed64x4};
use proptest::array::uniform4;
use proptest::prelude::*;
use std::array::from_fn;

/// All four values, if no lane failed.
fn all<T>(lane: impl Fn(usize) -> Option<T>) -> Option<[T; 4]> {
    Some([lane(0)?, lane(1)?, lane(2)?, lane(3)?])
}

macro_rules! properties {
    ($module:ident, $four:ident, $scalar:ident, $values:expr) => {
        mod $module {
            use super::*;

            proptest! {
                #![proptest_config(config(4000))]

                #[test]
                fn each_lane_equals_the_scalar(a in uniform4($values), b in uniform4($values)) {
                    let (a, b) = (a.map($scalar::<20>::from_raw), b.map($scalar::<20>::from_raw));
                    let (x, y) = ($four::new(a), $four::new(b));
                    let lanes = |result: Option<$four<20>>| result.map($four::to_array);
                    assert_eq!(lanes(x.checked_add(y)), all(|i| a[i].checked_add(b[i])));
                    assert_eq!(lanes(x.checked_sub(y)), all(|i| a[i].checked_sub(b[i])));
                    assert_eq!(lanes(x.checked_mul_into(y)), all(|i| a[i].checked_mul(b[i])));
                    assert_eq!(lanes(x.checked_div_into(y)), all(|i| a[i].checked_div(b[i])));
                    assert_eq!(lanes(x.checked_sqrt()), all(|i| a[i].checked_sqrt()));
                    assert_eq!(
                        x.saturating_add(y).to_array(), from_fn(|i| a[i].saturating_add(b[i]))
                    );
                    assert_eq!(
                        x.saturating_sub(y).to_array(), from_fn(|i| a[i].saturating_sub(b[i]))
                    );
                    assert_eq!(
                        x.saturating_mul_into(y).to_array(), from_fn(|i| a[i].saturating_mul(b[i]))
                    );
                    assert_eq!(x.min(y).to_array(), from_fn(|i| a[i].min(b[i])));
                    assert_eq!(x.max(y).to_array(), from_fn(|i| a[i].max(b[i])));
                    let less: u32 = (0..4).map(|i| u32::from(a[i] < b[i]) << i).sum();
                    assert_eq!(x.less_bits(y), less);
                }
            }

            #[test]
            fn operators_do_ordinary_arithmetic() {
                let x = $four::<20>::new([1, -2, 4, 8].map($scalar::from_int));
                let two = $four::splat($scalar::from_int(2));
                let result = -(x * x + two) / x - two;
                assert_eq!(result.to_array().map($scalar::to_f64), [-5.0, 1.0, -6.5, -10.25]);
            }

            #[test]
            #[should_panic(expected = "out of range")]
            fn one_overflowing_lane_panics() {
                let zero = $scalar::<20>::ZERO;
                let _ = -$four::new([zero, zero, $scalar::MIN, zero]);
            }
        }
    };
}

properties!(narrow, Fixed32x4, Fixed32, raw_i32());
properties!(wide, Fixed64x4, Fixed64, raw_i64());
