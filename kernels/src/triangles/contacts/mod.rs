//! The contacts of a convex probe with triangles, with no bumps at the edges between them.
//!
//! Triangles are taken in the order in which the probe reaches them, and ties go by number. The
//! plane of a contact parts the probe from every triangle beneath it, so those get no normal of
//! their own and can only widen its support. A triangle that is nearest at an edge which the
//! surface runs on past gives its face's normal. None of this needs to know which triangles are
//! neighbours, so it holds at T-junctions and in triangle soup.

mod accept;
mod judge;
mod output;
mod round;
mod setting;
mod solid;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use isostep_math::Float32;
use isostep_math::lanes::{Backend, Float32x4, Kernel, Lanes, Vec3, dispatch};
use output::Output;
use round::Round;
use setting::{Meeting, Setting};
use solid::Solid;

use super::Surface;
use super::exact::{Corners, ENDLESS, Raw, add, sub};
use super::facet::{Facet, Window};
use super::query::{centred, raw_half};
use crate::convert::{float, raw_distance, vector_offset};
use crate::convex::{Convex, Separation};
use crate::narrow::{Patch, Patches};
use crate::target::{Approach, Probe};

/// Buffers that are kept from pair to pair.
#[derive(Default)]
pub(crate) struct Scratch {
    facets: Vec<Facet>,
    candidates: Vec<Candidate>,
    /// Each candidate's key and part; then its index.
    queue: BinaryHeap<Reverse<(u64, u32)>>,
    planes: Vec<accept::Plane>,
    /// The parts and indices of some candidates, to be taken in order.
    picked: Vec<(u32, u32)>,
    points: Vec<Float32x4>,
}

/// How a probe lies against one facet.
#[derive(Clone, Copy)]
struct Near {
    /// The facet is the first shape.
    found: Separation,
    /// The facet's unit normal, on the side that it pushes towards.
    face: Vec3,
    /// The probe's lowest point is straight over or under the face.
    over: bool,
}

/// A facet that may be within reach, and what is known of it so far.
#[derive(Clone, Copy)]
struct Candidate {
    facet: u32,
    /// As in [`Near`], where the probe starts.
    face: Vec3,
    known: Known,
}

#[derive(Clone, Copy)]
enum Known {
    /// They do not meet before this share of the travel.
    Later(Float32),
    Now(Near),
    Met(Meeting),
}

/// A kind of probe, at the origin. A patch keeps its points up to the setting's limit.
trait Body {
    /// It touches any plane at one point.
    const BALL: bool;
    /// Its normal turns smoothly as it passes over an edge.
    const ROUND: bool;

    /// Offers each facet that may be within reach, with a lower bound on its key.
    fn rank<L: Lanes>(
        &self,
        setting: &Setting,
        facets: &[Facet],
        offer: impl FnMut(Float32, Candidate),
    );

    /// For a round probe, the centre of one end's ball, and the radius.
    fn end(&self) -> (Vec3, Float32) {
        (Vec3::zero(), Float32::ZERO)
    }

    /// `None` only if the facet is beyond the setting's limit.
    fn near(&self, setting: &Setting, facet: &Facet) -> Option<Near>;

    /// Improves on an edge's separation, given the whole triangle and the probe's centre.
    fn refine(&self, _found: &mut Separation, _whole: impl FnOnce() -> (Corners, Raw)) {}

    /// A point that lies least far along a unit vector.
    fn lowest(&self, normal: Vec3) -> Vec3;

    /// Its points against an endless plane.
    fn on_plane(&self, setting: &Setting, normal: Vec3, height: Float32) -> Patch;

    /// Its points against the part of that plane which is the facet.
    fn on_face(&self, setting: &Setting, facet: &Facet, normal: Vec3, height: Float32) -> Patch;

    /// Its points against an edge or a corner.
    fn on_edge(&self, setting: &Setting, facet: &Facet, found: &Separation) -> Patch;

    /// What it would rock onto, of a facet beneath a plane that supports only part of it.
    fn beside(
        &self,
        setting: &Setting,
        facet: &Facet,
        near: &Near,
        normal: Vec3,
        emit: impl FnMut(Patch),
    );
}

pub(super) fn find<S: Surface>(
    surface: &S,
    probe: &Probe<'_>,
    approach: &Approach,
    patches: &mut Patches,
) {
    let (centre, zero) = (probe.centre.raw(), Float32::ZERO);
    if let Convex::Sphere { radius } = probe.shape {
        let setting = Setting::new(approach, S::ONE_SIDED, radius, radius);
        let body = Round::<false> { axis: Vec3::zero(), half: zero, radius };
        return search(surface, &body, &setting, centre, Vec3::all(radius), patches);
    }
    let posed = centred(probe);
    let (half, size) = (posed.half_extents(), probe.shape.outer_radius());
    let mut setting = Setting::new(approach, S::ONE_SIDED, size, probe.shape.radius());
    if let Convex::Capsule { half_height, radius } = probe.shape {
        let body = Round::<true> { axis: posed.axes.y, half: half_height, radius };
        return search(surface, &body, &setting, centre, half, patches);
    }
    let body = Solid::new(posed);
    setting.inside = body.inside();
    search(surface, &body, &setting, centre, half, patches);
}

