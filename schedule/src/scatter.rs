//! Coloured scatter: tasks write to scattered elements of one slice, through indices proven
//! distinct beforehand.
//!
//! The proof is paid for once, when a phase is pushed, and each of the many passes over it then
//! indexes unchecked.

use std::marker::PhantomData;
use std::ops::Range;
use std::ptr::NonNull;

use crate::ranges::Boundaries;
use crate::split::sealed::Sealed;
use crate::split::{SharedSlice, Split, check_pieces, each, per_worker};
use crate::{Partition, Tasks};

#[derive(Clone, Debug)]
struct Phase {
    positions: Range<usize>,
    largest: Option<u32>,
}

/// Lists of indices, called phases, none of which holds an index twice.
#[derive(Clone, Debug, Default)]
pub struct ScatterPlan {
    indices: Vec<u32>,
    phases: Vec<Phase>,
    /// One for each worker.
    marks: Vec<Marks>,
}

/// What finds an index that comes twice.
#[derive(Clone, Debug, Default)]
struct Marks {
    /// For each index, the stamp of the last phase that held it. Bytes keep the table in cache.
    stamps: Vec<u8>,
    stamp: u8,
}

impl Marks {
    /// Returns the largest index.
    #[track_caller]
    fn check(&mut self, indices: &[u32]) -> Option<u32> {
        let largest = indices.iter().fold(0, |largest, &index| largest.max(index));
        if self.stamps.len() <= largest as usize {
            self.stamps.resize((largest as usize).saturating_add(1), 0);
        }
        if self.stamp == u8::MAX {
            self.stamps.fill(0);
            self.stamp = 0;
        }
        self.stamp += 1;
        let (stamps, stamp) = (&mut self.stamps[..], self.stamp);
        for &index in indices {
            let last = std::mem::replace(&mut stamps[index as usize], stamp);
            assert!(last != stamp, "index {index} appears twice in one scatter phase");
        }
        (!indices.is_empty()).then_some(largest)
    }
}

impl ScatterPlan {
    /// Forgets all phases and keeps the memory.
    pub fn clear(&mut self) {
        self.phases.clear();
    }

    /// Adds a phase and returns its number. The check keeps a byte for every index up to the
    /// largest.
    ///
    /// # Panics
    /// If an index appears twice. No phase is added then.
    #[track_caller]
    pub fn push_phase(&mut self, indices: impl IntoIterator<Item = u32>) -> usize {
        let start = self.phases.last().map_or(0, |last| last.positions.end);
        self.indices.truncate(start);
        self.indices.extend(indices);
        self.marks.resize_with(self.marks.len().max(1), Marks::default);
        let largest = self.marks[0].check(&self.indices[start..]);
        self.phases.push(Phase { positions: start..self.indices.len(), largest });
        self.phases.len() - 1
    }

    /// Replaces all the phases by ones of these lengths. `fill` writes their indices, one phase
    /// after another, and the threads share the checks.
    ///
    /// # Panics
    /// If an index appears twice in a phase. There are no phases then.
    pub fn set_phases(
        &mut self,
        tasks: &Tasks,
        lengths: impl Iterator<Item = usize>,
        fill: impl FnOnce(&mut [u32]),
    ) {
        // Out of the plan until they are proven.
        let (mut phases, mut end) = (std::mem::take(&mut self.phases), 0_usize);
        phases.clear();
        for length in lengths {
            let start = end;
            end = start.strict_add(length);
            phases.push(Phase { positions: start..end, largest: None });
        }
        self.indices.resize(end, 0);
        fill(&mut self.indices);
        self.marks.resize_with(self.marks.len().max(tasks.threads()), Marks::default);
        let (count, indices) = (phases.len(), &self.indices);
        tasks.for_each(
            count,
            (each(&mut phases), per_worker(&mut self.marks)),
            |_, (phase, marks)| {
                phase.largest = marks.check(&indices[phase.positions.clone()]);
            },
        );
        self.phases = phases;
    }

    /// The indices of a phase, in the order they were given.
    #[inline]
    pub fn phase(&self, phase: usize) -> &[u32] {
        &self.indices[self.phases[phase].positions.clone()]
    }

    /// The number of phases.
    #[inline]
    pub fn phase_count(&self) -> usize {
        self.phases.len()
    }

    /// All the elements of `items` that a phase names.
    ///
    /// # Panics
    /// If the phase names an element past the end of `items`.
    #[inline]
    #[track_caller]
    pub fn view<'a, T>(&'a self, phase: usize, items: &'a mut [T]) -> Scatter<'a, T> {
        let indices = self.phase_within(phase, items.len());
        Scatter { items: NonNull::from(items).cast(), indices, borrow: PhantomData }
    }

    #[inline]
    #[track_caller]
    fn phase_within(&self, phase: usize, len: usize) -> &[u32] {
        if let Some(largest) = self.phases[phase].largest {
            assert!((largest as usize) < len, "scatter index {largest} is past a slice of {len}");
        }
        self.phase(phase)
    }
}

