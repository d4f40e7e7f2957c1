//! [`Trace`]: when and where each node and each task of a run took place.

use std::time::{Duration, Instant};

use crate::Graph;
use crate::probe::{Lap, Part};

/// The times of one step.
#[derive(Clone, Debug)]
pub struct Trace {
    started: Instant,
    duration: Duration,
    /// Whether the step had work enough to ask for help.
    pub(crate) shared: bool,
    nodes: Vec<NodeTrace>,
}

/// The times of one node of the step's graph. The names of nodes may change between releases.
#[derive(Clone, Debug)]
pub struct NodeTrace {
    name: String,
    span: Span,
    pub(crate) successors: Vec<usize>,
    pub(crate) loops: Vec<Loop>,
}

/// A loop, as the node that opened it saw it, and its tasks in order.
#[derive(Clone, Debug)]
pub(crate) struct Loop {
    pub span: Span,
    pub tasks: Vec<Span>,
}

/// A stretch of one thread's time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Span {
    /// Zero is the thread that called, and the rest are helpers.
    pub thread: usize,
    /// From the start of the step.
    pub start: Duration,
    /// How long it lasted.
    pub duration: Duration,
}

impl Trace {
    /// What a trace on one thread cuts its loops for.
    pub(crate) const MOST_CORES: usize = 64;

    /// `laps` are sorted by node and part.
    pub(crate) fn new(
        graph: &Graph,
        (started, duration): (Instant, Duration),
        shared: bool,
        laps: &[Lap],
    ) -> Self {
        let span = |lap: &Lap| Span { thread: lap.seat, start: lap.start, duration: lap.duration };
        let same_loop = |_: &Lap, next: &Lap| matches!(next.part, Part::Loop(_, Some(_)));
        let nodes = laps.chunk_by(|x, y| x.node == y.node).map(|laps| NodeTrace {
            name: graph.name(laps[0].node).to_owned(),
            span: span(&laps[0]),
            successors: graph.successors(laps[0].node).collect(),
            loops: (laps[1..].chunk_by(same_loop))
                .map(|laps| Loop {
                    span: span(&laps[0]),
                    tasks: laps[1..].iter().map(span).collect(),
                })
                .collect(),
        });
        Self { started, duration, shared, nodes: nodes.collect() }
    }

    /// When the step began.
    pub fn started(&self) -> Instant {
        self.started
    }

    /// How long it took.
    pub fn duration(&self) -> Duration {
        self.duration
    }

    /// Its nodes, in the order in which one thread runs them.
    pub fn nodes(&self) -> &[NodeTrace] {
        &self.nodes
    }

    /// The time that all threads together spent working.
    pub fn work(&self) -> Duration {
        self.nodes.iter().map(NodeTrace::work).sum()
    }
}

impl NodeTrace {
    /// What the graph calls it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// From its start to its end, on the thread that led it.
    pub fn span(&self) -> Span {
        self.span
    }

    /// How many loops it ran, each of which waits for all its tasks.
    pub fn loop_count(&self) -> usize {
        self.loops.len()
    }

    /// The tasks of those loops.
    pub fn tasks(&self) -> impl Iterator<Item = Span> {
        self.loops.iter().flat_map(|each| each.tasks.iter().copied())
    }

    /// The time that all threads together spent on it, without their waiting.
    pub fn work(&self) -> Duration {
        self.outside_loops() + self.tasks().map(|task| task.duration).sum()
    }

    /// The part of its work that no thread could help with: what lies outside its loops, and its
    /// loops of one task.
    pub fn serial_work(&self) -> Duration {
        let single = self.loops.iter().filter(|each| each.tasks.len() == 1);
        self.outside_loops() + single.map(|each| each.tasks[0].duration).sum()
    }

    pub(crate) fn outside_loops(&self) -> Duration {
        self.span.duration.saturating_sub(self.loops.iter().map(|each| each.span.duration).sum())
    }
}
