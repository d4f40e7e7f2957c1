//! Shapes with known distances, and the crossings to and from binary64.

use std::f64::consts::TAU;

pub use glam::{DQuat, DVec3, dvec3};
use isostep_kernels::convex::Convex;
use isostep_kernels::target::{Probe, Ray};
use isostep_kernels::triangles::Mesh;
use isostep_kernels::volume::Sdf;
use isostep_math::lanes::Vec3;
use isostep_math::{Direction, Distance, Float32, Offset, Rotation};

pub use crate::draw::Draw;

pub fn raw(metres: f64) -> i64 {
    (metres * 1_048_576.0).round() as i64
}

pub fn distance(metres: f64) -> Distance {
    Distance::from_raw(raw(metres))
}

pub fn offset(vector: DVec3) -> Offset {
    Offset::from_raw(vector.to_array().map(raw))
}

pub fn point(offset: Offset) -> DVec3 {
    offset.to_f64().into()
}

pub fn single(value: f64) -> Float32 {
    Float32::new(value as f32)
}

pub fn floats(vector: DVec3) -> Vec3 {
    vector.to_array().map(single).into()
}

pub fn doubles(vector: impl Into<Vec3>) -> DVec3 {
    vector.into().to_array().map(Float32::to_f64).into()
}

pub fn direction(vector: DVec3) -> Direction {
    offset(vector.normalize() * 1e6).direction().unwrap()
}

pub fn rotation(turn: DQuat) -> Rotation {
    Rotation::from_raw(turn.to_array().map(|part| (part * f64::from(1 << 30)).round() as i32))
}

pub fn ray(origin: DVec3, along: DVec3, limit: f64) -> Ray {
    Ray { origin: offset(origin), direction: direction(along), limit: distance(limit) }
}

pub fn probe(shape: Convex<'_>, centre: DVec3, turn: DQuat) -> Probe<'_> {
    Probe { shape, centre: offset(centre), rotation: rotation(turn) }
}

#[track_caller]
pub fn assert_near(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not {expected} ± {tolerance}");
}

/// One of each primitive, a few times `size` across.
pub fn primitives(size: f64) -> [Convex<'static>; 5] {
    let (half_height, radius) = (single(1.5 * size), single(size));
    [
        Convex::Sphere { radius },
        Convex::Capsule { half_height, radius },
        Convex::Box { half: floats(dvec3(1.0, 0.7, 1.4) * size) },
        Convex::Cylinder { half_height, radius },
        Convex::Cone { half_height, radius },
    ]
}

/// How far a turned primitive reaches along a unit vector.
pub fn reach(shape: Convex<'_>, turn: DQuat, along: DVec3) -> f64 {
    let local = turn.inverse() * along;
    let radial = local.x.hypot(local.z);
    match shape {
        Convex::Sphere { radius } => radius.to_f64(),
        Convex::Capsule { half_height, radius } => {
            half_height.to_f64() * local.y.abs() + radius.to_f64()
        }
        Convex::Box { half } => doubles(half).dot(local.abs()),
        Convex::Cylinder { half_height, radius } => {
            half_height.to_f64() * local.y.abs() + radius.to_f64() * radial
        }
        Convex::Cone { half_height, radius } => {
            let tip = half_height.to_f64() * local.y;
            tip.max(radius.to_f64() * radial - tip)
        }
        _ => unreachable!("not a primitive"),
    }
}

pub fn box_distance(point: DVec3, half: DVec3) -> f64 {
    let beyond = point.abs() - half;
    beyond.max(DVec3::ZERO).length() + beyond.max_element().min(0.0)
}

/// Around y.
pub fn torus_distance(point: DVec3, ring: f64, tube: f64) -> f64 {
    (point.x.hypot(point.z) - ring).hypot(point.y) - tube
}

/// The field of a function whose solid is centred on the origin, on a grid that is not.
pub fn sampled(half: DVec3, voxel: f64, distance: impl Fn(DVec3) -> f64) -> Sdf {
    let low = -half - dvec3(1.3, 1.55, 1.9) * voxel;
    let counts = (2.0 * half / voxel + 5.0).to_array().map(|count| count as usize);
    let [nx, ny, nz] = counts;
    let place = |n: usize| dvec3((n % nx) as f64, (n / nx % ny) as f64, (n / nx / ny) as f64);
    let step = raw(voxel) as f64 / 1_048_576.0;
    let samples = (0..nx * ny * nz).map(|n| single(distance(low + place(n) * step)));
    Sdf::from_samples(counts, raw(voxel), samples.collect()).unwrap()
}

/// Triangles, counter-clockwise from outside.
pub type Soup = Vec<[DVec3; 3]>;

pub fn mesh(soup: &[[DVec3; 3]]) -> Mesh {
    let vertices = soup.as_flattened().iter().map(|&corner| offset(corner)).collect();
    Mesh::new(vertices, (0..soup.len() as u32).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect())
        .unwrap()
}

pub fn baked(soup: &[[DVec3; 3]], voxel: Option<f64>) -> Sdf {
    Sdf::bake(&mesh(soup), voxel.map(raw)).unwrap()
}

pub fn box_soup(centre: DVec3, half: DVec3) -> Soup {
    let face = |axis: usize, sign: f64| {
        let [out, u, v] = [0, 1, 2].map(|i| DVec3::AXES[(axis + i) % 3] * half);
        let corner = |a: f64, b: f64| centre + out * sign + u * a * sign + v * b;
        let [a, b, c, d] =
            [corner(-1.0, -1.0), corner(1.0, -1.0), corner(1.0, 1.0), corner(-1.0, 1.0)];
        [[a, b, c], [a, c, d]]
    };
    (0..3).flat_map(|axis| [face(axis, 1.0), face(axis, -1.0)]).flatten().collect()
}

/// The squares of a patch of surface, each as two triangles.
pub fn quilt(counts: [usize; 2], place: impl Fn(usize, usize) -> DVec3) -> Soup {
    let square = |n: usize| {
        let (i, k) = (n % counts[0], n / counts[0]);
        let [a, b, c, d] = [place(i, k), place(i, k + 1), place(i + 1, k + 1), place(i + 1, k)];
        [[a, b, c], [a, c, d]]
    };
    (0..counts[0] * counts[1]).flat_map(square).collect()
}

pub fn torus_soup(ring: f64, tube: f64, sides: usize) -> Soup {
    quilt([sides; 2], |i, k| {
        let [around, through] = [i, k].map(|n| TAU * (n % sides) as f64 / sides as f64);
        let radius = ring + tube * through.cos();
        dvec3(radius * around.cos(), tube * through.sin(), radius * around.sin())
    })
}

/// By brute force, with the sign from the solid angle that the triangles fill.
pub fn soup_distance(soup: &[[DVec3; 3]], point: DVec3) -> f64 {
    let (mut least, mut angle) = (f64::MAX, 0.0);
    for triangle in soup {
        let [a, b, c] = triangle.map(|corner| corner - point);
        let (normal, sides) = ((b - a).cross(c - a), [(a, b), (b, c), (c, a)]);
        if sides.iter().all(|(from, to)| from.cross(*to).dot(normal) > 0.0) {
            least = least.min(a.dot(normal).abs() / normal.length());
        }
        for (from, to) in sides {
            let share = (-from.dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0);
            least = least.min(from.lerp(to, share).length());
        }
        let [x, y, z] = [a, b, c].map(DVec3::length);
        angle += a.dot(b.cross(c)).atan2(x * y * z + a.dot(b) * z + b.dot(c) * x + c.dot(a) * y);
    }
    if angle.abs() > TAU / 2.0 { -least } else { least }
}
