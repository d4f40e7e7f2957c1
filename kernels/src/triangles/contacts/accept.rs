//! Turning a facet that the probe meets into a patch, and setting aside those that it speaks for.

use isostep_math::Float32;
use isostep_math::lanes::Vec3;

use super::setting::{Meeting, Setting, TOUCH};
use super::{Body, Near, Scratch, Search};
use crate::convert::{float, raw_distance, vector_offset};
use crate::narrow::{FAR, Patch, Touch};
use crate::triangles::Surface;
use crate::triangles::exact::{add, sub};
use crate::triangles::facet::Facet;
use crate::triangles::nearest::Faces;

/// Only this many planes cover other facets, which keeps the work linear on a fine, curved mesh.
const MOST_PLANES: usize = 16;
/// Within this cosine, 0.8°, the normal of a probe's flat side gives way to the triangle's.
const FLUSH: Float32 = float(0.9999);
/// Faces within this cosine, 60°, are one surface. A steeper one is a wall, and its edges count.
const GENTLE: Float32 = float(0.5);
/// A neighbour that climbs above a contact's plane by more than this slope hides the contact.
const CLIMB: Float32 = float(0.005);
/// An edge within this slope of a contact's plane is touched along its length.
const ALONG: Float32 = float(0.02);
/// A normal with a cosine below this points to the back of a face, and not just past its edge.
const BEHIND: Float32 = float(-0.01);
/// One below this points straight out of the back.
const THROUGH: Float32 = float(-0.99);

/// A plane, as seen from where the probe starts.
#[derive(Clone, Copy)]
pub(super) struct Plane {
    normal: Vec3,
    height: Float32,
    /// The probe is above it but for a real overlap, so it speaks for all that lies beneath. One
    /// that would cut the probe beyond its own facets speaks only for those.
    parts: bool,
}

impl Plane {
    /// Whether the facet is wholly beneath the plane or in it, and whether it is wholly in it.
    #[inline(always)]
    fn relation(&self, facet: &Facet, tolerance: Float32) -> (bool, bool) {
        let [low, high] = facet.extent(self.normal);
        let beneath = high <= self.height + tolerance;
        (beneath, beneath & (low >= self.height - tolerance))
    }
}

/// Why a facet gives its face's normal.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reason {
    /// The probe is over it, or is to be pushed back to that side.
    Over,
    /// The nearest direction is all but the same.
    Flush,
    /// The nearest edge is an inner one.
    Hidden,
}

