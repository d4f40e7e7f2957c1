//! Convex shapes in floats: distance, depth, manifolds and casts for any two of them.
//!
//! A sphere or a capsule is a core, which is a point or a segment, grown by a radius. Every other
//! shape is its own core. Searches run on the cores, and nothing here uses the heap.

mod axes;
mod clip;
mod difference;
mod epa;
mod feature;
mod gjk;
mod manifold;
mod nearest;
mod place;
mod polish;
mod ray;
mod separation;
mod shape;
mod sweep;
mod target;
mod touch;

pub(crate) use feature::crown_width;
use isostep_math::Float32;
use isostep_math::lanes::Vec3;
pub use manifold::manifold;
pub(crate) use separation::unbiased_separation;
pub use separation::{Separation, is_beyond, separation};
pub use shape::{Convex, Posed};
pub use sweep::sweep;
pub use touch::{contact, touch};

use crate::convert::float;

const ZERO: Float32 = Float32::ZERO;
const ONE: Float32 = Float32::ONE;
const UP: Vec3 = Vec3::new(ZERO, ONE, ZERO);

/// Below this a squared length has lost bits to underflow, and gives no direction.
const VANISHING: Float32 = float(1e-30);

/// The unit vector along `vector`, if it has a direction.
#[inline(always)]
fn direction_of(vector: Vec3) -> Option<Vec3> {
    let square = vector.length_squared();
    (square > VANISHING).then(|| {
        // Dividing leaves a vector along an axis exactly one long, as multiplying might not.
        let length = square.sqrt();
        Vec3::new(vector.x / length, vector.y / length, vector.z / length)
    })
}

/// The part of `vector` that is square to the y axis.
#[inline(always)]
fn radial(vector: Vec3) -> Vec3 {
    Vec3::new(vector.x, ZERO, vector.z)
}
