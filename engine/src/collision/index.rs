//! Where every shape is now, for queries.

use isostep_math::{Aabb, Pose};

#[derive(Default)]
pub(crate) struct Index {
    places: Vec<Option<(Pose, Aabb)>>,
}

impl Index {
    /// Takes the pose and box of each shape that changed, or nothing for one that is gone. A slot
    /// may come twice.
    pub fn update(&mut self, changes: impl Iterator<Item = (u32, Option<(Pose, Aabb)>)>) {
        for (slot, place) in changes {
            self.places.resize(self.places.len().max(slot as usize + 1), None);
            self.places[slot as usize] = place;
        }
    }

    /// The pose of a shape's stored frame and its box, unless the slot is empty.
    pub fn place(&self, slot: u32) -> Option<(Pose, Aabb)> {
        *self.places.get(slot as usize)?
    }
}
