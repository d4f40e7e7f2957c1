//! Loading bodies and their shapes.

use isostep_kernels::body::{BodyState, Load};
use isostep_kernels::shape::{Geometry, Kind};
use isostep_math::Float32;

use super::{Loader, bounded};
use crate::characters::Walker;
use crate::codec::require;
use crate::collision::{CAPACITY, Shape};
use crate::dynamics::{Activity, MassProperties};
use crate::snapshot::records::{BodyRow, ShapeRow, Sleep};
use crate::{BodyId, BodyKind, Error, SIMULATION_VERSION, ShapeDef, ShapeId};

/// A shape that waits for its body: its ordinal, and whether it is marked as edited.
type Part = (u32, Shape, bool);

impl Loader<'_> {
    pub(super) fn bodies(&mut self) -> Result<(), Error> {
        let (snapshot, mut parts) = (self.snapshot, Vec::new());
        let mut shapes = snapshot.rows::<ShapeRow>().peekable();
        let mut walkers = snapshot.keys::<Walker>().peekable();
        snapshot.each(|[id, ..], row: BodyRow| {
            while let Some(shape) =
                shapes.next_if(|row| !matches!(row, Ok((key, _)) if key[0] != id))
            {
                let ([_, ordinal, ..], shape) = shape?;
                let given = if row.stands_in { 1 } else { row.next_shape };
                require!(ordinal < given.into(), "shape {ordinal} is above its counter");
                let checked = self.shape(&shape).map_err(|error| error.within("a shape"))?;
                parts.push((ordinal as u32, checked, shape.edited));
            }
            let walks = walkers.next_if(|key| key[0] == id).is_some();
            self.body(id, (row, walks), &mut parts)
        })?;
        require!(shapes.next().is_none(), "a shape has no body");
        let contacts = &mut self.world.contacts;
        contacts.colours.resize(self.world.bodies.ids.len(), 0);
        Ok(())
    }

    fn shape(&self, row: &ShapeRow) -> Result<Shape, Error> {
        let ShapeRow { kind, core, radius, density, filter, position, rotation, sensor, .. } = *row;
        let find = |name| self.at_hand.get(name).or_else(|_| self.snapshot.geometry.get(name));
        let shared = row.geometry.map(find).transpose()?;
        require!(shared.is_some() == (kind >= Kind::Hull), "its geometry does not suit its kind");
        if let Some((shared, name)) = shared.as_ref().zip(row.geometry) {
            // Another version may build it a little differently.
            let comparable = self.snapshot.simulation_version() == SIMULATION_VERSION;
            require!(
                !comparable || shared.name() == name,
                "geometry {name} does not have its hash"
            );
        }
        let (geometry, surface) = (Geometry { kind, core, radius }, row.material);
        let stored =
            Shape { geometry, shared, position, rotation, density, surface, filter, sensor };
        // A rotation that is unit within rounding keeps its very bits.
        Ok(Shape { rotation, ..ShapeDef::of(&stored).check()? })
    }

    fn body(
        &mut self,
        key: u64,
        (row, walks): (BodyRow, bool),
        parts: &mut Vec<Part>,
    ) -> Result<(), Error> {
        let BodyRow { position, rotation, velocity, angular_velocity, .. } = row;
        let (id, state) =
            (self.body_id(key)?, BodyState { position, rotation, velocity, angular_velocity });
        let bodies = &mut self.world.bodies;
        require!(bodies.slots.len() < CAPACITY, "there are too many");
        let slot = if row.stands_in {
            let shown = parts
                .iter()
                .all(|(_, shape, _)| shape.geometry.kind == Kind::Cluster && !shape.sensor);
            require!(shown, "particles have a shape of another kind");
            let slot = bodies.add_stand_in(id);
            self.stand_ins.insert(key, slot);
            slot as usize
        } else {
            row.properties.check()?;
            let mass =
                MassProperties::of(&row.properties, parts.iter().map(|(_, shape, _)| shape))?;
            let slot = bodies.add(id, state);
            bodies.records[slot].next_ordinal = row.next_shape;
            bodies.records[slot].user_data = row.user_data;
            bodies.configure(slot, row.properties.clone(), mass);
            slot
        };
        // Configuring has stopped whatever is locked, and moved the position to the centre of mass.
        let locked = BodyState { position, rotation, ..bodies.states[slot] };
        require!(locked == state, "it moves in a way that is locked");
        bodies.states[slot] = state;
        self.activity(slot, &row, walks)?;
        self.attach(id, slot, parts)
    }

    /// A body that is to sleep is awake until its contacts and joints are there.
    fn activity(&mut self, slot: usize, row: &BodyRow, walks: bool) -> Result<(), Error> {
        let bodies = &mut self.world.bodies;
        let kind = bodies.kinds[slot];
        // A character that stood still in a step may have been shoved at its end.
        let moves =
            (row.velocity.raw() != [0; 3] && !walks) || row.angular_velocity.raw() != [0; 3];
        let possible = match row.sleep {
            Sleep::Awake => kind != BodyKind::Static,
            Sleep::Still => kind != BodyKind::Dynamic && !moves,
            Sleep::AsleepWith(_) => kind == BodyKind::Dynamic && !moves,
        };
        require!(possible, "its sleep does not suit its kind and velocity");
        if row.sleep == Sleep::Still {
            bodies.set_activity(slot, Activity::Still);
        } else if !bodies.is_awake(slot) {
            bodies.set_activity(slot, Activity::Awake(bodies.awake.len() as u32));
        }
        if let Sleep::AsleepWith(lowest) = row.sleep {
            self.groups.insert(slot as u32, lowest);
        }
        let load =
            Load { force: row.force.with(Float32::ZERO), torque: row.torque.with(Float32::ZERO) };
        let awake = row.sleep == Sleep::Awake;
        require!(
            row.calm_passes < if awake { u32::MAX } else { 1 },
            "its sleep timer is out of range"
        );
        bodies.calm[slot] = row.calm_passes;
        if load != Load::default() {
            require!(awake && kind == BodyKind::Dynamic, "it has a force, and cannot move");
            bounded(
                "a force",
                [row.force, row.torque].into_iter().flat_map(|part| part.to_array()),
                Float32::MAX,
            )?;
            bodies.set_load(slot, load);
        }
        Ok(())
    }

    fn attach(&mut self, id: BodyId, slot: usize, parts: &mut Vec<Part>) -> Result<(), Error> {
        let (bodies, colliders) = (&mut self.world.bodies, &mut self.world.collision.colliders);
        require!(colliders.count + parts.len() <= CAPACITY, "there are too many shapes");
        let (owner, centre) = (bodies.owner(slot), bodies.records[slot].mass.centre);
        for (ordinal, shape, edited) in parts.drain(..) {
            let added = colliders.add(ShapeId::new(id, ordinal), shape, owner, centre);
            bodies.records[slot].shapes.push(added);
            self.unedited.extend((!edited).then_some(added));
        }
        Ok(())
    }
}
