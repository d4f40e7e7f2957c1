//! The two questions that a move asks of the level: what touches here, and how far is it clear?

use std::ops::Deref;

use isostep_math::lanes::Vec3;
use isostep_math::{Float32, Position};

use super::piece::Contact;
use super::{Capsule, Firmness, Gait, Gatherer, Level, ONE, Scratch, Source, UP, ZERO};
use crate::convert::float;

/// A piece this far beyond the skin, in metres, still touches.
const BAND: Float32 = float(1e-4);
/// A point this near a plane, in metres, lies in it.
const FLUSH: Float32 = float(1e-5);
/// Gaps that differ by less than this, in metres, are equal but for rounding.
const TIE: Float32 = float(3e-6);
/// What is gathered beyond the need of the moment, as a share of the radius.
const SPARE: Float32 = float(0.05);
/// The finest detail of a distance field that is followed, as a share of the radius.
const GRAIN: Float32 = float(1.0 / 3.0);

/// The contacts that bound a capsule's motion, the deepest first. A sweep finds any others.
#[derive(Clone, Copy)]
pub(super) struct Touching {
    contacts: [Contact; Self::MOST],
    count: usize,
}

impl Touching {
    pub const MOST: usize = 8;

    pub fn only(&self, wanted: impl Fn(&Contact) -> bool) -> Self {
        let mut kept = Self { count: 0, ..*self };
        for contact in self.iter().filter(|contact| wanted(contact)) {
            (kept.contacts[kept.count], kept.count) = (*contact, kept.count + 1);
        }
        kept
    }
}

impl Deref for Touching {
    type Target = [Contact];

    #[inline]
    fn deref(&self) -> &[Contact] {
        &self.contacts[..self.count]
    }
}

/// A place of the capsule's centre, and what touches it there.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub at: Vec3,
    pub touching: Touching,
}

/// Explores the level around one place, from which its floats are measured.
pub(super) struct Scout<'a> {
    pub gait: &'a Gait,
    pub level: &'a dyn Level,
    pub scratch: &'a mut Scratch,
    origin: Position,
    /// The centre and half extents of the box whose pieces are in the scratch.
    covered: (Vec3, Vec3),
}

impl<'a> Scout<'a> {
    /// Gathers what a capsule at `origin` would meet within `room` of the way along `motion`.
    pub fn new(
        (gait, level, scratch): (&'a Gait, &'a dyn Level, &'a mut Scratch),
        origin: Position,
        motion: Vec3,
        room: Vec3,
    ) -> Self {
        let mut scout =
            Self { gait, level, scratch, origin, covered: (Vec3::zero(), Vec3::zero()) };
        let (centre, half) = swept(&gait.capsule, Vec3::zero(), motion);
        scout.gather(centre, half + room);
        scout
    }

    fn gather(&mut self, centre: Vec3, half: Vec3) {
        let radius = self.gait.capsule.radius;
        let (half, pieces) = (half + Vec3::all(radius * SPARE), &mut self.scratch.pieces);
        pieces.clear();
        let grain = radius * GRAIN;
        self.level.gather(&mut Gatherer { pieces, origin: self.origin, centre, half, grain });
        pieces.sort_unstable_by_key(|piece| piece.order);
        self.covered = (centre, half);
    }

    /// Makes sure that the scratch has the pieces that meet a box.
    #[inline]
    pub fn cover(&mut self, centre: Vec3, half: Vec3) {
        let (old_centre, old_half) = self.covered;
        let apart = centre - old_centre;
        let excess = apart.abs() + half - old_half;
        if excess.x.max(excess.y).max(excess.z) > ZERO {
            let above = positive(apart + half - old_half) * float(0.5);
            let below = positive(half - apart - old_half) * float(0.5);
            self.gather(old_centre + above - below, old_half + above + below);
        }
    }

    pub fn look(&mut self, at: Vec3) -> Spot {
        self.look_with(&self.gait.capsule, at)
    }

    /// A contact whose point lies in or behind the plane of a deeper one is left out. It is on a
    /// seam of that surface, and its normal is no surface's.
    pub fn look_with(&mut self, capsule: &Capsule, at: Vec3) -> Spot {
        let (_, half) = swept(capsule, at, Vec3::zero());
        self.cover(at, half);
        let (Scratch { pieces, contacts }, within) = (&mut *self.scratch, capsule.skin + BAND);
        contacts.clear();
        for piece in pieces.iter() {
            if piece.meets(at, half) && !piece.is_cleared(capsule, at, Vec3::zero(), within) {
                let contact = piece.contact(self.level, capsule, at);
                if contact.gap <= within {
                    // Beside a seam an edge ties with the face, which has the right normal.
                    let depth = |it: &Contact| if it.on_face { it.gap - TIE } else { it.gap };
                    contacts.insert(
                        contacts.partition_point(|it| depth(it) <= depth(&contact)),
                        contact,
                    );
                }
            }
        }
        let none =
            Contact { gap: ZERO, normal: UP, point: at, on_face: false, source: Source::default() };
        let mut touching = Touching { contacts: [none; Touching::MOST], count: 0 };
        for contact in contacts.iter() {
            let hides = |deeper: &Contact| {
                deeper.source.firmness >= contact.source.firmness
                    && (contact.point - deeper.point).dot(deeper.normal) <= FLUSH
            };
            if touching.count < Touching::MOST && !touching.iter().any(hides) {
                touching.contacts[touching.count] = *contact;
                touching.count += 1;
            }
        }
        Spot { at, touching }
    }

    /// The share of a motion that is clear.
    pub fn sweep(&mut self, from: Vec3, motion: Vec3) -> Float32 {
        self.sweep_with(&self.gait.capsule, from, motion, Firmness::Character)
    }

    /// As [`sweep`](Self::sweep), passing through whatever is less firm than `least`.
    pub fn sweep_with(
        &mut self,
        capsule: &Capsule,
        from: Vec3,
        motion: Vec3,
        least: Firmness,
    ) -> Float32 {
        let (centre, half) = swept(capsule, from, motion);
        self.cover(centre, half);
        let mut share = ONE;
        for piece in &self.scratch.pieces {
            if piece.source.firmness >= least
                && piece.meets(centre, half)
                && !piece.is_cleared(capsule, from, motion, capsule.skin - FLUSH)
                && let Some(landing) = piece.landing(self.level, capsule, from, motion)
            {
                share = share.min(landing);
            }
        }
        share
    }
}

/// The centre and half extents of a box around all that a moving capsule touches.
#[inline]
pub(super) fn swept(capsule: &Capsule, from: Vec3, motion: Vec3) -> (Vec3, Vec3) {
    let half = motion * float(0.5);
    (from + half, capsule.extents() + half.abs() + Vec3::all(BAND + BAND))
}

#[inline]
fn positive(vector: Vec3) -> Vec3 {
    Vec3::new(vector.x.max(ZERO), vector.y.max(ZERO), vector.z.max(ZERO))
}
