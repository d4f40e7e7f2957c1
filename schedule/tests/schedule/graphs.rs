//! Compiling graphs, running them, and the `nodes!` macro.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use isostep_schedule::{Executor, Graph, NodeDecl, Tasks, chunks, nodes};
use proptest::prelude::*;

use crate::support::{
    Sets, assert_completes, executors, fork, graph, meet, panic_message, use_every_thread,
};

fn programs() -> impl Strategy<Value = Vec<(Sets, Sets)>> {
    static NAMES: [&str; 9] = ["a", "b", "c", "d", "e", "f", "g", "h", "i"];
    let sets = || (0..8usize, 0..3usize).prop_map(|(start, len)| &NAMES[start..start + len]);
    prop::collection::vec((sets(), sets()), 0..90)
}

fn conflict(a: (Sets, Sets), b: (Sets, Sets)) -> bool {
    let share = |x: Sets, y: Sets| x.iter().any(|set| y.contains(set));
    share(a.1, b.0) || share(a.0, b.1) || share(a.1, b.1)
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(64))]

    #[test]
    fn edges_are_the_transitive_reduction_of_the_conflicts(program in programs()) {
        let pairs = || (0..program.len()).flat_map(|a| (a + 1..program.len()).map(move |b| (a, b)));
        let mut before = vec![vec![false; program.len()]; program.len()];
        for (a, b) in pairs() {
            before[a][b] =
                (a..b).any(|m| (m == a || before[a][m]) && conflict(program[m], program[b]));
        }
        let implied = |a: usize, b: usize| (a..b).any(|m| before[a][m] && before[m][b]);
        let direct = pairs().filter(|&(a, b)| before[a][b] && !implied(a, b));
        prop_assert_eq!(graph(&program).edges().collect::<Vec<_>>(), direct.collect::<Vec<_>>());
    }

    #[test]
    fn a_node_runs_once_and_after_all_that_it_conflicts_with(
        program in programs(),
        threads in 1..5usize,
    ) {
        let (graph, mut executor) = (graph(&program), Executor::with_threads(threads).unwrap());
        for _ in 0..3 {
            let done: Vec<_> = program.iter().map(|_| AtomicBool::new(false)).collect();
            executor.run(&graph, true, |node, tasks| {
                let mut earlier = (0..node).filter(|&m| conflict(program[m], program[node]));
                assert!(earlier.all(|m| done[m].load(Ordering::Relaxed)));
                tasks.for_each(3, (), |_, ()| std::thread::yield_now());
                assert!(!done[node].swap(true, Ordering::Relaxed));
            });
            prop_assert!(done.into_iter().all(AtomicBool::into_inner));
        }
    }
}

#[test]
fn thousands_of_nodes_of_a_few_kinds_all_run() {
    let pass: [(Sets, Sets); 4] =
        [(&["a", "b", "c"], &["in"]), (&["in"], &["a"]), (&["in"], &["b"]), (&["in"], &["c"])];
    let declare = |i: usize| NodeDecl {
        name: String::new(),
        kind: i % 4,
        reads: pass[i % 4].0,
        writes: pass[i % 4].1,
    };
    let graph = Graph::compile((0..4000).map(declare));
    assert_eq!((graph.len(), graph.edges().count()), (4000, 1000 * 3 + 999 * 3));
    for mut executor in executors() {
        let runs: [AtomicUsize; 4] = Default::default();
        executor.run(&graph, true, |kind, _| _ = runs[kind].fetch_add(1, Ordering::Relaxed));
        assert_eq!(runs.map(AtomicUsize::into_inner), [1000; 4]);
    }
}

#[test]
fn independent_nodes_run_at_once() {
    let arrivals = AtomicUsize::new(0);
    let mut executor = Executor::with_threads(3).unwrap();
    executor.run(&fork(), true, |node, _| {
        if (1..=3).contains(&node) {
            meet(&arrivals, 3);
        }
    });
    assert_eq!(executor.threads_used(), 3);
}

#[test]
fn a_node_does_not_wait_for_an_unrelated_one() {
    let graph = graph(&[(&[], &["slow"]), (&[], &["quick"]), (&["quick"], &[])]);
    let arrivals = AtomicUsize::new(0);
    Executor::with_threads(2).unwrap().run(&graph, true, |node, _| {
        if node != 1 {
            meet(&arrivals, 2);
        }
    });
    assert_eq!(arrivals.into_inner(), 2);
}

#[test]
fn the_caller_joins_a_heavy_node_that_a_helper_claimed() {
    let mut executor = Executor::with_threads(4).unwrap();
    let arrivals = AtomicUsize::new(0);
    executor.run(&graph(&[(&[], &["light"]), (&[], &["heavy"])]), true, |node, tasks| {
        meet(&arrivals, 2);
        if node == 1 {
            assert_ne!(tasks.worker(), 0);
            (0..20).for_each(|_| use_every_thread(tasks));
        }
    });
    assert_eq!(executor.threads_used(), 4);
}

