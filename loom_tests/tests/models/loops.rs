//! Claiming and completing the tasks of a loop.

use isostep_loom_tests::{Outputs, per_worker};

use crate::support::{Plain, executor, fail, failure, model};

fn each_task_runs_once<const TASKS: usize>(threads: usize) {
    let runs = [(); TASKS].map(|()| Plain::default());
    let mut scratch: Vec<_> = (0..threads).map(|_| Plain::default()).collect();
    executor(threads, threads - 1).tasks(|tasks| {
        tasks.for_each(TASKS, per_worker(&mut scratch), |task, uses| {
            runs[task].add(1);
            uses.add(1);
        });
    });
    assert_eq!(runs.map(|runs| runs.get()), [1; TASKS]);
}

#[test]
fn each_task_runs_once_when_owner_and_thief_meet_in_a_shard() {
    model(5, || each_task_runs_once::<4>(2));
}

#[test]
fn each_task_runs_once_with_two_helpers() {
    model(2, || each_task_runs_once::<3>(3));
}

#[test]
fn a_phase_sees_the_one_before_and_a_late_claim_runs_the_new_job() {
    model(3, || {
        let [first, second] = [(); 2].map(|()| [Plain::default(), Plain::default()]);
        let between = Plain::default();
        executor(2, 2).tasks(|tasks| {
            tasks.for_each(2, (), |task, ()| first[task].add(task + 1));
            between.add(10);
            tasks.for_each(2, (), |task, ()| {
                second[task].add(first[1 - task].get() + between.get())
            });
        });
        assert_eq!([first, second].map(|phase| phase.map(|sum| sum.get())), [[1, 2], [12, 11]]);
    });
}

#[test]
fn outputs_merge_in_task_order() {
    model(5, || {
        let mut outputs = Outputs::<Vec<Plain>>::default();
        executor(2, 1).tasks(|tasks| {
            tasks.for_each(3, outputs.lend(3), |task, output| {
                output.resize_with(task + 1, Plain::default);
                output.iter().for_each(|entry| entry.add(task));
            });
        });
        assert!(outputs.iter().flatten().map(Plain::get).eq([0, 1, 1, 2, 2, 2]));
    });
}

#[test]
fn scratch_passes_from_a_retiring_helper_to_its_successor() {
    model(3, || {
        let mut scratch = [Plain::default(), Plain::default()];
        executor(2, 2).tasks(|tasks| {
            // The first helper can claim from the second loop and retire before that is announced.
            tasks.for_each(2, (), |_, ()| {});
            tasks.for_each(2, per_worker(&mut scratch), |_, uses| uses.add(1));
        });
        assert_eq!(scratch.iter().map(Plain::get).sum::<usize>(), 2);
    });
}

#[test]
fn a_panicking_loop_drains_and_the_next_one_runs() {
    model(2, || {
        let executor = executor(2, 2);
        let runs = [Plain::default(), Plain::default()];
        let run_and_fail = |task: usize, ()| {
            runs[task].add(1);
            fail(task);
        };
        assert_eq!(failure(|| executor.tasks(|tasks| tasks.for_each(2, (), run_and_fail))), 0);
        executor.tasks(|tasks| tasks.for_each(2, (), |task, ()| runs[task].add(10)));
        assert_eq!(runs.map(|runs| runs.get()), [11, 11]);
    });
}
