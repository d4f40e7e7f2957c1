//! Turning a facet that the probe meets into a patch, and setting aside those that it speaks for.

use isostep_math::Float32;
use isostep_math::lanes::Vec3;

use super::judge::Verdict;
use super::setting::{Meeting, Setting, TOUCH};
use super::{Body, Near, Scratch, Search};
use crate::convert::vector_offset;
use crate::narrow::{FAR, Patch, Touch};
use crate::triangles::Surface;
use crate::triangles::exact::add;
use crate::triangles::facet::Facet;

/// Only this many planes cover other facets, which keeps the work linear on a fine, curved mesh.
const MOST_PLANES: usize = 16;
/// A plane, as seen from where the probe starts.
#[derive(Clone, Copy)]
pub(super) struct Plane {
    pub normal: Vec3,
    height: Float32,
    /// The probe is above it but for a real overlap, so it speaks for all that lies beneath. One
    /// that would cut the probe beyond its own facets speaks only for those.
    parts: bool,
    /// Its own facets are under the probe's lowest point, so it is no farther out than the ground.
    firm: bool,
}

impl Plane {
    /// Whether it speaks for a point.
    #[inline(always)]
    pub fn buries(&self, point: Vec3, tolerance: Float32) -> bool {
        self.parts && self.normal.dot(point) <= self.height + tolerance
    }

    /// Whether the facet is wholly beneath the plane or in it, and whether it is wholly in it.
    #[inline(always)]
    fn relation(&self, facet: &Facet, tolerance: Float32) -> (bool, bool) {
        let [low, high] = facet.extent(self.normal);
        let beneath = high <= self.height + tolerance;
        (beneath, beneath & (low >= self.height - tolerance))
    }
}

impl<S: Surface, B: Body> Search<'_, S, B> {
    #[inline(always)]
    pub(super) fn accept(&mut self, facet: &Facet, meeting: &Meeting, verdict: Verdict) {
        let done = match verdict {
            Verdict::Beneath => true,
            Verdict::Edge => false,
            _ => self.take_face(facet, meeting, verdict),
        };
        if !done {
            self.take_edge(facet, meeting);
        }
    }

    /// Returns false if the facet should give the normal of its edge after all.
    #[inline(always)]
    fn take_face(&mut self, facet: &Facet, meeting: &Meeting, verdict: Verdict) -> bool {
        let (Near { found, face: normal, .. }, setting) = (meeting.near, self.setting);
        let (shift, height) = (setting.travel * meeting.time, normal.dot(facet.corners[0].into()));
        let (gap, closed) = (normal.dot(self.body.lowest(normal)) - height, -normal.dot(shift));
        if !meeting.hit && setting.stands_across(gap, normal) {
            return true;
        }
        let (over, real) = (verdict == Verdict::Over, found.distance.min(self.deepest));
        let parts = over || gap - closed >= real - setting.tolerance;
        let mut plane = Plane { normal, height, parts, firm: over };
        let mut patch = self.body.on_plane(setting, normal, height + closed);
        let whole = if B::BALL {
            over || (parts && verdict == Verdict::Flush)
        } else {
            self.supports(facet, &plane, &patch, shift)
        };
        plane.firm |= whole;
        if !whole {
            // Apart from the facet, the probe can be behind its plane only by passing under it.
            let apart = !over && found.distance > Float32::ZERO;
            let floor = if apart { self.deepest - TOUCH } else { -FAR };
            let clipped =
                if B::BALL { Patch::new(normal) } else { self.clip(facet, &plane, shift, floor) };
            match verdict {
                _ if clipped.count > 0 => {
                    plane.firm |= clipped.least() <= gap - closed + setting.tolerance;
                    patch = clipped;
                }
                Verdict::Over => {}
                Verdict::Flush
                    if !self.is_hidden(&facet.seen_from(shift), &meeting.near, shift) =>
                {
                    return false;
                }
                _ if parts => patch = self.ahead(&patch, shift),
                _ => return true,
            }
        }
        if patch.count == 0 {
            return true;
        }
        plane.parts |= plane.firm;
        if plane.parts {
            self.deepest = self.deepest.min(gap);
        }
        emit(self.touches, setting, patch, facet.part, meeting.time);
        self.cover(plane, true, whole, meeting.time);
        true
    }

    /// The points against a slope that the probe has yet to reach. Its plane is safe only where it
    /// runs on under ground that is already known; elsewhere it would hold the probe in the air.
    #[inline(always)]
    fn ahead(&self, patch: &Patch, shift: Vec3) -> Patch {
        let mut kept = Patch::new(patch.normal);
        for &point in &patch.points[..patch.count] {
            let foot = Vec3::from(point) - patch.normal * point.to_array()[3] + shift;
            let buries = |plane: &Plane| plane.firm && plane.buries(foot, self.setting.tolerance);
            if self.scratch.planes.iter().any(buries) {
                kept.offer(point, FAR);
            }
        }
        kept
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
        let plane = Plane { normal, height: facet.extent(normal)[1], parts: true, firm: true };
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
