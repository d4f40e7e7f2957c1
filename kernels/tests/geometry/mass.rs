//! Mass properties against textbook formulas and integration, and principal axes against the
//! tensor that they came from.

use std::f64::consts::PI;

use glam::{DMat3, DQuat, DVec3};
use isostep_kernels::mass::{Solid, gyration_about, principal_axes, solid, sorted};
use isostep_kernels::shape::Kind;
use isostep_math::lanes::{Quat, Sym3, Vec3};

use crate::support::{Draw, KINDS, Shape, from_chunk, from_floats, single, to_chunk, to_floats};

fn solid_of(shape: &Shape, density: f64) -> Solid {
    solid(shape.kind, shape.extents(), single(density))
}

fn assert_solid(shape: &Shape, volume: f64, gyration: DVec3) {
    let found = solid_of(shape, 750.0);
    assert!((found.mass.to_f64() / (750.0 * volume) - 1.0).abs() < 1e-6, "{shape:?}: {found:?}");
    let ratio = from_floats(found.gyration) / gyration;
    assert!(ratio.abs_diff_eq(DVec3::ONE, 1e-6), "{shape:?}: {found:?}");
}

fn matrix(tensor: Sym3) -> DMat3 {
    DMat3::from_cols_array_2d(
        &tensor.to_matrix().columns().map(|column| from_floats(column).into()),
    )
}

fn compose(moments: DVec3, axes: DQuat) -> DMat3 {
    DMat3::from_quat(axes) * DMat3::from_diagonal(moments) * DMat3::from_quat(axes.inverse())
}

#[test]
fn spheres_and_boxes_match_their_formulas_at_every_size() {
    let mut draw = Draw::new(1);
    for _ in 0..2000 {
        let ball = draw.shape(Kind::Sphere, 1e-4, 2000.0);
        let square = ball.radius * ball.radius;
        assert_solid(&ball, 4.0 / 3.0 * PI * square * ball.radius, DVec3::splat(0.4 * square));
        let cuboid = draw.shape(Kind::Box, 1e-4, 1e5);
        let sides = cuboid.core * 2.0;
        let [x, y, z] = (sides * sides).to_array();
        assert_solid(&cuboid, sides.element_product(), DVec3::new(y + z, z + x, x + y) / 12.0);
    }
}

#[test]
fn capsules_match_a_sum_of_thin_discs() {
    const DISCS: u32 = 4000;
    let mut draw = Draw::new(2);
    for _ in 0..300 {
        let capsule = draw.shape(Kind::Capsule, 1e-4, 2000.0);
        let (half, radius) = (capsule.core.y, capsule.radius);
        let (mut volume, mut along, mut across) = (0.0, 0.0, 0.0);
        for (start, length) in [(0.0, half), (half, radius)] {
            for disc in 0..DISCS {
                let y = start + length * (f64::from(disc) + 0.5) / f64::from(DISCS);
                let square = radius * radius - (y - half).max(0.0).powi(2);
                let both_ends = 2.0 * PI * square * length / f64::from(DISCS);
                volume += both_ends;
                along += both_ends * square / 2.0;
                across += both_ends * (square / 4.0 + y * y);
            }
        }
        assert_solid(&capsule, volume, DVec3::new(across, along, across) / volume);
    }
}

#[test]
fn a_placed_solid_matches_a_sum_over_a_grid() {
    const CELLS: i32 = 60;
    let mut draw = Draw::new(3);
    for kind in KINDS.repeat(4) {
        let (shape, offset) = (draw.shape(kind, 0.3, 1.5), draw.in_cube());
        let rotation = draw.rotation();
        let (mut sum, mut inside) = (DMat3::ZERO, 0.0);
        for index in 0..CELLS.pow(3) {
            let cell = [index % CELLS, index / CELLS % CELLS, index / CELLS / CELLS];
            let share = (DVec3::from(cell.map(f64::from)) + 0.5) / f64::from(CELLS);
            let local = (share * 2.0 - 1.0) * (shape.core + shape.radius);
            if shape.distance(local) <= 0.0 {
                let at = offset + rotation * local;
                sum += DMat3::IDENTITY * at.length_squared()
                    - DMat3::from_cols(at * at.x, at * at.y, at * at.z);
                inside += 1.0;
            }
        }
        let found =
            gyration_about(&solid_of(&shape, 1.0), to_chunk(rotation).into(), to_floats(offset));
        // The grid's own error, which is at the curved surface.
        let error = 3e-3 * shape.outer_radius().powi(2);
        assert!(matrix(found).abs_diff_eq(sum / inside, error), "{shape:?}: {found:?}");
    }
}

/// Distinct, equal and nearly equal moments, of rods too, at any scale and in any axes.
fn any_inertia(draw: &mut Draw) -> (DVec3, DQuat) {
    let moments = [(); 3].map(|()| {
        let choices = [1.0, 1.0 + draw.magnitude(1e-8, 1e-2), draw.magnitude(1e-8, 1.0)];
        draw.pick(&choices)
    });
    let nudge = DQuat::from_axis_angle(draw.direction(), draw.magnitude(1e-9, 0.1));
    let eighth = DQuat::from_axis_angle(draw.pick(&DVec3::AXES), PI / 4.0);
    let axes = [DQuat::IDENTITY, nudge, eighth, draw.rotation(), draw.rotation()];
    (DVec3::from(moments) * draw.magnitude(1e-9, 1e11), draw.pick(&axes))
}

fn assert_same_inertia((moments, axes): (Vec3, Quat), expected: DMat3, largest: f64) {
    let length = (axes.v.length_squared() + axes.w * axes.w).to_f64();
    assert!((length - 1.0).abs() < 1e-6, "{axes:?}");
    let found = compose(from_floats(moments), from_chunk(axes));
    assert!(found.abs_diff_eq(expected, 3e-6 * largest), "{found} is not {expected}");
}

#[test]
fn principal_axes_rebuild_the_tensor() {
    let mut draw = Draw::new(4);
    for _ in 0..20_000 {
        let (moments, axes) = any_inertia(&mut draw);
        let full = compose(moments, axes);
        let tensor = Sym3 {
            diagonal: to_floats(DVec3::new(full.x_axis.x, full.y_axis.y, full.z_axis.z)),
            off: to_floats(DVec3::new(full.y_axis.z, full.z_axis.x, full.x_axis.y)),
        };
        assert_same_inertia(principal_axes(tensor), full, moments.max_element());
    }
}

#[test]
fn a_diagonal_tensor_keeps_its_axes_and_its_bits() {
    for diagonal in [DVec3::ZERO, DVec3::ONE, DVec3::new(3.0, 1e-9, 2.0)].map(to_floats) {
        let found = principal_axes(Sym3 { diagonal, off: Vec3::zero() });
        assert_eq!(found, (diagonal, Quat::identity()));
    }
}

#[test]
fn sorting_orders_the_moments_and_keeps_the_tensor() {
    let mut draw = Draw::new(5);
    for _ in 0..5000 {
        let (moments, axes) = any_inertia(&mut draw);
        let found = sorted(to_floats(moments), to_chunk(axes).into());
        assert!(found.0.x <= found.0.y && found.0.y <= found.0.z, "{found:?}");
        assert_same_inertia(found, compose(moments, axes), moments.max_element());
    }
}
