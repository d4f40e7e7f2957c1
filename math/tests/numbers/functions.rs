//! Measures the error of each function, and holds it to the documented bound.
//!
//! `f64` is the reference where results have about 32 bits, since its own error is then a millionth
//! of a step. Wider results are compared with series in unbounded integers. Run with `--nocapture`
//! to see the worst errors.

use crate::support::{STEP_30, STEP_32, any_size, big, fit};
use isostep_math::{Angle, Fixed32, Fixed64, Random, fixed32, fixed64};
use num_bigint::BigInt;
use std::f64::consts::{FRAC_PI_2, PI, TAU};

const SAMPLES: u32 = 200_000;

/// Takes the errors of one function, as multiples of `unit`.
#[track_caller]
fn assert_worst(name: &str, unit: &str, bound: f64, errors: impl Iterator<Item = f64>) {
    let worst = errors.map(f64::abs).max_by(f64::total_cmp).unwrap();
    println!("{name}: worst error {worst:.5} {unit}");
    assert!(worst <= bound, "{name} is off by {worst} {unit}");
}

/// Angles that `f64` holds exactly: of every size, within a few turns, and next to quarter turns.
fn angles() -> impl Iterator<Item = Angle> {
    let mut random = Random::new(3);
    let seeded = (0..SAMPLES).map(move |i| match i % 4 {
        0 => any_size(&mut random, 53) << random.below(12),
        1 => {
            (f64::from(random.below(4000)) * FRAC_PI_2 / STEP_32) as i64 + any_size(&mut random, 20)
        }
        _ => random.next_u64() as i64 >> 27,
    });
    seeded.chain([0, 1, -1, i64::MIN, i64::MAX - 1023]).map(Angle::from_raw)
}

#[test]
fn sine_and_cosine_are_within_half_a_step_at_any_angle() {
    assert_worst(
        "sin",
        "steps",
        0.501,
        angles().map(|a| (a.sin().to_f64() - a.to_f64().sin()) / STEP_30),
    );
    assert_worst(
        "cos",
        "steps",
        0.501,
        angles().map(|a| (a.cos().to_f64() - a.to_f64().cos()) / STEP_30),
    );
}

#[test]
fn tangent_keeps_its_bound_up_to_the_poles() {
    let errors = angles().filter_map(|angle| {
        let exact = angle.to_f64().tan();
        let Some(tan) = angle.tan() else {
            assert!(exact.abs() > 2.1e9, "{angle:?}");
            return None;
        };
        Some((tan.to_f64() - exact) / (0.5 * STEP_32 + (1.0 + exact * exact) / (1u64 << 60) as f64))
    });
    assert_worst("tan", "of its bound", 1.001, errors);
    assert_eq!(Angle::QUARTER_TURN.tan(), None);
}

#[test]
fn arcsine_and_arccosine_are_within_half_a_step_up_to_the_ends() {
    let mut random = Random::new(4);
    let mut ratios: Vec<_> = (0..SAMPLES).map(|_| random.next_u32().cast_signed() >> 1).collect();
    ratios.extend((0..1000).flat_map(|n| [n, -n, (1 << 30) - n, n - (1 << 30)]));
    let errors = |ours: fn(Fixed32<30>) -> Option<Angle>, exact: fn(f64) -> f64| {
        let ratios = ratios.iter().map(|&raw| Fixed32::from_raw(raw));
        ratios.map(move |x| (ours(x).unwrap().to_f64() - exact(x.to_f64())) / STEP_32)
    };
    assert_worst("asin", "steps", 0.501, errors(Angle::asin, f64::asin));
    assert_worst("acos", "steps", 0.501, errors(Angle::acos, f64::acos));
    for beyond in [Fixed32::ONE + Fixed32::EPSILON, Fixed32::MIN] {
        assert_eq!((Angle::asin(beyond), Angle::acos(beyond)), (None, None));
    }
}

#[test]
fn arctangent_is_within_half_a_step_at_any_scale() {
    let mut random = Random::new(5);
    let edges = [i64::MIN, -12, -1, 0, 1, 5, i64::MAX];
    let seeded = (0..SAMPLES).map(|_| {
        let shift = random.below(64);
        let y = random.next_u64() as i64 >> shift;
        (
            y,
            if shift.is_multiple_of(4) {
                any_size(&mut random, 64)
            } else {
                random.next_u64() as i64 >> shift
            },
        )
    });
    let errors = edges.iter().flat_map(|&y| edges.map(|x| (y, x))).chain(seeded).map(|(y, x)| {
        let angle = Angle::atan2(Fixed64::<20>::from_raw(y), Fixed64::from_raw(x));
        (angle.to_f64() - (y as f64).atan2(x as f64)) / STEP_32
    });
    assert_worst("atan2", "steps", 0.501, errors);
    assert_eq!(Angle::atan2(Fixed32::<30>::ONE, Fixed32::ZERO), Angle::QUARTER_TURN);
}

