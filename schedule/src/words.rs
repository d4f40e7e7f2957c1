//! Words that any task may read or write.

use std::sync::atomic::{AtomicU32, Ordering};

/// A slice that the tasks of a loop share. Nothing orders their accesses within the loop, and all are
/// done when it ends. On common CPUs a read or a write costs what a plain one does.
#[derive(Clone, Copy)]
pub struct Words<'a>(&'a [AtomicU32]);

/// Shares a slice among tasks that write wherever their data leads them.
#[inline]
pub fn words(slice: &mut [u32]) -> Words<'_> {
    const { assert!(align_of::<AtomicU32>() == align_of::<u32>()) };
    // SAFETY: the two have the same size and alignment, and the exclusive borrow rules out any plain
    // access for as long as the result lives.
    Words(unsafe { std::slice::from_raw_parts(slice.as_mut_ptr().cast(), slice.len()) })
}

impl Words<'_> {
    /// Reads a word.
    #[inline]
    pub fn get(self, index: usize) -> u32 {
        self.0[index].load(Ordering::Relaxed)
    }

    /// Writes a word.
    #[inline]
    pub fn set(self, index: usize, value: u32) {
        self.0[index].store(value, Ordering::Relaxed);
    }

    /// Writes several words in a row.
    #[inline]
    pub fn set_all<const N: usize>(self, first: usize, values: [u32; N]) {
        let places = self.0[first..][..N].iter();
        places.zip(values).for_each(|(place, value)| place.store(value, Ordering::Relaxed));
    }

    /// Writes a word if it is still `old`, and tells whether it was.
    #[inline]
    pub fn replace(self, index: usize, old: u32, new: u32) -> bool {
        self.0[index].compare_exchange(old, new, Ordering::Relaxed, Ordering::Relaxed).is_ok()
    }

    /// Adds one to the word at each index. A run of the same index is one addition, so tasks that all
    /// count into one word do not fight over it.
    #[inline]
    pub fn count(self, indices: impl Iterator<Item = u32>) {
        let add = |(index, count): (u32, u32)| {
            if count > 0 {
                self.0[index as usize].fetch_add(count, Ordering::Relaxed);
            }
        };
        add(indices.fold((0, 0), |run, index| {
            if index == run.0 {
                return (index, run.1 + 1);
            }
            add(run);
            (index, 1)
        }));
    }
}
