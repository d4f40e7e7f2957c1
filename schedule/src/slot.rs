//! One open fork-join loop: publishing it, claiming its tasks, and knowing that they are done.
//!
//! The job lives on the publisher's stack. A worker reads the pointer to it only after it has
//! claimed a task, and the publisher stays until every task is reported done, so a claim is what
//! keeps the pointer valid. A worker that is late for one loop either claims nothing or claims a
//! task of a later loop, whose job it then reads.

use crossbeam::utils::CachePadded;

use crate::Partition;
use crate::board::Worker;
use crate::panics::Panics;
use crate::sync::{AtomicU64, AtomicUsize, Ordering, UnsafeCell, Wait};

/// There is a slot for each worker, so uncapped shards would take memory in the square of the
/// thread count.
const MAX_SHARDS: usize = 64;

struct Job<'a> {
    /// Takes the task's number and the worker's.
    task: &'a (dyn Fn(usize, usize) + Sync),
    panics: Panics,
}

/// Which end of a shard to claim from. Thieves take the back, so the owner keeps the same tasks
/// from phase to phase.
#[derive(Clone, Copy)]
enum End {
    Front,
    Back,
}

/// A range of unclaimed tasks: its start in the low half of the word and its end in the high half.
struct Shard(AtomicU64);

impl Shard {
    fn fill(&self, start: usize, end: usize) {
        self.0.store(start as u64 | (end as u64) << 32, Ordering::Release);
    }

    fn claim(&self, from: End) -> Option<usize> {
        let bounds = |word: u64| (word as u32 as usize, (word >> 32) as usize);
        let shrink = |word: u64| {
            let (start, end) = bounds(word);
            (start < end).then(|| match from {
                End::Front => word + 1,
                End::Back => word - (1 << 32),
            })
        };
        let (start, end) =
            bounds(self.0.fetch_update(Ordering::Acquire, Ordering::Relaxed, shrink).ok()?);
        Some(match from {
            End::Front => start,
            End::Back => end - 1,
        })
    }
}

pub(crate) struct Slot {
    job: UnsafeCell<*const Job<'static>>,
    /// Tasks not yet reported done. Zero while no loop is open.
    pending: AtomicUsize,
    shards: Box<[CachePadded<Shard>]>,
}

// SAFETY: `job` is written only while no task is claimed and read only under a claim, as `run` and
// `run_claimed` uphold. The `Job` behind it is `Sync`.
unsafe impl Sync for Slot {}
// SAFETY: the pointer owns nothing, and is not read once its loop has ended.
unsafe impl Send for Slot {}

impl Slot {
    pub(crate) fn new(threads: usize) -> Self {
        Self {
            job: UnsafeCell::new(std::ptr::null()),
            pending: AtomicUsize::new(0),
            shards: (0..threads.min(MAX_SHARDS))
                .map(|_| CachePadded::new(Shard(AtomicU64::new(0))))
                .collect(),
        }
    }

    /// Calls `task(i, worker)` once for each `i` below `count`, and returns their panics when all
    /// are done.
    ///
    /// # Safety
    /// `count` is from 1 to `u32::MAX`. No other call of `run` on this slot is in progress, and the
    /// last one happened before this one.
    pub(crate) unsafe fn run(
        &self,
        publisher: &Worker,
        count: usize,
        task: &(dyn Fn(usize, usize) + Sync),
    ) -> Panics {
        let job = Job { task, panics: Panics::default() };
        // SAFETY: the previous `run` ended by acquiring `pending == 0`, so all reads of the cell
        // are over, and the shards stay empty until below. The erased lifetime holds because
        // nothing from here to the wait unwinds.
        self.job.with_mut(|cell| unsafe { *cell = (&raw const job).cast() });
        self.pending.store(count, Ordering::Relaxed);
        let shares = Partition::even(count, self.shards.len());
        for (index, shard) in self.shards.iter().enumerate().take(count) {
            let share = shares.range(index);
            shard.fill(share.start, share.end);
        }
        publisher.board().announce(count - 1);

        self.drain(publisher);
        let mut wait = Wait::default();
        while self.pending.load(Ordering::Acquire) != 0 {
            // Another loop's task may be far longer than what is left of ours, so it is taken only
            // after a while.
            if !(wait.is_long() && publisher.help_with_one_task()) {
                wait.hold();
            }
        }
        job.panics
    }

    /// A hint that saves looking at the shards. It is reliable for loops announced up to an epoch
    /// that was read.
    pub(crate) fn is_open(&self) -> bool {
        self.pending.load(Ordering::Relaxed) != 0
    }

    /// Runs tasks until none is left to claim, the worker's own share first. Tells whether it ran
    /// any.
    pub(crate) fn drain(&self, worker: &Worker) -> bool {
        let mut worked = false;
        for (shard, end) in self.shards_for(worker) {
            let mut done = 0;
            while let Some(task) = shard.claim(end) {
                // SAFETY: the task was just claimed here, and is reported only below.
                unsafe { self.run_claimed(worker, task) };
                done += 1;
            }
            if done != 0 {
                self.report(done);
                worked = true;
            }
        }
        worked
    }

    /// Runs one task, if there is one to claim.
    pub(crate) fn run_one(&self, worker: &Worker) -> bool {
        let Some(task) = self.shards_for(worker).find_map(|(shard, end)| shard.claim(end)) else {
            return false;
        };
        // SAFETY: the task was just claimed here, and is reported only below.
        unsafe { self.run_claimed(worker, task) };
        self.report(1);
        true
    }

    fn shards_for(&self, worker: &Worker) -> impl Iterator<Item = (&Shard, End)> {
        let (before, rest) = self.shards.split_at(worker.seat() % MAX_SHARDS);
        let ends = std::iter::once(End::Front).chain(std::iter::repeat(End::Back));
        rest.iter().chain(before).map(|shard| &**shard).zip(ends)
    }

    /// # Safety
    /// The caller has claimed `task` from this slot, has not run it, and has not reported it.
    unsafe fn run_claimed(&self, worker: &Worker, task: usize) {
        worker.join_census();
        // SAFETY: the claim acquired the publisher's write of the cell. The unreported task keeps
        // `pending` above zero, which keeps the publisher, and so its job, in `run`.
        let job = self.job.with(|cell| unsafe { &**cell });
        job.panics.catch(task, || (job.task)(task, worker.seat()));
    }

    fn report(&self, done: usize) {
        self.pending.fetch_sub(done, Ordering::Release);
    }
}
