//! Helpers that are absent, late, refusing or just leaving.

use std::sync::{Arc, Mutex};

use isostep_loom_tests::{Executor, Tasks};

use crate::support::{Meeting, Plain, executor, graph, model, start};

fn run_two_tasks(tasks: &Tasks) {
    let runs = [Plain::default(), Plain::default()];
    tasks.for_each(2, (), |task, ()| runs[task].add(1));
    assert_eq!(runs.map(|runs| runs.get()), [1, 1]);
}

/// A loop that ends only if a second thread takes part.
fn demand_a_helper(tasks: &Tasks) {
    let meeting = Meeting::default();
    tasks.for_each(2, (), |_, ()| meeting.attend());
}

#[test]
fn the_caller_finishes_alone_and_a_late_helper_joins_a_later_run() {
    model(4, || {
        let queue = Arc::new(Mutex::new(Vec::new()));
        let pushed = Arc::clone(&queue);
        let mut executor =
            Executor::on_spawner(2, move |helper| pushed.lock().unwrap().push(helper));
        executor
            .run(&graph(&[(&[], &["a"]), (&[], &["b"])]), true, |_, tasks| run_two_tasks(tasks));

        let [helper] = std::mem::take(&mut *queue.lock().unwrap()).try_into().ok().unwrap();
        start(helper);
        executor.tasks(run_two_tasks);
    });
}

#[test]
fn one_absent_helper_does_not_hold_up_the_other() {
    model(4, || {
        executor(3, 1).tasks(|tasks| {
            let (meeting, runs) = (Meeting::default(), Plain::default());
            tasks.for_each(
                3,
                (),
                |task, ()| if task == 0 { runs.add(1) } else { meeting.attend() },
            );
            assert_eq!(runs.get(), 1);
        });
    });
}

#[test]
fn no_wake_up_is_lost_when_a_loop_opens_as_the_helper_retires() {
    model(4, || {
        executor(2, usize::MAX).tasks(|tasks| {
            run_two_tasks(tasks);
            demand_a_helper(tasks);
        });
    });
}

#[test]
fn no_wake_up_is_lost_when_a_node_is_offered_as_the_helper_retires() {
    model(3, || {
        let mut executor = executor(2, usize::MAX);
        executor.tasks(run_two_tasks);
        let meeting = Meeting::default();
        executor.run(&graph(&[(&[], &["a"]), (&[], &["b"])]), true, |_, _| meeting.attend());
    });
}

#[test]
fn a_refusing_helper_runs_nothing() {
    model(5, || {
        let mut executor = executor(2, usize::MAX);
        executor.set_helper_check(|| false);
        let runs = Plain::default();
        for _ in 0..3 {
            // Tasks on different threads would race on the one counter.
            executor.tasks(|tasks| tasks.for_each(2, (), |_, ()| runs.add(1)));
        }
        assert_eq!(runs.get(), 6);
    });
}
