//! Taking a snapshot. Slots become ids, and everything goes in order of id.

use std::collections::BTreeSet;

use isostep_kernels::body::{BodyState, Load};
use isostep_kernels::contact::{Impulses, Link, Manifold, Reference};
use isostep_kernels::shape::Geometry;
use isostep_math::Float32;
use isostep_math::lanes::{Float32x4, Vec3};
use rustc_hash::FxHashMap;

use super::World;
use crate::codec::Bits;
use crate::collision::{Shape, Shared};
use crate::dynamics::Activity;
use crate::particles::{Bond, Far, Set};
use crate::snapshot::records::{
    BodyRow, BondEnd, BondRow, ContactRow, DepartedRow, EventsRow, FabricRow, JointRow, OverlapRow,
    ParticlesRow, SetRow, ShapeRow, Sleep, WorldRow,
};
use crate::snapshot::{Key, key};
use crate::{BodyId, BodyKind, JointDef, Snapshot};

impl World {
    /// The whole state, to store or send. It may be taken at any time, between changes too.
    ///
    /// To come back to a frame within this process, a [`checkpoint`](Self::checkpoint) is far faster.
    pub fn snapshot(&self) -> Snapshot {
        let mut snapshot = Snapshot::new(self.frame, self.hash());
        let world = WorldRow {
            frame: self.frame,
            rules: self.rules.clone(),
            last_body_id: self.bodies.last_id,
            last_joint_id: self.joints.last_id,
            random: self.random,
        };
        snapshot.push(key([]), &world);
        self.capture_bodies(&mut snapshot);
        self.capture_joints(&mut snapshot);
        self.sets.all.iter().for_each(|set| self.capture_set(set, &mut snapshot));
        self.capture_touches(&mut snapshot);
        self.capture_agents(&mut snapshot);
        snapshot.push(key([]), &EventsRow { events: self.events().to_vec() });
        snapshot
    }

    fn capture_agents(&self, snapshot: &mut Snapshot) {
        for (id, slot) in self.agents.by_id() {
            let (row, profile) = self.agents.rows(slot);
            snapshot.push(key([id.get()]), &row);
            snapshot.push(key([id.get()]), &profile);
        }
    }

    fn capture_bodies(&self, snapshot: &mut Snapshot) {
        let bodies = &self.bodies;
        let stand_ins = self.sets.all.iter().map(|set| (set.id, set.slot));
        let mut order: Vec<(BodyId, u32)> =
            bodies.slots.iter().map(|(&id, &slot)| (id, slot)).chain(stand_ins).collect();
        order.sort_unstable();
        let mut lowest: FxHashMap<u32, BodyId> = FxHashMap::default();
        for (id, slot) in order.into_iter().map(|(id, slot)| (id, slot as usize)) {
            let BodyState { position, rotation, velocity, angular_velocity } = bodies.states[slot];
            let (Load { force, torque }, record) = (*bodies.load(slot), &bodies.records[slot]);
            let row = BodyRow {
                position,
                rotation,
                velocity,
                angular_velocity,
                properties: record.properties.clone(),
                next_shape: record.next_ordinal,
                sleep: match bodies.activities[slot] {
                    Activity::Awake(_) => Sleep::Awake,
                    Activity::Asleep(group) => {
                        Sleep::AsleepWith(*lowest.entry(group).or_insert(id))
                    }
                    Activity::Still | Activity::Removed => Sleep::Still,
                },
                calm_passes: bodies.calm[slot],
                force: force.into(),
                torque: torque.into(),
                stands_in: bodies.is_stand_in(slot),
                user_data: record.user_data,
            };
            snapshot.push(key([id.get()]), &row);
            record.shapes.iter().for_each(|&shape| self.capture_shape(shape, snapshot));
            if let Some(place) = self.characters.place(slot) {
                snapshot.push(key([id.get()]), &self.characters.walkers[place]);
            }
        }
    }

    fn capture_shape(&self, slot: u32, snapshot: &mut Snapshot) {
        let colliders = &self.collision.colliders;
        let Shape { geometry, ref shared, position, rotation, density, surface, filter, sensor } =
            colliders.shapes[slot as usize];
        // Large geometry has its own size.
        let Geometry { core, radius, .. } =
            if shared.is_some() { Geometry::default() } else { geometry };
        let row = ShapeRow {
            kind: geometry.kind,
            core,
            radius,
            density,
            material: surface,
            filter,
            edited: colliders.hot[slot as usize].edited,
            position,
            rotation,
            sensor,
            geometry: shared.as_ref().map(Shared::name),
        };
        snapshot.push(key(self.shape_key(slot)), &row);
        shared.iter().for_each(|shared| snapshot.geometry.add(shared));
    }

    fn shape_key(&self, slot: u32) -> [u64; 2] {
        let id = self.collision.colliders.ids[slot as usize];
        [id.body().get(), id.ordinal().into()]
    }

    fn pair_key(&self, shapes: [u32; 2], feature: u8) -> Key {
        let [[a, i], [b, j]] = shapes.map(|slot| self.shape_key(slot));
        [a, i, b, j, feature.into()]
    }

