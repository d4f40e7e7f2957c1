//! Fixed-point arithmetic against unbounded integers.

use crate::support::{big, config, fit, half_up, nearest_root, raw_i32, raw_i64};
use isostep_math::{Fixed32, Fixed64, Fixed128};
use num_bigint::BigInt;
use proptest::prelude::*;

macro_rules! properties {
    ($module:ident, $fixed:ident, $raw:ty, $values:expr, $top:literal) => {
        mod $module {
            use super::*;

            fn clamp(exact: BigInt) -> $raw {
                fit(exact.clamp(big(<$raw>::MIN), big(<$raw>::MAX))).unwrap()
            }

            fn check_mixed<const F: u32, const G: u32, const R: u32>(a: $raw, b: $raw) {
                let (x, y) = ($fixed::<F>::from_raw(a), $fixed::<G>::from_raw(b));
                let product = half_up((big(a) * b) << R, big(1) << (F + G));
                assert_eq!(x.checked_mul_into::<R, G>(y).map($fixed::raw), fit(product.clone()));
                assert_eq!(x.saturating_mul_into::<R, G>(y).raw(), clamp(product));

                let rescaled = half_up(big(a) << R, big(1) << F);
                assert_eq!(x.checked_rescale::<R>().map($fixed::raw), fit(rescaled.clone()));
                assert_eq!(x.saturating_rescale::<R>().raw(), clamp(rescaled));

                let quotient = (b != 0).then(|| half_up(big(a) << (R + G), big(b) << F));
                let checked = x.checked_div_into::<R, G>(y);
                assert_eq!(checked.map($fixed::raw), quotient.clone().and_then(fit));
                if let Some(quotient) = quotient {
                    assert_eq!(x.saturating_div_into::<R, G>(y).raw(), clamp(quotient));
                }
            }

            fn check_single<const F: u32>(a: $raw) {
                let (x, one) = ($fixed::<F>::from_raw(a), big(1) << F);
                let root = (a >= 0).then(|| nearest_root(big(a) << F, big(1)));
                assert_eq!(x.checked_sqrt().map(|root| big(root.raw())), root);
                assert_eq!(big(x.round_to_int()), half_up(big(a), one.clone()));
                assert_eq!(big(x.floor_to_int()), big(a) >> F);
                assert_eq!(big(x.ceil_to_int()), -(-big(a) >> F));
                assert_eq!($fixed::<F>::checked_from_int(a).map($fixed::raw), fit(one * a));
                assert_eq!(x.to_f64(), a as f64 / (1u64 << F) as f64);
                assert_eq!(x.to_float32().to_f32(), a as f32 / (1u64 << F) as f32);
            }

            proptest! {
                #![proptest_config(config(4000))]

                #[test]
                fn products_and_quotients_round_half_up_in_any_format(a in $values, b in $values) {
                    check_mixed::<20, 20, 20>(a, b);
                    check_mixed::<20, 30, 20>(a, b);
                    check_mixed::<1, 0, 0>(a, b);
                    check_mixed::<0, 0, 0>(a, b);
                    check_mixed::<0, 0, $top>(a, b);
                    check_mixed::<0, $top, $top>(a, b);
                    check_mixed::<$top, 0, 0>(a, b);
                    check_mixed::<$top, $top, 0>(a, b);
                    check_mixed::<$top, $top, $top>(a, b);
                }

                #[test]
                fn roots_and_conversions_are_the_nearest_values(a in $values) {
                    check_single::<0>(a);
                    check_single::<1>(a);
                    check_single::<20>(a);
                    check_single::<$top>(a);
                }

                #[test]
                fn sums_are_exact_or_refused_or_clamped(a in $values, b in $values) {
                    let (x, y) = ($fixed::<20>::from_raw(a), $fixed::<20>::from_raw(b));
                    for (checked, saturated, exact) in [
                        (x.checked_add(y), x.saturating_add(y), big(a) + b),
                        (x.checked_sub(y), x.saturating_sub(y), big(a) - b),
                        (x.checked_neg(), x.saturating_neg(), -big(a)),
                        (x.checked_abs(), x.saturating_abs(), big(a).max(-big(a))),
                    ] {
                        assert_eq!(checked.map($fixed::raw), fit(exact.clone()));
                        assert_eq!(saturated.raw(), clamp(exact));
                    }
                }
            }

            #[test]
            fn operators_do_ordinary_arithmetic() {
                let whole = $fixed::<20>::from_int;
                let mut value = (whole(7) + whole(2)).sqrt() * -whole(5) / whole(2) - whole(1);
                assert_eq!(value.to_f64(), -8.5);
                value += whole(1);
                value *= whole(3);
                value -= whole(2);
                value /= whole(4);
                assert_eq!(value.abs().to_f64(), 6.125);
                assert_eq!(value.saturating_mul(whole(2)).saturating_div(whole(7)).to_f64(), -1.75);
            }

            #[test]
            #[cfg(panic = "unwind")]
            fn plain_forms_panic_instead_of_wrapping() {
                type Value = $fixed<20>;
                let overflows: [fn() -> Value; 9] = [
                    || Value::MAX + Value::EPSILON,
                    || Value::MIN - Value::EPSILON,
                    || Value::MAX * (Value::ONE + Value::EPSILON),
                    || Value::MIN / -Value::ONE,
                    || Value::ONE / Value::ZERO,
                    || -Value::MIN,
                    || Value::MIN.abs(),
                    || (-Value::EPSILON).sqrt(),
                    || Value::from_int(<$raw>::MAX),
                ];
                for (i, overflow) in overflows.into_iter().enumerate() {
                    assert!(std::panic::catch_unwind(overflow).is_err(), "case {i}");
                }
            }
        }
    };
}

