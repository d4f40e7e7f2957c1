//! Getting out of what a capsule overlaps, and regaining its skin.

use isostep_math::Float32;
use isostep_math::lanes::Vec3;

use super::piece::Contact;
use super::scout::{Scout, Spot};
use super::slide::allowed;
use super::{Firmness, ONE, UP, ZERO};
use crate::convert::float;

/// How much of the skin, in metres, may be lost before it is regained.
const SLACK: Float32 = float(2.5e-4);
/// The most pushes in a frame. Each is at most the radius.
const MOST_PUSHES: usize = 4;
/// The passes over the contacts that make a push. The last ones heed only what is firm.
const PASSES: [usize; 2] = [12, 4];

impl Scout<'_> {
    /// Characters and dynamic bodies give way too, so they are left gently.
    fn is_soft(&self, contact: &Contact) -> bool {
        match contact.source.firmness {
            Firmness::Character => true,
            Firmness::Loose => !self.gait.is_walkable(contact.normal),
            _ => false,
        }
    }

    /// How far the capsule must move along a contact's normal.
    fn need(&self, contact: &Contact) -> Float32 {
        let skin = self.gait.capsule.skin;
        // A dynamic body rests on the capsule itself, and sinks in a little.
        let rests = contact.source.firmness == Firmness::Loose && self.is_soft(contact);
        let (least, target) = if rests { (-skin, ZERO) } else { (skin - SLACK, skin) };
        if contact.gap < least { target - contact.gap } else { ZERO }
    }

    /// Leaves the level at once, and what is soft by at most `room`. It passes through nothing firm.
    pub fn recover(&mut self, spot: &mut Spot, mut room: Float32) {
        for _ in 0..MOST_PUSHES {
            let pressing = || spot.touching.iter().filter(|contact| self.need(contact) > ZERO);
            let forced = pressing().any(|contact| !self.is_soft(contact));
            if !forced && (room == ZERO || pressing().next().is_none()) {
                return;
            }
            // A real overlap is passed on to the neighbours, or a row could not be shoved.
            let passes_on = forced || pressing().any(|contact| contact.gap < ZERO);
            let least = if passes_on { Firmness::Firm } else { Firmness::Character };
            let push = self.push(spot, std::mem::take(&mut room));
            let share = self.sweep_with(&self.gait.capsule, spot.at, push, least);
            *spot = self.look(spot.at + push * share);
        }
    }

    fn push(&self, spot: &Spot, room: Float32) -> Vec3 {
        let (mut push, mut count) = (Vec3::zero(), 0);
        for contact in spot.touching.iter().filter(|it| self.is_soft(it) && self.need(it) > ZERO) {
            (push, count) = (push + contact.normal * self.need(contact), count + 1);
        }
        push = within(push * if count > 1 { float(0.5) } else { ONE }, room);
        for pass in 0..PASSES[0] + PASSES[1] {
            for contact in spot.touching.iter().filter(|contact| !self.is_soft(contact)) {
                let short = self.need(contact) - contact.normal.dot(push);
                if short > ZERO && (pass < PASSES[0] || contact.source.firmness == Firmness::Firm) {
                    // Straight up from the ground, so that it does not creep down a slope.
                    let lifts = self.gait.is_walkable(contact.normal) && pass == 0;
                    push += if lifts {
                        UP * (short / contact.normal.y)
                    } else {
                        contact.normal * short
                    };
                }
            }
        }
        // Where no push can please them all, it at least goes no deeper into what is firm.
        let firm = spot.touching.only(|contact| contact.source.firmness == Firmness::Firm);
        within(allowed(push, &firm), self.gait.capsule.radius)
    }
}

fn within(vector: Vec3, limit: Float32) -> Vec3 {
    let length = vector.length();
    if length > limit { vector * (limit / length) } else { vector }
}
