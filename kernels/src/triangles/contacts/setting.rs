//! The tolerances of one search, and when along its travel a probe meets a facet.
//!
//! A facet's key orders it. Those that touch come first, deepest first; then those that are hit, by
//! the distance travelled; then the rest, nearest first. Any separating plane bounds it from below.

use isostep_math::Float32;
use isostep_math::lanes::Vec3;

use super::{Body, Known, Near};
use crate::convert::float;
use crate::target::Approach;
use crate::triangles::facet::Facet;

/// A probe this close, in metres, has landed.
pub(super) const TOUCH: Float32 = float(1e-3);
/// Each step at least halves the distance to a grazing impact.
const MOST_STEPS: usize = 16;

pub(super) struct Setting {
    pub margin: Float32,
    pub travel: Vec3,
    /// The length of the travel.
    pub length: Float32,
    /// The greatest separation of a point that is kept.
    pub limit: Float32,
    pub hint: Vec3,
    pub one_sided: bool,
    /// The radius of a ball around the probe.
    pub size: Float32,
    /// A point well inside the probe, which decides the side of a triangle that it is on.
    pub inside: Vec3,
    /// Surfaces this close are one. Rounding corners to a raw unit tilts a small triangle by a few
    /// parts in 100,000, and its plane must still hold its neighbours as far as the probe reaches.
    pub tolerance: Float32,
    /// Over a sideways travel whose square is less than this, a plane is as good as the surface.
    harmless: Float32,
}

/// How a probe lies against a facet once it has gone a share of its travel.
#[derive(Clone, Copy)]
pub(super) struct Meeting {
    pub near: Near,
    pub time: Float32,
    pub key: Float32,
    /// They touch, now or within the travel.
    pub hit: bool,
    /// The nearest edge is known to be an inner one.
    pub hidden: bool,
}

impl Setting {
    /// For a probe within `size` of its centre, whose core is grown by `radius`.
    #[inline(always)]
    pub fn new(approach: &Approach, one_sided: bool, size: Float32, radius: Float32) -> Self {
        let &Approach { margin, travel, hint } = approach;
        let length = travel.length();
        Self {
            margin,
            travel,
            length,
            limit: margin + length,
            hint,
            one_sided,
            size,
            inside: Vec3::zero(),
            tolerance: ((size + length) * float(2e-4)).min(TOUCH * float(0.3))
                + (size + length) * float(1e-6)
                + float(1e-5),
            harmless: (radius * float(4.0) + float(0.1)) * TOUCH,
        }
    }

    /// The side that a facet pushes towards, given its unit normal and a point of its plane.
    #[inline(always)]
    pub fn face(&self, normal: Vec3, point: Vec3) -> Vec3 {
        if self.one_sided {
            return normal;
        }
        let height = normal.dot(self.inside - point);
        let lean = if height == Float32::ZERO { normal.dot(self.hint) } else { height };
        if lean < Float32::ZERO { -normal } else { normal }
    }

    /// The bound that a gap along a unit vector gives, or `None` if it never closes to the margin.
    #[inline(always)]
    pub fn key(&self, gap: Float32, normal: Vec3) -> Option<Float32> {
        let closing = -normal.dot(self.travel);
        if gap - closing.max(Float32::ZERO) > self.margin {
            None
        } else if gap <= TOUCH {
            Some(gap)
        } else if closing > gap {
            Some(TOUCH + self.length * self.landing(gap, normal))
        } else {
            Some(self.length + gap)
        }
    }

    /// Whether a plane at this gap would stop the probe somewhere far from where it is.
    #[inline(always)]
    pub fn stands_across(&self, gap: Float32, normal: Vec3) -> bool {
        let closing = -normal.dot(self.travel);
        gap > TOUCH
            && closing > gap
            && self.length * self.length - closing * closing > self.harmless
    }

    /// The share of the travel after which a probe lands on a plane.
    #[inline(always)]
    pub fn landing(&self, gap: Float32, normal: Vec3) -> Float32 {
        (gap - TOUCH * float(0.5)) / -normal.dot(self.travel)
    }

    /// Whether the probe's `lowest` point is over the face after a share of the travel.
    #[inline(always)]
    pub fn lands_on(&self, facet: &Facet, face: Vec3, lowest: Vec3, time: Float32) -> bool {
        let point = lowest + self.travel * time;
        let foot = point - face * face.dot(point - facet.corners[0].into());
        facet.holds(foot, face, self.tolerance * float(0.1))
    }

    /// Advances the probe until it lands or is seen to pass. The separation is convex along the
    /// path, so stepping to where its tangent reaches zero is safe.
    #[inline(always)]
    pub fn meet(&self, body: &impl Body, facet: &Facet, known: Known) -> Option<Meeting> {
        let near_at = |time: Float32| body.near(self, &facet.seen_from(self.travel * time));
        let (mut near, mut time) = match known {
            Known::Met(meeting) => return Some(meeting),
            Known::Now(near) => (near, Float32::ZERO),
            Known::Later(time) => (near_at(time)?, time),
        };
        let (mut gap, mut normal) = (near.found.distance, near.found.normal);
        let meeting = |near, time, key, hit| Meeting { near, time, key, hit, hidden: false };
        let hit = gap <= TOUCH.max(-normal.dot(self.travel));
        let stays = if near.over { !self.stands_across(gap, normal) } else { gap <= TOUCH || !hit };
        if time == Float32::ZERO && stays {
            return Some(meeting(near, time, self.key(gap, normal)?, hit));
        }
        let start = gap;
        for _ in 0..MOST_STEPS {
            let left = -normal.dot(self.travel) * (Float32::ONE - time);
            if gap <= TOUCH {
                break;
            } else if left <= Float32::ZERO || gap - left > self.margin {
                return None;
            } else if left <= gap {
                return Some(meeting(near, time, self.length + start, false));
            }
            time += self.landing(gap, normal);
            near = near_at(time)?;
            (gap, normal) = (near.found.distance, near.found.normal);
        }
        // A probe that is already drawing away has only grazed the facet.
        (normal.dot(self.travel) < Float32::ZERO).then(|| {
            let landing = (time + self.landing(gap, normal)).min(Float32::ONE);
            meeting(near, time, TOUCH + self.length * landing, true)
        })
    }
}
