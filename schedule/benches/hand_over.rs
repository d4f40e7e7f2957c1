//! What scheduling costs when the work itself is nearly free. It needs two idle cores.

use std::hint::{black_box, spin_loop};
use std::sync::atomic::{AtomicUsize, Ordering};

use criterion::{Criterion, Throughput};
use crossbeam::utils::CachePadded;
use isostep_schedule::{Executor, Graph, NodeDecl, ScatterPlan, each};

fn loops(criterion: &mut Criterion) {
    let executor = Executor::with_threads(2).unwrap();

    // The two tasks wait for each other, so every loop really crosses to the other core and back.
    // The time includes that meeting, which costs about two more transfers of a cache line.
    criterion.bench_function("loop/forced hand-over", |bencher| {
        let arrivals = CachePadded::new(AtomicUsize::new(0));
        executor.tasks(|tasks| {
            bencher.iter(|| {
                tasks.for_each(2, (), |_, ()| {
                    if arrivals.fetch_add(1, Ordering::Relaxed).is_multiple_of(2) {
                        while !arrivals.load(Ordering::Relaxed).is_multiple_of(2) {
                            spin_loop();
                        }
                    }
                });
            });
        });
    });

    // A phase of a few microseconds. Half the serial time is the ideal, and the rest is what a
    // phase costs.
    for threads in [1, 2, 8] {
        let executor = Executor::with_threads(threads).unwrap();
        let mut states = [CachePadded::new(1u64); 8];
        criterion.bench_function(&format!("loop/8 short tasks on {threads}"), |bencher| {
            executor.tasks(|tasks| {
                bencher.iter(|| {
                    tasks.for_each(8, each(&mut states), |_, state| {
                        **state = (0..500)
                            .fold(**state, |state, _| state.wrapping_mul(state | 1).rotate_left(7));
                    });
                });
            });
        });
    }
}

fn graph(criterion: &mut Criterion) {
    let node = |reads, writes| NodeDecl { name: String::new(), kind: 0, reads, writes };
    let graph = Graph::compile([
        node(&[], &["in"]),
        node(&["in"], &["a"]),
        node(&["in"], &["b"]),
        node(&["in"], &["c"]),
        node(&["a", "b", "c"], &[]),
    ]);
    let mut executor = Executor::with_threads(2).unwrap();
    criterion.bench_function("graph/empty three-way fork", |bencher| {
        bencher.iter(|| executor.run(&graph, true, |_, _| {}));
    });
}

fn scatter_plan(criterion: &mut Criterion) {
    let indices: Vec<u32> = (0..20_000).map(|i| i * 7919 % 100_003).collect();
    let mut plan = ScatterPlan::default();
    let mut group = criterion.benchmark_group("scatter");
    group.throughput(Throughput::Elements(indices.len() as u64)).bench_function(
        "push 20,000 indices",
        |bencher| {
            bencher.iter(|| {
                plan.clear();
                plan.push_phase(black_box(&indices).iter().copied())
            });
        },
    );
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    loops(&mut criterion);
    graph(&mut criterion);
    scatter_plan(&mut criterion);
    criterion.final_summary();
}
