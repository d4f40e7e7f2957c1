//! Sweeping the ball inside a shape against another shape, for continuous collision.
//!
//! The ball is smaller than the shape, so a shape that slides or rolls along a surface never lands
//! on it, and one that would pass through does.

use isostep_math::{Aabb, Distance, Float32, Offset, Pose, Position, Rotation};

use crate::convert::{float, metres, offset_vector, raw_distance};
use crate::convex::Convex;
use crate::form::Form;
use crate::target::Probe;

/// The share of its radius, or of the room that it has, with which a ball is swept.
const SHRUNK: Float32 = float(0.75);
/// With less room than this share of its radius, a ball may come no closer at all.
const LAST_ROOM: Float32 = float(0.1);
/// The most particles of a cluster that are swept.
const MOST_BALLS: usize = 64;

/// The centres of the balls that stand for a shape, in its stored frame: its inner ball, a few
/// spread through a distance field, or an even share of a cluster's particles.
pub fn ball_centres(form: Form<'_>) -> impl Iterator<Item = Offset> {
    let (single, many) = match form {
        Form::Cluster(cluster) => (None, &cluster.centres[..]),
        Form::Sdf(sdf) => (None, &sdf.balls[..]),
        _ => (Some(form.summary().inner_centre), &[][..]),
    };
    single.into_iter().chain(many.iter().copied().step_by(many.len().div_ceil(MOST_BALLS).max(1)))
}

/// A ball inside a shape.
#[derive(Clone, Copy, Debug)]
pub struct Ball {
    /// Its centre before and after it moved.
    pub centres: [Position; 2],
    /// Its radius.
    pub radius: Float32,
}

impl Ball {
    /// The box around its way.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        let [from, to] = self.centres.map(|centre| Aabb { min: centre, max: centre });
        from.union(&to).expanded(Distance::from_raw(raw_distance(self.radius)))
    }
}

/// The share of its way that the ball goes before it lands on a shape that moves between `poses`.
/// It is one if the ball never does, or if its centre starts inside.
pub fn first_landing(ball: &Ball, form: Form<'_>, poses: [Pose; 2]) -> Float32 {
    let [from, to] = [0, 1].map(|end| poses[end].to_local(ball.centres[end]));
    let (target, way) = (form.target(), to - from);
    let (Some(direction), length) = (way.direction(), way.length()) else { return Float32::ONE };
    // A height field lets through whatever comes from beneath.
    let one_sided = matches!(form, Form::HeightField(_));

    let mut radius = ball.radius * SHRUNK;
    if let Some(nearest) = target.closest(from, Distance::from_raw(raw_distance(ball.radius))) {
        let room = metres(nearest.distance.raw());
        if room <= Float32::ZERO || (one_sided && nearest.normal.y < Float32::ZERO) {
            return Float32::ONE;
        }
        if room < ball.radius * LAST_ROOM && nearest.normal.dot(offset_vector(way)) < Float32::ZERO
        {
            return Float32::ZERO;
        }
        radius = room * SHRUNK;
    }
    let probe =
        Probe { shape: Convex::Sphere { radius }, centre: from, rotation: Rotation::IDENTITY };
    match target.cast(&probe, direction, length) {
        Some(hit)
            if hit.distance > Distance::ZERO && !(one_sided && hit.normal.y < Float32::ZERO) =>
        {
            metres(hit.distance.raw()) / metres(length.raw())
        }
        _ => Float32::ONE,
    }
}
