//! Solids that need not be convex: clusters of particles, and distance fields.
//!
//! Both meet other shapes the same way. Points or balls of one shape are measured against the
//! other, each giving a `Spot`, and the spots are reduced to a few patches. The work
//! is done in floats around the smaller shape's centre, so the larger may be of any size.

mod bake;
mod cloud;
mod cluster;
mod features;
mod field;
mod grid;
mod ground;
mod mass;
mod pair;
mod queries;
mod reduce;
mod sdf;
mod skin;
mod solid;
mod spots;

pub use cluster::{Cluster, MOST_PARTICLES};
use isostep_math::lanes::Vec3;
use isostep_math::{Direction, Distance, Float32, Offset};
pub(crate) use pair::Scratch;
pub use sdf::{MOST_SAMPLES, MOST_SAMPLES_A_SIDE, Sdf};

use crate::convert::{direction_vector, float};
use crate::target::Hit;

/// 100 km in raw units: how far geometry may lie from its origin.
const EXTENT: i64 = 100_000 << 20;
/// 0.1 mm in raw units, rounded down: the least radius or voxel.
const FINEST: i64 = 104;
/// Over 2,000 km in raw units. No query can reach a shape from farther away.
const LONGEST: i64 = 1 << 41;

/// Which way things part when nothing else decides.
const UP: Vec3 = Vec3::new(Float32::ZERO, Float32::ONE, Float32::ZERO);
const AXES: [Vec3; 3] = [
    Vec3::new(Float32::ONE, Float32::ZERO, Float32::ZERO),
    UP,
    Vec3::new(Float32::ZERO, Float32::ZERO, Float32::ONE),
];

/// The direction and length of a vector, unless it is too short to have a direction.
#[inline]
fn split(vector: Vec3) -> Option<(Vec3, Float32)> {
    let length = vector.length();
    // Dividing leaves a vector along an axis exactly unit, which a reciprocal would not.
    (length > float(1e-15))
        .then(|| (Vec3::new(vector.x / length, vector.y / length, vector.z / length), length))
}

#[inline]
fn unit(vector: Vec3) -> Option<Vec3> {
    split(vector).map(|(direction, _)| direction)
}

/// The part of `vector` that is square to a unit vector.
#[inline]
fn flatten(vector: Vec3, axis: Vec3) -> Vec3 {
    vector - axis * axis.dot(vector)
}

#[inline]
fn count(value: usize) -> Float32 {
    Float32::from_i64(value as i64)
}

/// A wide integer as a float.
fn wide(value: i128) -> Float32 {
    match i64::try_from(value) {
        Ok(value) => Float32::from_i64(value),
        Err(_) => wide(value >> 32) * float(4_294_967_296.0),
    }
}

/// The corners of the box around some points, of which there is at least one.
fn bounds(points: impl Iterator<Item = Offset>) -> [[i64; 3]; 2] {
    points.map(Offset::raw).fold([[i64::MAX; 3], [i64::MIN; 3]], |[low, high], point| {
        [[0, 1, 2].map(|i| low[i].min(point[i])), [0, 1, 2].map(|i| high[i].max(point[i]))]
    })
}

/// The middle of a box, and half extents around it that hold the box.
fn middle_and_half([low, high]: [[i64; 3]; 2]) -> (Offset, Offset) {
    let middle = Offset::from_raw([0, 1, 2].map(|i| (low[i] + high[i]) >> 1));
    (middle, Offset::from_raw(high) - middle)
}

/// The hit of a ray or a probe that starts inside.
fn starts_inside(point: Offset, direction: Direction, part: u32) -> Hit {
    Hit { distance: Distance::ZERO, point, normal: -direction_vector(direction), part }
}

/// The shares of the way from `from` to `from + along` between which it is in a box.
fn clip(from: Vec3, along: Vec3, [low, high]: [Vec3; 2]) -> Option<[Float32; 2]> {
    let (mut enter, mut leave) = (Float32::ZERO, Float32::ONE);
    let (below, above) = ((low - from).to_array(), (high - from).to_array());
    for (axis, rate) in along.to_array().into_iter().enumerate() {
        if rate.abs() > float(1e-20) {
            let (first, second) = (below[axis] / rate, above[axis] / rate);
            (enter, leave) = (enter.max(first.min(second)), leave.min(first.max(second)));
        } else if below[axis] > Float32::ZERO || above[axis] < Float32::ZERO {
            return None;
        }
    }
    (enter <= leave).then_some([enter, leave])
}