/// One probe against one surface.
struct Search<'a, S, B> {
    surface: &'a S,
    body: &'a B,
    setting: &'a Setting,
    window: Window,
    scratch: &'a mut Scratch,
    output: Output<'a>,
    /// The deepest overlap with a plane that is known to be real, or zero.
    deepest: Float32,
}

#[inline(always)]
fn search<S: Surface, B: Body>(
    surface: &S,
    body: &B,
    setting: &Setting,
    centre: Raw,
    half: Vec3,
    patches: &mut Patches,
) {
    let (touches, scratch) = patches.for_triangles();
    let window = Window::new(centre, setting.size + setting.limit);
    let output = Output::new(touches, setting, body.end());
    let mut search =
        Search { surface, body, setting, window, scratch, output, deepest: Float32::ZERO };
    search.gather(half + Vec3::all(setting.margin));
    if !search.scratch.facets.is_empty() {
        if B::ROUND { dispatch(Backend::widest(), search) } else { search.run::<Float32>() }
    }
}

impl<S: Surface, B: Body> Kernel for Search<'_, S, B> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(mut self) {
        self.rank::<L>();
        self.take_in_order();
    }
}

impl<S: Surface, B: Body> Search<'_, S, B> {
    /// Places the triangles that a box of half size `half` meets as it travels.
    #[inline(always)]
    fn gather(&mut self, half: Vec3) {
        let (facets, window) = (&mut self.scratch.facets, &self.window);
        facets.clear();
        let (grow, travel) = (raw_half(half), vector_offset(self.setting.travel));
        // A short sweep fills most of its box.
        if self.setting.length > (self.setting.size + self.setting.margin) * float(2.0)
            && let Some(direction) = travel.direction()
        {
            let limit = (raw_distance(self.setting.length) + 2).min(ENDLESS);
            return self.surface.along(window.centre, direction, grow, limit, |part, corners| {
                window.place(part, corners, |facet| facets.push(facet));
                limit
            });
        }
        let low = add(sub(window.centre, grow), travel.raw().map(|step| step.min(0)));
        let high = add(add(window.centre, grow), travel.raw().map(|step| step.max(0)));
        self.surface.boxed(
            low,
            high,
            #[inline(always)]
            |part, corners| window.place(part, corners, |facet| facets.push(facet)),
        );
    }

    #[inline(always)]
    fn rank<L: Lanes>(&mut self) {
        let Scratch { facets, candidates, queue, planes, .. } = &mut *self.scratch;
        candidates.clear();
        queue.clear();
        planes.clear();
        self.body.rank::<L>(
            self.setting,
            facets,
            #[inline(always)]
            |key, candidate| {
                let part = facets[candidate.facet as usize].part;
                queue.push(Reverse((order(key, part), candidates.len() as u32)));
                candidates.push(candidate);
            },
        );
    }

    /// Works out each candidate only when its bound comes up, by when most have been covered.
    #[inline(always)]
    fn take_in_order(&mut self) {
        let mut first = true;
        while let Some(Reverse((_, index))) = self.scratch.queue.pop() {
            let Candidate { facet, known, .. } = self.scratch.candidates[index as usize];
            let (facet, nearest) =
                (self.scratch.facets[facet as usize], std::mem::take(&mut first));
            let Some(mut meeting) = self.setting.meet(self.body, &facet, known) else { continue };
            if self.is_next(&facet, &meeting) {
                let verdict = self.judge(&facet, &mut meeting, nearest);
                if self.is_next(&facet, &meeting) {
                    self.accept(&facet, &meeting, verdict);
                    continue;
                }
            }
            self.scratch.candidates[index as usize].known = Known::Met(meeting);
            self.scratch.queue.push(Reverse((order(meeting.key, facet.part), index)));
        }
    }

    /// Whether no waiting candidate can come clearly before this one.
    #[inline(always)]
    fn is_next(&self, facet: &Facet, meeting: &Meeting) -> bool {
        let place = order(meeting.key - self.setting.tolerance * float(2.0), facet.part);
        self.scratch.queue.peek().is_none_or(|next| next.0.0 >= place)
    }
}

/// An integer that rises with the key, and then with the part.
#[inline(always)]
fn order(key: Float32, part: u32) -> u64 {
    let bits = key.to_bits();
    let rising = bits ^ ((bits.cast_signed() >> 31).cast_unsigned() | 1 << 31);
    u64::from(rising) << 32 | u64::from(part)
}
