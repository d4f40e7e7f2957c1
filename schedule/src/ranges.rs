//! Cutting a slice at boundaries that the caller chooses.
//!
//! The boundaries are read once, checked and kept: a closure could answer differently when asked
//! again.

use std::cell::RefCell;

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

/// See [`ranges`].
pub struct Ranges<'a, T> {
    items: SharedSlice<'a, T>,
    /// Ascending, within the slice, and one more than there are pieces.
    boundaries: Vec<usize>,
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
    let mut boundaries = take_table(count.saturating_add(1));
    if count == 0 {
        boundaries.push(0);
    } else {
        boundaries.extend((0..=count).map(boundary));
    }
    assert!(boundaries.is_sorted(), "range boundaries must not descend");
    assert!(
        boundaries[count] <= items.len(),
        "boundary {} is past a slice of {}",
        boundaries[count],
        items.len()
    );
    Ranges { items: SharedSlice::new(items), boundaries }
}

impl<T> Drop for Ranges<'_, T> {
    fn drop(&mut self) {
        let mut table = std::mem::take(&mut self.boundaries);
        table.clear();
        // On a thread that is ending, the table is simply freed.
        let _ = SPARE_TABLES.try_with(|spare| spare.borrow_mut().push(table));
    }
}

impl<T> Sealed for Ranges<'_, T> {}

// SAFETY: the boundaries ascend, so distinct tasks get disjoint ranges.
unsafe impl<'a, T: Send> Split for Ranges<'a, T> {
    type Part<'task> = &'a mut [T];

    #[inline]
    fn check(&self, count: usize, _threads: usize) {
        check_pieces(self.boundaries.len() - 1, count);
    }

    #[inline]
    unsafe fn part<'task>(&self, task: usize, _worker: usize) -> Self::Part<'task> {
        // SAFETY: `ranges` checked order and bounds, and the caller asks for `task` once.
        unsafe { self.items.range(self.boundaries[task]..self.boundaries[task + 1]) }
    }
}
