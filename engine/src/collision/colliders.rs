//! Every shape in the world, in columns by slot.
//!
//! A change is only marked here. The next step acts on the marks, and only then is a removed
//! shape's slot used again, so nothing that refers to a slot needs to be found at once.

use isostep_kernels::contact::{Link, Surface};
use isostep_kernels::convert::{float, offset_vector, rotation_quat};
use isostep_kernels::convex::{Convex, Posed};
use isostep_kernels::form::{Form, Placed};
use isostep_kernels::reusing_clone;
use isostep_kernels::shape::{Extents, Kind};
use isostep_math::lanes::Vec3;
use isostep_math::{Float32, Offset, Pose, Random, Rotation};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::lazy::LazyIndex;
use super::{Filter, Shape};
use crate::tracked::Tracked;
use crate::{ShapeId, hash};

/// The most bodies, the most shapes and the most joints in a world.
pub(crate) const CAPACITY: usize = 100_000_000;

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
    /// It is kept from passing through bodies that move.
    pub ccd: bool,
    /// It stands in for a set of particles, and only queries see its shape.
    pub ghost: bool,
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
    /// Its thickness, which scales tolerances. Triangles take their outer radius.
    pub inner_radius: Float32,
    /// The kind of the form that makes its contacts.
    pub kind: Kind,
    pub sensor: bool,
    /// It is centred on the centre of mass and not turned.
    pub aligned: bool,
    /// It is turned in its body.
    turned: bool,
    /// It was added, changed, moved by the caller or removed since the last step.
    pub edited: bool,
    pub removed: bool,
    /// It is in [`Colliders::stale`].
    listed: bool,
}

impl Collider {
    /// Whether both are convex, and so have one contact at most.
    #[inline]
    pub fn is_convex_with(&self, other: &Self) -> bool {
        self.kind.max(other.kind) <= Kind::Hull
    }
}

#[derive(Default)]
pub(crate) struct Colliders {
    pub hot: Tracked<Vec<Collider>>,
    pub shapes: Tracked<Vec<Shape>>,
    pub ids: Tracked<Vec<ShapeId>>,
    pub digests: Tracked<Vec<u64>>,
    /// From the body's centre of mass to the shape's centre, in the body's frame. It ends at the
    /// last shape that is not aligned.
    offsets: Tracked<Vec<Offset>>,
    /// Shapes whose boxes must be made anew even if their body is not awake.
    pub stale: Vec<u32>,
    /// Whether any shape that a step has seen was edited since.
    pub contacts_outdated: bool,
    pub index: LazyIndex,
    /// How many shapes exist, how many are sensors, and how many are on bodies with `ccd`.
    pub count: usize,
    pub sensors: usize,
    pub with_ccd: usize,
    /// For pairs of body slots, the lower first: how many joints keep them from colliding.
    exempt: Tracked<FxHashMap<[u32; 2], u32>>,
    free: Vec<u32>,
    /// The sum of the digests of the shapes that exist.
    hash: u64,
}

reusing_clone!(Colliders {
    hot, shapes, ids, digests, offsets, stale, contacts_outdated, count, sensors, with_ccd, exempt,
    free, hash;
    index
});

impl Colliders {
    /// The slot that the next shape gets.
    pub fn next_slot(&self) -> u32 {
        self.free.last().copied().unwrap_or(self.hot.len() as u32)
    }

    /// Adds a shape to a body whose centre of mass is at `centre` in its own frame.
    pub fn add(&mut self, id: ShapeId, shape: Shape, owner: Owner, centre: Offset) -> u32 {
        let slot = self.free.pop().unwrap_or_else(|| {
            self.hot.push(Collider::default());
            self.shapes.push(shape.clone());
            self.ids.push(id);
            self.digests.push(0);
            self.hot.len() as u32 - 1
        });
        self.count += 1;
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
        let (extents, offset) = (shape.geometry.extents(), shape.centre() - centre);
        let form = shape.contact_form(owner.yields);
        let kind = if matches!(form, Form::Sdf(_)) { Kind::Sdf } else { shape.geometry.kind };
        let summary = form.summary();
        let core = if kind <= Kind::Box { extents.core().length() } else { summary.outer_radius };
        let inner_radius =
            if kind < Kind::Mesh { summary.inner_radius } else { summary.outer_radius };
        let turned = shape.rotation != Rotation::IDENTITY;
        let aligned = offset == Offset::ZERO && !turned;
        if !aligned {
            let len = self.offsets.len().max(index + 1);
            self.offsets.resize(len, Offset::ZERO);
            self.offsets[index] = offset;
        }
        let collider = Collider {
            extents,
            owner,
            surface: shape.surface,
            reach: offset_vector(offset).length() + core,
            outer_radius: summary.outer_radius,
            inner_radius: inner_radius.max(float(1e-5)),
            kind,
            sensor: shape.sensor,
            aligned,
            turned,
            ..self.hot[index]
        };
        self.uncount(index);
        self.sensors += usize::from(collider.sensor);
        self.with_ccd += usize::from(owner.ccd);
        self.hot[index] = collider;
        self.mark_edited(slot);
    }

