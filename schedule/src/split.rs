//! Handing each task of a loop its own piece of borrowed data: the trait, tuples, and the plain
//! cuts of a slice.

use std::marker::PhantomData;
use std::ops::Range;
use std::ptr::NonNull;

use crate::Partition;

pub(crate) mod sealed {
    pub trait Sealed {}
}
use sealed::Sealed;

/// Data that [`Tasks::for_each`](crate::Tasks::for_each) can share out. A tuple of up to six gives
/// a tuple of pieces.
///
/// # Safety
/// Pieces obtained within the contract of `part` never alias, and may be used on any thread. The
/// trait is sealed.
pub unsafe trait Split: Sealed + Sync {
    /// One task's piece. `'task` lasts for that task alone.
    type Part<'task>;

    /// Panics unless there are pieces for `count` tasks on `threads` workers.
    #[doc(hidden)]
    fn check(&self, count: usize, threads: usize);

    /// # Safety
    /// `check` has passed for a count above `task` and a number of threads above `worker`. No
    /// `task` is asked for twice, and `'task` ends before the same `worker` asks again.
    #[doc(hidden)]
    unsafe fn part<'task>(&self, task: usize, worker: usize) -> Self::Part<'task>;
}

#[inline]
#[track_caller]
pub(crate) fn check_pieces(pieces: usize, count: usize) {
    assert!(count <= pieces, "a loop of {count} tasks was given {pieces} pieces");
}

/// A `&'a mut [T]` from which several threads take disjoint parts.
pub(crate) struct SharedSlice<'a, T> {
    start: NonNull<T>,
    len: usize,
    borrow: PhantomData<&'a mut [T]>,
}

// SAFETY: the contracts of `item` and `range` let one thread at a time reach an element, which
// amounts to sending it.
unsafe impl<T: Send> Sync for SharedSlice<'_, T> {}

impl<'a, T> SharedSlice<'a, T> {
    #[inline]
    pub(crate) fn new(slice: &'a mut [T]) -> Self {
        Self { len: slice.len(), start: NonNull::from(slice).cast(), borrow: PhantomData }
    }

    #[inline]
    pub(crate) fn start(&self) -> NonNull<T> {
        self.start
    }

    /// # Safety
    /// `index` is in bounds, `'b` ends within `'a`, and nothing else reaches that element during
    /// `'b`.
    #[inline]
    unsafe fn item<'b>(&self, index: usize) -> &'b mut T {
        debug_assert!(index < self.len);
        // SAFETY: the caller upholds bounds and exclusivity.
        unsafe { self.start.add(index).as_mut() }
    }

    /// # Safety
    /// `range` is ascending and in bounds, and nothing else reaches its elements during `'a`.
    #[inline]
    pub(crate) unsafe fn range(&self, range: Range<usize>) -> &'a mut [T] {
        debug_assert!(range.start <= range.end && range.end <= self.len);
        // SAFETY: the caller upholds bounds and exclusivity.
        unsafe {
            std::slice::from_raw_parts_mut(
                self.start.add(range.start).as_ptr(),
                range.end - range.start,
            )
        }
    }
}

/// See [`each`].
pub struct Each<'a, T>(SharedSlice<'a, T>);

/// Gives task `i` element `i`.
#[inline]
pub fn each<T: Send>(items: &mut [T]) -> Each<'_, T> {
    Each(SharedSlice::new(items))
}

impl<T> Sealed for Each<'_, T> {}

// SAFETY: distinct tasks get distinct elements.
unsafe impl<'a, T: Send> Split for Each<'a, T> {
    type Part<'task> = &'a mut T;

    #[inline]
    fn check(&self, count: usize, _threads: usize) {
        check_pieces(self.0.len, count);
    }

    #[inline]
    unsafe fn part<'task>(&self, task: usize, _worker: usize) -> Self::Part<'task> {
        // SAFETY: `check` bounds `task`, and the caller asks for it once.
        unsafe { self.0.item(task) }
    }
}

/// See [`chunks`] and [`scaled_chunks`].
pub struct Chunks<'a, T> {
    items: SharedSlice<'a, T>,
    partition: Partition,
    scale: usize,
}

/// Gives task `i` the elements in `partition.range(i)`.
///
/// # Panics
/// If the partition reaches past the slice.
#[inline]
#[track_caller]
pub fn chunks<T: Send>(items: &mut [T], partition: Partition) -> Chunks<'_, T> {
    let covered = partition.item_count();
    assert!(
        covered <= items.len(),
        "a partition of {covered} items was given a slice of {}",
        items.len()
    );
    scaled_chunks(items, partition, 1)
}