impl<S: Surface, B: Body> Search<'_, S, B> {
    /// `nearest` says that no facet came before this one.
    #[inline(always)]
    pub(super) fn accept(&mut self, facet: &Facet, meeting: &Meeting, nearest: bool) {
        let (Near { found, face, over }, setting) = (meeting.near, self.setting);
        let shift = setting.travel * meeting.time;
        let (moved, cosine) = (facet.seen_from(shift), found.normal.dot(face));
        let reason = if cosine < BEHIND && self.wrong_side(&moved, &meeting.near) {
            if found.distance > Float32::ZERO {
                return;
            }
            Some(Reason::Over)
        } else if over {
            Some(Reason::Over)
        } else if !B::ROUND && cosine > FLUSH {
            Some(Reason::Flush)
        } else if B::ROUND && nearest && meeting.time == Float32::ZERO {
            None
        } else {
            self.is_hidden(&moved, &meeting.near, shift).then_some(Reason::Hidden)
        };
        if !reason.is_some_and(|reason| self.take_face(facet, meeting, reason)) {
            self.take_edge(facet, meeting);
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
    fn is_hidden(&self, moved: &Facet, &Near { found, face, .. }: &Near, shift: Vec3) -> bool {
        let (setting, normal) = (self.setting, found.normal);
        let point = if B::ROUND { found.points[0] } else { foremost(moved, normal) };
        let (start, tolerance) = (point + shift, setting.tolerance);
        let buries = |plane: &Plane| {
            plane.parts
                && plane.normal.dot(start) <= plane.height + tolerance
                && plane.normal.dot(face) > GENTLE
        };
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

    /// Returns false if the facet should give the normal of its edge after all.
    #[inline(always)]
    fn take_face(&mut self, facet: &Facet, meeting: &Meeting, reason: Reason) -> bool {
        let (Near { found, face: normal, .. }, setting) = (meeting.near, self.setting);
        let (shift, height) = (setting.travel * meeting.time, normal.dot(facet.corners[0].into()));
        let lowest = self.body.lowest(normal);
        let gap = normal.dot(lowest) - height;
        if !meeting.hit && setting.stands_across(gap, normal) {
            return true;
        }
        let real = (found.distance - found.normal.dot(shift)).min(self.deepest);
        let parts = reason == Reason::Over || gap >= real - setting.tolerance;
        let plane = Plane { normal, height, parts };
        let mut patch = self.body.on_plane(setting, normal, height - normal.dot(shift));
        let mut whole = parts;
        if B::BALL {
            if !parts {
                return true;
            }
        } else if !self.supports(facet, &plane, &patch, shift) {
            // Apart from the facet, the probe can be behind its plane only by passing under it.
            let apart = reason != Reason::Over && found.distance > Float32::ZERO;
            let floor = if apart { self.deepest - TOUCH } else { -FAR };
            let clipped = self.clip(facet, &plane, shift, floor);
            whole = false;
            match reason {
                _ if clipped.count > 0 => patch = clipped,
                Reason::Flush => return false,
                Reason::Hidden if !parts => patch.count = 0,
                _ => {}
            }
        }
        if parts {
            self.deepest = self.deepest.min(gap);
        }
        emit(self.touches, setting, patch, facet.part, meeting.time);
        self.cover(plane, true, whole, meeting.time);
        true
    }

    fn take_edge(&mut self, facet: &Facet, meeting: &Meeting) {
        let (mut found, setting) = (meeting.near.found, self.setting);
        let shift = setting.travel * meeting.time;
        self.body.refine(&mut found, || {
            (self.surface.corners(facet.part), add(self.window.centre, vector_offset(shift).raw()))
        });
        let (normal, moved) = (found.normal, facet.seen_from(shift));
        let mut emit = |patch| emit(self.touches, setting, patch, facet.part, meeting.time);
        emit(self.body.on_edge(setting, &moved, &found));
        if B::ROUND && !B::BALL {
            self.body.beside(setting, &moved, normal, emit);
        }
        self.deepest = self.deepest.min(found.distance - normal.dot(shift));
        let plane = Plane { normal, height: facet.extent(normal)[1], parts: true };
        self.cover(plane, false, B::BALL, meeting.time);
    }

    /// Whether every point of the patch is over the facet or another in its plane.
    #[inline(always)]
    fn supports(&self, own: &Facet, plane: &Plane, patch: &Patch, shift: Vec3) -> bool {
        let (normal, tolerance) = (plane.normal, self.setting.tolerance);
        let others =
            if self.scratch.planes.len() < MOST_PLANES { &self.scratch.facets[..] } else { &[] };
        patch.points[..patch.count].iter().all(|&point| {
            let foot = Vec3::from(point) - normal * point.to_array()[3] + shift;
            let holds = |facet: &Facet| facet.holds(foot, normal, tolerance);
            holds(own)
                || others.iter().any(|other| holds(other) && plane.relation(other, tolerance).1)
        })
    }

    /// The patch against the facet and the others in its plane, with no point below `floor`.
    fn clip(&mut self, own: &Facet, plane: &Plane, shift: Vec3, floor: Float32) -> Patch {
        let Scratch { facets, candidates, queue, planes, picked, points } = &mut *self.scratch;
        picked.clear();
        if planes.len() < MOST_PLANES {
            for entry in queue.iter() {
                let index = candidates[entry.0.1 as usize].facet;
                if plane.relation(&facets[index as usize], self.setting.tolerance).1 {
                    picked.push((facets[index as usize].part, index));
                }
            }
            picked.sort_unstable();
        }
        let (normal, height) = (plane.normal, plane.height - plane.normal.dot(shift));
        points.clear();
        for facet in std::iter::once(own).chain(picked.iter().map(|at| &facets[at.1 as usize])) {
            let patch = self.body.on_face(self.setting, &facet.seen_from(shift), normal, height);
            points
                .extend(patch.points[..patch.count].iter().filter(|at| at.to_array()[3] >= floor));
        }
        let mut patch = Patch::new(normal);
        patch.keep_widest(points, Float32::ZERO);
        patch
    }

    /// Takes the facets that a plane speaks for out of the queue. Unless the plane supports the
    /// `whole` probe they may add points; those in the plane of a `face` already have.
    #[inline(always)]
    fn cover(&mut self, plane: Plane, face: bool, whole: bool, time: Float32) {
        let Scratch { facets, candidates, queue, planes, picked, .. } = &mut *self.scratch;
        if queue.is_empty() || planes.len() == MOST_PLANES {
            return;
        }
        planes.push(plane);
        picked.clear();
        queue.retain(|entry| {
            let index = candidates[entry.0.1 as usize].facet;
            let (beneath, level) = plane.relation(&facets[index as usize], self.setting.tolerance);
            let covered = level | (beneath & plane.parts);
            if !whole && covered && !(face && level) {
                picked.push((facets[index as usize].part, index));
            }
            !covered
        });
        if B::BALL {
            return;
        }
        picked.sort_unstable();
        for &(part, index) in picked.iter() {
            let moved = facets[index as usize].seen_from(self.setting.travel * time);
            self.body.beside(self.setting, &moved, plane.normal, |patch| {
                emit(self.touches, self.setting, patch, part, time);
            });
        }
    }
}

/// The corner that lies farthest along `normal`, or the middle of an edge that does. One end of an
/// upright edge may be on the floor, and that must not hide the rest of it.
fn foremost(facet: &Facet, normal: Vec3) -> Vec3 {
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
    if slope < ALONG { corners[top] + edge * float(0.5) } else { corners[top] }
}

/// Adds a patch that was found at a share of the travel, with the separations of now.
#[inline(always)]
fn emit(touches: &mut Vec<Touch>, setting: &Setting, mut patch: Patch, part: u32, time: Float32) {
    if patch.count == 0 {
        return;
    }
    let mut across = Vec3::zero();
    if time > Float32::ZERO {
        let closed = -patch.normal.dot(setting.travel) * time;
        for point in &mut patch.points[..patch.count] {
            *point += Vec3::zero().with(closed);
        }
        across = setting.travel * time + patch.normal * closed;
    }
    touches.push(Touch { patch, across, parts: [part, 0] });
}
