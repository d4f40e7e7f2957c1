//! Loading characters.

use super::{Loader, World};
use crate::characters::Walker;
use crate::codec::require;
use crate::{Axes, BodyId, BodyKind, Error};

impl Loader<'_> {
    pub(super) fn characters(&mut self) -> Result<(), Error> {
        self.snapshot.each(|[id, ..], mut walker: Walker| {
            walker.check()?;
            let slot = self.body_slot(BodyId::new(id))?;
            self.check_body(slot, &walker)?;
            if walker.is_grounded() {
                let ground = self.body_slot(BodyId::new(walker.stand.body))?;
                walker.stand.body = self.world.bodies.ids[ground].get();
            }
            let World { bodies, characters, .. } = &mut *self.world;
            characters.add(slot, walker, bodies);
            Ok(())
        })
    }

    /// Refuses a body that no character has.
    fn check_body(&self, slot: usize, walker: &Walker) -> Result<(), Error> {
        let World { bodies, collision, .. } = &*self.world;
        let (state, record) = (&bodies.states[slot], &bodies.records[slot]);
        let locks = [record.properties.lock_translation, record.properties.lock_rotation];
        require!(
            bodies.kinds[slot] == BodyKind::Kinematic && locks == [Axes::NONE; 2],
            "its body is not kinematic and free"
        );
        require!(
            (state.position, state.velocity) == (walker.feet, walker.velocity),
            "it does not move with its body"
        );
        let capsule = record.shapes.first().map(|&shape| shape as usize).filter(|&shape| {
            let colliders = &collision.colliders;
            colliders.ids[shape].ordinal() == 0 && walker.build.fits(&colliders.shapes[shape])
        });
        require!(capsule.is_some(), "its body does not have its capsule");
        Ok(())
    }
}
