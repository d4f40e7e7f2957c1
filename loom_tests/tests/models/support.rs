//! Model threads, and data on which loom detects races.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};

use isostep_loom_tests::{Executor, Graph, Helper, NodeDecl};
use loom::cell::Cell;
use loom::sync::{Condvar, Mutex};

/// Checks every interleaving with at most `preemptions` forced switches, and the stale values that
/// loom lets each load see.
pub fn model(preemptions: usize, f: impl Fn() + Send + Sync + 'static) {
    let mut builder = loom::model::Builder::new();
    builder.preemption_bound.get_or_insert(preemptions);
    builder.check(f);
}

pub fn start(helper: Helper) {
    // Unwinding needs more stack than loom gives by default.
    loom::thread::Builder::new().stack_size(1 << 14).spawn(|| helper.run()).unwrap();
}

/// An executor whose first `arrivals` helpers each get a model thread. Later ones never come.
pub fn executor(threads: usize, arrivals: usize) -> Executor {
    // A std atomic is invisible to loom, so counting adds neither orderings nor interleavings.
    let requests = AtomicUsize::new(0);
    Executor::on_spawner(threads, move |helper| {
        if requests.fetch_add(1, Ordering::Relaxed) < arrivals {
            start(helper);
        }
    })
}

type Sets = &'static [&'static str];

/// A graph from each node's reads and writes. A node's kind is its position.
pub fn graph(nodes: &[(Sets, Sets)]) -> Graph {
    let declare = |(kind, &(reads, writes))| NodeDecl { name: String::new(), kind, reads, writes };
    Graph::compile(nodes.iter().enumerate().map(declare))
}

/// A plain number. Loom fails the model if the executor leaves a write to it unordered with any
/// other access.
#[derive(Default)]
pub struct Plain(Cell<usize>);

// SAFETY: loom runs all model threads on one OS thread, and panics at an access that would race.
unsafe impl Sync for Plain {}

impl Plain {
    pub fn get(&self) -> usize {
        self.0.get()
    }

    pub fn add(&self, amount: usize) {
        self.0.set(self.0.get() + amount);
    }
}

/// Blocks the first of two threads until the second comes. If it never does, loom reports a
/// deadlock.
#[derive(Default)]
pub struct Meeting {
    arrivals: Mutex<usize>,
    complete: Condvar,
}

impl Meeting {
    pub fn attend(&self) {
        let mut arrivals = self.arrivals.lock().unwrap();
        *arrivals += 1;
        self.complete.notify_one();
        while *arrivals < 2 {
            arrivals = self.complete.wait(arrivals).unwrap();
        }
    }
}

/// Panics without the hook, which would print once for each interleaving.
pub fn fail(code: usize) {
    resume_unwind(Box::new(code));
}

/// The code that `f` failed with. Any other panic is loom's verdict, and is passed on.
pub fn failure(f: impl FnOnce()) -> usize {
    let payload = catch_unwind(AssertUnwindSafe(f)).expect_err("it should have panicked");
    *payload.downcast().unwrap_or_else(|other| resume_unwind(other))
}
