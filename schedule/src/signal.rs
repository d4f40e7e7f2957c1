//! The one word that idle workers poll: an epoch that counts announcements of work, and the number
//! of vacancies for helpers.
//!
//! The two share a word so that no wake-up is lost. A helper retires and a publisher announces by
//! read-modify-writes of it, and one of them comes first: either the helper finds a new epoch and
//! stays, or the publisher finds the vacancy.

use crate::sync::{AtomicU64, Ordering};

const VACANCY_BITS: u32 = 16;
const VACANCY_MASK: u64 = (1 << VACANCY_BITS) - 1;

/// A count of announcements. It is only compared for equality, so it may wrap.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Epoch(u64);

pub(crate) struct Signal(AtomicU64);

impl Signal {
    pub(crate) fn new(vacancies: usize) -> Self {
        assert!(vacancies as u64 <= VACANCY_MASK);
        Self(AtomicU64::new(vacancies as u64))
    }

    /// The present epoch. All work announced up to it is visible to the reader.
    pub(crate) fn epoch(&self) -> Epoch {
        Epoch(self.0.load(Ordering::Acquire) >> VACANCY_BITS)
    }

    /// Starts a new epoch and takes up to `wanted` vacancies. The caller spawns a helper for each
    /// one taken.
    pub(crate) fn announce(&self, wanted: usize) -> usize {
        if self.0.fetch_add(1 << VACANCY_BITS, Ordering::Release) & VACANCY_MASK == 0 {
            return 0;
        }
        let taken = |word: u64| (word & VACANCY_MASK).min(wanted as u64);
        let before = self
            .0
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, |word| Some(word - taken(word)));
        before.map_or(0, taken) as usize
    }

    /// Turns the calling helper into a vacancy, unless work has been announced since `seen`.
    pub(crate) fn try_retire(&self, seen: Epoch) -> bool {
        let retire = |word: u64| (word >> VACANCY_BITS == seen.0).then_some(word + 1);
        self.0.fetch_update(Ordering::Relaxed, Ordering::Relaxed, retire).is_ok()
    }

    /// Gives back the vacancies of helpers that left without retiring.
    pub(crate) fn reopen(&self, vacancies: usize) {
        self.0.fetch_add(vacancies as u64, Ordering::Relaxed);
    }
}
