//! Fixed-order merge: each task writes its own output, and the outputs are read back in task order.

use crossbeam::utils::CachePadded;

use crate::split::sealed::Sealed;
use crate::{Each, Split, each};

/// Reusable outputs, one for each task, on separate cache lines.
#[derive(Clone, Debug, Default)]
pub struct Outputs<T> {
    buffers: Vec<CachePadded<T>>,
    lent: usize,
}

impl<T> Outputs<T> {
    /// Gives task `i` of `count` output `i`. An output holds whatever it was last left with: the
    /// task clears it.
    pub fn lend(&mut self, count: usize) -> Lent<'_, T>
    where
        T: Default + Send,
    {
        if self.buffers.len() < count {
            self.buffers.resize_with(count, CachePadded::default);
        }
        self.lent = count;
        Lent(each(&mut self.buffers[..count]))
    }

    /// The outputs last lent, in task order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &T> + DoubleEndedIterator + Clone {
        self.buffers[..self.lent].iter().map(|buffer| &**buffer)
    }

    /// The outputs last lent, in task order.
    pub fn iter_mut(&mut self) -> impl ExactSizeIterator<Item = &mut T> + DoubleEndedIterator {
        self.buffers[..self.lent].iter_mut().map(|buffer| &mut **buffer)
    }

    /// The output of one task. Panics if it was not among those last lent.
    #[inline]
    pub fn get(&self, task: usize) -> &T {
        &self.buffers[..self.lent][task]
    }
}

/// See [`Outputs::lend`].
pub struct Lent<'a, T>(Each<'a, CachePadded<T>>);

impl<T> Sealed for Lent<'_, T> {}

// SAFETY: the pieces are those of `Each`.
unsafe impl<'a, T: Send> Split for Lent<'a, T> {
    type Part<'task> = &'a mut T;

    #[inline]
    fn check(&self, count: usize, threads: usize) {
        self.0.check(count, threads);
    }

    #[inline]
    unsafe fn part<'task>(&self, task: usize, worker: usize) -> Self::Part<'task> {
        // SAFETY: the caller's promise is the one that `Each` needs.
        unsafe { self.0.part(task, worker) }
    }
}