/// Gives task `i` the elements in `partition.range(i)` times `scale`, cut short where the slice
/// ends. It suits a partition of SIMD chunks beside a slice with one element a lane.
#[inline]
pub fn scaled_chunks<T: Send>(
    items: &mut [T],
    partition: Partition,
    scale: usize,
) -> Chunks<'_, T> {
    Chunks { items: SharedSlice::new(items), partition, scale }
}

impl<T> Sealed for Chunks<'_, T> {}

// SAFETY: `Partition::scaled_range` gives distinct tasks disjoint ranges.
unsafe impl<'a, T: Send> Split for Chunks<'a, T> {
    type Part<'task> = &'a mut [T];

    #[inline]
    fn check(&self, count: usize, _threads: usize) {
        check_pieces(self.partition.count(), count);
    }

    #[inline]
    unsafe fn part<'task>(&self, task: usize, _worker: usize) -> Self::Part<'task> {
        // SAFETY: the range is cut off at the slice's end, and the caller asks for `task` once.
        unsafe { self.items.range(self.partition.scaled_range(task, self.scale, self.items.len)) }
    }
}

/// See [`per_worker`].
pub struct PerWorker<'a, T>(SharedSlice<'a, T>);

/// Lends each task the scratch of the worker that runs it, so that it stays in that core's cache.
/// `scratch` needs [`Tasks::threads`](crate::Tasks::threads) elements. Which one a task gets
/// varies, so no result may depend on it.
///
/// The next task may get the same element, so the borrow cannot leave the task:
///
/// ```compile_fail,E0521
/// use isostep_schedule::{Tasks, per_worker};
///
/// let mut scratch = [0];
/// let kept = std::sync::Mutex::new(Vec::new());
/// Tasks::serial().for_each(2, per_worker(&mut scratch), |_, scratch| {
///     kept.lock().unwrap().push(scratch);
/// });
/// ```
#[inline]
pub fn per_worker<T: Send + 'static>(scratch: &mut [T]) -> PerWorker<'_, T> {
    PerWorker(SharedSlice::new(scratch))
}

impl<T> Sealed for PerWorker<'_, T> {}

// SAFETY: distinct workers get distinct elements, and one worker's borrows do not overlap in time.
unsafe impl<T: Send + 'static> Split for PerWorker<'_, T> {
    type Part<'task> = &'task mut T;

    #[inline]
    fn check(&self, _count: usize, threads: usize) {
        assert!(threads <= self.0.len, "{threads} threads were given scratch for {}", self.0.len);
    }

    #[inline]
    unsafe fn part<'task>(&self, _task: usize, worker: usize) -> Self::Part<'task> {
        // SAFETY: `check` bounds `worker`, and the caller ends `'task` before that worker's next
        // task.
        unsafe { self.0.item(worker) }
    }
}

impl Sealed for () {}

// SAFETY: there is no data.
unsafe impl Split for () {
    type Part<'task> = ();

    #[inline]
    fn check(&self, _count: usize, _threads: usize) {}

    #[inline]
    unsafe fn part<'task>(&self, _task: usize, _worker: usize) -> Self::Part<'task> {}
}

macro_rules! split_tuple {
    ($($member:ident $index:tt),+) => {
        impl<$($member: Split),+> Sealed for ($($member,)+) {}

        // SAFETY: each member holds an exclusive borrow of its own, and upholds the contract for
        // it.
        unsafe impl<$($member: Split),+> Split for ($($member,)+) {
            type Part<'task> = ($($member::Part<'task>,)+);

            #[inline]
            fn check(&self, count: usize, threads: usize) {
                $(self.$index.check(count, threads);)+
            }

            #[inline]
            unsafe fn part<'task>(&self, task: usize, worker: usize) -> Self::Part<'task> {
                // SAFETY: the caller's promise for the tuple holds for each member.
                unsafe { ($(self.$index.part(task, worker),)+) }
            }
        }
    };
}

split_tuple!(A 0);
split_tuple!(A 0, B 1);
split_tuple!(A 0, B 1, C 2);
split_tuple!(A 0, B 1, C 2, D 3);
split_tuple!(A 0, B 1, C 2, D 3, E 4);
split_tuple!(A 0, B 1, C 2, D 3, E 4, F 5);
