//! Whether a facet that the probe meets gives the normal of its face or that of an edge.

use isostep_math::Float32;
use isostep_math::lanes::Vec3;

use super::accept::Plane;
use super::setting::Meeting;
use super::{Body, Near, Search};
use crate::convert::{float, raw_distance, vector_offset};
use crate::triangles::Surface;
use crate::triangles::exact::{add, sub};
use crate::triangles::facet::Facet;
use crate::triangles::nearest::Faces;

/// Within this cosine, 0.8°, the nearest direction gives way to the face's normal.
const FLUSH: Float32 = float(0.9999);
/// Faces within this cosine, 60°, are one surface. A steeper one is a wall, and its edges count.
const GENTLE: Float32 = float(0.5);
/// A neighbour that climbs above a contact's plane by more than this slope hides the contact.
const CLIMB: Float32 = float(0.005);
/// An edge is touched along its length if it leaves a contact's plane by less than this share of
/// the slope at which its face does.
const ALONG: Float32 = float(0.05);
/// A normal with a cosine below this points to the back of a face, and not just past its edge.
const BEHIND: Float32 = float(-0.01);
/// One below this points straight out of the back.
const THROUGH: Float32 = float(-0.99);

/// A face that would push farther than the true overlap waits by this share of the excess. So at a
/// step the riser comes before the tread, and covers it.
const DELAY: Float32 = float(0.1);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
    /// The face's normal, because the probe is over it or is to be pushed back to that side.
    Over,
    /// The face's, because the nearest direction is all but the same.
    Flush,
    /// The face's, because the nearest edge is an inner one.
    Hidden,
    /// The nearest direction.
    Edge,
    /// None: the probe is clear of the back of a surface that has only a front.
    Beneath,
}

impl<S: Surface, B: Body> Search<'_, S, B> {
    /// `nearest` says that no facet came before this one. The meeting's key may be raised, once.
    #[inline(always)]
    pub(super) fn judge(&self, facet: &Facet, meeting: &mut Meeting, nearest: bool) -> Verdict {
        let (near @ Near { found, face, over }, shift) =
            (meeting.near, self.setting.travel * meeting.time);
        let (moved, cosine) = (facet.seen_from(shift), found.normal.dot(face));
        if cosine < BEHIND && self.wrong_side(&moved, &near) {
            if found.distance > Float32::ZERO { Verdict::Beneath } else { Verdict::Over }
        } else if over {
            Verdict::Over
        } else if B::ROUND && nearest && meeting.time == Float32::ZERO {
            Verdict::Edge
        } else if cosine > FLUSH {
            Verdict::Flush
        } else if meeting.hidden {
            Verdict::Hidden
        } else if self.is_hidden(&moved, &near, shift) {
            meeting.hidden = true;
            if !B::ROUND && found.distance < Float32::ZERO {
                let gap = face.dot(self.body.lowest(face) - moved.corners[0].into());
                meeting.key += (found.distance - gap) * DELAY;
            }
            Verdict::Hidden
        } else {
            Verdict::Edge
        }
    }

    /// Whether a normal that points behind the face would push the probe through the surface.
    fn wrong_side(&self, facet: &Facet, &Near { found, face, .. }: &Near) -> bool {
        let (through, inside) = (found.normal.dot(face) < THROUGH, self.setting.inside);
        if S::ONE_SIDED {
            // Past a sharp ridge a probe is behind one face, and still above the ground.
            return through || found.normal.y < BEHIND;
        }
        let foot = inside - face * face.dot(inside - facet.corners[0].into());
        found.distance < Float32::ZERO && (through || facet.holds(foot, face, Float32::ZERO))
    }

    /// Whether the surface runs on, at a gentle angle, past the edge or corner that is nearest.
    pub(super) fn is_hidden(
        &self,
        moved: &Facet,
        &Near { found, face, .. }: &Near,
        shift: Vec3,
    ) -> bool {
        let (setting, normal) = (self.setting, found.normal);
        let point = if B::ROUND { found.points[0] } else { foremost(moved, normal, face) };
        let (start, tolerance) = (point + shift, setting.tolerance);
        let buries =
            |plane: &Plane| plane.buries(start, tolerance) && plane.normal.dot(face) > GENTLE;
        if self.scratch.planes.iter().any(buries) {
            return true;
        }

        let top = moved.extent(normal)[1] + tolerance * float(0.5);
        let climbs = |other: Facet| {
            let corners = other.seen_from(shift).points();
            let rises = |&at: &Vec3| normal.dot(at) - top > (at - point).length() * CLIMB;
            corners.iter().any(rises) && {
                let faces = Faces::new(corners.map(|at| at - point), other.upward.into());
                setting.face(faces.normal, corners[0]).dot(face) > GENTLE
                    && faces.nearest(None).distance <= tolerance
            }
        };
        let place = add(self.window.centre, vector_offset(start).raw());
        let (around, mut hidden) = ([raw_distance(tolerance); 3], false);
        self.surface.boxed(sub(place, around), add(place, around), |part, corners| {
            self.window.place(part, corners, |other| hidden = hidden || climbs(other));
        });
        hidden
    }
}

/// The corner that lies farthest along `normal`, or the middle of an edge that does. One end of an
/// upright edge may be on the floor, and that must not hide the rest of it.
fn foremost(facet: &Facet, normal: Vec3, face: Vec3) -> Vec3 {
    let corners = facet.points();
    let higher = |a: usize, b: usize| {
        if normal.dot(corners[b] - corners[a]) > Float32::ZERO { b } else { a }
    };
    let top = higher(higher(0, 1), 2);
    let slope = |step: usize| {
        let edge = corners[(top + step) % 3] - corners[top];
        (-normal.dot(edge) / edge.length().max(float(1e-9)), edge)
    };
    let (slope, edge) = if slope(1).0 <= slope(2).0 { slope(1) } else { slope(2) };
    if slope < normal.cross(face).length() * ALONG {
        corners[top] + edge * float(0.5)
    } else {
        corners[top]
    }
}
