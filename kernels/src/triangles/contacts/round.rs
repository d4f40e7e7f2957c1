//! Spheres and capsules against triangles, a triangle in each lane.

use isostep_math::Float32;
use isostep_math::lanes::{Lanes, Mask, Vec3};

use super::setting::Setting;
use super::{Body, Candidate, Known, Near};
use crate::convert::{float, metres, offset_vector, vector_offset};
use crate::convex::Separation;
use crate::narrow::{Patch, set_bits};
use crate::triangles::exact::{Corners, Raw, sub};
use crate::triangles::facet::Facet;
use crate::triangles::nearest::{Faces, Nearest};
use crate::triangles::segment;

/// A core closer than this, in metres, meets the triangle, and gives no direction.
const MET: Float32 = float(1e-5);
/// A capsule lies along an edge wherever the direction from the edge is within this cosine of the
/// normal, and leans along the capsule by no more than [`LEAN`].
const ALIGNED: Float32 = float(0.995);
const LEAN: Float32 = float(0.01);

/// A capsule if `LONG`, and otherwise a sphere.
pub(super) struct Round<const LONG: bool> {
    pub axis: Vec3,
    pub half: Float32,
    pub radius: Float32,
}

impl<const LONG: bool> Round<LONG> {
    #[inline(always)]
    fn core<L: Lanes>(&self) -> Option<(Vec3<L>, L)> {
        if LONG { Some((Vec3::splat(self.axis), L::splat(self.half))) } else { None }
    }

    /// The core's point at `along`, moved to the surface against `normal`.
    #[inline(always)]
    fn skin(&self, along: Float32, normal: Vec3) -> Vec3 {
        if LONG { self.axis * along - normal * self.radius } else { normal * -self.radius }
    }

    #[inline(always)]
    fn classify(&self, setting: &Setting, upward: Vec3, at: &Nearest<Float32>) -> Near {
        let face = setting.face(upward, upward * -at.middle);
        let met = at.distance <= MET + self.half * float(1e-6);
        let (normal, on_probe, distance) = if met {
            let lowest = self.lowest(face);
            (face, lowest, face.dot(lowest + upward * at.middle))
        } else {
            let normal = match at.over {
                true if at.between.dot(upward) < Float32::ZERO => -upward,
                true => upward,
                false => at.between * (Float32::ONE / at.distance),
            };
            (normal, self.skin(at.along, normal), at.distance - self.radius)
        };
        let points = [on_probe - normal * distance, on_probe];
        Near { found: Separation { distance, normal, points }, face, over: met | at.over }
    }
}

impl<const LONG: bool> Body for Round<LONG> {
    const BALL: bool = !LONG;
    const ROUND: bool = true;

    #[inline(always)]
    fn rank<L: Lanes>(
        &self,
        setting: &Setting,
        facets: &[Facet],
        mut offer: impl FnMut(Float32, Candidate),
    ) {
        let (travel, reach) = (Vec3::splat(setting.travel), L::splat(self.radius + setting.margin));
        for (batch, facets) in facets.chunks(L::WIDTH).enumerate() {
            let last = facets.len() - 1;
            let corners = [
                gather!(Vec3, |lane| facets[lane.min(last)].corners[0]).0,
                gather!(Vec3, |lane| facets[lane.min(last)].corners[1]).0,
                gather!(Vec3, |lane| facets[lane.min(last)].corners[2]).0,
            ];
            let faces = Faces::new(corners, gather!(Vec3, |lane| facets[lane.min(last)].upward).0);
            let at = faces.nearest(self.core());
            // Both sides are times the distance, which may be zero.
            let closing = (-at.between.dot(travel)).max(L::zero());
            let within = ((at.distance - reach) * at.distance).less_equal(closing);
            for lane in set_bits(within.bits(), facets.len()) {
                let (upward, at) = (vector_of(&faces.normal, lane), lane_of(&at, lane));
                let near = self.classify(setting, upward, &at);
                let (face, facet) = (near.face, &facets[lane]);
                let Some(key) = setting.key(near.found.distance, near.found.normal) else {
                    continue;
                };
                let (lowest, middle) = (self.lowest(face), face.dot(upward) * at.middle);
                if setting.one_sided && middle < face.dot(lowest) {
                    continue;
                }
                let gap = middle + face.dot(lowest);
                let Some(bound) = setting.key(gap, face) else { continue };
                let (mut known, mut over) = (Known::Now(near), near.over);
                if setting.stands_across(gap, face) {
                    let time = setting.landing(gap, face);
                    over = setting.lands_on(facet, face, lowest, time);
                    if over {
                        known = Known::Later(time);
                    }
                }
                let lead = if over { setting.tolerance } else { Float32::ZERO };
                offer(
                    key.max(bound) - lead,
                    Candidate { facet: (L::WIDTH * batch + lane) as u32, face, known },
                );
            }
        }
    }

    #[inline(always)]
    fn end(&self) -> (Vec3, Float32) {
        (self.axis * self.half, self.radius)
    }

    #[inline(never)]
    fn near(&self, setting: &Setting, facet: &Facet) -> Option<Near> {
        let faces = Faces::new(facet.points(), facet.upward.into());
        Some(self.classify(setting, faces.normal, &faces.nearest(self.core())))
    }

