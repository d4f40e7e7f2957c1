//! Work on whole slices, against the standard library.

use isostep_schedule::{Buckets, Executor, Outputs, ScatterPlan, Tasks, words};

/// Lists of many lengths and with many ties, on one thread and on five.
fn each_case(check: impl Fn(&Tasks, &[u32], usize)) {
    for threads in [1, 5] {
        Executor::with_threads(threads).unwrap().tasks(|tasks| {
            for (len, grain) in [(0, 1), (1, 1), (2, 1), (7, 1), (100, 3), (5000, 1), (5000, 700)] {
                let values: Vec<u32> =
                    (0..len).map(|at: u32| (at.wrapping_mul(2_654_435_761) >> 9) % 13).collect();
                check(tasks, &values, grain);
            }
        });
    }
}

#[test]
fn extending_and_sorting_agree_with_std() {
    each_case(|tasks, values, grain| {
        let mut ours = vec![Box::new(99)];
        tasks.extend(&mut ours, (values.len(), grain), |at| Box::new(values[at]));
        let mut theirs: Vec<_> = [99].iter().chain(values).copied().map(Box::new).collect();
        assert_eq!(ours, theirs);
        tasks.sort_by_key(&mut ours, grain, |value| **value);
        theirs.sort();
        assert_eq!(ours, theirs);
    });
}

#[test]
fn buckets_sort_stably_and_shared_words_lose_no_count() {
    each_case(|tasks, values, grain| {
        let (mut buckets, mut counts) = (Buckets::default(), [0; 13]);
        let (mut order, mut ranks) = (vec![0; values.len()], vec![0; values.len()]);
        let (to_order, to_ranks, to_counts) =
            (words(&mut order), words(&mut ranks), words(&mut counts));
        buckets.sort(
            tasks,
            (values.len(), grain, 13),
            |at| values[at] as usize,
            |at, position, within| {
                to_order.set(position, at as u32);
                to_ranks.set(position, within as u32);
            },
        );
        tasks.for_ranges(values.len(), grain, |range| {
            to_counts.count(values[range].iter().copied())
        });

        let mut expected: Vec<u32> = (0..values.len() as u32).collect();
        expected.sort_by_key(|&at| values[at as usize]);
        assert_eq!(order, expected);
        for (bucket, count) in counts.into_iter().enumerate() {
            assert!(ranks[buckets.span(bucket..bucket + 1)].iter().copied().eq(0..count));
        }
    });
}

#[test]
fn phases_that_are_set_at_once_are_proven_or_dropped() {
    Executor::with_threads(3).unwrap().tasks(|tasks| {
        let mut plan = ScatterPlan::default();
        plan.set_phases(tasks, [2, 0, 3].into_iter(), |all| all.copy_from_slice(&[4, 1, 1, 0, 4]));
        plan.push_phase([7]);
        assert_eq!(
            [0, 1, 2, 3].map(|phase| plan.phase(phase)),
            [&[4, 1][..], &[], &[1, 0, 4], &[7]]
        );
        let twice = || plan.set_phases(tasks, [1, 2].into_iter(), |all| all.fill(5));
        assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(twice)).is_err());
        assert_eq!(plan.phase_count(), 0);
    });
}

#[test]
fn gathering_appends_the_outputs_in_order() {
    each_case(|tasks, values, grain| {
        let (mut outputs, mut items) = (Outputs::<Vec<u32>>::default(), vec![7]);
        let pieces: Vec<_> = values.split(|&value| value == 0).collect();
        tasks.for_each(pieces.len(), outputs.lend(pieces.len()), |at, own| own.extend(pieces[at]));
        tasks.gather(&mut items, (&outputs, grain), |own| own, |item| 10 * item);
        let expected = values.iter().filter(|&&value| value != 0).map(|value| 10 * value);
        assert_eq!(items, [7].into_iter().chain(expected).collect::<Vec<_>>());
    });
}

#[test]
fn joined_jobs_each_run_once() {
    each_case(|tasks, values, grain| {
        let (mut count, mut text) = (0, String::new());
        let jobs: &mut [&mut (dyn FnMut() + Send)] =
            &mut [&mut || count += 1, &mut || text.push('x')];
        tasks.join((values.len(), grain), jobs);
        assert_eq!((count, &*text), (1, "x"));
    });
}
