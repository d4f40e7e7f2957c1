//! The invariants that hold after every step, checked by brute force.

use isostep_kernels::contact::{Impulses, Link};

use super::World;
use crate::dynamics::{Activity, BodyKind, Colour};

macro_rules! ensure {
    ($condition:expr, $($message:tt)*) => {
        if !$condition {
            return Err(format!($($message)*));
        }
    };
}

impl World {
    /// For tests, straight after a step: names the first invariant that does not hold. It compares
    /// every pair of shapes, so it is only for small worlds.
    #[doc(hidden)]
    pub fn validate(&self) -> Result<(), String> {
        self.validate_bodies()?;
        self.agents.validate()?;
        self.validate_contacts()?;
        self.validate_pairs()
    }

    /// Each contact, and whether it is awake.
    fn all_contacts(&self) -> impl Iterator<Item = (&Link, &Impulses, bool)> {
        let awake = self.contacts.links.iter().zip(&self.contacts.impulses);
        let asleep =
            self.sleepers.contacts().map(|contact| (&contact.link, &contact.impulses, false));
        awake.map(|(link, impulses)| (link, impulses, true)).chain(asleep)
    }

    fn validate_bodies(&self) -> Result<(), String> {
        let (bodies, mut awake) = (&self.bodies, 0);
        for (&id, &slot) in bodies.slots.iter() {
            let index = slot as usize;
            ensure!(bodies.ids[index] == id, "body {id} is not in its slot");
            ensure!(
                bodies.states[index].rotation.is_normalized(),
                "body {id} has a rotation that is not unit"
            );
            let dynamic = bodies.kinds[index] == BodyKind::Dynamic;
            match bodies.activities[index] {
                Activity::Awake(position) => {
                    ensure!(
                        bodies.awake[position as usize] == slot,
                        "body {id} is not where it is listed"
                    );
                    awake += 1;
                }
                Activity::Removed => return Err(format!("body {id} is marked as removed")),
                Activity::Asleep(_) => ensure!(dynamic, "body {id} sleeps but is not dynamic"),
                Activity::Still => {
                    ensure!(!dynamic, "body {id} is dynamic but neither awake nor asleep")
                }
            }
            for &shape in &bodies.records[index].shapes {
                let collider = &self.collision.colliders.hot[shape as usize];
                ensure!(
                    !collider.removed && collider.owner == bodies.owner(index),
                    "a shape has lost body {id}"
                );
            }
        }
        for set in &self.sets.all {
            let activity = bodies.activities[set.slot as usize];
            awake += usize::from(bodies.is_awake(set.slot as usize));
            for slot in set.partners.iter().map(|&slot| slot as usize) {
                let apart =
                    matches!(activity, Activity::Asleep(_)) && bodies.activities[slot] != activity;
                ensure!(
                    !(apart && bodies.kinds[slot] == BodyKind::Dynamic),
                    "set {} sleeps apart from a partner",
                    set.id
                );
            }
        }
        ensure!(awake == bodies.awake.len(), "the awake list holds a body that is gone");
        Ok(())
    }

    fn validate_contacts(&self) -> Result<(), String> {
        let (mut colours, mut touching) = (vec![0; self.contacts.colours.len()], 0);
        for (link, impulses, awake) in self.all_contacts() {
            let (key, colour) = (self.collision.colliders.key(link.shapes), Colour(link.colour));
            ensure!(
                self.collision.colliders.sides(link.shapes) == Some(link.shapes),
                "{key:?} should have no such contact"
            );
            ensure!(self.caches.pairs.knows(link.shapes), "the broad phase has forgotten {key:?}");
            let activity = self.bodies.activities[link.bodies[1] as usize];
            for &slot in colour.moved(&link.bodies) {
                ensure!(colours[slot as usize] & colour.bit() == 0, "{key:?} repeats a colour");
                colours[slot as usize] |= colour.bit();
                let together = if awake {
                    self.bodies.is_awake(slot as usize)
                } else {
                    matches!(activity, Activity::Asleep(_))
                        && self.bodies.activities[slot as usize] == activity
                };
                ensure!(together, "{key:?} does not sleep and wake with its bodies");
            }
            let multipliers =
                impulses.normal.to_array().into_iter().chain(impulses.friction.to_array());
            for multiplier in multipliers {
                ensure!(
                    multiplier.is_finite() && multiplier.to_bits() != 1 << 31,
                    "{key:?} holds {multiplier:?}"
                );
            }
            touching += usize::from(impulses.touching());
        }
        self.validate_joints(&mut colours)?;
        ensure!(
            colours == self.contacts.colours,
            "a body's colours are not those of its contacts and joints"
        );
        ensure!(touching == self.events.touching_contacts(), "the touching pairs are miscounted");
        Ok(())
    }

    /// Adds the joints' colours to their bodies'.
    fn validate_joints(&self, colours: &mut [u32]) -> Result<(), String> {
        let Self { joints, bodies, .. } = self;
        for (&id, &slot) in joints.slots.iter() {
            let (joint, leader) = (slot as usize, joints.leader(slot as usize) as usize);
            for body in joints.specs[joint].bodies {
                let (index, moved) = (body as usize, joints.moved(joint).contains(&body));
                ensure!(joints.of_body(index).contains(&slot), "a body has lost joint {id}");
                ensure!(
                    moved == (bodies.kinds[index] == BodyKind::Dynamic),
                    "joint {id} moves the wrong side"
                );
                if !moved {
                    continue;
                }
                let Some(colour) = joints.roles[joint].colour else {
                    return Err(format!("joint {id} has no colour"));
                };
                ensure!(colours[index] & colour.bit() == 0, "joint {id} repeats a colour");
                colours[index] |= colour.bit();
                let together = (bodies.is_awake(index) && bodies.is_awake(leader))
                    || bodies.activities[index] == bodies.activities[leader];
                ensure!(together, "the bodies of joint {id} do not sleep and wake together");
            }
        }
        Ok(())
    }

    fn validate_pairs(&self) -> Result<(), String> {
        let (pairs, proxies) = (&self.caches.pairs, &self.caches.proxies);
        let mut contacts: Vec<([u32; 2], u8)> =
            self.all_contacts().map(|(link, ..)| (link.shapes, link.feature)).collect();
        contacts.sort_unstable();
        ensure!(contacts.is_sorted_by(|x, y| x < y), "a pair has two contacts of one feature");
        contacts.dedup_by_key(|(shapes, _)| *shapes);
        let listed = pairs.candidates.len() + contacts.len();
        ensure!(listed == pairs.known_count(), "a pair is listed twice, or known and not listed");
        for candidate in &pairs.candidates {
            let key = self.collision.colliders.key(candidate.shapes);
            ensure!(
                candidate.near == proxies.paired(candidate.shapes),
                "{key:?} is filtered wrongly"
            );
        }
        let shapes = proxies.boxes.len() as u32;
        for pair in (0..shapes).flat_map(|second| (0..second).map(move |first| [first, second])) {
            // A joint that broke has left its shapes for the next step to look at.
            let missed = proxies.paired(pair)
                && !pair
                    .into_iter()
                    .any(|shape| self.collision.colliders.hot[shape as usize].edited)
                && self.collision.colliders.sides(pair).is_some()
                && !pairs.knows(pair);
            ensure!(!missed, "the broad phase missed {:?}", self.collision.colliders.key(pair));
        }
        Ok(())
    }
}