    /// Floats lose the closest points of a capsule that lies nearly along an edge.
    fn refine(&self, found: &mut Separation, whole: impl FnOnce() -> (Corners, Raw)) {
        if !LONG {
            return;
        }
        let ((corners, centre), arm) = (whole(), vector_offset(self.axis * self.half).raw());
        let corners = corners.map(|corner| sub(corner, centre));
        let closest = segment::closest([sub([0; 3], arm), arm], &corners);
        if let Some(normal) = closest.normal {
            let on_probe = offset_vector(closest.on_segment) - normal * self.radius;
            let distance = metres(closest.distance.raw()) - self.radius;
            let points = [offset_vector(closest.on_triangle), on_probe];
            *found = Separation { distance, normal, points };
        }
    }

    #[inline(always)]
    fn lowest(&self, normal: Vec3) -> Vec3 {
        let rises = self.axis.dot(normal) > Float32::ZERO;
        self.skin(if rises { -self.half } else { self.half }, normal)
    }

    #[inline(always)]
    fn on_plane(&self, setting: &Setting, normal: Vec3, height: Float32) -> Patch {
        let mut patch = Patch::new(normal);
        for &along in &[-self.half, self.half][..1 + usize::from(LONG)] {
            let point = self.skin(along, normal);
            patch.offer(point.with(normal.dot(point) - height), setting.limit);
        }
        patch
    }

    #[inline(always)]
    fn on_face(&self, setting: &Setting, facet: &Facet, normal: Vec3, height: Float32) -> Patch {
        let (mut patch, mut low, mut high) = (Patch::new(normal), -self.half, self.half);
        for (corner, inward) in facet.sides(normal) {
            // The slack keeps a capsule that lies along an edge on both of its triangles.
            let inside = inward.abs().dot(Vec3::all(Float32::ONE)) * setting.tolerance * float(0.5)
                - inward.dot(corner);
            let rate = inward.dot(self.axis);
            if inside + rate.abs() * self.half < Float32::ZERO {
                return patch;
            } else if rate > Float32::ZERO {
                low = low.max(-inside / rate);
            } else if rate < Float32::ZERO {
                high = high.min(-inside / rate);
            }
        }
        if low <= high {
            for point in [self.skin(low, normal), self.skin(high, normal)] {
                patch.offer(point.with(normal.dot(point) - height), setting.limit);
            }
        }
        patch
    }

    #[inline(always)]
    fn on_edge(&self, setting: &Setting, _: &Facet, found: &Separation) -> Patch {
        let mut patch = Patch::new(found.normal);
        patch.offer(found.points[1].with(found.distance), setting.limit);
        patch
    }

    /// An end that is over the face, the place where the capsule crosses an edge, and the stretch
    /// over which it lies along one.
    fn beside(
        &self,
        setting: &Setting,
        facet: &Facet,
        near: &Near,
        normal: Vec3,
        mut emit: impl FnMut(Patch),
    ) {
        let (Near { found, face, .. }, corners) = (*near, facet.points());
        let mut offer = |along: Float32, normal: Vec3, gap: Float32| {
            if gap <= setting.margin {
                let mut patch = Patch::new(normal);
                patch.offer(self.skin(along, normal).with(gap), setting.limit);
                emit(patch);
            }
        };
        for along in [-self.half, self.half] {
            let centre = self.axis * along;
            let height = face.dot(centre - corners[0]);
            if height > MET
                && height - self.radius <= setting.margin
                && facet.holds(centre - face * height, face, MET)
            {
                // Until it lands, the end needs no normal of its own.
                offer(
                    along,
                    if face.dot(normal) > ALIGNED { normal } else { face },
                    height - self.radius,
                );
            }
        }
        let aligned =
            |away: Vec3| away.dot(normal) > ALIGNED && (away - normal).dot(self.axis).abs() < LEAN;
        if !aligned(found.normal) {
            return;
        }
        if (found.normal - normal).length_squared() < LEAN * LEAN {
            offer(
                (found.points[1] + found.normal * self.radius).dot(self.axis),
                normal,
                found.distance,
            );
        }
        for (index, &from) in corners.iter().enumerate() {
            let to = corners[(index + 1) % 3];
            let (edge, start) = (to - from, from.dot(self.axis));
            let run = edge.dot(self.axis);
            if run * run <= edge.length_squared() * (ALIGNED * ALIGNED) {
                continue;
            }
            for end in [start, start + run] {
                let along = Lanes::clamp(end, -self.half, self.half);
                let share = Lanes::clamp((along - start) / run, Float32::ZERO, Float32::ONE);
                let foot = from + edge * share;
                let between = self.axis * along - foot;
                let distance = between.length();
                if distance > MET && aligned(between * (Float32::ONE / distance)) {
                    offer(along, normal, distance - self.radius);
                }
            }
        }
    }
}

#[inline(always)]
fn value_of<L: Lanes>(values: &L, lane: usize) -> Float32 {
    bytemuck::cast_slice(std::slice::from_ref(values))[lane]
}

#[inline(always)]
fn vector_of<L: Lanes>(Vec3 { x, y, z }: &Vec3<L>, lane: usize) -> Vec3 {
    Vec3::new(value_of(x, lane), value_of(y, lane), value_of(z, lane))
}

#[inline(always)]
fn lane_of<L: Lanes>(at: &Nearest<L>, lane: usize) -> Nearest<Float32> {
    Nearest {
        between: vector_of(&at.between, lane),
        distance: value_of(&at.distance, lane),
        along: value_of(&at.along, lane),
        middle: value_of(&at.middle, lane),
        over: at.over.bits() >> lane & 1 == 1,
    }
}
