//! Turning a facet that the probe meets into a patch, and setting aside those that it speaks for.

use std::cmp::Reverse;

use isostep_math::Float32;
use isostep_math::lanes::{Float32x4, Vec3};

use super::judge::Verdict;
use super::setting::{Meeting, TOUCH};
use super::{Body, Candidate, Known, Near, Scratch, Search};
use crate::convert::vector_offset;
use crate::narrow::{FAR, Patch};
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
                    let lower = if parts && !plane.firm {
                        self.ahead(&patch, shift)
                    } else {
                        Patch::new(normal)
                    };
                    patch = clipped;
                    if lower.count > 0 {
                        let points = &mut self.scratch.points;
                        points.clear();
                        points.extend(
                            [&lower, &clipped].into_iter().flat_map(|at| &at.points[..at.count]),
                        );
                        patch.keep_widest(points, Float32::ZERO);
                    }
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
        self.output.add::<B>(patch, facet.part, meeting.time);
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
        let mut emit = |patch| self.output.add::<B>(patch, facet.part, meeting.time);
        emit(self.body.on_edge(setting, &moved, &found));
        if B::ROUND && !B::BALL {
            self.body.beside(setting, &moved, &Near { found, ..meeting.near }, normal, emit);
        }
        self.deepest = self.deepest.min(found.distance - normal.dot(shift));
        let plane = Plane { normal, height: facet.extent(normal)[1], parts: true, firm: true };
        self.cover(plane, false, B::BALL, meeting.time);
    }

    /// Whether every point of the patch is over the facet or another in its plane. If not, it has
    /// picked those others.
    #[inline(always)]
    fn supports(&mut self, own: &Facet, plane: &Plane, patch: &Patch, shift: Vec3) -> bool {
        let Scratch { facets, candidates, queue, planes, picked, .. } = &mut *self.scratch;
        let (normal, tolerance, points) =
            (plane.normal, self.setting.tolerance, &patch.points[..patch.count]);
        let holds = |facet: &Facet, point: Float32x4| {
            facet.holds(Vec3::from(point) - normal * point.to_array()[3] + shift, normal, tolerance)
        };
        let Some(first) = points.iter().position(|&point| !holds(own, point)) else { return true };
        let facet = |index: u32| &facets[candidates[index as usize].facet as usize];
        picked.clear();
        if planes.len() == MOST_PLANES {
            return false;
        }
        for &Reverse((_, index)) in queue.iter() {
            if plane.relation(facet(index), tolerance).1 {
                picked.push((facet(index).part, index));
            }
        }
        // A point that is high above the plane or deep beneath may be over no candidate.
        let level = |other: &Facet| plane.relation(other, tolerance).1;
        (!picked.is_empty() || patch.least() < -TOUCH)
            && points[first..]
                .iter()
                .all(|&point| facets.iter().any(|other| holds(other, point) && level(other)))
    }

    /// The patch against the facet and the picked ones, with no point below `floor`.
    #[inline(always)]
    fn clip(&mut self, own: &Facet, plane: &Plane, shift: Vec3, floor: Float32) -> Patch {
        let Scratch { facets, candidates, picked, points, .. } = &mut *self.scratch;
        let (normal, height) = (plane.normal, plane.height - plane.normal.dot(shift));
        let against = |facet: &Facet| {
            self.body.on_face(self.setting, &facet.seen_from(shift), normal, height)
        };
        let mut patch = against(own);
        if picked.is_empty() && patch.least() >= floor {
            return patch;
        }
        picked.sort_unstable();
        points.clear();
        let others =
            picked.iter().map(|at| against(&facets[candidates[at.1 as usize].facet as usize]));
        for part in std::iter::once(patch).chain(others) {
            points.extend(part.points[..part.count].iter().filter(|at| at.to_array()[3] >= floor));
        }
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
        let mut waiting = std::mem::take(queue).into_vec();
        let mut kept = 0;
        for position in 0..waiting.len() {
            let entry @ Reverse((_, index)) = waiting[position];
            let candidate = &candidates[index as usize];
            let facet = &facets[candidate.facet as usize];
            let (beneath, level) = plane.relation(facet, self.setting.tolerance);
            let height = candidate.face.dot(facet.corners[0].into());
            let needless = self.output.keeps_from::<B>(candidate.face, height);
            let covered = level | (beneath & plane.parts);
            let supported = B::BALL || whole || needless || (face && level);
            if covered && !supported {
                picked.push((facet.part, index));
            }
            waiting[kept] = entry;
            kept += usize::from(!(covered | needless));
        }
        waiting.truncate(kept);
        *queue = waiting.into();
        if B::BALL {
            return;
        }
        picked.sort_unstable();
        for &(part, index) in picked.iter() {
            let Candidate { facet, known, .. } = &candidates[index as usize];
            let moved = facets[*facet as usize].seen_from(self.setting.travel * time);
            let near = match known {
                Known::Now(near) if time == Float32::ZERO => Some(*near),
                _ => self.body.near(self.setting, &moved),
            };
            if let Some(near) = near {
                let add = |patch| self.output.add::<B>(patch, part, time);
                self.body.beside(self.setting, &moved, &near, plane.normal, add);
            }
        }
    }
}