/// Exclusive access to some scattered elements of a slice. Positions count from 0 within the view.
pub struct Scatter<'a, T> {
    items: NonNull<T>,
    /// All in bounds, and nothing else reaches their elements during `'a`.
    indices: &'a [u32],
    borrow: PhantomData<&'a mut [T]>,
}

// SAFETY: a view is a set of `&mut T`.
unsafe impl<T: Send> Send for Scatter<'_, T> {}
// SAFETY: a shared view gives out only `&T`.
unsafe impl<T: Sync> Sync for Scatter<'_, T> {}

impl<'a, T> Scatter<'a, T> {
    /// The number of positions.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.indices.len()
    }

    /// Whether there are no positions.
    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.indices.is_empty()
    }

    /// For each position, its index in the whole slice.
    #[inline(always)]
    pub fn indices(&self) -> &'a [u32] {
        self.indices
    }

    /// The element at `position`. Panics if that is outside the view.
    #[inline(always)]
    pub fn get(&self, position: usize) -> &T {
        // SAFETY: `phase_within` checked the indices against the slice, and this view alone reaches
        // their elements.
        unsafe { self.items.add(self.indices[position] as usize).as_ref() }
    }

    /// The element at `position`. Panics if that is outside the view.
    #[inline(always)]
    pub fn get_mut(&mut self, position: usize) -> &mut T {
        // SAFETY: as in `get`, and `&mut self` rules out any other borrow from this view.
        unsafe { self.items.add(self.indices[position] as usize).as_mut() }
    }

    /// The `len` positions from `start`. Panics if they are not all in the view. With a constant
    /// `len`, the checks of constant positions in the window compile to nothing.
    #[inline(always)]
    pub fn window(&mut self, start: usize, len: usize) -> Scatter<'_, T> {
        Scatter { items: self.items, indices: &self.indices[start..][..len], borrow: PhantomData }
    }
}

/// See [`scatter`].
pub struct Scattered<'a, T> {
    items: SharedSlice<'a, T>,
    indices: &'a [u32],
    partition: Partition,
    scale: usize,
}

/// Gives task `i` a view of a phase's positions `partition.range(i)` times `scale`, cut short where
/// the phase ends.
///
/// # Panics
/// If the phase names an element past the end of `items`.
#[inline]
#[track_caller]
pub fn scatter<'a, T: Send>(
    items: &'a mut [T],
    plan: &'a ScatterPlan,
    phase: usize,
    partition: Partition,
    scale: usize,
) -> Scattered<'a, T> {
    let indices = plan.phase_within(phase, items.len());
    Scattered { items: SharedSlice::new(items), indices, partition, scale }
}

impl<T> Sealed for Scattered<'_, T> {}

// SAFETY: distinct tasks get disjoint positions, and the plan proved that distinct positions
// hold distinct indices. The plan is borrowed, so it cannot change meanwhile.
unsafe impl<'a, T: Send> Split for Scattered<'a, T> {
    type Part<'task> = Scatter<'a, T>;

    #[inline]
    fn check(&self, count: usize, _threads: usize) {
        check_pieces(self.partition.count(), count);
    }

    #[inline]
    unsafe fn part<'task>(&self, task: usize, _worker: usize) -> Self::Part<'task> {
        let positions = self.partition.scaled_range(task, self.scale, self.indices.len());
        Scatter {
            items: self.items.start(),
            indices: &self.indices[positions],
            borrow: PhantomData,
        }
    }
}

/// See [`scatter_ranges`].
pub struct ScatteredRanges<'a, T> {
    items: SharedSlice<'a, T>,
    indices: &'a [u32],
    boundaries: Boundaries,
}

/// Gives task `i` of `count` a view of a phase's positions from `boundary(i)` to `boundary(i + 1)`.
///
/// # Panics
/// As [`scatter`] and [`ranges`](crate::ranges) do.
#[track_caller]
pub fn scatter_ranges<'a, T: Send>(
    items: &'a mut [T],
    (plan, phase): (&'a ScatterPlan, usize),
    count: usize,
    boundary: impl FnMut(usize) -> usize,
) -> ScatteredRanges<'a, T> {
    let indices = plan.phase_within(phase, items.len());
    let boundaries = Boundaries::new(indices.len(), count, boundary);
    ScatteredRanges { items: SharedSlice::new(items), indices, boundaries }
}

impl<T> Sealed for ScatteredRanges<'_, T> {}

// SAFETY: as for `Scattered`, since the boundaries ascend.
unsafe impl<'a, T: Send> Split for ScatteredRanges<'a, T> {
    type Part<'task> = Scatter<'a, T>;

    #[inline]
    fn check(&self, count: usize, _threads: usize) {
        check_pieces(self.boundaries.count(), count);
    }

    #[inline]
    unsafe fn part<'task>(&self, task: usize, _worker: usize) -> Self::Part<'task> {
        let indices = &self.indices[self.boundaries.range(task)];
        Scatter { items: self.items.start(), indices, borrow: PhantomData }
    }
}
