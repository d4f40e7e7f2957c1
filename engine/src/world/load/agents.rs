//! Loading crowd agents.

use super::Loader;
use crate::agents::{AgentProfileRow, AgentRow};
use crate::codec::require;
use crate::{BodyId, Error};

impl Loader<'_> {
    pub(super) fn agents(&mut self) -> Result<(), Error> {
        let mut profiles = self.snapshot.rows::<AgentProfileRow>();
        self.snapshot.each(|key, mut row: AgentRow| {
            let profile = profiles.next().transpose()?.filter(|(own, _)| *own == key);
            let (_, profile) = profile.ok_or_else(|| Error::damaged("it has no profile"))?;
            let id = self.world.check_new_id(Some(self.body_id(key[0])?))?;
            // The body that it stood on may have been removed since the last step.
            if let Some(ids) = self.renamed {
                row.ground = ids.body(BodyId::new(row.ground)).map_or(0, BodyId::get);
            }
            self.world.agents.add_rows(id, (row, profile))?;
            self.world.bodies.last_id = self.world.bodies.last_id.max(id.get());
            Ok(())
        })?;
        require!(profiles.next().is_none(), "a profile has no agent");
        Ok(())
    }
}
