//! Lengths, directions and products of vectors, from one raw unit to the largest value.

use crate::support::{
    STEP_30, STEP_32, assert_near, big, config, fit, half_up, nearest_root, norm, raw_i32, raw_i64,
    unit,
};
use isostep_math::*;
use num_bigint::BigInt;
use proptest::array::uniform3;
use proptest::prelude::*;
use std::f64::consts::PI;

fn dot(a: [i64; 3], b: [i64; 3]) -> BigInt {
    (0..3).map(|i| big(a[i]) * b[i]).sum()
}

proptest! {
    #![proptest_config(config(5000))]

    #[test]
    fn length_is_the_nearest_step_at_any_scale(
        wide in uniform3(raw_i64()),
        narrow in uniform3(raw_i32()),
    ) {
        let length = |raw| nearest_root(dot(raw, raw), big(1));
        assert_eq!(Offset::from_raw(wide).checked_length().map(Distance::raw), fit(length(wide)));
        assert_eq!(big(Velocity::from_raw(narrow).length().raw()), length(narrow.map(i64::from)));
    }

    #[test]
    fn direction_is_within_half_a_step_at_any_scale(raw in uniform3(raw_i64())) {
        match Offset::from_raw(raw).direction() {
            Some(direction) => {
                assert_near(direction.to_f64(), unit(raw.map(|c| c as f64)), 0.501 * STEP_30);
            }
            None => assert_eq!(raw, [0; 3]),
        }
    }

    #[test]
    fn dot_and_cross_products_are_exact(a in uniform3(raw_i64()), b in uniform3(raw_i64())) {
        let (u, v) = (Offset::from_raw(a), Offset::from_raw(b));
        if let Some(exact) = fit(dot(a, b)) {
            assert_eq!(u.dot(v).raw(), exact);
        }
        let minor = |i: usize, j: usize| big(a[i]) * b[j] - big(a[j]) * b[i];
        let cross = u.cross(v).map(Fixed128::raw);
        assert_eq!(cross.map(big), [minor(1, 2), -minor(0, 2), minor(0, 1)]);
        match u.normal_with(v) {
            Some(normal) => {
                assert_near(normal.to_f64(), unit(cross.map(|c| c as f64)), 0.501 * STEP_30);
            }
            None => assert_eq!(cross, [0; 3]),
        }
    }

    #[test]
    fn components_along_a_direction_round_once(raw in uniform3(raw_i32()), seed: u64) {
        let direction = Random::new(seed).direction();
        let exact = half_up(dot(raw.map(i64::from), direction.raw().map(i64::from)), big(1 << 30));
        let displacement = Displacement::from_raw(raw);
        assert_eq!(big(displacement.along(direction).raw()), exact);
        assert_eq!(big(Offset::from(displacement).along(direction).raw()), exact);
    }
}

#[test]
fn a_direction_is_half_a_turn_from_its_negation() {
    let direction = Offset::new(fixed64!(3), fixed64!(4), fixed64!(12)).direction().unwrap();
    assert_near([direction.angle_to(-direction).to_f64()], [PI], STEP_32);
    assert_eq!(direction.angle_to(direction), Angle::ZERO);
}

#[test]
fn one_raw_unit_has_a_direction_and_zero_has_none() {
    assert_eq!(Offset::from_raw([0, 1, 0]).direction(), Some(Direction::Y));
    assert_eq!(Velocity::from_raw([0, 0, -1]).direction(), Some(-Direction::Z));
    let diagonal = Displacement::from_raw([1, 1, 1]).direction().unwrap();
    assert_near([norm(diagonal.to_f64())], [1.0], STEP_30);
    assert_eq!(Offset::from_raw([i64::MIN; 3]).direction(), Some(-diagonal));
    assert_eq!((Offset::ZERO.direction(), AngularVelocity::ZERO.direction()), (None, None));
}

#[test]
fn angles_between_directions_are_accurate_at_both_ends() {
    let mut random = Random::new(6);
    for _ in 0..5000 {
        let (a, nudge, shift) = (random.direction(), random.direction(), random.below(32));
        let near =
            std::array::from_fn(|i| i64::from(a.raw()[i]) + i64::from(nudge.raw()[i] >> shift));
        let near = Offset::from_raw(near).direction().unwrap();
        for b in [near, -near] {
            let (u, v) = (unit(a.to_f64()), unit(b.to_f64()));
            let chord = |sign: f64| norm([0, 1, 2].map(|i| u[i] + sign * v[i]));
            let exact = 2.0 * chord(-1.0).atan2(chord(1.0));
            assert_near([a.angle_to(b).to_f64()], [exact], 0.501 * STEP_32);
            assert_near([a.dot(b).to_f64()], [exact.cos()], 2.5 * STEP_30);
        }
    }
}

#[test]
fn perpendicular_is_a_unit_vector_at_a_right_angle() {
    let mut random = Random::new(7);
    let axes = [Direction::X, -Direction::X, Direction::Y, Direction::Z];
    for direction in axes.into_iter().chain((0..2000).map(|_| random.direction())) {
        let other = direction.perpendicular();
        assert_near([direction.dot(other).to_f64(), norm(other.to_f64())], [0.0, 1.0], STEP_30);
    }
    assert_eq!(Direction::X.normal_with(Direction::Y), Some(Direction::Z));
}

#[test]
#[should_panic(expected = "out of range")]
fn a_dot_product_that_does_not_fit_panics() {
    let corner = Offset::from_raw([i64::MAX; 3]);
    corner.dot(corner);
}
