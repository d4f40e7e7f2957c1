//! Taking the times of a run, for a [`Trace`].

use std::time::{Duration, Instant};

use crossbeam::utils::CachePadded;
use parking_lot::Mutex;

use crate::{Graph, Trace};

/// What was timed within a node.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Part {
    Whole,
    /// The loop with this number, or with `Some`, one of its tasks.
    Loop(usize, Option<usize>),
}

#[derive(Clone, Copy)]
pub(crate) struct Lap {
    pub node: usize,
    pub part: Part,
    pub seat: usize,
    pub start: Duration,
    pub duration: Duration,
}

/// The stopwatch of one run. Each seat has a list of its own, so no lock is ever contended.
pub(crate) struct Probe {
    /// The threads that loops are cut for.
    pub spread: usize,
    origin: Instant,
    laps: Box<[CachePadded<Mutex<Vec<Lap>>>]>,
}

impl Probe {
    pub(crate) fn new(threads: usize, spread: usize) -> Self {
        let laps = (0..threads).map(|_| CachePadded::default()).collect();
        Self { spread, laps, origin: Instant::now() }
    }

    pub(crate) fn time(&self, (node, part): (usize, Part), seat: usize, work: impl FnOnce()) {
        let start = self.origin.elapsed();
        work();
        let duration = self.origin.elapsed().saturating_sub(start);
        self.laps[seat].lock().push(Lap { node, part, seat, start, duration });
    }

    pub(crate) fn finish(self, graph: &Graph) -> Trace {
        let duration = self.origin.elapsed();
        let seats = self.laps.into_iter();
        let mut laps: Vec<Lap> = seats.flat_map(|laps| laps.into_inner().into_inner()).collect();
        laps.sort_unstable_by_key(|lap| (lap.node, lap.part));
        Trace::new(graph, (self.origin, duration), self.spread > 1, &laps)
    }
}
