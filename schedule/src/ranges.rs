//! Cutting a slice at boundaries that the caller chooses.
//!
//! The boundaries are read once, checked and kept: a closure could answer differently when asked
//! again.

use std::cell::RefCell;
use std::ops::Range;

use crate::split::sealed::Sealed;
use crate::split::{SharedSlice, Split, check_pieces};

thread_local! {
    /// Tables of finished loops, so that a steady step allocates nothing.
    static SPARE_TABLES: RefCell<Vec<Vec<usize>>> = const { RefCell::new(Vec::new()) };
}

/// The smallest spare table that holds `len` entries, so that a short loop does not take a long
/// one's.
fn take_table(len: usize) -> Vec<usize> {
    let best_fit = |spare: &RefCell<Vec<Vec<usize>>>| {
        let mut spare = spare.borrow_mut();
        let best =
            (0..spare.len()).min_by_key(|&i| (spare[i].capacity() < len, spare[i].capacity()))?;
        Some(spare.swap_remove(best))
    };
    SPARE_TABLES.try_with(best_fit).ok().flatten().unwrap_or_default()
}

/// Ascending, within a length, and one more than there are pieces.
pub(crate) struct Boundaries(Vec<usize>);

impl Boundaries {
    #[track_caller]
    pub fn new(len: usize, count: usize, boundary: impl FnMut(usize) -> usize) -> Self {
        let mut table = take_table(count.saturating_add(1));
        if count == 0 {
            table.push(0);
        } else {
            table.extend((0..=count).map(boundary));
        }
        assert!(table.is_sorted(), "range boundaries must not descend");
        assert!(table[count] <= len, "boundary {} is past a slice of {len}", table[count]);
        Self(table)
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.0.len() - 1
    }

    /// Distinct pieces are disjoint.
    #[inline]
    pub fn range(&self, piece: usize) -> Range<usize> {
        self.0[piece]..self.0[piece + 1]
    }
}

impl Drop for Boundaries {
    fn drop(&mut self) {
        let mut table = std::mem::take(&mut self.0);
        table.clear();
        // On a thread that is ending, the table is simply freed.
        let _ = SPARE_TABLES.try_with(|spare| spare.borrow_mut().push(table));
    }
}

/// See [`ranges`].
pub struct Ranges<'a, T> {
    items: SharedSlice<'a, T>,
    boundaries: Boundaries,
}

/// Gives task `i` of `count` the elements from `boundary(i)` to `boundary(i + 1)`. Each boundary
/// from 0 to `count` is asked for once, in order, before this returns; none is if `count` is 0.
///
/// # Panics
/// If the boundaries descend or pass the end of the slice.
#[track_caller]
pub fn ranges<T: Send>(
    items: &mut [T],
    count: usize,
    boundary: impl FnMut(usize) -> usize,
) -> Ranges<'_, T> {
    let boundaries = Boundaries::new(items.len(), count, boundary);
    Ranges { items: SharedSlice::new(items), boundaries }
}

impl<T> Sealed for Ranges<'_, T> {}

// SAFETY: the boundaries ascend, so distinct tasks get disjoint ranges.
unsafe impl<'a, T: Send> Split for Ranges<'a, T> {
    type Part<'task> = &'a mut [T];

    #[inline]
    fn check(&self, count: usize, _threads: usize) {
        check_pieces(self.boundaries.count(), count);
    }

    #[inline]
    unsafe fn part<'task>(&self, task: usize, _worker: usize) -> Self::Part<'task> {
        // SAFETY: `ranges` checked order and bounds, and the caller asks for `task` once.
        unsafe { self.items.range(self.boundaries.range(task)) }
    }
}