    pub fn remove(&mut self, slot: u32) {
        let index = slot as usize;
        self.hash = self.hash.wrapping_sub(self.digests[index]);
        self.count -= 1;
        self.uncount(index);
        self.hot[index].removed = true;
        self.shapes[index].shared = None;
        self.mark_edited(slot);
    }

    fn uncount(&mut self, index: usize) {
        self.sensors -= usize::from(self.hot[index].sensor);
        self.with_ccd -= usize::from(self.hot[index].owner.ccd);
    }

    pub fn mark_edited(&mut self, slot: u32) {
        self.contacts_outdated |= !std::mem::replace(&mut self.hot[slot as usize].edited, true);
        self.mark_stale(slot);
    }

    pub fn mark_stale(&mut self, slot: u32) {
        self.index.note_change(slot);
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
        let spare = self.free.len();
        self.stale.retain(|&slot| {
            let collider = &mut self.hot[slot as usize];
            if collider.removed {
                self.free.push(slot);
            }
            collider.listed = std::mem::take(&mut collider.edited) && !collider.removed;
            collider.listed
        });
        // As the bodies' slots are, so that a new shape lies where its body does.
        self.free[spare..].sort_unstable();
    }

    /// The shape's pose, given that of its body's centre of mass.
    #[inline(always)]
    pub fn pose(&self, slot: u32, body: Pose) -> Pose {
        // Field by field, so that the usual case is not copied through memory in odd pieces.
        let (index, Pose { mut position, mut rotation }) = (slot as usize, body);
        if !self.hot[index].aligned {
            position += self.turned_offset(index, rotation);
            if self.hot[index].turned {
                rotation = self.turned_rotation(index, rotation);
            }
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

    #[inline]
    pub fn contact_form(&self, slot: u32) -> Form<'_> {
        self.shapes[slot as usize].contact_form(self.hot[slot as usize].owner.yields)
    }

    /// The form that makes a shape's contacts, given the pose of its body's centre of mass.
    #[inline(always)]
    pub fn placed(&self, slot: u32, body: Pose) -> Placed<'_> {
        Placed { form: self.contact_form(slot), pose: self.pose(slot, body) }
    }

