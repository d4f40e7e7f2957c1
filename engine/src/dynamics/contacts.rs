//! The contacts of awake bodies, in dense columns whose order does not matter.

use isostep_kernels::contact::{Impulses, Link, Manifold, Reference};
use isostep_math::lanes::prefetch;
use isostep_schedule::Tasks;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Colour;
use super::editions::{Edition, Printing};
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

/// Asks for each of their cache lines.
#[inline]
pub(crate) fn prefetch_manifold(manifold: &Manifold, reference: &Reference) {
    prefetch(&manifold.normal);
    prefetch(&manifold.gaps);
    prefetch(&reference.offset);
    prefetch(&reference.gaps);
    prefetch(&reference.extents);
}

fn remove_all<T>(column: &mut Vec<T>, indices: &[u32]) {
    indices.iter().for_each(|&index| _ = column.swap_remove(index as usize));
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
    pub editions: Vec<Edition>,
    pub impulses: Vec<Impulses>,
    /// By body slot, the colours of its contacts, awake or asleep.
    pub colours: Vec<u32>,
    /// Rises whenever a contact comes, goes, moves or changes its layout.
    pub version: u64,
}

impl Contacts {
    /// Becomes a copy of `source`, but for its version.
    pub fn copy_from(&mut self, source: &Self) {
        /// How many are listed before they are copied, so that their cache misses overlap.
        const RUN: usize = 64;
        let Self { links, manifolds, references, editions, impulses, colours, version: _ } = source;
        self.reserve(source.len().saturating_sub(self.len()));
        self.links.clone_from(links);
        self.impulses.clone_from(impulses);
        self.colours.clone_from(colours);
        self.manifolds.resize(source.len(), Manifold::default());
        self.references.resize(source.len(), Reference::default());
        self.editions.resize_with(source.len(), Edition::default);

        let (printing, mut stale) = (Printing::new(), [0; RUN]);
        for (run, editions) in editions.chunks(RUN).enumerate() {
            let mut count = 0;
            for (index, edition) in (run * RUN..).zip(editions) {
                if self.editions[index].follow(edition, &printing) {
                    source.prefetch_manifold(index);
                    self.prefetch_manifold(index);
                    stale[count] = index;
                    count += 1;
                }
            }
            for &index in &stale[..count] {
                (self.manifolds[index], self.references[index]) =
                    (manifolds[index], references[index]);
            }
        }
    }

    /// A contact's manifold, reference and multipliers, to be changed.
    #[inline]
    pub fn revise(&mut self, index: usize) -> (&mut Manifold, &mut Reference, &mut Impulses) {
        self.editions[index].revise();
        (&mut self.manifolds[index], &mut self.references[index], &mut self.impulses[index])
    }

    pub fn len(&self) -> usize {
        self.links.len()
    }

    /// With room to spare, or one more contact after a level is loaded would move them all.
    pub fn reserve(&mut self, more: usize) {
        if self.len() + more <= self.manifolds.capacity() {
            return;
        }
        let more = more + (self.len() + more) / 2;
        self.links.reserve(more);
        self.manifolds.reserve(more);
        self.references.reserve(more);
        self.editions.reserve(more);
        self.impulses.reserve(more);
    }

    /// Appends a contact that already has its colour.
    #[inline]
    pub fn push(&mut self, contact: &Contact) {
        self.links.push(contact.link);
        self.manifolds.push(contact.manifold);
        self.references.push(contact.reference);
        self.editions.push(Edition::default());
        self.impulses.push(contact.impulses);
        self.version += 1;
    }

    /// Takes a contact out, leaving its colour taken. The last one takes its place.
    #[inline]
    pub fn take(&mut self, index: usize) -> Contact {
        self.version += 1;
        self.editions[index].revise();
        self.editions.pop();
        Contact {
            link: self.links.swap_remove(index),
            manifold: self.manifolds.swap_remove(index),
            reference: self.references.swap_remove(index),
            impulses: self.impulses.swap_remove(index),
        }
    }

