//! What the threads of one executor share, and the seats from which they work on it.
//!
//! A thread works only while it holds a seat. Seat 0 is the caller's and the rest are for helpers.
//! A seat's number picks its loop slot, its shard of every loop and its `per_worker` scratch. One
//! slot a seat is enough, because a task cannot open a loop and a worker inside a node never starts
//! another node.

use std::cell::Cell;
use std::sync::Arc;

use crossbeam::utils::CachePadded;

use crate::census::Census;
use crate::flow::Flow;
use crate::helper::Crew;
use crate::signal::{Epoch, Signal};
use crate::slot::Slot;
use crate::sync::{AtomicBool, Ordering};

pub(crate) const CALLER_SEAT: usize = 0;

pub(crate) struct Board {
    pub(crate) signal: CachePadded<Signal>,
    pub(crate) flow: CachePadded<Flow>,
    pub(crate) crew: Crew,
    census: Arc<Census>,
    slots: Box<[CachePadded<Slot>]>,
    seats_taken: Box<[AtomicBool]>,
}

impl Board {
    pub(crate) fn new(threads: usize, crew: Crew, census: Arc<Census>) -> Arc<Self> {
        Arc::new(Self {
            signal: CachePadded::new(Signal::new(threads - 1)),
            flow: CachePadded::new(Flow::new()),
            crew,
            census,
            slots: (0..threads).map(|_| CachePadded::new(Slot::new(threads))).collect(),
            seats_taken: (0..threads).map(|_| AtomicBool::new(false)).collect(),
        })
    }

    pub(crate) fn threads(&self) -> usize {
        self.slots.len()
    }

    /// Takes a seat if it is free. All that its last holder did happens before whatever the new one
    /// does.
    pub(crate) fn try_sit(self: &Arc<Self>, seat: usize) -> Option<Worker<'_>> {
        self.seats_taken[seat]
            .compare_exchange(false, true, Ordering::Acquire, Ordering::Relaxed)
            .ok()?;
        Some(Worker { board: self, seat, in_loop: Cell::new(false), in_census: Cell::new(false) })
    }

    /// Tells idle workers of new work, and enlists up to `wanted` of the helpers that are missing.
    /// Never unwinds.
    pub(crate) fn announce(self: &Arc<Self>, wanted: usize) {
        for _ in 0..self.signal.announce(wanted) {
            self.crew.enlist(self);
        }
    }
}

/// The sole holder of a seat. It is not `Sync`, so it stays out of the tasks that it publishes.
pub(crate) struct Worker<'a> {
    board: &'a Arc<Board>,
    seat: usize,
    in_loop: Cell<bool>,
    in_census: Cell<bool>,
}

impl Worker<'_> {
    pub(crate) fn board(&self) -> &Arc<Board> {
        self.board
    }

    pub(crate) fn seat(&self) -> usize {
        self.seat
    }

    /// Shares out `task(i, seat)` for each `i` below `count`, and returns when all are done.
    pub(crate) fn run_loop(&self, count: usize, task: &(dyn Fn(usize, usize) + Sync)) {
        assert!((1..=u32::MAX as usize).contains(&count), "a loop cannot have {count} tasks");
        // The types keep a task from capturing its node's `Tasks`, but a scoped thread-local could
        // still carry it in.
        assert!(!self.in_loop.replace(true), "a task cannot open a loop");
        // SAFETY: only a seat's holder publishes in its slot, `in_loop` shows that it is not doing
        // so already, and taking the seat ordered us after its last holder.
        let panics = unsafe { self.board.slots[self.seat].run(self, count, task) };
        self.in_loop.set(false);
        panics.resume();
    }

    pub(crate) fn join_census(&self) {
        if !self.in_census.replace(true) {
            self.board.census.add_this_thread();
        }
    }

    /// Runs nodes and tasks until it finds none, and returns an epoch up to which all work has been
    /// claimed.
    ///
    /// Nodes come first, because each may open loops that the other workers can then share.
    pub(crate) fn work_until_idle(&self) -> Epoch {
        loop {
            let seen = self.board.signal.epoch();
            if !self.board.flow.run_one(self) && !self.open_loops().any(|slot| slot.drain(self)) {
                return seen;
            }
        }
    }

    /// Runs one task of another worker's loop. Tasks wait for nothing, so this cannot deadlock.
    pub(crate) fn help_with_one_task(&self) -> bool {
        self.open_loops().any(|slot| slot.run_one(self))
    }

    fn open_loops(&self) -> impl Iterator<Item = &Slot> {
        let (before, rest) = self.board.slots.split_at(self.seat);
        rest[1..].iter().chain(before).map(|slot| &**slot).filter(|slot| slot.is_open())
    }
}

impl Drop for Worker<'_> {
    fn drop(&mut self) {
        self.board.seats_taken[self.seat].store(false, Ordering::Release);
    }
}
