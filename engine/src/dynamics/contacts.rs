//! The contacts of awake bodies, in dense columns whose order does not matter.

use isostep_kernels::contact::{Impulses, Link, Manifold, Reference};
use isostep_kernels::reusing_clone;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Colour;
use crate::collision::Colliders;
use crate::events::{Events, TouchChange};
use crate::{BodyId, ShapeId};

/// The order of a contact among those of its colour: the lower shape's body and ordinal, the higher
/// shape's, and its feature.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct ContactKey(BodyId, u32, BodyId, u32, u8);

#[inline]
pub(crate) fn contact_key(link: &Link, colliders: &Colliders) -> ContactKey {
    let [low, high]: [ShapeId; 2] = colliders.key(link.shapes);
    ContactKey(low.body(), low.ordinal(), high.body(), high.ordinal(), link.feature)
}

/// One contact, outside the columns.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Contact {
    pub link: Link,
    pub manifold: Manifold,
    pub reference: Reference,
    pub impulses: Impulses,
}

#[derive(Default)]
pub(crate) struct Contacts {
    pub links: Vec<Link>,
    pub manifolds: Vec<Manifold>,
    pub references: Vec<Reference>,
    pub impulses: Vec<Impulses>,
    /// By body slot, the colours of its contacts, awake or asleep.
    pub colours: Vec<u32>,
    /// Rises whenever a contact comes, goes, moves or changes its layout.
    pub version: u64,
}

reusing_clone!(Contacts { links, manifolds, references, impulses, colours; version });

impl Contacts {
    pub fn len(&self) -> usize {
        self.links.len()
    }

    pub fn reserve(&mut self, more: usize) {
        self.links.reserve(more);
        self.manifolds.reserve(more);
        self.references.reserve(more);
        self.impulses.reserve(more);
    }

    /// Appends a contact that already has its colour.
    #[inline]
    pub fn push(&mut self, contact: &Contact) {
        self.links.push(contact.link);
        self.manifolds.push(contact.manifold);
        self.references.push(contact.reference);
        self.impulses.push(contact.impulses);
        self.version += 1;
    }

    /// Takes a contact out, leaving its colour taken. The last one takes its place.
    #[inline]
    pub fn take(&mut self, index: usize) -> Contact {
        self.version += 1;
        Contact {
            link: self.links.swap_remove(index),
            manifold: self.manifolds.swap_remove(index),
            reference: self.references.swap_remove(index),
            impulses: self.impulses.swap_remove(index),
        }
    }

    /// Adds a new contact in the first colour that is free on both its bodies.
    #[inline]
    pub fn begin(&mut self, contact: &Contact, paired: bool) {
        let [a, b] = contact.link.bodies.map(|slot| self.colours[slot as usize]);
        let colour = Colour::first_free(paired, if paired { a | b } else { b });
        for &slot in colour.moved(&contact.link.bodies) {
            self.colours[slot as usize] |= colour.bit();
        }
        self.push(&Contact { link: Link { colour: colour.0, ..contact.link }, ..*contact });
    }

    /// Removes a contact for good, and returns its shapes. The last one takes its place.
    pub fn end(&mut self, index: usize, ids: &[BodyId], events: &mut Events) -> [u32; 2] {
        let Contact { link, impulses, .. } = self.take(index);
        let colour = Colour(link.colour);
        for &slot in colour.moved(&link.bodies) {
            self.colours[slot as usize] &= !colour.bit();
        }
        if impulses.touching() {
            events.changes.push(TouchChange::new(link.bodies, ids, false));
        }
        link.shapes
    }

    pub fn swap(&mut self, first: usize, second: usize) {
        self.links.swap(first, second);
        self.manifolds.swap(first, second);
        self.references.swap(first, second);
        self.impulses.swap(first, second);
        self.version += 1;
    }

    /// The hash of a contact, given the digests of all shapes. Its manifold is left out: it was
    /// made from state that earlier hashes covered, at the poses that head its reference.
    #[inline]
    pub fn hash_of(&self, index: usize, shape_digests: &[u64]) -> u64 {
        let link = &self.links[index];
        let [a, b] = link.shapes.map(|slot| shape_digests[slot as usize]);
        let seed = (a.rotate_left(1) ^ b)
            .wrapping_add(u16::from_le_bytes([link.colour, link.feature]).into());
        let poses =
            &bytemuck::bytes_of(&self.references[index])[..std::mem::offset_of!(Reference, gaps)];
        xxh3_64_with_seed(bytemuck::bytes_of(&self.impulses[index]), xxh3_64_with_seed(poses, seed))
    }
}
