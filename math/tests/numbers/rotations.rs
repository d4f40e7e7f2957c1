//! Rotations and poses against quaternion formulas in `f64`.

use crate::support::{STEP_30, any_offset, any_rotation, any_size, assert_near, norm, unit};
use isostep_math::*;
use std::array::from_fn;

const MICROMETRE: f64 = 1.0 / (1 << 20) as f64;

fn multiply([a, b, c, d]: [f64; 4], [x, y, z, w]: [f64; 4]) -> [f64; 4] {
    [
        d * x + a * w + b * z - c * y,
        d * y + b * w + c * x - a * z,
        d * z + c * w + a * y - b * x,
        d * w - a * x - b * y - c * z,
    ]
}

fn turn(rotation: Rotation, [x, y, z]: [f64; 3]) -> [f64; 3] {
    let q = unit(rotation.to_f64());
    let turned = multiply(multiply(q, [x, y, z, 0.0]), [-q[0], -q[1], -q[2], q[3]]);
    [turned[0], turned[1], turned[2]]
}

fn about(axis: [f64; 3], angle: f64) -> [f64; 4] {
    let ((sin, cos), [x, y, z]) = ((angle / 2.0).sin_cos(), unit(axis));
    [x * sin, y * sin, z * sin, cos]
}

/// Whether a rotation is `q` or `-q`, apart from its norm.
#[track_caller]
fn assert_turns_as(rotation: Rotation, q: [f64; 4], steps: f64) {
    let ours = unit(rotation.to_f64());
    let sign = (0..4).map(|i| ours[i] * q[i]).sum::<f64>().signum();
    assert_near(ours, unit(q).map(|c| c * sign), steps * STEP_30);
}

fn cases(mut check: impl FnMut(&mut Random)) {
    let mut random = Random::new(8);
    (0..5000).for_each(|_| check(&mut random));
}

#[test]
fn rotating_is_right_to_a_micrometre_at_a_hundred_kilometres_and_beyond() {
    cases(|random| {
        let rotation = any_rotation(random);
        for bits in [3, 21, 38, 44] {
            let offset = any_offset(random, bits);
            assert_near(
                rotation.rotate(offset).to_f64(),
                turn(rotation, offset.to_f64()),
                0.52 * MICROMETRE,
            );
        }
        let velocity = Velocity::from_raw(any_offset(random, 31).raw().map(|c| c as i32));
        assert_near(
            (rotation * velocity).to_f64(),
            turn(rotation, velocity.to_f64()),
            0.501 * MICROMETRE,
        );
    });
}

#[test]
fn the_identity_changes_no_bit() {
    cases(|random| {
        let (rotation, offset) = (any_rotation(random), any_offset(random, 64));
        assert_eq!([rotation * Rotation::IDENTITY, Rotation::default() * rotation], [rotation; 2]);
        assert_eq!(Rotation::IDENTITY * offset, offset);
        assert_eq!(Rotation::from_raw([0, 0, 0, -1 << 30]) * offset, offset);
    });
}

#[test]
fn raw_components_of_any_norm_act_as_their_rotation() {
    let x = Offset::new(fixed64!(1), fixed64!(0), fixed64!(0));
    for raw in [[1; 4], [i32::MAX; 4], [i32::MIN; 4]] {
        let rotation = Rotation::from_raw(raw);
        assert!(!rotation.is_normalized() && (rotation * rotation).is_normalized());
        assert_eq!((rotation * x).to_f64(), [0.0, 1.0, 0.0]);
    }
}

#[test]
fn long_chains_compose_correctly_and_stay_unit() {
    let (mut chain, mut direction) = (Rotation::IDENTITY, Direction::X);
    cases(|random| {
        let next = any_rotation(random);
        assert_turns_as(next * chain, multiply(next.to_f64(), chain.to_f64()), 1.0);
        assert_turns_as(next * next.inverse(), [0.0, 0.0, 0.0, 1.0], 0.0);
        assert_near(
            (next * direction).to_f64(),
            turn(next, unit(direction.to_f64())),
            3.0 * STEP_30,
        );
        (chain, direction) = (next * chain, next * direction);
        assert!(chain.is_normalized());
    });
}

#[test]
fn axis_and_angle_give_the_textbook_quaternion() {
    cases(|random| {
        let (axis, angle) = (random.direction(), Angle::from_raw(any_size(random, 53)));
        let rotation = Rotation::from_axis_angle(axis, angle);
        assert_near(rotation.to_f64(), about(axis.to_f64(), angle.to_f64()), 0.501 * STEP_30);

        let vector = [(); 3].map(|()| Angle::from_raw(any_size(random, 38) | 1));
        let floats = vector.map(Angle::to_f64);
        assert_near(
            Rotation::from_scaled_axis(vector).to_f64(),
            about(floats, norm(floats)),
            0.57 * STEP_30,
        );
    });
    assert_eq!(Rotation::from_scaled_axis([Angle::ZERO; 3]), Rotation::IDENTITY);
}