    /// A convex shape in floats, given its body's centre of mass and rotation. It costs far less than
    /// [`placed`](Self::placed), and is rounded differently.
    #[inline(always)]
    pub fn roughly_posed(&self, slot: u32, mut centre: Vec3, body: Rotation) -> Posed<'_> {
        let (index, mut turn) = (slot as usize, rotation_quat(body));
        let (collider, stored) = (&self.hot[index], &self.shapes[index]);
        if !collider.aligned {
            centre += turn.rotate(offset_vector(self.offsets[index]));
        }
        if collider.turned {
            turn = turn * rotation_quat(stored.rotation);
        }
        let hull = (collider.kind == Kind::Hull).then(|| stored.form().convex()).flatten();
        let shape = hull.unwrap_or_else(|| Convex::primitive(collider.kind, collider.extents));
        Posed { shape, centre, axes: turn.to_matrix() }
    }

    /// The two shapes as the sides of a contact or of a sensor's overlap, or nothing if they can
    /// have neither. Side `a` is the one that does not yield, or else has the lower id.
    #[inline]
    pub fn sides(&self, [x, y]: [u32; 2]) -> Option<[u32; 2]> {
        let (i, j) = (x as usize, y as usize);
        let (first, second) = (&self.hot[i], &self.hot[j]);
        let suited = if first.sensor || second.sensor {
            first.sensor != second.sensor && !(first.owner.fixed && second.owner.fixed)
        } else {
            (first.owner.yields || second.owner.yields)
                && !self.is_exempt(first.owner.slot, second.owner.slot)
        };
        let possible = suited
            && !(first.removed || second.removed || first.owner.ghost || second.owner.ghost)
            && first.owner.slot != second.owner.slot
            && self.shapes[i].filter.allows(self.shapes[j].filter);
        let in_order = (first.owner.yields, self.ids[i]) < (second.owner.yields, self.ids[j]);
        possible.then_some(if in_order { [x, y] } else { [y, x] })
    }

    /// Whether a contact suits its shapes as they are now. `paired` says that it moves both.
    pub fn allows(&self, link: &Link, paired: bool) -> bool {
        let [a, b] = link.shapes.map(|slot| &self.hot[slot as usize]);
        self.sides(link.shapes) == Some(link.shapes)
            && !(a.sensor || b.sensor)
            && link.shared != a.is_convex_with(b)
            && a.owner.yields == paired
    }

    /// The radii of two shapes, or zero for one that is gone.
    pub fn radii(&self, shapes: [u32; 2]) -> [Float32; 2] {
        let hot = shapes.map(|slot| &self.hot[slot as usize]);
        hot.map(|shape| if shape.removed { Float32::ZERO } else { shape.extents.radius() })
    }

    #[inline]
    fn is_exempt(&self, a: u32, b: u32) -> bool {
        !self.exempt.is_empty() && self.exempt.contains_key(&[a.min(b), a.max(b)])
    }

    /// Counts one more or one fewer reason for two bodies not to collide. Returns whether that
    /// changed the outcome.
    pub fn exempt(&mut self, [a, b]: [u32; 2], more: bool) -> bool {
        let key = [a.min(b), a.max(b)];
        let count = self.exempt.entry(key).or_insert(0);
        *count = if more { *count + 1 } else { *count - 1 };
        let changed = *count == u32::from(more);
        if *count == 0 {
            self.exempt.remove(&key);
        }
        changed
    }

    /// Whether particles with this filter collide with a shape.
    #[inline]
    pub fn stops_particles(&self, slot: u32, filter: Filter) -> bool {
        let collider = &self.hot[slot as usize];
        !(collider.sensor || collider.removed || collider.owner.ghost)
            && self.shapes[slot as usize].filter.allows(filter)
    }

    /// Whether either shape is a sensor.
    #[inline]
    pub fn senses(&self, shapes: [u32; 2]) -> bool {
        self.sensors > 0 && shapes.into_iter().any(|slot| self.hot[slot as usize].sensor)
    }

    /// The direction in which the second of two coincident shapes leaves the first.
    ///
    /// Each body has a point of its own, drawn from its id, and they part as those points lie. A
    /// crowd made at one spot then opens like a cloud, where a fixed direction would stack it in a
    /// line and fire the ends off.
    pub fn parting(&self, shapes: [u32; 2]) -> Vec3 {
        let [first, second] = shapes.map(|slot| {
            let mut random = Random::new(self.ids[slot as usize].body().get());
            Vec3::from([(); 3].map(|()| Float32::from_i32(random.below(1 << 20) as i32)))
        });
        // The half keeps it from being zero.
        second - first + Vec3::new(Float32::ZERO, float(0.5), Float32::ZERO)
    }

    /// A pair's ids, the lower first.
    #[inline]
    pub fn key(&self, shapes: [u32; 2]) -> [ShapeId; 2] {
        let [a, b] = shapes.map(|slot| self.ids[slot as usize]);
        [a.min(b), a.max(b)]
    }

    /// The hash of all shapes, and of the marks that the next step will act on.
    pub fn hash(&self) -> u64 {
        let edited = self
            .stale
            .iter()
            .filter(|&&slot| self.hot[slot as usize].edited && !self.hot[slot as usize].removed);
        let marks = edited.map(|&slot| xxh3_64(&self.digests[slot as usize].to_le_bytes()));
        self.hash.wrapping_add(hash::sum(marks))
    }
}
