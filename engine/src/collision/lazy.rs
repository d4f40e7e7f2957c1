//! Bringing the [`Index`] up to date only when it is asked for, so that a world which is never
//! queried pays nothing, and any number of threads then read it without a lock.

use std::sync::OnceLock;

use parking_lot::Mutex;

use super::Index;

#[derive(Default)]
pub(crate) struct LazyIndex {
    ready: OnceLock<Index>,
    /// The index while it is out of date.
    waiting: Mutex<Index>,
    /// The shapes that changed since it was last ready, and a flag for each slot.
    outdated: Vec<u32>,
    is_outdated: Vec<bool>,
    /// Whether a step has moved the awake shapes since then.
    stepped: bool,
    /// Whether it was ever ready before now.
    used: bool,
}

impl LazyIndex {
    pub fn note_change(&mut self, slot: u32) {
        self.reopen();
        if self.is_outdated.len() <= slot as usize {
            self.is_outdated.resize(slot as usize + 1, false);
        }
        if !std::mem::replace(&mut self.is_outdated[slot as usize], true) {
            self.outdated.push(slot);
        }
    }

    /// Below this slot, every shape is already noted as changed.
    pub fn first_untouched(&self) -> usize {
        let unused = !self.used && self.ready.get().is_none();
        if unused && self.outdated.len() == self.is_outdated.len() {
            self.outdated.len()
        } else {
            0
        }
    }

    pub fn note_step(&mut self) {
        self.reopen();
        self.stepped = true;
    }

    /// The index, after `update` has been given the changed shapes and whether there was a step.
    #[inline]
    pub fn get(&self, update: impl FnOnce(&mut Index, &[u32], bool)) -> &Index {
        self.ready.get_or_init(|| {
            let mut index = std::mem::take(&mut *self.waiting.lock());
            update(&mut index, &self.outdated, self.stepped);
            index
        })
    }

    fn reopen(&mut self) {
        if self.ready.get().is_some() {
            *self.waiting.get_mut() = self.ready.take().unwrap_or_default();
            self.outdated.drain(..).for_each(|slot| self.is_outdated[slot as usize] = false);
            (self.stepped, self.used) = (false, true);
        }
    }
}