#[test]
fn axis_and_angle_are_recovered_the_shorter_way() {
    cases(|random| {
        let small =
            Rotation::from_axis_angle(random.direction(), Angle::from_raw(any_size(random, 30)));
        for rotation in [any_rotation(random), small] {
            let (axis, angle) = rotation.to_axis_angle();
            assert!((Angle::ZERO..=Angle::PI).contains(&angle));
            assert_turns_as(rotation, about(axis.to_f64(), angle.to_f64()), 1.0);
            assert_near(
                rotation.to_scaled_axis().map(Angle::to_f64),
                axis.to_f64().map(|c| c * angle.to_f64()),
                2.0 * STEP_30,
            );
        }
    });
    assert_eq!(Rotation::IDENTITY.to_axis_angle(), (Direction::X, Angle::ZERO));
}

#[test]
fn the_shortest_arc_arrives_even_from_the_opposite_side() {
    cases(|random| {
        let from = random.direction();
        let nearly_opposite =
            Rotation::from_axis_angle(random.direction(), Angle::from_raw(any_size(random, 20)))
                * -from;
        for to in [random.direction(), from, -from, nearly_opposite] {
            let arc = Rotation::between(from, to);
            assert_near(turn(arc, unit(from.to_f64())), unit(to.to_f64()), 4.0 * STEP_30);
            assert_near(
                [arc.to_axis_angle().1.to_f64()],
                [from.angle_to(to).to_f64()],
                3.0 * STEP_30,
            );
        }
    });
}

#[test]
fn slerp_moves_evenly_along_the_shorter_arc() {
    cases(|random| {
        let (a, b, t) = (any_rotation(random), any_rotation(random), random.fraction());
        let (p, q) = (unit(a.to_f64()), unit(b.to_f64()));
        let cosine: f64 = (0..4).map(|i| p[i] * q[i]).sum();
        let arc = cosine.abs().acos();
        for t in [t, -t, t + Fixed32::ONE] {
            let (first, second) = (((1.0 - t.to_f64()) * arc).sin(), (t.to_f64() * arc).sin());
            assert_turns_as(
                a.slerp(b, t),
                from_fn(|i| first * p[i] + second * cosine.signum() * q[i]),
                4.0,
            );
        }
        assert_near([a.angle_to(b).to_f64()], [2.0 * arc], 2.5 * STEP_30);
        assert_eq!([a.slerp(b, Fixed32::ZERO), a.slerp(b, Fixed32::ONE), a.slerp(a, t)], [a, b, a]);
    });
}

#[test]
fn a_steady_spin_adds_up_about_world_axes() {
    let start = Rotation::from_axis_angle(Direction::X, Angle::QUARTER_TURN);
    let spin = AngularVelocity::new(fixed32!(0), fixed32!(3), fixed32!(4));
    let end = (0..640)
        .fold(start, |rotation, _| rotation.integrate(spin, Seconds::new(fixed64!(0.015625))));
    assert_turns_as(end, multiply(about([0.0, 3.0, 4.0], 50.0), start.to_f64()), 640.0);
}

#[test]
fn poses_compose_invert_and_ignore_where_they_are() {
    cases(|random| {
        let mut pose = || Pose {
            position: Position::ORIGIN + any_offset(random, 25),
            rotation: any_rotation(random),
        };
        let (parent, child, point) = (pose(), pose(), any_offset(random, 25));
        let expected = turn(parent.rotation, child.to_world(point).to_f64());
        let world = (parent * child).to_world(point);
        assert_near((world - parent.position).to_f64(), expected, 2.0 * MICROMETRE);
        assert_near((parent * child).to_local(world).to_f64(), point.to_f64(), MICROMETRE);
        assert_near(
            (parent * parent.inverse()).to_world(point).to_f64(),
            point.to_f64(),
            MICROMETRE,
        );
        assert_near(
            (parent * child).relative_to(parent).position.to_f64(),
            child.position.to_f64(),
            MICROMETRE,
        );

        let far = any_offset(random, 63);
        let moved = |pose: Pose| Pose { position: pose.position + far, ..pose };
        assert_eq!(moved(child).relative_to(moved(parent)), child.relative_to(parent));
    });
}

#[test]
#[should_panic(expected = "out of range")]
fn a_rotated_vector_that_does_not_fit_panics() {
    let _ = Rotation::from_axis_angle(Direction::Z, Angle::new(fixed64!(0.7)))
        * Velocity::from_raw([i32::MAX; 3]);
}
