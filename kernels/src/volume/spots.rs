//! Single points of contact, each taken from where its point will land.
//!
//! The solver treats a contact as a plane. So a point that would cross its present plane is moved
//! along its travel until it lands or is seen to miss, as `narrow::impact` does for convex pairs.

use isostep_math::Float32;
use isostep_math::lanes::Vec3;

use super::solid::{Sample, Solid};
use super::split;
use crate::convert::float;

/// A plane that stands this close to the true surface, in metres, is as good as it.
pub(super) const TOUCHING: Float32 = float(1e-3);
/// Within this much travel across it, in metres, a plane stays as good as the surface.
const SHORT_TRAVEL: Float32 = float(0.01);
/// Normals with a greater cosine between them, 2.6°, belong to one plane.
pub(super) const SAME_PLANE: Float32 = float(0.999);
const MOST_STEPS: usize = 16;
/// The least share of the travel in one step along a surface, which bounds the cost of sliding.
const LEAST_STEP: Float32 = float(0.2);

/// A point of contact.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    /// On the second shape.
    pub point: Vec3,
    pub gap: Float32,
    /// From the first shape towards the second.
    pub normal: Vec3,
    /// As in [`Touch`](crate::narrow::Touch).
    pub across: Vec3,
    pub parts: [u32; 2],
}

/// A point or a ball of the moving shape.
#[derive(Clone, Copy)]
pub(super) struct Mover {
    pub centre: Vec3,
    pub radius: Float32,
    /// The part of the solid, and of the moving shape.
    pub parts: [u32; 2],
}

impl Mover {
    #[inline]
    pub fn point(centre: Vec3) -> Self {
        Self { centre, radius: Float32::ZERO, parts: [0; 2] }
    }
}

/// The points of one shape against the other as a solid.
pub(super) struct Pass<'a> {
    pub margin: Float32,
    /// How the points move against the solid.
    pub travel: Vec3,
    /// The greatest gap that is kept.
    pub reach: Float32,
    /// Spots whose normals do not suit the surface around them are left out. A query wants all.
    pub selective: bool,
    /// The points are the first shape's.
    flipped: bool,
    sink: &'a mut dyn FnMut(Spot),
}

impl<'a> Pass<'a> {
    /// For the points of the second shape.
    pub fn new(margin: Float32, travel: Vec3, sink: &'a mut dyn FnMut(Spot)) -> Self {
        let reach = margin + travel.length();
        Self { margin, travel, reach, selective: true, flipped: false, sink }
    }

    /// For the points of the other shape.
    pub fn reversed(&mut self) -> Pass<'_> {
        let Self { margin, travel, reach, selective, flipped, .. } = *self;
        Pass { margin, travel: -travel, reach, selective, flipped: !flipped, sink: &mut *self.sink }
    }

    /// Reports that `mover` is `plane.gap` above a plane, and will meet it after moving `across`.
    #[inline]
    pub fn emit(&mut self, mover: Mover, plane: Sample, across: Vec3) {
        let (Sample { gap, normal }, [solid, moving]) = (plane, mover.parts);
        let point = mover.centre - normal * mover.radius;
        (self.sink)(if self.flipped {
            let point = point + across - normal * gap;
            Spot { point, gap, normal: -normal, across: -across, parts: [moving, solid] }
        } else {
            Spot { point, gap, normal, across, parts: mover.parts }
        });
    }

    /// Reports where `mover` touches `solid` or will, if the normal there `fits`.
    #[inline]
    pub fn test(&mut self, mover: Mover, solid: &impl Solid, fits: impl Fn(Vec3) -> bool) {
        self.follow(mover, solid.sample(mover.centre), solid, fits);
    }

    /// As [`test`](Self::test), given the sample at the mover's centre.
    #[inline]
    pub fn follow(
        &mut self,
        mover: Mover,
        now: Sample,
        solid: &impl Solid,
        fits: impl Fn(Vec3) -> bool,
    ) {
        let mut now = now.less(mover.radius);
        if now.gap > self.reach {
            return;
        }
        if now.gap <= TOUCHING && mover.radius == Float32::ZERO {
            now.normal = self.over_rim(mover.centre, now, solid);
        }
        let closing = -now.normal.dot(self.travel);
        let head_on = closing > -SHORT_TRAVEL
            && self.travel.length_squared() - closing * closing <= SHORT_TRAVEL * SHORT_TRAVEL;
        let touching = now.gap <= TOUCHING;
        let holds = head_on || touching || closing <= now.gap;
        let kept = holds && (!self.selective || fits(now.normal));
        if kept {
            self.emit(mover, now, Vec3::zero());
        }
        if head_on || (holds && solid.stride().is_none()) {
            return;
        }
        // A point that touches will slide, and may meet a wall.
        let blocked = if touching { closing.max(Float32::ZERO) } else { Float32::ZERO };
        let path = self.travel + now.normal * blocked;
        if let Some((plane, across)) = self.landing(mover, now, path, solid)
            && !(kept && plane.normal.dot(now.normal) > SAME_PLANE)
            && fits(plane.normal)
        {
            self.emit(mover, plane, across);
        }
    }

    /// The normal for a point that touches. Interpolation rounds a field's edges, and a point that
    /// slides in over one takes the normal of the face ahead, or it would be thrown up.
    #[inline]
    fn over_rim(&self, point: Vec3, now: Sample, solid: &impl Solid) -> Vec3 {
        /// The cosine of 37°, beyond which the point is running into something.
        const GENTLE: Float32 = float(0.8);
        let closing = -now.normal.dot(self.travel);
        let Some(stride) = solid.stride().filter(|_| closing > TOUCHING) else { return now.normal };
        let slide = self.travel + now.normal * closing;
        let Some((direction, length)) = split(slide) else { return now.normal };
        let ahead = solid.sample(point + direction * length.min(stride)).normal;
        let levels_off = -ahead.dot(self.travel) < closing * float(0.5);
        if levels_off && ahead.dot(now.normal) > GENTLE { ahead } else { now.normal }
    }

    /// The plane on which a mover lands or comes within the margin, with its gap as of now.
    #[inline(never)]
    fn landing(
        &self,
        mover: Mover,
        now: Sample,
        path: Vec3,
        solid: &impl Solid,
    ) -> Option<(Sample, Vec3)> {
        let (zero, one, length) = (Float32::ZERO, Float32::ONE, path.length());
        if length <= SHORT_TRAVEL {
            return None;
        }
        let (mut time, mut here, sunk) = (zero, now, now.gap.min(zero));
        for _ in 0..MOST_STEPS {
            let closing = -here.normal.dot(path);
            let crosses = closing > zero && here.gap - closing * (one - time) < sunk - TOUCHING;
            if time >= one || (crosses && here.gap <= TOUCHING) {
                break;
            }
            let to_plane = crosses.then(|| (here.gap - TOUCHING * float(0.5)) / closing);
            time += match (solid.stride(), to_plane) {
                (Some(stride), _) => {
                    (here.gap.max(stride) / length).max(LEAST_STEP).min(to_plane.unwrap_or(one))
                }
                (None, Some(step)) => step,
                (None, None) => break,
            };
            time = time.min(one);
            here = solid.sample(mover.centre + path * time).less(mover.radius);
        }
        let closing = -here.normal.dot(path);
        let gap = (here.gap + closing * time).max(sunk);
        (closing > zero && gap - closing <= self.margin)
            .then(|| (Sample { gap, ..here }, (path + here.normal * closing) * time))
    }
}
