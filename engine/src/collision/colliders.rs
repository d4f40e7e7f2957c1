//! Every shape in the world, in columns by slot.
//!
//! A change is only marked here. The next step acts on the marks, and only then is a removed
//! shape's slot used again, so nothing that refers to a slot needs to be found at once.

use isostep_kernels::contact::Surface;
use isostep_kernels::convert::offset_vector;
use isostep_kernels::shape::{Extents, Kind};
use isostep_math::{Float32, Offset, Pose, Rotation};
use xxhash_rust::xxh3::xxh3_64;

use super::Shape;
use crate::{ShapeId, hash};

/// What a shape needs to know of its body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Owner {
    pub slot: u32,
    /// Contacts move it.
    pub yields: bool,
    /// It never moves by itself.
    pub fixed: bool,
    /// It can have an angular velocity.
    pub spins: bool,
}

/// The part of a shape that every frame reads.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub(crate) struct Collider {
    pub extents: Extents,
    pub owner: Owner,
    pub surface: Surface,
    /// How far the core reaches from the body's centre of mass.
    pub reach: Float32,
    pub outer_radius: Float32,
    pub inner_radius: Float32,
    pub kind: Kind,
    /// It is centred on the centre of mass and not turned.
    pub aligned: bool,
    /// It was added, changed, moved by the caller or removed since the last step.
    pub edited: bool,
    pub removed: bool,
    /// It is in [`Colliders::stale`].
    listed: bool,
}

#[derive(Default)]
pub(crate) struct Colliders {
    pub hot: Vec<Collider>,
    pub shapes: Vec<Shape>,
    pub ids: Vec<ShapeId>,
    pub digests: Vec<u64>,
    /// From the body's centre of mass to the shape's centre, in the body's frame.
    offsets: Vec<Offset>,
    /// Shapes whose boxes must be made anew even if their body is not awake.
    pub stale: Vec<u32>,
    /// Whether any shape that a step has seen was edited since.
    pub contacts_outdated: bool,
    free: Vec<u32>,
    /// The sum of the digests of the shapes that exist.
    hash: u64,
}

impl Colliders {
    /// The slots in use.
    pub fn count(&self) -> usize {
        self.hot.len() - self.free.len()
    }

    /// Adds a shape to a body whose centre of mass is at `centre` in its own frame.
    pub fn add(&mut self, id: ShapeId, shape: Shape, owner: Owner, centre: Offset) -> u32 {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.hot.push(Collider::default());
            self.shapes.push(shape);
            self.ids.push(id);
            self.digests.push(0);
            self.offsets.push(Offset::ZERO);
            self.hot.len() as u32 - 1
        });
        self.ids[slot as usize] = id;
        self.digests[slot as usize] = 0;
        self.hot[slot as usize] = Collider { edited: true, ..Collider::default() };
        self.mark_stale(slot);
        self.replace(slot, shape, owner, centre);
        slot
    }

    pub fn replace(&mut self, slot: u32, shape: Shape, owner: Owner, centre: Offset) {
        let index = slot as usize;
        let digest = shape.digest(self.ids[index]);
        self.hash = self.hash.wrapping_sub(self.digests[index]).wrapping_add(digest);
        self.digests[index] = digest;
        self.shapes[index] = shape;
        self.attach(slot, owner, centre);
    }

    /// Derives the hot record, after the shape or its body changed.
    pub fn attach(&mut self, slot: u32, owner: Owner, centre: Offset) {
        let index = slot as usize;
        let shape = &self.shapes[index];
        let (extents, offset) = (shape.geometry.extents(), shape.position - centre);
        self.offsets[index] = offset;
        self.hot[index] = Collider {
            extents,
            owner,
            surface: shape.surface,
            reach: offset_vector(offset).length() + extents.core().length(),
            outer_radius: extents.outer_radius(),
            inner_radius: extents.inner_radius(),
            kind: shape.geometry.kind,
            aligned: offset == Offset::ZERO && shape.rotation == Rotation::IDENTITY,
            ..self.hot[index]
        };
        self.mark_edited(slot);
    }

    pub fn remove(&mut self, slot: u32) {
        self.hash = self.hash.wrapping_sub(self.digests[slot as usize]);
        self.hot[slot as usize].removed = true;
        self.mark_edited(slot);
    }

    pub fn mark_edited(&mut self, slot: u32) {
        self.contacts_outdated |= !std::mem::replace(&mut self.hot[slot as usize].edited, true);
        self.mark_stale(slot);
    }

    pub fn mark_stale(&mut self, slot: u32) {
        if !std::mem::replace(&mut self.hot[slot as usize].listed, true) {
            self.stale.push(slot);
        }
    }

    pub fn mark_all_stale(&mut self) {
        for slot in 0..self.hot.len() as u32 {
            if !self.hot[slot as usize].removed {
                self.mark_stale(slot);
            }
        }
    }

    /// Clears the marks that a step has acted on. An edited shape stays stale for one more frame,
    /// in which it stops counting as active.
    pub fn finish_step(&mut self) {
        self.contacts_outdated = false;
        self.stale.retain(|&slot| {
            let collider = &mut self.hot[slot as usize];
            if collider.removed {
                self.free.push(slot);
            }
            collider.listed = std::mem::take(&mut collider.edited) && !collider.removed;
            collider.listed
        });
    }

    /// The shape's pose, given that of its body's centre of mass.
    #[inline(always)]
    pub fn pose(&self, slot: u32, body: Pose) -> Pose {
        // Field by field, so that the usual case is not copied through memory in odd pieces.
        let (index, Pose { mut position, mut rotation }) = (slot as usize, body);
        if !self.hot[index].aligned {
            position = position + self.turned_offset(index, rotation);
            rotation = self.turned_rotation(index, rotation);
        }
        Pose { position, rotation }
    }

    #[inline(never)]
    fn turned_offset(&self, index: usize, body: Rotation) -> Offset {
        body.rotate(self.offsets[index])
    }

    #[inline(never)]
    fn turned_rotation(&self, index: usize, body: Rotation) -> Rotation {
        body * self.shapes[index].rotation
    }

    /// The two shapes as the sides of a contact, or nothing if they cannot have one. Side `a` is
    /// the one that does not yield, or else has the lower id.
    #[inline]
    pub fn sides(&self, [x, y]: [u32; 2]) -> Option<[u32; 2]> {
        let (i, j) = (x as usize, y as usize);
        let (first, second) = (&self.hot[i], &self.hot[j]);
        let possible = !(first.removed || second.removed)
            && first.owner.slot != second.owner.slot
            && (first.owner.yields || second.owner.yields)
            && self.shapes[i].filter.allows(self.shapes[j].filter);
        let in_order = (first.owner.yields, self.ids[i]) < (second.owner.yields, self.ids[j]);
        possible.then_some(if in_order { [x, y] } else { [y, x] })
    }

    /// The order of a pair's contact among those of its colour.
    #[inline]
    pub fn key(&self, shapes: [u32; 2]) -> [ShapeId; 2] {
        let [a, b] = shapes.map(|slot| self.ids[slot as usize]);
        [a.min(b), a.max(b)]
    }

    /// The hash of all shapes, and of the marks that the next step will act on.
    pub fn hash(&self) -> u64 {
        let edited = self.stale.iter().filter(|&&slot| self.hot[slot as usize].edited);
        let marks = edited.map(|&slot| xxh3_64(&self.digests[slot as usize].to_le_bytes()));
        self.hash.wrapping_add(hash::sum(marks))
    }
}
