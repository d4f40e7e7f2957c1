//! Sleeping islands. Each keeps its contacts, with their manifolds and colours, out of the step's
//! way, so sleepers cost a frame nothing.

use std::collections::BTreeSet;

use isostep_kernels::reusing_clone;
use isostep_math::{AngularVelocity, Velocity};

use super::{Activity, Bodies, Colour, Contact, Contacts, Joints};
use crate::collision::Colliders;
use crate::tracked::Tracked;

/// One connected component.
#[derive(Default)]
struct Group {
    bodies: Vec<u32>,
    contacts: Vec<Contact>,
    /// The bodies that do not yield, and that its particles touch or hang from.
    supports: Vec<u32>,
    hash: u64,
}

reusing_clone!(Group { bodies, contacts, supports, hash });

#[derive(Default)]
pub(crate) struct Sleepers {
    groups: Tracked<Vec<Tracked<Group>>>,
    free: Vec<u32>,
    /// Pairs of a body that does not yield and a group that has a contact with it.
    supports: Tracked<BTreeSet<(u32, u32)>>,
    /// The sum of the hashes of the sleeping contacts and joints.
    pub hash: u64,
}

reusing_clone!(Sleepers { groups, free, supports, hash });

impl Sleepers {
    /// Opens an empty group.
    pub fn open(&mut self) -> u32 {
        self.free.pop().unwrap_or_else(|| {
            self.groups.push(Tracked::default());
            self.groups.len() as u32 - 1
        })
    }

    pub fn add_body(
        &mut self,
        group: u32,
        slot: usize,
        bodies: &mut Bodies,
        colliders: &mut Colliders,
        joints: &Joints,
    ) {
        self.add_hash(group, joints.hash_of_led(slot as u32));
        bodies.states[slot].velocity = Velocity::ZERO;
        bodies.states[slot].angular_velocity = AngularVelocity::ZERO;
        bodies.set_activity(slot, Activity::Asleep(group));
        for &shape in &bodies.records[slot].shapes {
            colliders.mark_stale(shape);
        }
        push_tightly(&mut self.groups[group as usize].bodies, slot as u32);
    }

    /// Moves a contact out of the awake columns. The last one takes its place.
    pub fn add_contact(
        &mut self,
        group: u32,
        index: usize,
        contacts: &mut Contacts,
        colliders: &Colliders,
    ) {
        let hash = contacts.hash_of(index, &colliders.digests);
        let contact = contacts.take(index);
        if !Colour(contact.link.colour).is_paired() {
            self.supports.insert((contact.link.bodies[0], group));
        }
        self.add_hash(group, hash);
        push_tightly(&mut self.groups[group as usize].contacts, contact);
    }

    pub fn add_support(&mut self, group: u32, body: u32) {
        self.supports.insert((body, group));
        self.groups[group as usize].supports.push(body);
    }

    fn add_hash(&mut self, group: u32, hash: u64) {
        self.hash = self.hash.wrapping_add(hash);
        let group = &mut self.groups[group as usize];
        group.hash = group.hash.wrapping_add(hash);
    }

    /// Wakes the body's group if it sleeps.
    #[inline]
    pub fn wake_body(&mut self, slot: usize, bodies: &mut Bodies, contacts: &mut Contacts) {
        if let Activity::Asleep(group) = bodies.activities[slot] {
            self.wake(group, bodies, contacts);
        }
    }

    /// Wakes the body's group, or if it does not yield, every group that rests on it or hangs from it.
    #[inline]
    pub fn disturb(
        &mut self,
        slot: usize,
        bodies: &mut Bodies,
        contacts: &mut Contacts,
        joints: &Joints,
    ) {
        self.wake_body(slot, bodies, contacts);
        if bodies.kinds[slot] != super::BodyKind::Dynamic {
            for &joint in joints.of_body(slot) {
                self.wake_body(joints.leader(joint as usize) as usize, bodies, contacts);
            }
            let resting = (slot as u32, 0)..=(slot as u32, u32::MAX);
            while let Some(&(_, group)) = self.supports.range(resting.clone()).next() {
                self.wake(group, bodies, contacts);
            }
        }
    }

    pub fn wake_all(&mut self, bodies: &mut Bodies, contacts: &mut Contacts) {
        for group in 0..self.groups.len() {
            if !self.groups[group].bodies.is_empty() {
                self.wake(group as u32, bodies, contacts);
            }
        }
    }

    /// Appends the group's contacts to the awake ones.
    fn wake(&mut self, index: u32, bodies: &mut Bodies, contacts: &mut Contacts) {
        let group = std::mem::take(&mut *self.groups[index as usize]);
        self.free.push(index);
        self.hash = self.hash.wrapping_sub(group.hash);
        for slot in group.bodies {
            bodies.rouse(slot as usize);
        }
        for body in group.supports {
            self.supports.remove(&(body, index));
        }
        for contact in &group.contacts {
            if !Colour(contact.link.colour).is_paired() {
                self.supports.remove(&(contact.link.bodies[0], index));
            }
            contacts.push(contact);
        }
    }

    pub fn contacts(&self) -> impl Iterator<Item = &Contact> {
        self.groups.iter().flat_map(|group| &group.contacts)
    }
}

/// Most groups are one body on the floor, for which a vector's usual four places are a waste.
fn push_tightly<T>(items: &mut Vec<T>, item: T) {
    if items.is_empty() {
        items.reserve_exact(1);
    }
    items.push(item);
}
