//! Loading joints.

use isostep_kernels::convert::{LARGEST_LOAD, float};
use isostep_kernels::solver::joint::JointImpulses;

use super::{Loader, World, bounded};
use crate::Error;
use crate::codec::require;
use crate::collision::CAPACITY;
use crate::dynamics::Colour;
use crate::snapshot::records::JointRow;

impl Loader<'_> {
    pub(super) fn joints(&mut self) -> Result<(), Error> {
        self.snapshot.each(|[id, ..], row| self.joint(id, row))
    }

    fn joint(&mut self, id: u64, row: JointRow) -> Result<(), Error> {
        let JointRow { mut def, start, colour, multipliers: [first, second], force, torque } = row;
        let id = self.joint_id(id)?;
        def.bodies = [self.body_id(def.bodies[0].get())?, self.body_id(def.bodies[1].get())?];
        bounded("its travel", [start.travel], float(2e5))?;
        bounded(
            "a multiplier",
            [first, second].into_iter().flat_map(|part| part.to_array()),
            LARGEST_LOAD,
        )?;
        let World { bodies, collision, joints, .. } = &mut *self.world;
        require!(joints.slots.len() < CAPACITY, "there are too many");
        joints.add(id, def.check(bodies, Some(start))?, bodies, &mut collision.colliders);
        let slot = joints.slot(id)?;
        let mut impulses: JointImpulses = bytemuck::cast([first, second, force, torque]);
        if self.renamed.is_some() {
            impulses.scale(self.scale);
        }
        joints.impulses[slot] = impulses;

        let asleep = self.together(self.world.joints.moved(slot))?;
        let World { contacts, joints, .. } = &mut *self.world;
        let Some(colour) = colour.map(Colour) else {
            require!(!asleep, "it sleeps with no colour");
            return Ok(());
        };
        let moved = joints.moved(slot);
        require!(!moved.is_empty(), "it has a colour, and moves nothing");
        colour.claim(moved, &mut contacts.colours)?;
        joints.roles[slot].colour = Some(colour);
        Ok(())
    }
}
