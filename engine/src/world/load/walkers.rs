//! Loading characters.

use super::{Loader, World};
use crate::characters::Walker;
use crate::{BodyId, Error};

impl Loader<'_> {
    pub(super) fn characters(&mut self) -> Result<(), Error> {
        self.snapshot.each(|[id, ..], mut walker: Walker| {
            walker.check()?;
            let slot = self.body_slot(BodyId::new(id))?;
            if walker.is_grounded() {
                let ground = self.body_slot(BodyId::new(walker.stand.body))?;
                walker.stand.body = self.world.bodies.ids[ground].get();
            }
            let World { bodies, characters, .. } = &mut *self.world;
            characters.add(slot, walker, bodies);
            Ok(())
        })
    }
}
