//! Common work on whole slices, shared among the threads.

use std::ops::Range;

use crate::{Outputs, Tasks, chunks, each, ranges};

/// The most pieces that [`Tasks::halve`] makes.
const MOST_PIECES: usize = 64;

impl Tasks<'_> {
    /// Calls `f` with each range of [`split`](Self::split).
    #[inline]
    pub fn for_ranges(&self, len: usize, grain: usize, f: impl Fn(Range<usize>) + Sync) {
        let partition = self.split(len, grain);
        self.for_each(partition.count(), (), |task, ()| f(partition.range(task)));
    }

    /// Appends `item(i)` for each `i` below `count`. New memory is first touched by the thread that
    /// fills it, which is much of the cost.
    #[inline]
    pub fn extend<T: Send>(
        &self,
        items: &mut Vec<T>,
        (count, grain): (usize, usize),
        item: impl Fn(usize) -> T + Sync,
    ) {
        items.reserve(count);
        let partition = self.split(count, grain);
        let room = chunks(&mut items.spare_capacity_mut()[..count], partition);
        self.for_each(partition.count(), room, |task, room| {
            room.iter_mut()
                .zip(partition.range(task))
                .for_each(|(place, at)| _ = place.write(item(at)));
        });
        // SAFETY: the ranges cover `count` items, and `for_each` returns only if every task did.
        unsafe { items.set_len(items.len() + count) };
    }

    /// Appends what `part` picks from each of `outputs`, in order, each item through `map`.
    #[inline]
    pub fn gather<O: Sync, S, T: Send>(
        &self,
        items: &mut Vec<T>,
        (outputs, grain): (&Outputs<O>, usize),
        part: impl Fn(&O) -> &[S] + Sync,
        map: impl Fn(&S) -> T + Sync,
    ) {
        let total = outputs.iter().map(|output| part(output).len()).sum();
        if self.split(total, grain).count() < 2 {
            return outputs.iter().for_each(|output| items.extend(part(output).iter().map(&map)));
        }
        items.reserve(total);
        let (count, mut end) = (outputs.iter().len(), 0);
        let room = ranges(items.spare_capacity_mut(), count, |task| {
            end += task.checked_sub(1).map_or(0, |before| part(outputs.get(before)).len());
            end
        });
        self.for_each(count, room, |task, room| {
            let own = &part(outputs.get(task))[..room.len()];
            room.iter_mut().zip(own).for_each(|(place, item)| _ = place.write(map(item)));
        });
        // SAFETY: the ranges cover `end` items, and `for_each` returns only if every task filled its own.
        unsafe { items.set_len(items.len() + end) };
    }

    /// Runs jobs that differ, side by side if `len` items make two grains and otherwise in order.
    pub fn join(&self, (len, grain): (usize, usize), jobs: &mut [&mut (dyn FnMut() + Send)]) {
        if self.split(len, grain).count() < 2 {
            return jobs.iter_mut().for_each(|job| job());
        }
        self.for_each(jobs.len(), each(jobs), |_, job| job());
    }

    /// Divides and conquers. `cut` rearranges a piece of at least two grains, and says where it parts.
    /// `finish` takes each of the last pieces.
    pub fn halve<T: Send>(
        &self,
        items: &mut [T],
        grain: usize,
        cut: impl Fn(&mut [T]) -> usize + Sync,
        finish: impl Fn(&mut [T]) + Sync,
    ) {
        let wanted = self.split(items.len(), grain).count().min(MOST_PIECES);
        let (mut bounds, mut count) = ([items.len(); MOST_PIECES + 1], 1);
        bounds[0] = 0;
        while 2 * count <= wanted {
            let mut cuts = [0; MOST_PIECES / 2];
            let parts = (ranges(items, count, |piece| bounds[piece]), each(&mut cuts));
            self.for_each(count, parts, |_, (piece, at)| {
                *at = if piece.len() >= 2 * grain.max(1) { cut(piece) } else { 0 };
            });
            for piece in (0..count).rev() {
                (bounds[2 * piece + 1], bounds[2 * piece]) =
                    (bounds[piece] + cuts[piece], bounds[piece]);
            }
            count *= 2;
            bounds[count] = items.len();
        }
        self.for_each(count, ranges(items, count, |piece| bounds[piece]), |_, piece| finish(piece));
    }

    /// An unstable sort, which allocates nothing.
    pub fn sort_by_key<T: Send, K: Ord>(
        &self,
        items: &mut [T],
        grain: usize,
        key: impl Fn(&T) -> K + Sync,
    ) {
        if items.is_sorted_by_key(&key) {
            return;
        }
        let cut = |piece: &mut [T]| piece.select_nth_unstable_by_key(piece.len() / 2, &key).0.len();
        self.halve(items, grain, cut, |piece| piece.sort_unstable_by_key(&key));
    }
}

/// A stable counting sort, and its working memory.
#[derive(Default)]
pub struct Buckets {
    /// For each task, how many items it has in each bucket, and then where in it the next one goes.
    cursors: Outputs<Vec<u32>>,
    starts: Vec<u32>,
}

impl Buckets {
    /// Sorts `len` items, of which `bucket` tells where each belongs. `put` gets each item, its
    /// position in the order, and its position within its bucket.
    #[inline]
    pub fn sort(
        &mut self,
        tasks: &Tasks,
        (len, grain, buckets): (usize, usize, usize),
        bucket: impl Fn(usize) -> usize + Sync + Copy,
        put: impl Fn(usize, usize, usize) + Sync + Copy,
    ) {
        // One thread adds up the counts, so they must be far fewer than the items.
        let partition = tasks.split(len, grain.max(2 * buckets));
        tasks.for_each(partition.count(), self.cursors.lend(partition.count()), |task, counts| {
            counts.clear();
            counts.resize(buckets, 0);
            // Copies on this stack, so that what they capture can stay in registers.
            let (counts, bucket) = (&mut counts[..], bucket);
            partition.range(task).for_each(|item| counts[bucket(item)] += 1);
        });
        // Task by task and not bucket by bucket, so that it goes through memory in order.
        self.starts.clear();
        self.starts.resize(buckets + 1, 0);
        for counts in self.cursors.iter_mut() {
            for (total, count) in self.starts.iter_mut().zip(counts) {
                *total += std::mem::replace(count, *total);
            }
        }
        self.starts.iter_mut().fold(0, |total, start| total + std::mem::replace(start, total));
        let starts = &self.starts;
        tasks.for_each(partition.count(), self.cursors.lend(partition.count()), |task, cursors| {
            let (cursors, starts, bucket, put) = (&mut cursors[..], &starts[..], bucket, put);
            for item in partition.range(task) {
                let bucket = bucket(item);
                let within = cursors[bucket];
                cursors[bucket] = within + 1;
                put(item, (starts[bucket] + within) as usize, within as usize);
            }
        });
    }

    /// The positions of some buckets' items, after a sort.
    #[inline]
    pub fn span(&self, buckets: Range<usize>) -> Range<usize> {
        self.starts[buckets.start] as usize..self.starts[buckets.end] as usize
    }
}