#[test]
fn a_node_that_waits_for_a_slow_task_helps_another_node() {
    let mut executor = Executor::with_threads(3).unwrap();
    let [nodes, first_loop, second_loop] = [0; 3].map(AtomicUsize::new);
    executor.run(&graph(&[(&[], &["a"]), (&[], &["b"])]), true, |node, tasks| {
        meet(&nodes, 2);
        let publisher = std::thread::current().id();
        if node == 0 {
            tasks.for_each(2, (), |_, ()| {
                meet(&first_loop, 3);
                if std::thread::current().id() != publisher {
                    meet(&second_loop, 3);
                }
            });
        } else {
            // The third thread is now held in the first loop, so only that loop's publisher can
            // help with this one.
            meet(&first_loop, 3);
            tasks.for_each(2, (), |_, ()| meet(&second_loop, 3));
        }
    });
    assert_eq!(second_loop.into_inner(), 3);
}

#[test]
fn an_inline_run_keeps_program_order_and_asks_for_no_helper() {
    let asked = std::sync::Arc::new(AtomicBool::new(false));
    let flag = std::sync::Arc::clone(&asked);
    let order = Mutex::new(Vec::new());
    Executor::on_spawner(4, move |_| flag.store(true, Ordering::Relaxed)).run(
        &fork(),
        false,
        |node, tasks| {
            tasks.for_each(2, (), |task, ()| order.lock().unwrap().push(2 * node + task));
        },
    );
    assert!(order.into_inner().unwrap().into_iter().eq(0..10));
    assert!(!asked.load(Ordering::Relaxed));
}

#[test]
fn a_panic_in_a_node_stops_its_dependents_and_spares_the_executor() {
    for mut executor in executors() {
        let reached_end = AtomicBool::new(false);
        let message = panic_message(|| {
            executor.run(&fork(), true, |node, tasks| {
                tasks.for_each(4, (), |task, ()| assert!((node, task) != (2, 3), "broken"));
                reached_end.fetch_or(node == 4, Ordering::Relaxed);
            });
        });
        assert_eq!((message.as_str(), reached_end.into_inner()), ("broken", false));
        assert_completes(&mut executor);
    }
}

#[test]
fn dot_shows_the_sets_and_escapes_labels() {
    let graph = Graph::compile([
        NodeDecl { name: r#"say "a\b""#.into(), kind: 0, reads: &[], writes: &["x", "y"] },
        NodeDecl { name: "use".into(), kind: 1, reads: &["x"], writes: &["z"] },
    ]);
    let expected = r#"digraph step {
    node [shape=box];
    n0 [label="say \"a\\b\"\nwrites: x, y"];
    n1 [label="use\nreads: x\nwrites: z"];
    n0 -> n1;
}
"#;
    assert_eq!(graph.to_dot(), expected);
}

nodes! {
    /// Attributes and a trailing comma are allowed.
    struct Frame {
        /// So are unsized fields.
        values: [u64],
        sum: u64,
        largest: u64,
        report: String,
    }
    enum Node {
        Double "double" = self::double, reads [], writes [values];
        /// A function may share its name with a field.
        Sum "sum" = sum, reads [values], writes [sum];
        Largest "largest" = largest, reads [values], writes [largest];
        Report "report" = report, reads [largest, sum], writes [report];
        Confused "confused" = confused, reads [sum], writes [sum];
    }
}

fn double(tasks: &Tasks, values: &mut [u64]) {
    let partition = tasks.split(values.len(), 1);
    tasks.for_each(partition.count(), chunks(values, partition), |_, values| {
        values.iter_mut().for_each(|v| *v *= 2)
    });
}

fn sum(_: &Tasks, values: &[u64], sum: &mut u64) {
    *sum = values.iter().sum();
}

fn largest(_: &Tasks, values: &[u64], largest: &mut u64) {
    *largest = values.iter().copied().max().unwrap();
}

fn report(_: &Tasks, largest: &u64, sum: &u64, report: &mut String) {
    *report += &format!("{largest}/{sum} ");
}

fn confused(_: &Tasks, before: &u64, after: &mut u64) {
    *after = *before;
}

fn run_nodes(executor: &mut Executor, nodes: &[Node]) -> String {
    let mut report = String::new();
    let parts =
        FrameParts { values: &mut [1, 2, 3, 4], sum: &mut 0, largest: &mut 0, report: &mut report };
    let graph = Graph::compile(nodes.iter().map(|node| node.declare()));
    let frame = Frame::new(parts);
    executor.run(&graph, true, |kind, tasks| frame.run(kind, tasks));
    report
}

#[test]
fn declared_nodes_get_their_reads_and_then_their_writes() {
    let expected = NodeDecl {
        name: "report".into(),
        kind: 3,
        reads: &["largest", "sum"],
        writes: &["report"],
    };
    assert_eq!(Node::Report.declare(), expected);
    for mut executor in executors() {
        let nodes = [Node::Double, Node::Sum, Node::Largest, Node::Report].repeat(2);
        assert_eq!(run_nodes(&mut executor, &nodes), "8/20 16/40 ");
    }
}

#[test]
fn a_field_that_is_in_use_panics_instead_of_blocking() {
    let message = panic_message(|| run_nodes(&mut Executor::serial(), &[Node::Confused]));
    assert_eq!(message, "confused writes sum, which is in use");
}
