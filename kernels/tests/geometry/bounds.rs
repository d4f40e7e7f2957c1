//! Swept boxes against the extremes of the shape along its sweep.

use glam::{DQuat, DVec3};
use isostep_kernels::body::POSITION_LIMIT;
use isostep_kernels::bounds::{Sweep, swept_box};
use isostep_kernels::shape::Kind;
use isostep_math::{Offset, Pose, Position, Rotation};

use crate::support::{Draw, KINDS, Shape, from_floats, from_stored, single, to_floats, to_stored};

/// From a fifth of a millimetre to the largest shapes that a world takes.
fn swept_shape(draw: &mut Draw) -> (Shape, Rotation, Sweep) {
    let kind = draw.pick(&KINDS);
    let shape = draw.shape(kind, 1e-4, if kind == Kind::Box { 1e5 } else { 2000.0 });
    let nudge = DQuat::from_axis_angle(draw.direction(), draw.magnitude(1e-9, 1e-2));
    let square = draw.quarter_turns();
    let turns = [DQuat::IDENTITY, square, nudge, nudge * square, draw.rotation()];
    // A stored rotation may be this far from unit length.
    let length = 1.0 + draw.pick(&[0.0, -9e-7, 9e-7]);
    let rotation = to_stored(draw.pick(&turns) * length);
    assert!(rotation.is_normalized());
    let travel = draw.in_cube() * draw.magnitude(1e-6, 2000.0) * draw.pick(&[0.0, 1.0, 1.0]);
    let padding = draw.magnitude(1e-3, 10.0) * draw.pick(&[0.0, 1.0]);
    let sweep = Sweep { travel: to_floats(travel), padding: single(padding) };
    (shape.turned(from_stored(rotation)), rotation, sweep)
}

#[test]
fn the_box_holds_the_shape_all_along_its_sweep_and_little_else() {
    let mut draw = Draw::new(1);
    for _ in 0..50_000 {
        let (shape, rotation, sweep) = swept_shape(&mut draw);
        let bounds =
            swept_box(Pose { position: Position::ORIGIN, rotation }, shape.extents(), sweep);
        let (travel, padding) = (from_floats(sweep.travel), sweep.padding.to_f64());
        let reach =
            DVec3::from(DVec3::AXES.map(|axis| shape.core_reach(axis))) + shape.radius + padding;
        let (low, high) = (travel.min(DVec3::ZERO) - reach, travel.max(DVec3::ZERO) + reach);
        let room =
            [low - DVec3::from(bounds.min.to_f64()), DVec3::from(bounds.max.to_f64()) - high];
        let most = 2e-6 + 2e-5 * (shape.outer_radius() + padding + travel.length());
        for room in room {
            assert!(room.min_element() >= 0.0, "{room} short for {shape:?} along {sweep:?}");
            assert!(room.max_element() <= most, "{room} spare for {shape:?} along {sweep:?}");
        }
    }
}

#[test]
fn a_level_floor_stays_thin_however_wide_it_is() {
    let floor = Shape::cuboid([5e4, 0.5, 5e4]).extents();
    for yaw in [0.0, 0.3, 2.0] {
        let rotation = to_stored(DQuat::from_rotation_y(yaw));
        let bounds =
            swept_box(Pose { position: Position::ORIGIN, rotation }, floor, Sweep::default());
        assert!((0.5..0.500_003).contains(&bounds.max.to_f64()[1]), "{bounds:?}");
    }
}

#[test]
fn the_box_moves_exactly_with_the_position() {
    let mut draw = Draw::new(2);
    for _ in 0..5000 {
        let (shape, rotation, sweep) = swept_shape(&mut draw);
        let far = draw.magnitude(1.0, POSITION_LIMIT as f64);
        let shift = Offset::from_raw((draw.in_cube() * far).to_array().map(|raw| raw as i64));
        let [here, there] = [Position::ORIGIN, Position::ORIGIN + shift]
            .map(|position| swept_box(Pose { position, rotation }, shape.extents(), sweep));
        assert_eq!((here.min + shift, here.max + shift), (there.min, there.max));
    }
}