#[test]
fn wrapping_takes_off_whole_turns() {
    // `PI` is a little more than π, and is kept as it is.
    let errors = angles().filter(|angle| ![Angle::PI, -Angle::PI].contains(angle)).map(|angle| {
        let (sin, cos) = angle.to_f64().sin_cos();
        assert!(angle.wrapped().abs() <= Angle::PI);
        (angle.wrapped().to_f64() - sin.atan2(cos)) / STEP_32
    });
    assert_worst("wrapped", "steps", 0.501, errors);
    assert_eq!([Angle::PI.wrapped(), (-Angle::PI).wrapped()], [Angle::PI, -Angle::PI]);
}

#[test]
fn degrees_and_named_angles_are_the_nearest_steps() {
    for (angle, degrees, radians) in
        [(Angle::QUARTER_TURN, 90, FRAC_PI_2), (Angle::PI, 180, PI), (Angle::TURN, 360, TAU)]
    {
        assert_eq!(angle.raw(), (radians / STEP_32).round() as i64);
        assert_eq!(Angle::from_degrees(Fixed64::from_int(degrees)), angle);
    }
    assert_eq!(Angle::new(fixed64!(-100)).to_degrees(), fixed64!(-5_729.577_951_308_232_088));
}

/// The fraction bits of the reference series.
const BITS: u32 = 200;

fn exact_exp(x: BigInt) -> BigInt {
    // e^x is (e^(x / 256))^256, and the smaller argument needs far fewer terms.
    let (mut sum, mut term) = (big(0), big(1) << BITS);
    for n in 1..30 {
        sum += &term;
        term = ((term * &x) >> (BITS + 8)) / n;
    }
    (0..8).fold(sum, |value, _| (&value * &value) >> BITS)
}

fn ratio(numerator: BigInt, denominator: BigInt) -> f64 {
    fit::<i64>((numerator << 30) / denominator).unwrap() as f64 * STEP_30
}

fn check_exp_and_ln<const F: u32>() {
    let mut random = Random::new(F.into());
    let precise = |value: Fixed64<F>| big(value.raw()) << (BITS - F);
    let half_step = || big(1) << (BITS - F - 1);
    let errors = (0..3000).filter_map(|_| {
        let x = Fixed64::<F>::from_raw(
            random.next_u64() as i64 >> 57u32.saturating_sub(F) >> random.below(3),
        );
        let exact = exact_exp(precise(x));
        let Some(result) = x.checked_exp() else {
            assert!(exact > precise(Fixed64::MAX), "{x}");
            return None;
        };
        Some(ratio(precise(result) - &exact, half_step() + (exact >> 60)))
    });
    assert_worst(&format!("exp, {F} fraction bits"), "of its bound", 1.0, errors);

    let errors = (0..3000).filter_map(|_| {
        let x = Fixed64::<F>::from_raw(any_size(&mut random, 64).saturating_abs().max(1));
        let Some(result) = x.checked_ln() else {
            assert!(x.to_f64().ln() < Fixed64::<F>::MIN.to_f64(), "{x}");
            return None;
        };
        // Two steps of Halley's method on the exponential take `f64`'s answer past 150 bits.
        let guess = big((x.to_f64().ln() / STEP_32) as i64) << (BITS - 32);
        let exact = (0..2).fold(guess, |y, _| {
            let power = exact_exp(y.clone());
            y + ((precise(x) - &power) << (BITS + 1)) / (precise(x) + power)
        });
        Some(ratio(precise(result) - exact, half_step() + (big(1) << (BITS - 61))))
    });
    assert_worst(&format!("ln, {F} fraction bits"), "of its bound", 1.0, errors);
}

#[test]
fn exp_and_ln_keep_their_bounds_in_every_format() {
    check_exp_and_ln::<0>();
    check_exp_and_ln::<20>();
    check_exp_and_ln::<32>();
    check_exp_and_ln::<56>();
    check_exp_and_ln::<62>();
}

#[test]
fn exp_and_ln_are_exact_at_one_and_refuse_what_does_not_fit() {
    type Value = Fixed32<20>;
    assert_eq!([Value::ZERO.exp(), Value::ONE.ln()], [Value::ONE, Value::ZERO]);
    assert_eq!(
        [Value::ONE.exp(), Value::from_int(10).ln()],
        [fixed32!(2.718281828), fixed32!(2.302585093)]
    );
    assert_eq!([Value::MIN.exp(), Value::EPSILON.ln()], [Value::ZERO, fixed32!(-13.862943611)]);
    assert_eq!([Value::from_int(8).checked_exp(), Value::MAX.checked_exp()], [None; 2]);
    assert_eq!([Value::ZERO.checked_ln(), Value::MIN.checked_ln()], [None; 2]);
    assert_eq!(Fixed32::<30>::EPSILON.checked_ln(), None);
}
