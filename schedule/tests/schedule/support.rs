//! What the tests share.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};

use isostep_schedule::{Executor, Graph, NodeDecl, Tasks, each};

pub type Sets = &'static [&'static str];

pub fn executors() -> [Executor; 4] {
    [1, 2, 3, 8].map(|threads| Executor::with_threads(threads).unwrap())
}

/// A graph from each node's reads and writes. A node's kind is its position.
pub fn graph(nodes: &[(Sets, Sets)]) -> Graph {
    let declare =
        |(kind, &(reads, writes))| NodeDecl { name: format!("node {kind}"), kind, reads, writes };
    Graph::compile(nodes.iter().enumerate().map(declare))
}

/// Node 0, then 1, 2 and 3 in any order, then 4.
pub fn fork() -> Graph {
    graph(&[
        (&[], &["in"]),
        (&["in"], &["a"]),
        (&["in"], &["b"]),
        (&["in"], &["c"]),
        (&["a", "b", "c"], &[]),
    ])
}

/// Returns only once `count` threads are inside it at the same time.
pub fn meet(arrivals: &AtomicUsize, count: usize) {
    arrivals.fetch_add(1, Ordering::SeqCst);
    while arrivals.load(Ordering::SeqCst) < count {
        std::thread::yield_now();
    }
}

/// A loop that ends only if every thread takes part.
pub fn use_every_thread(tasks: &Tasks) {
    let arrivals = AtomicUsize::new(0);
    let threads = tasks.threads();
    tasks.for_each(threads, (), |_, ()| meet(&arrivals, threads));
}

/// Runs a graph whose nodes each run many loops, and checks that every task ran once.
pub fn assert_completes(executor: &mut Executor) {
    let nodes = AtomicUsize::new(0);
    executor.run(&fork(), true, |_, tasks| {
        let mut visits = [0; 13];
        for _ in 0..20 {
            tasks.for_each(visits.len(), each(&mut visits), |_, visits| *visits += 1);
        }
        assert_eq!(visits, [20; 13]);
        nodes.fetch_add(1, Ordering::Relaxed);
    });
    assert_eq!(nodes.into_inner(), 5);
}

pub fn panic_message<R>(f: impl FnOnce() -> R) -> String {
    let payload = catch_unwind(AssertUnwindSafe(f)).err().expect("it should have panicked");
    payload
        .downcast_ref::<String>()
        .cloned()
        .unwrap_or_else(|| payload.downcast_ref::<&str>().unwrap().to_string())
}
