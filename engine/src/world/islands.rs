//! Listing islands. They are found anew at each call, so the step keeps nothing for them.

use isostep_schedule::words;
use rustc_hash::FxHashMap;

use super::World;
use crate::dynamics::{Activity, Colour};
use crate::step::{root, unite};
use crate::{BodyId, BodyKind};

/// Dynamic bodies and sets of particles that are solved together, and that sleep and wake together.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Island {
    members: Vec<BodyId>,
    asleep: bool,
}

impl Island {
    /// The ids of its bodies and sets of particles, rising. There is at least one.
    pub fn members(&self) -> &[BodyId] {
        &self.members
    }

    /// Whether it sleeps.
    pub fn is_asleep(&self) -> bool {
        self.asleep
    }
}

impl World {
    /// Every island, in order of its lowest id. This takes time in proportion to the bodies and
    /// contacts.
    ///
    /// Each dynamic body and each set of particles is in one island, with all that it reaches through
    /// joints, links and contacts. Static and kinematic bodies, characters and agents are in none,
    /// and connect nothing. Contacts begin a little before shapes meet. They and the links of
    /// particles are as the last step found them, so after a change or a restore, step first.
    ///
    /// ```
    /// # use isostep::{BodyDef, Rules, ShapeDef, World};
    /// # let mut world = World::new(Rules::default())?;
    /// for x in [0, 1, 5] {
    ///     let ball = world.add_body(BodyDef::dynamic().at([x, 0, 0]))?;
    ///     world.add_shape(ball, ShapeDef::sphere(0.5))?;
    /// }
    /// world.step()?;
    /// let sizes: Vec<_> = world.islands().iter().map(|island| island.members().len()).collect();
    /// assert_eq!(sizes, [2, 1]);
    /// # Ok::<(), isostep::Error>(())
    /// ```
    pub fn islands(&self) -> Vec<Island> {
        let bodies = self.bodies.slots.iter().map(|(&id, &slot)| (id, slot));
        let sets = self.sets.all.iter().map(|set| (set.id, set.slot));
        let mut members: Vec<_> =
            bodies.chain(sets).filter(|&(_, slot)| self.is_in_island(slot)).collect();
        members.sort_unstable();

        let mut parents = self.connect_islands();
        let mut places = vec![None; parents.len()];
        let mut islands = Vec::new();
        for (id, slot) in members {
            let place =
                *places[root(words(&mut parents), slot) as usize].get_or_insert_with(|| {
                    let asleep = !self.bodies.is_awake(slot as usize);
                    islands.push(Island { members: Vec::new(), asleep });
                    islands.len() - 1
                });
            islands[place].members.push(id);
        }
        islands
    }

    /// Until the next step, a contact may name a body that has been removed or has changed its kind.
    fn is_in_island(&self, slot: u32) -> bool {
        self.bodies.kinds[slot as usize] == BodyKind::Dynamic
            && self.bodies.activities[slot as usize] != Activity::Removed
    }

    /// A union-find over the body slots.
    fn connect_islands(&self) -> Vec<u32> {
        let Self { bodies, contacts, joints, sets, .. } = self;
        let mut parents: Vec<u32> = (0..bodies.ids.len() as u32).collect();
        let mut first_sleepers = FxHashMap::default();
        for (slot, activity) in (0..).zip(&bodies.activities) {
            if let Activity::Asleep(group) = activity {
                unite(words(&mut parents), [slot, *first_sleepers.entry(group).or_insert(slot)]);
            }
        }
        let paired = contacts.links.iter().filter(|link| Colour(link.colour).is_paired());
        let joined = joints.slots.values().map(|&joint| joints.specs[joint as usize].bodies);
        let linked = sets.all.iter().flat_map(|set| set.partners.iter().map(|&to| [set.slot, to]));
        for ends in paired.map(|link| link.bodies).chain(joined).chain(linked) {
            if ends.iter().all(|&slot| bodies.is_awake(slot as usize) && self.is_in_island(slot)) {
                unite(words(&mut parents), ends);
            }
        }
        parents
    }
}
