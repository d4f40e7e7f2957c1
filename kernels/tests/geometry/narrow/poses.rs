//! Seeded pairs that dwell on the awkward poses: flush, nearly parallel, and feature to feature.

use glam::{DQuat, DVec3};
use isostep_kernels::shape::Kind;

use super::pair::{MARGIN, Pair};
use crate::support::{Draw, Shape};

/// Shapes from a centimetre to forty metres across.
pub fn pair(kinds: [Kind; 2], seed: u64) -> Pair {
    let draw = &mut Draw::new(seed);
    let mut shapes = kinds.map(|kind| draw.shape(kind, 0.005, 20.0));
    if kinds[0] == kinds[1] && draw.below(4) == 0 {
        shapes[1] = shapes[0];
    }
    let first = [DQuat::IDENTITY, draw.quarter_turns(), draw.rotation(), draw.rotation()];
    let first = draw.pick(&first);
    let shapes = [shapes[0].turned(first), shapes[1].turned(first * relative_rotation(draw))];

    let margin = if draw.below(4) == 0 { draw.magnitude(1e-3, 1.0) } else { MARGIN };
    let radii = shapes[0].radius + shapes[1].radius;
    let thinnest = shapes[0].inner_radius().min(shapes[1].inner_radius());
    let offset = match draw.below(20) {
        0 => DVec3::ZERO,
        1..=3 => shapes.iter().map(|shape| shape.rotation * (shape.core * draw.in_cube())).sum(),
        choice => {
            let gap = match choice {
                4..=6 => 0.0,
                7..=8 => draw.sign() * draw.magnitude(1e-7, 1e-3),
                9..=11 => margin * draw.between(0.0, 1.3),
                12..=14 => -thinnest * draw.magnitude(1e-3, 0.2),
                15..=16 => -(thinnest + radii) * draw.between(0.0, 1.0),
                17 => -radii,
                _ => -radii + draw.sign() * draw.magnitude(1e-7, 1e-2),
            };
            let normal = normal(draw, &shapes);
            touching(draw, &shapes, normal) + normal * (radii + gap)
        }
    };
    Pair::new(shapes, offset, margin)
}

fn relative_rotation(draw: &mut Draw) -> DQuat {
    let axis = [draw.direction(), draw.pick(&DVec3::AXES)];
    let nudge = DQuat::from_axis_angle(draw.pick(&axis), draw.sign() * draw.magnitude(1e-7, 0.3));
    let yaw = DQuat::from_axis_angle(draw.pick(&DVec3::AXES), draw.between(-3.2, 3.2));
    let square = draw.quarter_turns();
    let (any, other) = (draw.rotation(), draw.rotation());
    draw.pick(&[
        DQuat::IDENTITY,
        square,
        nudge,
        nudge * square,
        yaw * square,
        nudge * yaw * square,
        nudge * yaw,
        any,
        other,
    ])
}

/// The normal of a face, of two crossing edges, of one edge, or of corners alone.
fn normal(draw: &mut Draw, shapes: &[Shape; 2]) -> DVec3 {
    let [first, second] = shapes.map(|shape| {
        let axes = shape.axes();
        if shape.kind == Kind::Capsule { axes[1] } else { draw.pick(&axes) }
    });
    let (any, either) = (draw.direction(), draw.pick(&[first, second]));
    let faces = draw.pick(shapes).axes();
    let face = draw.pick(&faces);
    let near_face = face + any * draw.magnitude(1e-4, 0.3);
    let choices = [
        face,
        either,
        first.cross(second),
        first.cross(second),
        either.cross(any),
        near_face.reject_from(either),
        near_face,
        any,
    ];
    let chosen = draw.pick(&choices);
    (if chosen.length() > 1e-9 { chosen.normalize() } else { any }) * draw.sign()
}

/// An offset at which the cores touch with this normal. Along an edge or face that is square to
/// the normal, or sometimes nearly so, they slide to an end, the middle or anywhere.
fn touching(draw: &mut Draw, shapes: &[Shape; 2], normal: DVec3) -> DVec3 {
    let square = draw.pick(&[1e-8, 1e-8, 1e-3]);
    let mut offset = DVec3::ZERO;
    for shape in shapes {
        for (axis, half) in shape.axes().into_iter().zip(shape.core.to_array()) {
            let (cosine, anywhere) = (axis.dot(normal), draw.between(-1.0, 1.0));
            let slide = draw.pick(&[-1.0, 0.0, 1.0, anywhere, anywhere, anywhere]);
            offset += axis * half * if cosine.abs() < square { slide } else { cosine.signum() };
        }
    }
    offset
}