    /// Takes the first colour that is free on the bodies that a new contact moves.
    #[inline]
    pub fn take_colour(&mut self, bodies: [u32; 2], paired: bool) -> Colour {
        let [a, b] = bodies.map(|slot| self.colours[slot as usize]);
        let colour = Colour::first_free(paired, if paired { a | b } else { b });
        for &slot in colour.moved(&bodies) {
            self.colours[slot as usize] |= colour.bit();
        }
        colour
    }

    /// Appends `count` contacts, each in a colour that it has taken.
    pub fn extend<'a>(
        &mut self,
        tasks: &Tasks,
        (count, grain): (usize, usize),
        new: impl Fn(usize) -> (&'a Contact, Colour) + Sync,
    ) {
        self.reserve(count);
        let Self { links, manifolds, references, editions, impulses, .. } = self;
        let link = |index: usize| Link { colour: new(index).1.0, ..new(index).0.link };
        if count < 16 * grain {
            // Too few to cut each column, so each is a task.
            let all = || (0..count).map(|index| new(index).0);
            let jobs: &mut [&mut (dyn FnMut() + Send)] = &mut [
                &mut || manifolds.extend(all().map(|contact| contact.manifold)),
                &mut || references.extend(all().map(|contact| contact.reference)),
                &mut || impulses.extend(all().map(|contact| contact.impulses)),
                &mut || links.extend((0..count).map(link)),
            ];
            tasks.join((count, grain / 8), jobs);
        } else {
            tasks.extend(manifolds, (count, grain), |index| new(index).0.manifold);
            tasks.extend(references, (count, grain), |index| new(index).0.reference);
            tasks.extend(impulses, (count, grain), |index| new(index).0.impulses);
            tasks.extend(links, (count, grain), link);
        }
        tasks.extend(editions, (count, 32 * grain), |_| Edition::default());
        self.version += count as u64;
    }

    /// Asks for all of a contact's memory.
    #[inline]
    pub fn prefetch(&self, index: usize) {
        prefetch(&self.links[index]);
        prefetch(&self.impulses[index]);
        prefetch(&self.editions[index]);
        self.prefetch_manifold(index);
    }

    #[inline]
    fn prefetch_manifold(&self, index: usize) {
        prefetch_manifold(&self.manifolds[index], &self.references[index]);
    }

    /// Removes contacts for good, given falling indices. The last takes the place of each. `ended` gets
    /// the position in `indices` and the shapes of each.
    pub fn end(
        &mut self,
        (tasks, grain): (&Tasks, usize),
        indices: &[u32],
        (ids, events): (&[BodyId], &mut Events),
        mut ended: impl FnMut(usize, [u32; 2]) + Send,
    ) {
        let Self { links, manifolds, references, editions, impulses, colours, version } = self;
        *version += indices.len() as u64;
        let mut rest = || {
            for (turn, index) in indices.iter().map(|&index| index as usize).enumerate() {
                editions[index].revise();
                editions.pop();
                let link = links.swap_remove(index);
                let colour = Colour(link.colour);
                for &slot in colour.moved(&link.bodies) {
                    colours[slot as usize] &= !colour.bit();
                }
                if impulses.swap_remove(index).touching() {
                    events.changes.push(TouchChange::new(link.bodies, ids, false));
                }
                ended(turn, link.shapes);
            }
        };
        let (mut manifolds, mut references) =
            (|| remove_all(manifolds, indices), || remove_all(references, indices));
        tasks.join((indices.len(), grain), &mut [&mut rest, &mut manifolds, &mut references]);
    }

    pub fn swap(&mut self, first: usize, second: usize) {
        self.links.swap(first, second);
        self.manifolds.swap(first, second);
        self.references.swap(first, second);
        self.editions[first].revise();
        self.editions[second].revise();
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
