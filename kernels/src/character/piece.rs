//! One convex piece of the level, and how a capsule lies against it and lands on it.

use isostep_math::Float32;
use isostep_math::lanes::{Mat3, Vec3};

use super::{Capsule, Level, ONE, Source, UP, ZERO, flat, unit};
use crate::convert::float;
use crate::convex::{Convex, Posed, unbiased_separation};
use crate::narrow::{FAR, side};
use crate::triangles::Faces;

/// How much closer, in metres, a path may come to a piece without being stopped. A capsule that
/// slides along a surface then passes its seams.
const SLOP: Float32 = float(2.5e-5);
/// A gap this near its target, in metres, has reached it.
const ARRIVED: Float32 = float(5e-6);
/// Each step at least halves the distance to a grazing touch.
const MOST_STEPS: usize = 24;

#[derive(Clone, Copy)]
pub(super) enum Solid {
    /// A one-sided triangle has the solid behind it.
    Triangle {
        faces: Faces<Float32>,
        one_sided: bool,
    },
    /// An upright capsule or a ball. `parting` is the way out from its very axis.
    Pillar {
        centre: Vec3,
        half: Float32,
        radius: Float32,
        parting: Vec3,
    },
    /// A box with an upright side. `along` is its own x axis.
    Block {
        centre: Vec3,
        half: Vec3,
        along: Vec3,
    },
    Primitive(Posed<'static>),
    /// Its shape stays with the level.
    Hull {
        centre: Vec3,
        axes: Mat3,
    },
}

#[derive(Clone, Copy)]
pub(super) struct Piece {
    pub solid: Solid,
    pub source: Source,
    /// The corners of a box around it.
    pub bounds: [Vec3; 2],
    /// Its body, its shape's ordinal, its part and its number among that part's pieces.
    pub order: (u64, u32, u32, u32),
}

/// How a capsule lies against a piece.
#[derive(Clone, Copy, Debug)]
pub(super) struct Contact {
    /// Negative where they overlap.
    pub gap: Float32,
    /// From the piece to the capsule.
    pub normal: Vec3,
    /// On the piece.
    pub point: Vec3,
    /// Whether that point is known to lie on a flat face.
    pub on_face: bool,
    pub source: Source,
}

impl Piece {
    /// Whether its box meets the one around `centre`.
    #[inline]
    pub fn meets(&self, centre: Vec3, half: Vec3) -> bool {
        let (below, above) = (self.bounds[0] - centre - half, centre - half - self.bounds[1]);
        below.x.max(below.y).max(below.z).max(above.x.max(above.y).max(above.z)) <= ZERO
    }

    /// Whether a triangle's plane alone keeps it `gap` from a capsule all along a motion.
    #[inline]
    pub fn is_cleared(&self, capsule: &Capsule, from: Vec3, motion: Vec3, gap: Float32) -> bool {
        let Solid::Triangle { faces: Faces { corners, normal }, .. } = &self.solid else {
            return false;
        };
        let (height, rise) = (normal.dot(from - corners[0]), normal.dot(motion));
        let least = height.abs() + (rise * side(height)).min(ZERO);
        least - normal.y.abs() * capsule.half - capsule.radius >= gap
    }

    pub fn contact(&self, level: &dyn Level, capsule: &Capsule, at: Vec3) -> Contact {
        let (distance, normal, along, on_face) = match &self.solid {
            Solid::Triangle { faces, one_sided } => triangle(faces, *one_sided, at, capsule.half),
            Solid::Pillar { centre, half, radius, parting } => {
                let from = at - *centre;
                let (above, along) = heights(from.y, *half, capsule.half);
                let between = flat(from) + UP * above;
                (between.length() - *radius, unit(between).unwrap_or(*parting), along, false)
            }
            Solid::Block { centre, half, along } => {
                block(at - *centre, *half, *along, capsule.half)
            }
            Solid::Primitive(posed) => convex(posed, at, capsule),
            Solid::Hull { centre, axes } => match level.form(self.source.shape).convex() {
                Some(shape) => convex(&Posed { shape, centre: *centre, axes: *axes }, at, capsule),
                None => (FAR, UP, ZERO, false),
            },
        };
        let point = at + UP * along - normal * distance;
        Contact { gap: distance - capsule.radius, normal, point, on_face, source: self.source }
    }

