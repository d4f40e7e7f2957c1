//! Whatever a pool does with the helpers, a run ends and jobs do not pile up.

use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Barrier, Mutex};

use isostep_schedule::rayon::{self, ThreadPool, ThreadPoolBuilder};
use isostep_schedule::{Executor, PoolError};

use crate::support::{assert_completes, meet, use_every_thread};

fn pool(threads: usize) -> Arc<ThreadPool> {
    Arc::new(ThreadPoolBuilder::new().num_threads(threads).build().unwrap())
}

#[test]
fn thread_counts_out_of_range_are_refused_or_clamped() {
    for threads in [0, Executor::MAX_THREADS + 1, usize::MAX] {
        let refused = Executor::with_threads(threads);
        assert!(matches!(refused, Err(PoolError::ThreadCount(given)) if given == threads));
    }
    assert_eq!(Executor::on_global_pool(0).threads(), 1);
    assert_eq!(Executor::on_global_pool(usize::MAX).threads(), Executor::MAX_THREADS);
}

#[test]
fn a_pool_of_one_thread_serves_an_executor_of_eight() {
    let mut executor = Executor::on_pool(pool(1), 8);
    assert_completes(&mut executor);
    assert!(executor.threads_used() <= 2);
}

#[test]
fn the_caller_finishes_alone_on_a_saturated_pool_and_is_helped_afterwards() {
    let pool = pool(2);
    let gate = Arc::new(Barrier::new(3));
    for _ in 0..2 {
        let gate = Arc::clone(&gate);
        pool.spawn(move || {
            gate.wait();
            gate.wait();
        });
    }
    gate.wait();
    let mut executor = Executor::on_pool(pool, 3);
    assert_completes(&mut executor);
    assert_eq!(executor.threads_used(), 1);

    gate.wait();
    executor.tasks(use_every_thread);
    assert_eq!(executor.threads_used(), 3);
}

#[test]
fn a_run_inside_a_job_of_the_same_pool_ends() {
    for threads in [1, 2] {
        let pool = pool(threads);
        let run = || assert_completes(&mut Executor::on_pool(Arc::clone(&pool), 4));
        pool.install(|| rayon::join(run, || rayon::join(run, run)));
    }
}

#[test]
fn tasks_may_use_the_pool_that_their_helpers_come_from() {
    let pool = pool(2);
    let executor = Executor::on_pool(Arc::clone(&pool), 4);
    let sum = AtomicUsize::new(0);
    executor.tasks(|tasks| {
        tasks.for_each(100, (), |task, ()| {
            let (a, b) = pool.join(|| task, || 1);
            sum.fetch_add(a + b, Ordering::Relaxed);
        });
    });
    assert_eq!(sum.into_inner(), 5050);
}

#[test]
fn two_executors_share_a_pool() {
    let pool = pool(2);
    std::thread::scope(|scope| {
        for _ in 0..2 {
            let mut executor = Executor::on_pool(Arc::clone(&pool), 3);
            scope.spawn(move || (0..50).for_each(|_| assert_completes(&mut executor)));
        }
    });
}

#[test]
fn the_global_pool_supplies_helpers() {
    let executor = Executor::on_global_pool(2);
    executor.tasks(use_every_thread);
    assert_eq!(executor.threads_used(), 2);
}

#[test]
fn absent_helpers_are_asked_for_once_and_may_arrive_after_the_executor_is_gone() {
    let queue = Arc::new(Mutex::new(Vec::new()));
    let pushed = Arc::clone(&queue);
    let mut executor = Executor::on_spawner(4, move |helper| pushed.lock().unwrap().push(helper));
    (0..10).for_each(|_| assert_completes(&mut executor));
    drop(executor);

    let helpers = std::mem::take(&mut *queue.lock().unwrap());
    assert_eq!(helpers.len(), 3);
    helpers.into_iter().for_each(|helper| helper.run());
    assert_eq!(Arc::strong_count(&queue), 1, "the last helper frees the board");
}

#[test]
fn a_refusing_helper_takes_no_task_and_is_asked_once_a_run() {
    let spawned = Arc::new(AtomicUsize::new(0));
    let counted = Arc::clone(&spawned);
    let mut executor = Executor::on_spawner(3, move |helper| {
        counted.fetch_add(1, Ordering::Relaxed);
        std::thread::spawn(|| helper.run()).join().unwrap();
    });
    executor.set_helper_check(|| false);
    for runs in 1..=3 {
        assert_completes(&mut executor);
        assert_eq!((spawned.load(Ordering::Relaxed), executor.threads_used()), (2 * runs, 1));
    }
}

#[test]
fn the_check_runs_on_the_helpers_own_thread_before_its_first_task() {
    thread_local!(static CHECKED: Cell<bool> = const { Cell::new(false) });
    let mut executor = Executor::with_threads(3).unwrap();
    executor.tasks(use_every_thread);
    executor.set_helper_check(|| {
        CHECKED.set(true);
        true
    });
    let (arrivals, checked) = (AtomicUsize::new(0), AtomicUsize::new(0));
    executor.tasks(|tasks| {
        tasks.for_each(3, (), |_, ()| {
            checked.fetch_add(usize::from(CHECKED.get()), Ordering::Relaxed);
            meet(&arrivals, 3);
        });
    });
    assert_eq!(checked.into_inner(), 2);
}

#[test]
fn a_panicking_spawner_or_check_is_an_absent_helper() {
    let mut no_spawn = Executor::on_spawner(2, |_| panic!("no thread"));
    let mut no_check = Executor::with_threads(2).unwrap();
    no_check.set_helper_check(|| panic!("no answer"));
    for executor in [&mut no_spawn, &mut no_check] {
        assert_completes(executor);
        assert_eq!(executor.threads_used(), 1);
    }
}
