//! Fork-join loops, as a node sees them.

use std::cell::Cell;

use crate::board::Worker;
use crate::probe::{Part, Probe};
use crate::{Partition, Split};

/// Enough tasks for stealing to even out unequal ones, and few enough that claiming them costs
/// little.
pub(crate) const TASKS_PER_THREAD: usize = 16;

/// Opening a loop costs more than claiming a task of it, so a loop that is worth opening may be cut
/// this much finer than its grain, to give a task to each of up to [`TEAM`] threads.
const FINER: usize = 4;
const TEAM: usize = 16;

/// A node's access to the executor's threads.
///
/// Loops do not nest: `Tasks` is not `Sync`, so a task cannot capture it. Code that a task shares
/// with a node takes [`Tasks::serial`].
///
/// ```compile_fail,E0277
/// isostep_schedule::Executor::serial().tasks(|tasks| {
///     tasks.for_each(2, (), |_, ()| tasks.for_each(2, (), |_, ()| {}));
/// });
/// ```
pub struct Tasks<'a> {
    worker: Option<&'a Worker<'a>>,
    watch: Option<&'a Watch<'a>>,
}

/// The timing of one node.
struct Watch<'a> {
    probe: &'a Probe,
    node: usize,
    loops: Cell<usize>,
}

impl<'a> Tasks<'a> {
    /// Runs every loop on the calling thread, in task order.
    #[inline]
    pub const fn serial() -> Self {
        Self { worker: None, watch: None }
    }

    pub(crate) fn on(worker: &'a Worker<'a>) -> Self {
        Self { worker: Some(worker), watch: None }
    }

    /// Runs a node, and times it and its loops.
    pub(crate) fn timed(&self, probe: &Probe, node: usize, run: impl FnOnce(&Tasks)) {
        let watch = Watch { probe, node, loops: Cell::new(0) };
        let tasks = Tasks { worker: self.worker, watch: Some(&watch) };
        probe.time((node, Part::Whole), self.worker(), || run(&tasks));
    }

    /// The most tasks that run at once: 1 when serial.
    #[inline]
    pub fn threads(&self) -> usize {
        self.worker.map_or(1, |worker| worker.board().threads())
    }

    /// How many threads to cut work for. That is [`Self::threads`], but for a trace on one thread.
    #[inline]
    pub fn spread(&self) -> usize {
        self.watch.map_or_else(|| self.threads(), |watch| watch.probe.spread)
    }

    /// The number, below [`Self::threads`], of the worker that is running this node. It varies from
    /// run to run.
    #[inline]
    pub fn worker(&self) -> usize {
        self.worker.map_or(0, Worker::seat)
    }

    /// Cuts `len` items into even ranges of at least `grain`, at most 16 for each thread. Ranges
    /// go down to a quarter of a grain to give one to each of up to 16 threads. There is one range when
    /// serial or when `len` is under two grains, and none when `len` is 0.
    #[inline]
    pub fn split(&self, len: usize, grain: usize) -> Partition {
        let threads = self.spread();
        if threads == 1 || len / grain.max(1) < 2 {
            return Partition::even(len, len.min(1));
        }
        let team = threads.min(TEAM);
        let least = team.min(len / grain.div_ceil(FINER).max(1));
        let most = (len / grain.max(1)).clamp(least, TASKS_PER_THREAD * threads);
        // Three tasks on two threads take longer than two larger ones.
        let round = [threads, team].into_iter().find(|&round| most >= round).unwrap_or(1);
        Partition::even(len, most - most % round)
    }

    /// Calls `f(i, part)` once for each `i` below `count`, with task `i`'s piece of `parts`, and
    /// returns when all are done. A loop of one task runs inline.
    ///
    /// While it waits for a slow task, the caller may run tasks of other nodes. It must not hold a
    /// lock that they take.
    ///
    /// # Panics
    /// If `parts` has fewer than `count` pieces. If tasks panic, the lowest one's panic resumes
    /// here once no task is running; later tasks may or may not have run.
    #[inline]
    pub fn for_each<P: Split>(
        &self,
        count: usize,
        parts: P,
        f: impl for<'task> Fn(usize, P::Part<'task>) + Sync,
    ) {
        parts.check(count, self.threads());
        // SAFETY: `check` passed, and we own `parts`. Every way below passes each task below `count`
        // once, with the number of the seat that runs it. A seat has one holder, who runs one task
        // of a loop at a time, and `f` accepts any `'task`, so it cannot keep what is lent for that
        // long.
        let task = |index: usize, worker: usize| f(index, unsafe { parts.part(index, worker) });
        match self.watch {
            Some(watch) => self.run_timed(watch, count, &task),
            None => self.run(count, task),
        }
    }

    #[inline]
    fn run(&self, count: usize, task: impl Fn(usize, usize) + Sync) {
        match self.worker {
            Some(worker) if count > 1 => worker.run_loop(count, &task),
            _ => (0..count).for_each(|index| task(index, self.worker())),
        }
    }

    fn run_timed(&self, watch: &Watch, count: usize, task: &(dyn Fn(usize, usize) + Sync)) {
        if count == 0 {
            return;
        }
        let (Watch { probe, node, .. }, number) = (watch, watch.loops.get());
        watch.loops.set(number + 1);
        let timed = |index: usize, seat: usize| {
            probe.time((*node, Part::Loop(number, Some(index))), seat, || task(index, seat));
        };
        probe.time((*node, Part::Loop(number, None)), self.worker(), || self.run(count, timed));
    }
}
