//! [`Tracked`]: data that a checkpoint copies only if it has changed.

use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicU64, Ordering};

/// A value and a stamp. Copying gives both sides the same stamp, and borrowing one mutably takes its
/// stamp away, so two that share a stamp are equal. No result depends on a stamp's number.
#[derive(Debug, Default)]
pub(crate) struct Tracked<T> {
    value: T,
    /// Zero for none.
    stamp: AtomicU64,
}

impl<T> Tracked<T> {
    pub fn new(value: T) -> Self {
        Self { value, stamp: AtomicU64::new(0) }
    }

    fn stamp(&self) -> u64 {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        let order = Ordering::Relaxed;
        if self.stamp.load(order) == 0 {
            // If another thread gets there first, its stamp is as good.
            _ = self.stamp.compare_exchange(0, NEXT.fetch_add(1, order), order, order);
        }
        self.stamp.load(order)
    }
}

impl<T: Clone> Clone for Tracked<T> {
    fn clone(&self) -> Self {
        Self { value: self.value.clone(), stamp: self.stamp().into() }
    }

    fn clone_from(&mut self, source: &Self) {
        let stamp = source.stamp();
        if *self.stamp.get_mut() != stamp {
            (**self).clone_from(&source.value);
            *self.stamp.get_mut() = stamp;
        }
    }
}

impl<T> Deref for Tracked<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for Tracked<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        *self.stamp.get_mut() = 0;
        &mut self.value
    }
}
