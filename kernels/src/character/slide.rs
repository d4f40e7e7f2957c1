//! Sliding: the motion that a capsule's contacts allow, and the loop that follows it.
//!
//! Every turn starts from what is left of the motion that was asked for, and never from the last
//! deflection. So a capsule is never turned back, and a corner stops it dead.

use isostep_math::Float32;
use isostep_math::lanes::Vec3;

use super::piece::Contact;
use super::scout::{Scout, Spot, Touching};
use super::{Gait, ONE, UP, ZERO, flat, unit};
use crate::convert::float;

/// The most sweeps in one slide.
pub(super) const MOST_SWEEPS: usize = 8;
/// A motion may lead into a plane by this share of its length, which covers rounding.
const LEAK: Float32 = float(2e-5);
/// A shorter motion than this, in metres, would be lost when it is stored.
pub(super) const NOTHING: Float32 = float(4e-7);
/// The way along a slope is at most this many times the horizontal distance that was asked for.
pub(super) const STEEPEST: Float32 = float(2.0);

/// The motion nearest to `wanted` that leads into none of the contacts: along a plane, along the
/// crease between two, or none.
pub(super) fn allowed(wanted: Vec3, contacts: &[Contact]) -> Vec3 {
    let leak = -LEAK * wanted.length();
    let is_free =
        |motion: &Vec3| contacts.iter().all(|contact| contact.normal.dot(*motion) >= leak);
    if is_free(&wanted) {
        return wanted;
    }
    let mut best = Vec3::zero();
    let mut consider = |motion: Vec3| {
        if motion.length_squared() > best.length_squared() && is_free(&motion) {
            best = motion;
        }
    };
    for (index, first) in contacts.iter().enumerate() {
        consider(wanted - first.normal * first.normal.dot(wanted));
        for second in &contacts[..index] {
            if let Some(crease) = unit(first.normal.cross(second.normal)) {
                consider(crease * crease.dot(wanted));
            }
        }
    }
    best
}

/// The motion over the ground whose horizontal part is nearest to `wanted`. Only walkable contacts
/// lift it. It follows them down too if it `clings`.
pub(super) fn allowed_on_foot(
    gait: &Gait,
    wanted: Vec3,
    contacts: &[Contact],
    clings: bool,
) -> Vec3 {
    let length = wanted.length();
    let leak = -LEAK * length;
    let grounds = contacts.iter().filter(|contact| gait.is_walkable(contact.normal));
    let gradients = grounds.map(|ground| flat(ground.normal) * (-ONE / ground.normal.y));
    let (mut best, mut least) = (Vec3::zero(), length * length);
    let level = (!clings || gradients.clone().next().is_none()).then_some((Vec3::zero(), true));
    for (gradient, follows) in gradients.map(|it| (it, clings)).chain(level) {
        // Each wall as it is met by a motion that keeps to this ground.
        let (mut walls, mut count) = ([Vec3::zero(); Touching::MOST], 0);
        for wall in contacts.iter().filter(|contact| !gait.is_walkable(contact.normal)) {
            let across = flat(wall.normal) + gradient * wall.normal.y;
            if let Some(across) = unit(across).filter(|_| across.length() > LEAK) {
                (walls[count], count) = (across, count + 1);
            }
        }
        let along = walls[..count].iter().map(|&wall| wanted - wall * wall.dot(wanted));
        for across in [wanted].into_iter().chain(along) {
            let (rise, loss) = (gradient.dot(across), (across - wanted).length_squared());
            let motion = across + UP * rise;
            if loss < least
                && (follows || rise >= ZERO)
                && contacts.iter().all(|contact| contact.normal.dot(motion) >= leak)
            {
                (best, least) = (motion, loss);
            }
        }
    }
    let (way, longest) = (best.length(), length * STEEPEST);
    if way > longest { best * (longest / way) } else { best }
}

impl Scout<'_> {
    /// Moves by `wanted`, deflected at each contact as `deflect` says.
    #[inline]
    pub fn slide(
        &mut self,
        spot: &mut Spot,
        mut wanted: Vec3,
        mut deflect: impl FnMut(&mut Self, &Spot, Vec3) -> Vec3,
    ) {
        for _ in 0..MOST_SWEEPS {
            if wanted.length() < NOTHING {
                return;
            }
            let motion = deflect(self, spot, wanted);
            if motion.length() < NOTHING {
                return;
            }
            let share = self.sweep(spot.at, motion);
            *spot = self.look(spot.at + motion * share);
            wanted = wanted * (ONE - share);
        }
    }

    /// Moves by `wanted` along whatever it meets.
    pub fn glide(&mut self, spot: &mut Spot, wanted: Vec3) {
        self.slide(spot, wanted, |_, spot, wanted| allowed(wanted, &spot.touching));
    }
}
