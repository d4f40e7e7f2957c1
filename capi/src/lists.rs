//! Lists that cross the boundary.

use std::mem::MaybeUninit;
use std::ptr::NonNull;

use crate::status::{Failure, ISOSTEP_INVALID, Outcome, fill, given};

fn start<T>(name: &str, items: *mut T, count: usize) -> Outcome<NonNull<T>> {
    if count > isize::MAX as usize / size_of::<T>() {
        return Err(Failure(ISOSTEP_INVALID, format!("{name}: no list can have {count} items")));
    }
    given(name, if count == 0 { Some(NonNull::dangling()) } else { NonNull::new(items) })
}

/// # Safety
/// Unless it is null, `items` leads to `count` items that do not change during `'a`.
pub unsafe fn list<'a, T>(name: &str, items: *const T, count: usize) -> Outcome<&'a [T]> {
    let start = start(name, items.cast_mut(), count)?;
    // SAFETY: `start` rules out null and too great a size, and the caller promises the rest.
    Ok(unsafe { std::slice::from_raw_parts(start.as_ptr(), count) })
}

/// Room in the caller's memory.
pub struct Room<'a, T>(&'a mut [MaybeUninit<T>]);

impl<T> Room<'_, T> {
    /// # Safety
    /// Unless it is null, `items` leads to room for `count` that nothing else uses meanwhile.
    pub unsafe fn new(name: &str, items: *mut T, count: usize) -> Outcome<Self> {
        let start = start(name, items, count)?.cast();
        // SAFETY: as for `list`, and nothing is read from it.
        Ok(Self(unsafe { std::slice::from_raw_parts_mut(start.as_ptr(), count) }))
    }

    /// Writes as many as fit.
    pub fn write(self, values: impl IntoIterator<Item = T>) -> Outcome {
        self.0.iter_mut().zip(values).for_each(|(place, value)| _ = place.write(value));
        Ok(())
    }

    /// Writes as many as fit, and how many there are in all.
    pub fn write_counted(
        self,
        values: impl ExactSizeIterator<Item = T>,
        count: Option<&mut MaybeUninit<usize>>,
    ) -> Outcome {
        fill("count", count, || Ok(values.len()))?;
        self.write(values)
    }
}
