//! Fork-join loops: every task once, on every thread, and panics.

use std::sync::atomic::{AtomicUsize, Ordering};

use isostep_schedule::{Executor, Outputs, Tasks, chunks, each, per_worker};

use crate::support::{assert_completes, executors, meet, panic_message, use_every_thread};

#[test]
fn every_task_runs_once_with_its_own_number() {
    // 70 threads are more than a loop has shards.
    for executor in executors().into_iter().chain([Executor::with_threads(70).unwrap()]) {
        for count in (0..80).chain([5000]) {
            let mut seen = vec![Vec::new(); count];
            executor.tasks(|tasks| {
                tasks.for_each(count, each(&mut seen), |task, seen| seen.push(task))
            });
            assert!(
                seen.iter().enumerate().all(|(task, seen)| seen == &[task]),
                "{executor:?}, {count} tasks"
            );
        }
    }
}

#[test]
fn each_phase_sees_all_of_the_one_before() {
    let smooth = |tasks: &Tasks| {
        let mut from: Vec<u64> = (0..97).collect();
        let mut to = from.clone();
        for _ in 0..3000 {
            let partition = tasks.split(to.len(), 4);
            tasks.for_each(partition.count(), chunks(&mut to, partition), |task, to| {
                for (to, i) in to.iter_mut().zip(partition.range(task)) {
                    *to = from[i].wrapping_mul(31).wrapping_add(from[(i + 50) % 97]);
                }
            });
            std::mem::swap(&mut from, &mut to);
        }
        from
    };
    let expected = smooth(&Tasks::serial());
    for executor in executors() {
        assert_eq!(executor.tasks(smooth), expected, "{executor:?}");
    }
}

#[test]
fn more_threads_than_cores_all_take_part() {
    let executor = Executor::with_threads(24).unwrap();
    assert_eq!((executor.threads(), executor.threads_used()), (24, 0));
    for _ in 0..3 {
        executor.tasks(use_every_thread);
        assert_eq!(executor.threads_used(), 24);
    }
}

#[test]
fn outputs_come_back_in_task_order_and_keep_their_memory() {
    for executor in executors() {
        let mut outputs = Outputs::<Vec<usize>>::default();
        for (round, count) in [40, 7, 0, 40].into_iter().enumerate() {
            executor.tasks(|tasks| {
                tasks.for_each(count, outputs.lend(count), |task, output| {
                    assert_eq!(output.len(), if round == 0 { 0 } else { 2 });
                    output.clear();
                    output.extend([2 * task, 2 * task + 1]);
                });
            });
            assert!(outputs.iter().flatten().copied().eq(0..2 * count));
            assert_eq!(outputs.iter_mut().len(), count);
        }
        assert_eq!(outputs.get(39), &[78, 79]);
    }
}

#[test]
fn concurrent_tasks_never_share_scratch() {
    for executor in executors() {
        let threads = executor.threads();
        let mut scratch = vec![0; threads];
        let arrivals = AtomicUsize::new(0);
        executor.tasks(|tasks| {
            tasks.for_each(threads, per_worker(&mut scratch), |_, scratch| {
                *scratch += 1;
                meet(&arrivals, threads);
            });
        });
        assert_eq!(scratch, vec![1; threads]);
    }
}

#[test]
fn too_little_scratch_is_refused() {
    let executor = Executor::with_threads(3).unwrap();
    let message = panic_message(|| {
        executor.tasks(|tasks| tasks.for_each(1, per_worker(&mut [0; 2]), |_, _| {}))
    });
    assert_eq!(message, "3 threads were given scratch for 2");
}

#[test]
fn the_lowest_panicking_task_resumes_on_the_caller() {
    for mut executor in executors() {
        let fail = |tasks: &Tasks| {
            tasks.for_each(30, (), |task, ()| assert!(task % 10 != 7, "task {task}"))
        };
        assert_eq!(panic_message(|| executor.tasks(fail)), "task 7");
        executor.tasks(use_every_thread);
        assert_completes(&mut executor);
    }
}

#[test]
fn a_helpers_panic_waits_for_the_other_tasks() {
    let executor = Executor::with_threads(2).unwrap();
    let caller = std::thread::current().id();
    let (arrivals, finished) = (AtomicUsize::new(0), AtomicUsize::new(0));
    executor.tasks(|tasks| {
        let message = panic_message(|| {
            tasks.for_each(2, (), |_, ()| {
                meet(&arrivals, 2);
                assert!(std::thread::current().id() == caller, "on the helper");
                finished.fetch_add(1, Ordering::Relaxed);
            });
        });
        assert_eq!((message.as_str(), finished.load(Ordering::Relaxed)), ("on the helper", 1));
        use_every_thread(tasks);
    });
}

#[test]
fn a_second_user_of_the_threads_runs_serially() {
    let executor = Executor::with_threads(2).unwrap();
    let available = || executor.tasks(|tasks| tasks.threads());
    executor.tasks(|tasks| {
        assert_eq!(std::thread::scope(|scope| scope.spawn(available).join().unwrap()), 1);
        tasks.for_each(4, (), |_, ()| assert_eq!(available(), 1));
    });
    assert_eq!(available(), 2);
}
