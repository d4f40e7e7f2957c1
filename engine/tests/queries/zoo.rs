//! One shape of each of the ten kinds, with a formula for the distance to it.

use glam::DVec2;

use crate::support::*;

pub struct Specimen {
    pub name: &'static str,
    pub def: ShapeDef,
    /// Negative inside a solid.
    pub distance: fn(DVec3) -> f64,
    /// A point well inside a solid, or on a surface.
    pub heart: DVec3,
    pub solid: bool,
    /// How far the shape may be from its formula.
    pub tolerance: f64,
    /// The angle by which its normal at a closest point may miss the point asked about.
    pub tilt: f64,
}

const HALF: DVec3 = DVec3::new(1.0, 0.5, 0.75);
/// Large geometry is given off its origin, so that its stored frame differs.
const OFF: DVec3 = DVec3::new(0.5, -0.25, 1.0);
pub const PARTICLES: [DVec3; 4] =
    [OFF, DVec3::new(1.5, 0.0, 1.0), DVec3::new(0.5, 0.75, 0.5), DVec3::new(-0.5, -0.5, 1.5)];
pub const PARTICLE_RADIUS: f64 = 0.4;

fn cuboid(point: DVec3, half: DVec3) -> f64 {
    let beyond = point.abs() - half;
    beyond.max(DVec3::ZERO).length() + beyond.max_element().min(0.0)
}

/// The solid of revolution about y of a convex outline that runs from the axis back to it.
fn turned(point: DVec3, outline: &[[f64; 2]]) -> f64 {
    let point = DVec2::new(point.x.hypot(point.z), point.y);
    let (mut nearest, mut inside) = (f64::INFINITY, true);
    for ends in outline.windows(2) {
        let (along, to) =
            (DVec2::from(ends[1]) - DVec2::from(ends[0]), point - DVec2::from(ends[0]));
        let share = (to.dot(along) / along.length_squared()).clamp(0.0, 1.0);
        nearest = nearest.min(to.distance(along * share));
        inside &= along.perp_dot(to) > 0.0;
    }
    if inside { -nearest } else { nearest }
}

fn corners() -> [[f64; 3]; 8] {
    let sign = |corner: usize| [1, 2, 4].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 });
    std::array::from_fn(|corner| (OFF + HALF * DVec3::from(sign(corner))).to_array())
}

fn box_mesh() -> Mesh {
    let faces =
        [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    Mesh::new(corners(), faces.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]])).unwrap()
}

/// 2 m square from above, rising 3 in 4 along x.
fn ramp() -> HeightField {
    HeightField::new(5, (0..25).map(|sample| 0.375 * f64::from(sample % 5)), [0.5, 0.5]).unwrap()
}

fn to_ramp(point: DVec3) -> f64 {
    let DVec3 { x, y, z } = point - DVec3::new(1.0, 0.75, 1.0);
    cuboid(DVec3::new(0.8 * x + 0.6 * y, 0.8 * y - 0.6 * x, z), DVec3::new(1.25, 0.0, 1.0))
}

fn to_ball(point: DVec3) -> f64 {
    point.distance(DVec3::ONE) - 0.8
}

fn sampled_ball() -> Sdf {
    let at = |sample: i32| [sample % 41, sample / 41 % 41, sample / 1681].map(f64::from);
    let samples = (0..41 * 41 * 41).map(|sample| to_ball(DVec3::from(at(sample)) * 0.05));
    Sdf::from_samples([41; 3], 0.05, samples).unwrap()
}

pub fn zoo() -> [Specimen; 10] {
    let solid = |name, def, heart, distance| Specimen {
        name,
        def,
        distance,
        heart,
        solid: true,
        tolerance: 1e-4,
        tilt: 0.0,
    };
    let surface =
        |name, def, heart, distance| Specimen { solid: false, ..solid(name, def, heart, distance) };
    let cluster = Cluster::new(PARTICLES.map(|at| at.to_array()), PARTICLE_RADIUS).unwrap();
    let zero = DVec3::ZERO;
    [
        solid("sphere", ShapeDef::sphere(0.9), zero, |at| at.length() - 0.9),
        solid("capsule", ShapeDef::capsule(0.6, 0.5), zero, |at| cuboid(at, DVec3::Y * 0.6) - 0.5),
        solid("box", ShapeDef::cuboid(HALF.to_array()), zero, |at| cuboid(at, HALF)),
        solid("cylinder", ShapeDef::cylinder(0.7, 0.6), zero, |at| {
            turned(at, &[[0.0, -0.7], [0.6, -0.7], [0.6, 0.7], [0.0, 0.7]])
        }),
        solid("cone", ShapeDef::cone(0.8, 0.9), DVec3::Y * -0.3, |at| {
            turned(at, &[[0.0, -0.8], [0.9, -0.8], [0.0, 0.8]])
        }),
        solid("hull", ShapeDef::hull(&Hull::new(corners()).unwrap()), OFF, |at| {
            cuboid(at - OFF, HALF)
        }),
        solid("cluster", ShapeDef::cluster(&cluster), OFF, |at| {
            PARTICLES.iter().fold(f64::INFINITY, |least, &to| least.min(at.distance(to)))
                - PARTICLE_RADIUS
        }),
        // A tenth of a voxel.
        Specimen {
            tolerance: 5e-3,
            tilt: 1e-3,
            ..solid("field", ShapeDef::sdf(&sampled_ball()), DVec3::ONE, to_ball)
        },
        surface("mesh", ShapeDef::mesh(&box_mesh()), OFF + DVec3::Y * HALF.y, |at| {
            cuboid(at - OFF, HALF).abs()
        }),
        surface(
            "height field",
            ShapeDef::height_field(&ramp()),
            DVec3::new(1.0, 0.75, 1.0),
            to_ramp,
        ),
    ]
}
