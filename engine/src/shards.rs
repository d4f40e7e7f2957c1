//! [`Shards`]: a table of pairs of slots, in parts that threads can change at once.

use isostep_schedule::{Partition, Tasks, chunks};

const COUNT: usize = 16;
/// So many slots in a row share a part. Changes mostly come in the order of slots, so a task's
/// choice of its own is easy to predict.
const RUN: u32 = 64;

#[derive(Debug, Default)]
pub(crate) struct Shards<T>([T; COUNT]);

impl<T: Clone> Clone for Shards<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }
}

#[inline]
fn number([a, b]: [u32; 2]) -> usize {
    (a.max(b) / RUN) as usize % COUNT
}

impl<T: Send> Shards<T> {
    /// The part for a pair, in either order.
    #[inline]
    pub fn of(&self, pair: [u32; 2]) -> &T {
        &self.0[number(pair)]
    }

    #[inline]
    pub fn of_mut(&mut self, pair: [u32; 2]) -> &mut T {
        &mut self.0[number(pair)]
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.0.iter()
    }

    /// Gives each task some of the parts, for `len` changes. Each looks through them all for its own.
    pub fn change(
        &mut self,
        (tasks, len, grain): (&Tasks, usize, usize),
        work: impl Fn(Share<'_, T>) + Sync,
    ) {
        let count = tasks.split(len, grain).count().min(tasks.spread()).min(COUNT);
        let partition = Partition::even(COUNT, count.max(1));
        tasks.for_each(count, chunks(&mut self.0, partition), |task, parts| {
            work(Share { first: partition.range(task).start, parts });
        });
    }
}

/// One task's parts.
pub(crate) struct Share<'a, T> {
    first: usize,
    parts: &'a mut [T],
}

impl<T> Share<'_, T> {
    /// The part for a pair, if it is this task's.
    #[inline]
    pub fn of(&mut self, pair: [u32; 2]) -> Option<&mut T> {
        self.parts.get_mut(number(pair).wrapping_sub(self.first))
    }

    /// Tells each part how many of `pairs` are its own, if any are.
    pub fn expect(&mut self, pairs: impl Iterator<Item = [u32; 2]>, tell: impl Fn(&mut T, usize)) {
        let mut counts = [0; COUNT];
        pairs.for_each(|pair| counts[number(pair)] += 1);
        let own = self.parts.iter_mut().zip(&counts[self.first..]);
        own.filter(|(_, count)| **count > 0).for_each(|(part, &count)| tell(part, count));
    }
}
