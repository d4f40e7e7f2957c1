//! One run of a graph across threads: a node starts as soon as the nodes it depends on are done.
//!
//! The worker that makes nodes ready keeps the first for itself, so a chain stays on one core and
//! is never handed over. It marks the others ready and issues a ticket for each. As with loops, the
//! run lives on the caller's stack, and a worker reads the pointer to it only while it holds a
//! ticket or an unreported node.

use crate::board::Worker;
use crate::panics::Panics;
use crate::sync::{AtomicBool, AtomicU32, AtomicU64, AtomicUsize, Ordering, UnsafeCell, Wait};
use crate::{Graph, Tasks};

/// The counters of a run, kept from one run to the next to save allocating them.
#[derive(Default)]
pub(crate) struct Progress {
    /// For each node, how many of its predecessors have not finished.
    blockers: Vec<AtomicU32>,
    /// A bit for each node that is on offer. A finished run leaves them all clear.
    ready: Vec<AtomicU64>,
}

impl Progress {
    fn reset(&mut self, graph: &Graph) {
        self.blockers.clear();
        self.blockers
            .extend((0..graph.len()).map(|node| AtomicU32::new(graph.predecessor_count(node))));
        self.ready.resize_with(graph.len().div_ceil(64), || AtomicU64::new(0));
    }

    /// Takes the earliest node on offer. The caller's ticket guarantees one, though a rival may
    /// take any given bit.
    fn take_ready(&self) -> usize {
        let mut wait = Wait::default();
        loop {
            for (index, word) in self.ready.iter().enumerate() {
                let clear_lowest = |bits: u64| (bits != 0).then(|| bits & (bits - 1));
                if let Ok(bits) =
                    word.fetch_update(Ordering::Acquire, Ordering::Relaxed, clear_lowest)
                {
                    return index * 64 + bits.trailing_zeros() as usize;
                }
            }
            wait.pause();
        }
    }
}

struct Run<'a> {
    graph: &'a Graph,
    progress: &'a Progress,
    node: &'a (dyn Fn(usize, &Tasks) + Sync),
    /// Set by a panic. Later nodes are counted off without running, since their input may be half
    /// written.
    failed: AtomicBool,
    panics: Panics,
}

pub(crate) struct Flow {
    run: UnsafeCell<*const Run<'static>>,
    /// Never more than the number of ready bits.
    tickets: AtomicUsize,
    /// Nodes not yet reported done.
    pending: AtomicUsize,
}

// SAFETY: `run` is written only while no ticket or node is held and read only while one is, as
// `Flow::run` and `Flow::run_one` uphold. The `Run` behind it is `Sync`.
unsafe impl Sync for Flow {}
// SAFETY: the pointer owns nothing, and is not read once its run has ended.
unsafe impl Send for Flow {}

impl Flow {
    pub(crate) fn new() -> Self {
        Self {
            run: UnsafeCell::new(std::ptr::null()),
            tickets: AtomicUsize::new(0),
            pending: AtomicUsize::new(0),
        }
    }

    /// Calls `node` with the position of each node of `graph`, and works on whatever is open until they are all done.
    ///
    /// # Safety
    /// No other call of `run` on this flow is in progress, and the last one happened before this
    /// one.
    pub(crate) unsafe fn run(
        &self,
        caller: &Worker,
        graph: &Graph,
        progress: &mut Progress,
        node: &(dyn Fn(usize, &Tasks) + Sync),
    ) {
        progress.reset(graph);
        let run = Run {
            graph,
            progress,
            node,
            failed: AtomicBool::new(false),
            panics: Panics::default(),
        };
        // SAFETY: the previous `run` ended by acquiring `pending == 0`, so all reads of the cell
        // are over, and there is no ticket until below. The erased lifetime holds because nothing
        // from here to the wait unwinds.
        self.run.with_mut(|cell| unsafe { *cell = (&raw const run).cast() });
        self.pending.store(graph.len(), Ordering::Relaxed);

        if let Some(first) = self.keep_first_and_offer_rest(caller, &run, graph.roots()) {
            self.report(self.run_chain(caller, &run, first));
        }
        let finished = || self.pending.load(Ordering::Acquire) == 0;
        while !finished() {
            let seen = caller.work_until_idle();
            let mut wait = Wait::default();
            while !finished() && caller.board().signal.epoch() == seen {
                wait.pause();
            }
        }
        run.panics.resume();
    }

    /// Runs a node that is on offer, if there is one, and the chain that follows from it.
    pub(crate) fn run_one(&self, worker: &Worker) -> bool {
        if self
            .tickets
            .fetch_update(Ordering::Acquire, Ordering::Relaxed, |tickets| tickets.checked_sub(1))
            .is_err()
        {
            return false;
        }
        worker.join_census();
        // SAFETY: the ticket acquired the caller's write of the cell. It stands for a node that is
        // not reported until after the last use of `run` below, which keeps `pending` above zero
        // and so the caller in `Flow::run`.
        let run = self.run.with(|cell| unsafe { &**cell });
        let done = self.run_chain(worker, run, run.progress.take_ready());
        self.report(done);
        true
    }

    /// Runs `first` and then, for as long as there is one, a node that the last made ready. Returns
    /// how many it ran.
    fn run_chain(&self, worker: &Worker, run: &Run, first: usize) -> usize {
        let tasks = Tasks::on(worker);
        let (mut next, mut done) = (Some(first), 0);
        while let Some(node) = next {
            // The flag needs no ordering of its own: `blockers` orders a node after all that it
            // depends on.
            if !run.failed.load(Ordering::Relaxed)
                && !run.panics.catch(node, || (run.node)(node, &tasks))
            {
                run.failed.store(true, Ordering::Relaxed);
            }
            done += 1;
            let unblock =
                |&later: &usize| run.progress.blockers[later].fetch_sub(1, Ordering::AcqRel) == 1;
            next = self.keep_first_and_offer_rest(
                worker,
                run,
                run.graph.successors(node).filter(unblock),
            );
        }
        done
    }

    fn keep_first_and_offer_rest(
        &self,
        worker: &Worker,
        run: &Run,
        mut ready: impl Iterator<Item = usize>,
    ) -> Option<usize> {
        let first = ready.next()?;
        let mut offered = 0;
        for node in ready {
            run.progress.ready[node / 64].fetch_or(1 << (node % 64), Ordering::Release);
            offered += 1;
        }
        if offered != 0 {
            self.tickets.fetch_add(offered, Ordering::Release);
            worker.board().announce(offered);
        }
        Some(first)
    }

    fn report(&self, done: usize) {
        self.pending.fetch_sub(done, Ordering::Release);
    }
}
