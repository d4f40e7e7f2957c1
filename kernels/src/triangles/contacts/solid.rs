//! Boxes, cylinders, cones and hulls against triangles. One whose lowest point is over a face needs
//! no search.

use isostep_math::Float32;
use isostep_math::lanes::{Lanes, Vec3};

use super::setting::{Setting, TOUCH};
use super::{Body, Candidate, Known, Near};
use crate::convert::{float, offset_vector};
use crate::convex::{Convex, Posed, Separation, manifold, separation};
use crate::narrow::{FAR, Patch};
use crate::triangles::facet::Facet;
use crate::triangles::nearest::Faces;

/// A point deeper than this under a face, in metres, may have come in past an edge, as at a step.
const SHALLOW: Float32 = float(2e-3);
/// Normals within this cosine share a patch.
const ALIGNED: Float32 = float(0.9999);

pub(super) struct Solid<'a> {
    posed: Posed<'a>,
    /// Half extents along its own axes.
    half: Vec3,
}

impl<'a> Solid<'a> {
    pub fn new(posed: Posed<'a>) -> Self {
        let half = match posed.shape {
            Convex::Hull(hull) => offset_vector(hull.summary.half),
            shape => Posed::upright(shape, Vec3::zero()).half_extents(),
        };
        Self { posed, half }
    }

    /// A point well inside. The middle of a hull's box need not be.
    pub fn inside(&self) -> Vec3 {
        match self.posed.shape {
            Convex::Hull(hull) => self.posed.axes * offset_vector(hull.summary.inner_centre),
            _ => Vec3::zero(),
        }
    }

    /// The side that a facet pushes towards, the lowest point along it, and that point's height.
    #[inline(always)]
    fn above(&self, setting: &Setting, facet: &Facet) -> (Vec3, Vec3, Float32) {
        let Faces { corners, normal } = Faces::new(facet.points(), facet.upward.into());
        let face = setting.face(normal, corners[0]);
        let lowest = self.lowest(face);
        (face, lowest, face.dot(lowest - corners[0]))
    }

    /// The bound on a facet's key that the sides of the probe's own box give.
    #[inline(always)]
    fn boxed_key(&self, setting: &Setting, facet: &Facet) -> Option<Float32> {
        let mut key = -FAR;
        for (axis, half) in self.posed.axes.columns().into_iter().zip(self.half.to_array()) {
            let [low, high] = facet.extent(axis);
            let (gap, normal) =
                if low + high > Float32::ZERO { (low, -axis) } else { (-high, axis) };
            key = key.max(setting.key(gap - half, normal)?);
        }
        Some(key)
    }
}

impl Body for Solid<'_> {
    const BALL: bool = false;
    const ROUND: bool = false;

    fn rank<L: Lanes>(
        &self,
        setting: &Setting,
        facets: &[Facet],
        mut offer: impl FnMut(Float32, Candidate),
    ) {
        for (index, facet) in facets.iter().enumerate() {
            let Some(key) = self.boxed_key(setting, facet) else { continue };
            let (face, lowest, gap) = self.above(setting, facet);
            let Some(bound) = setting.key(gap, face) else { continue };
            let buried = || face.dot(self.lowest(-face) - facet.corners[0].into()) < Float32::ZERO;
            if setting.one_sided && gap < -TOUCH && buried() {
                continue;
            }
            let fast = setting.stands_across(gap, face);
            let time = if fast { setting.landing(gap, face) } else { Float32::ZERO };
            let over = setting.lands_on(facet, face, lowest, time);
            let (lead, time) =
                if over { (setting.tolerance, time) } else { (Float32::ZERO, Float32::ZERO) };
            offer(
                key.max(bound) - lead,
                Candidate { facet: index as u32, face, known: Known::Later(time) },
            );
        }
    }

    fn near(&self, setting: &Setting, facet: &Facet) -> Option<Near> {
        let (face, lowest, gap) = self.above(setting, facet);
        let over = gap > -SHALLOW && setting.lands_on(facet, face, lowest, Float32::ZERO);
        let found = if over {
            Separation { distance: gap, normal: face, points: [lowest - face * gap, lowest] }
        } else {
            separation(&facet.posed(), &self.posed, setting.limit, face)?
        };
        Some(Near { found, face, over })
    }

    #[inline(always)]
    fn lowest(&self, normal: Vec3) -> Vec3 {
        self.posed.support(-normal)
    }

    fn on_plane(&self, setting: &Setting, normal: Vec3, height: Float32) -> Patch {
        // A triangle whose sides are all farther than the probe reaches.
        let [u, v] = normal.tangents().map(|tangent| tangent * (setting.size * float(1.1)));
        let (middle, wide) = (normal * height, v * float(1.8));
        let floor = Convex::Triangle([middle + u + u, middle - u + wide, middle - u - wide]);
        let lowest = self.lowest(normal);
        let distance = normal.dot(lowest) - height;
        let found = Separation { distance, normal, points: [lowest - normal * distance, lowest] };
        manifold(&Posed::upright(floor, Vec3::zero()), &self.posed, &found, setting.limit)
    }

    fn on_face(&self, setting: &Setting, facet: &Facet, normal: Vec3, height: Float32) -> Patch {
        // Laid exactly in the plane, the facet is clipped as a face whatever its rounding.
        let corners = facet.points().map(|at| at - normal * (normal.dot(at) - height));
        // With no nearest points known, only those that clipping finds are kept.
        let found = Separation { distance: FAR, normal, points: [corners[0], self.lowest(normal)] };
        let face = Posed::upright(Convex::Triangle(corners), Vec3::zero());
        manifold(&face, &self.posed, &found, setting.limit)
    }

    fn on_edge(&self, setting: &Setting, facet: &Facet, found: &Separation) -> Patch {
        manifold(&facet.posed(), &self.posed, found, setting.limit)
    }

    fn beside(
        &self,
        setting: &Setting,
        facet: &Facet,
        &Near { found, over, .. }: &Near,
        normal: Vec3,
        mut emit: impl FnMut(Patch),
    ) {
        if found.distance <= setting.margin && (over || found.normal.dot(normal) > ALIGNED) {
            emit(self.on_edge(setting, facet, &found));
        }
    }
}