properties!(narrow, Fixed32, i32, raw_i32(), 30);
properties!(wide, Fixed64, i64, raw_i64(), 62);

fn check_narrowing<const F: u32, const R: u32>(raw: i128) {
    let value = Fixed128::<F>::from_raw(raw);
    assert_eq!(value.narrow::<R>().map(Fixed64::raw), fit(half_up(big(raw) << R, big(1) << F)));
    let root = (raw >= 0).then(|| nearest_root(big(raw) << (2 * R), big(1) << F));
    assert_eq!(value.narrowing_sqrt::<R>().map(Fixed64::raw), root.and_then(fit));
}

proptest! {
    #![proptest_config(config(4000))]

    #[test]
    fn full_width_products_drop_no_bit(
        a in raw_i64(),
        b in raw_i64(),
        c in raw_i32(),
        d in raw_i32(),
    ) {
        let wide: Fixed128<50> =
            Fixed64::<20>::from_raw(a).widening_mul(Fixed64::<30>::from_raw(b));
        assert_eq!(big(wide.raw()), big(a) * b);
        assert_eq!(wide.checked_add(wide).map(Fixed128::raw), fit(big(a) * b * 2));
        assert_eq!(wide.checked_sub(-wide).map(Fixed128::raw), fit(big(a) * b * 2));
        let narrow: Fixed64<50> =
            Fixed32::<20>::from_raw(c).widening_mul(Fixed32::<30>::from_raw(d));
        assert_eq!(big(narrow.raw()), big(c) * d);
    }

    #[test]
    fn narrowing_rounds_once_or_refuses(a in raw_i64(), b in raw_i64(), extra in -1i128..2) {
        let (product, square) = (i128::from(a) * i128::from(b), i128::from(a).pow(2));
        for raw in [product + extra, square + extra, i128::MAX] {
            check_narrowing::<40, 20>(raw);
            check_narrowing::<41, 20>(raw);
            check_narrowing::<42, 20>(raw);
            check_narrowing::<40, 30>(raw);
            check_narrowing::<0, 62>(raw);
            check_narrowing::<126, 0>(raw);
        }
        let value = Fixed64::<40>::from_raw(a);
        assert_eq!(value.narrow::<20>().map(Fixed32::raw), fit(half_up(big(a), big(1 << 20))));
        let root = (a >= 0).then(|| nearest_root(big(a), big(1)));
        assert_eq!(value.narrowing_sqrt::<20>().map(Fixed32::raw), root.and_then(fit));
    }
}