    /// The share of a motion after which the capsule is its skin from the piece, if it would come
    /// closer. One that starts closer may only not come closer still.
    ///
    /// The gap is a convex function of the share, so Newton's method never overshoots, and a tangent
    /// that stays clear proves a miss.
    pub fn landing(
        &self,
        level: &dyn Level,
        capsule: &Capsule,
        from: Vec3,
        motion: Vec3,
    ) -> Option<Float32> {
        let mut near = self.contact(level, capsule, from);
        let stop = capsule.skin.min(near.gap - SLOP);
        let (mut share, mut reached, floor) = (ZERO, None, stop - SLOP);
        for _ in 0..MOST_STEPS {
            let closing = -near.normal.dot(motion);
            if closing <= ZERO || near.gap - closing * (ONE - share) >= floor {
                return None;
            }
            if near.gap <= stop + ARRIVED {
                reached = reached.or(Some(share));
            }
            if near.gap <= floor + ARRIVED {
                break;
            }
            share += (near.gap - if reached.is_some() { floor } else { stop }) / closing;
            near = self.contact(level, capsule, from + motion * share);
            if near.gap <= floor + ARRIVED {
                break;
            }
        }
        Some(reached.unwrap_or(share).min(ONE))
    }
}

/// The distance from a piece to the capsule's axis, the direction of that, how far above the
/// capsule's centre it ends, and whether it starts on a face.
type ToAxis = (Float32, Vec3, Float32, bool);

/// For an axis whose middle is `offset` above that of another: the height between them, and the
/// lowest place on the first that is so near.
#[inline]
fn heights(offset: Float32, other: Float32, own: Float32) -> (Float32, Float32) {
    let above = (offset.abs() - other - own).max(ZERO) * side(offset);
    (above, (-other - offset).max(-own).min(own))
}

#[inline]
fn triangle(faces: &Faces<Float32>, one_sided: bool, at: Vec3, half: Float32) -> ToAxis {
    /// An axis within this many metres of a triangle is taken to pass through it.
    const PIERCED: Float32 = float(1e-5);
    let [a, b, c] = faces.corners;
    let seen = Faces { corners: [a - at, b - at, c - at], normal: faces.normal };
    let near = seen.nearest(Some((UP, half)));
    if near.distance > PIERCED {
        let face = faces.normal * side(near.between.dot(faces.normal));
        let normal = if near.over { face } else { near.between * (ONE / near.distance) };
        return (near.distance, normal, near.along, near.over);
    }
    let facing = if one_sided { ONE } else { side(near.middle) };
    let normal = faces.normal * facing;
    (near.middle * facing - normal.y.abs() * half, normal, -half * side(normal.y), true)
}

#[inline]
fn block(from: Vec3, half: Vec3, along: Vec3, own: Float32) -> ToAxis {
    let across = along.cross(UP);
    let local = Vec3::new(from.dot(along), from.y, from.dot(across));
    let beyond = local.abs() - half - UP * own;
    let outward = [along * side(local.x), UP * side(local.y), across * side(local.z)];
    let height = heights(local.y, half.y, own).1;
    let between = outward[0] * beyond.x.max(ZERO)
        + outward[1] * beyond.y.max(ZERO)
        + outward[2] * beyond.z.max(ZERO);
    if let Some(normal) = unit(between) {
        let sides = beyond.to_array().into_iter().filter(|&beyond| beyond > ZERO).count();
        return (between.length(), normal, height, sides == 1);
    }
    if beyond.y >= beyond.x.max(beyond.z) {
        (beyond.y, outward[1], -own * side(local.y), true)
    } else if beyond.x >= beyond.z {
        (beyond.x, outward[0], height, true)
    } else {
        (beyond.z, outward[2], height, true)
    }
}

fn convex(posed: &Posed<'_>, at: Vec3, capsule: &Capsule) -> ToAxis {
    let (radius, half_height) = (capsule.radius, capsule.half);
    let ball = half_height == ZERO;
    let shape =
        if ball { Convex::Sphere { radius } } else { Convex::Capsule { half_height, radius } };
    unbiased_separation(posed, &Posed::upright(shape, at), UP).map_or(
        (FAR, UP, ZERO, false),
        |found| {
            let on_axis = found.points[1] + found.normal * radius - at;
            (
                found.distance + radius,
                found.normal,
                on_axis.y.max(-half_height).min(half_height),
                false,
            )
        },
    )
}
