//! The shapes of a world as the level that a character walks in.

use isostep_kernels::character::{Firmness, Gatherer, Level, Source};
use isostep_kernels::form::Form;

use crate::Filter;
use crate::collision::{Colliders, Index};

#[derive(Clone, Copy)]
pub(crate) struct Surroundings<'a> {
    pub colliders: &'a Colliders,
    pub index: &'a Index,
    pub filter: Filter,
    /// How a shape that the filter allows takes being pressed, unless it is passed through.
    pub firmness: &'a dyn Fn(u32) -> Option<Firmness>,
    /// Adds the other characters, which move too fast for the index.
    pub others: &'a dyn Fn(&mut Gatherer<'_>),
}

impl Level for Surroundings<'_> {
    fn gather(&self, gatherer: &mut Gatherer<'_>) {
        self.index.overlapping(&gatherer.bounds(), |slot| {
            if self.colliders.stops_particles(slot, self.filter)
                && let Some(firmness) = (self.firmness)(slot)
            {
                let id = self.colliders.ids[slot as usize];
                let (source, id) =
                    (Source { shape: slot, firmness }, (id.body().get(), id.ordinal()));
                gatherer.shape(source, id, self.form(slot), *self.index.pose(slot));
            }
        });
        (self.others)(gatherer);
    }

    fn form(&self, shape: u32) -> Form<'_> {
        self.colliders.shapes[shape as usize].form()
    }
}
