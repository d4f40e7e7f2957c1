//! Nodes: their order, their loops and their panics.

use isostep_loom_tests::{Executor, Graph};

use crate::support::{Meeting, Plain, executor, fail, failure, graph, model};

fn diamond() -> Graph {
    graph(&[(&[], &["top"]), (&["top"], &["a"]), (&["top"], &["b"]), (&["a", "b"], &["end"])])
}

fn assert_diamond_adds_up(executor: &mut Executor) {
    let [top, a, b, end] = [(); 4].map(|()| Plain::default());
    executor.run(&diamond(), true, |node, _| match node {
        0 => top.add(1),
        1 => a.add(top.get() * 10),
        2 => b.add(top.get() * 100),
        _ => end.add(a.get() + b.get()),
    });
    assert_eq!([top, a, b, end].map(|value| value.get()), [1, 10, 100, 110]);
}

#[test]
fn a_diamond_runs_each_node_once_after_its_predecessors() {
    model(5, || assert_diamond_adds_up(&mut executor(2, 1)));
}

#[test]
fn a_helper_from_one_run_may_work_in_the_next() {
    model(3, || {
        let mut executor = executor(2, 1);
        assert_diamond_adds_up(&mut executor);
        assert_diamond_adds_up(&mut executor);
    });
}

#[test]
fn two_helpers_never_take_the_same_node() {
    model(2, || {
        let runs = [(); 3].map(|()| Plain::default());
        let graph = graph(&[(&[], &["a"]), (&[], &["b"]), (&[], &["c"])]);
        executor(3, 2).run(&graph, true, |node, _| runs[node].add(1));
        assert_eq!(runs.map(|runs| runs.get()), [1; 3]);
    });
}

#[test]
fn forks_on_two_threads_each_publish_their_own_data() {
    model(2, || {
        let values = [(); 6].map(|()| Plain::default());
        let graph = graph(&[
            (&[], &["a"]),
            (&[], &["b"]),
            (&["a"], &[]),
            (&["b"], &[]),
            (&["a"], &[]),
            (&["b"], &[]),
        ]);
        executor(2, 1).run(&graph, true, |node, _| {
            values[node].add(if node < 2 { node + 1 } else { values[node % 2].get() });
        });
        assert_eq!(values.map(|value| value.get()), [1, 2, 1, 2, 1, 2]);
    });
}

#[test]
fn concurrent_nodes_share_their_loops() {
    model(1, || {
        let runs = [(); 4].map(|()| Plain::default());
        executor(2, 1).run(&graph(&[(&[], &["a"]), (&[], &["b"])]), true, |node, tasks| {
            tasks.for_each(2, (), |task, ()| runs[2 * node + task].add(1));
        });
        assert_eq!(runs.map(|runs| runs.get()), [1; 4]);
    });
}

#[test]
fn the_caller_joins_a_loop_that_a_helper_opened() {
    model(3, || {
        let [nodes, both_tasks] = [(); 2].map(|()| Meeting::default());
        executor(2, 1).run(&graph(&[(&[], &["a"]), (&[], &["b"])]), true, |node, tasks| {
            nodes.attend();
            assert_eq!(tasks.worker(), node);
            if node == 1 {
                tasks.for_each(2, (), |_, ()| both_tasks.attend());
            }
        });
    });
}

#[test]
fn a_panicking_node_stops_its_dependents_and_the_next_run_works() {
    model(3, || {
        let mut executor = executor(2, 1);
        let end = Plain::default();
        let code = failure(|| {
            executor.run(&diamond(), true, |node, _| match node {
                2 => fail(7),
                3 => end.add(1),
                _ => {}
            });
        });
        assert_eq!((code, end.get()), (7, 0));
        assert_diamond_adds_up(&mut executor);
    });
}
