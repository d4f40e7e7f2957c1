//! Which bodies have changed while they were not awake, or have just ceased to be.

/// A bit for each slot. It is no part of the state.
#[derive(Default)]
pub(crate) struct Moves {
    /// Up to the end of the last step, from the end of the one before.
    last: Vec<u64>,
    /// Since then.
    fresh: Vec<u64>,
}

impl Moves {
    pub fn make_room(&mut self, slots: usize) {
        self.last.resize(slots.div_ceil(64), 0);
        self.fresh.resize(slots.div_ceil(64), 0);
    }

    #[inline]
    pub fn note(&mut self, slot: usize) {
        self.fresh[slot / 64] |= 1 << (slot % 64);
    }

    pub fn note_all(&mut self, slots: usize) {
        self.make_room(slots);
        self.fresh.fill(u64::MAX);
    }

    pub fn finish_step(&mut self) {
        std::mem::swap(&mut self.last, &mut self.fresh);
        self.fresh.fill(0);
    }

    /// Rising, and possibly past the last slot.
    pub fn slots(&self) -> impl Iterator<Item = usize> {
        let words = self.last.iter().zip(&self.fresh).map(|(last, fresh)| last | fresh);
        words.enumerate().filter(|&(_, word)| word != 0).flat_map(|(index, word)| {
            (0..64).filter(move |bit| word >> bit & 1 == 1).map(move |bit| index * 64 + bit)
        })
    }
}