    fn capture_joints(&self, snapshot: &mut Snapshot) {
        let joints = &self.joints;
        for (&id, slot) in joints.slots.iter().map(|(id, &slot)| (id, slot as usize)) {
            let mut def = JointDef::of(id, &joints.specs[slot], &joints.terms[slot], &self.bodies);
            def.id = None;
            let [first, second, force, torque] = bytemuck::cast(joints.impulses[slot]);
            let (start, colour) = (joints.terms[slot].start, joints.roles[slot].colour);
            let (colour, multipliers) = (colour.map(|colour| colour.0), [first, second]);
            let row = JointRow { def, start, colour, multipliers, force, torque };
            snapshot.push(key([id.get()]), &row);
        }
    }

    fn capture_set(&self, set: &Set, snapshot: &mut Snapshot) {
        let (bodies, key) = (&self.bodies, key([set.id.get()]));
        let asleep = !bodies.is_awake(set.slot as usize);
        let holds = |slot: &usize| asleep && bodies.kinds[*slot] != BodyKind::Dynamic;
        let partners = set.partners.iter().map(|&slot| slot as usize);
        let mut supports: Vec<BodyId> =
            partners.filter(holds).map(|slot| bodies.ids[slot]).collect();
        supports.sort_unstable();
        let bond = |&Bond { link, far }: &Bond| match far {
            Far::Body(slot, anchor) => {
                BondRow { link, to: BondEnd::Body(bodies.ids[slot as usize], anchor) }
            }
            Far::Particle(particle) => BondRow { link, to: BondEnd::Particle(particle) },
        };
        let (bonds, bounds) = (set.bonds.iter().map(bond).collect(), set.bounds.filter(|_| asleep));
        snapshot.push(key, &SetRow { traits: set.traits.clone(), bonds, bounds, supports });
        let particles = set.particles.clone();
        let fabric = FabricRow {
            ordinals: set.ordinals.to_vec(),
            next_ordinal: set.next_ordinal,
            inverse_masses: particles.inverse_masses,
            radii: particles.radii,
            fabric: (*set.fabric).clone(),
        };
        snapshot.push(key, &fabric);
        let (positions, velocities) = (particles.positions, particles.velocities);
        snapshot.push(key, &ParticlesRow { positions, velocities });
    }

    /// Contacts, overlaps with sensors, and the removed shapes that either still names.
    fn capture_touches(&self, snapshot: &mut Snapshot) {
        let (contacts, colliders) = (&self.contacts, &self.collision.colliders);
        let mut departed = BTreeSet::new();
        let mut note = |shapes: [u32; 2]| {
            let removed = shapes.into_iter().filter(|&slot| colliders.hot[slot as usize].removed);
            departed.extend(removed.map(|slot| (self.shape_key(slot), slot as usize)));
        };

        let mut overlaps: Vec<Key> = Vec::new();
        for &shapes in &self.sensors.inside {
            note(shapes);
            overlaps.push(self.pair_key(shapes, 0));
        }
        overlaps.sort_unstable();
        overlaps.into_iter().for_each(|key| snapshot.push(key, &OverlapRow));

        let asleep: Vec<_> = self.sleepers.contacts().collect();
        let links = contacts.links.iter().chain(asleep.iter().map(|contact| &contact.link));
        let mut order: Vec<(Key, usize)> = Vec::with_capacity(contacts.len() + asleep.len());
        for (index, &Link { shapes: [a, b], feature, .. }) in links.enumerate() {
            note([a, b]);
            // Side `b` first, as that is never the floor.
            order.push((self.pair_key([b, a], feature), index));
        }
        order.sort_unstable();
        for (key, index) in order {
            let row = match index.checked_sub(contacts.len()).map(|index| asleep[index]) {
                Some(own) => {
                    self.contact_row(&own.link, &own.manifold, &own.reference, &own.impulses)
                }
                None => self.contact_row(
                    &contacts.links[index],
                    &contacts.manifolds[index],
                    &contacts.references[index],
                    &contacts.impulses[index],
                ),
            };
            snapshot.push(key, &row);
        }

        for (shape, slot) in departed {
            let owner = colliders.hot[slot].owner.slot as usize;
            let with_body = self.bodies.activities[owner] == Activity::Removed;
            snapshot.push(
                key(shape),
                &DepartedRow { digest: Bits(colliders.digests[slot]), with_body },
            );
        }
    }

    /// A manifold's levers and gaps are refreshed from its reference before every use. Its materials
    /// and reaches are its shapes', or else it is about to be made anew.
    fn contact_row(
        &self,
        link: &Link,
        manifold: &Manifold,
        reference: &Reference,
        impulses: &Impulses,
    ) -> ContactRow {
        let [_, _, rounding @ ..] = reference.extents.to_array();
        let mut gaps = reference.gaps.to_array();
        gaps[reference.points as usize..].fill(Float32::ZERO);
        ContactRow {
            colour: link.colour,
            more_points: reference.points as u8 - 1,
            offset: reference.offset,
            allowance: reference.allowance,
            rotation_a: reference.rotations[0],
            rotation_b: reference.rotations[1],
            normal: manifold.normal.into(),
            levers: reference.levers.map(Vec3::from),
            gaps: Float32x4::new(gaps),
            impulses: impulses.normal,
            friction: impulses.friction.into(),
            flags: impulses.friction.round_to_i32()[3] as u8,
            arms: manifold.arms,
            shared: link.shared,
            rounding: (rounding != self.collision.colliders.radii(link.shapes)).then_some(rounding),
        }
    }
}
