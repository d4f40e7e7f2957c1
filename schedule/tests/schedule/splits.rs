//! Partitions, and the pieces that each kind of split hands out or refuses to.

use isostep_schedule::{
    Partition, ScatterPlan, Tasks, chunks, each, per_worker, ranges, scaled_chunks, scatter,
    scatter_ranges,
};

use crate::support::{executors, panic_message};

#[test]
fn even_ranges_cover_the_length_in_order() {
    for (len, count) in (0..40).flat_map(|len| (1..12).map(move |count| (len, count))) {
        let partition = Partition::even(len, count);
        assert_eq!(partition.count(), count);
        assert!((0..count).flat_map(|i| partition.range(i)).eq(0..len));
        assert!(
            (0..count)
                .all(|i| (len / count..=len.div_ceil(count)).contains(&partition.range(i).len()))
        );
    }
    assert_eq!(Partition::even(usize::MAX, 7).range(6).end, usize::MAX);
    assert_eq!(panic_message(|| Partition::even(3, 0)), "3 items cannot be cut into no ranges");
    assert_eq!(panic_message(|| Partition::even(3, 2).range(2)), "range 2 of a partition of 2");
}

#[test]
fn split_respects_the_grain_and_the_thread_count() {
    for executor in executors() {
        executor.tasks(|tasks| {
            let most = if tasks.threads() == 1 { 1 } else { 16 * tasks.threads() };
            assert_eq!(tasks.split(0, 5).count(), 0);
            assert_eq!(tasks.split(100_000, 5).count(), most);
            for (len, grain) in
                (1..300).flat_map(|len| [0, 1, 7, 64, usize::MAX].map(|grain| (len, grain)))
            {
                let partition = tasks.split(len, grain);
                assert!((1..=most).contains(&partition.count()));
                let (count, threads) = (partition.count(), tasks.threads());
                let least = if count > threads { grain } else { grain.div_ceil(4) };
                assert!((0..count).all(|i| partition.range(i).len() >= least.min(len)));
                assert_eq!(count > 1, threads > 1 && len / grain.max(1) > 1);
                assert!(count == 1 || count >= threads.min(len / least.max(1)));
                assert_eq!(partition.range(partition.count() - 1).end, len);
            }
        });
    }
}

#[test]
fn a_tuple_gives_each_task_its_piece_of_every_member() {
    for executor in executors() {
        let (mut one, mut even, mut scaled, mut uneven) = ([9; 3], [9; 5], [9; 9], [9; 7]);
        let mut scratch = vec![0; executor.threads()];
        let partition = Partition::even(5, 3);
        let parts = (
            each(&mut one),
            chunks(&mut even, partition),
            scaled_chunks(&mut scaled, partition, 2),
            ranges(&mut uneven, 3, |i| [1, 4, 4, 6][i]),
            per_worker(&mut scratch),
            (),
        );
        executor.tasks(|tasks| {
            tasks.for_each(3, parts, |task, (one, even, scaled, uneven, scratch, ())| {
                *one = task;
                [even, scaled, uneven].into_iter().for_each(|piece| piece.fill(task));
                *scratch += 1;
            });
        });
        assert_eq!((one, even), ([0, 1, 2], [0, 0, 1, 1, 2]));
        assert_eq!((scaled, uneven), ([0, 0, 0, 0, 1, 1, 1, 1, 2], [9, 0, 0, 0, 2, 2, 9]));
        assert_eq!(scratch.iter().sum::<usize>(), 3);
    }
}

#[test]
fn a_scale_that_overflows_still_gives_disjoint_pieces() {
    let mut visits = [0; 5];
    let parts = scaled_chunks(&mut visits, Partition::even(4, 4), usize::MAX / 2 + 1);
    Tasks::serial()
        .for_each(4, parts, |_, visits| visits.iter_mut().for_each(|visits| *visits += 1));
    assert_eq!(visits, [1; 5]);
}

#[test]
fn pieces_that_do_not_exist_are_refused() {
    let (tasks, two) = (Tasks::serial(), Partition::even(2, 2));
    let mut plan = ScatterPlan::default();
    plan.push_phase([0, 1]);
    for message in [
        panic_message(|| tasks.for_each(3, ((), each(&mut [0; 2])), |_, _| {})),
        panic_message(|| tasks.for_each(3, chunks(&mut [0; 2], two), |_, _| {})),
        panic_message(|| tasks.for_each(3, ranges(&mut [0; 2], 2, |i| i), |_, _| {})),
        panic_message(|| tasks.for_each(3, scatter(&mut [0; 2], &plan, 0, two, 1), |_, _| {})),
    ] {
        assert_eq!(message, "a loop of 3 tasks was given 2 pieces");
    }
    assert_eq!(
        panic_message(|| _ = chunks(&mut [0], two)),
        "a partition of 2 items was given a slice of 1"
    );
}

#[test]
fn boundaries_are_read_once_and_checked() {
    let mut asked = Vec::new();
    let mut items = [0; 4];
    let parts = ranges(&mut items, 2, |i| {
        asked.push(i);
        2 * i
    });
    Tasks::serial().for_each(2, parts, |task, items| items.fill(task + 1));
    assert_eq!((asked, items), (vec![0, 1, 2], [1, 1, 2, 2]));

    assert_eq!(
        panic_message(|| _ = ranges(&mut [0; 4], 2, |i| [0, 3, 2][i])),
        "range boundaries must not descend"
    );
    assert_eq!(
        panic_message(|| _ = ranges(&mut [0; 4], 2, |i| [0, 3, 5][i])),
        "boundary 5 is past a slice of 4"
    );
}

#[test]
fn scattered_phases_match_plain_indexing() {
    let mut plan = ScatterPlan::default();
    let mut expected = [1u32; 101];
    for phase in 0..20 {
        let indices = (0..4 * phase as u32 + 3).map(|i| (i * 37 + phase as u32) % 101);
        assert_eq!(plan.push_phase(indices.clone()), phase);
        for (position, index) in indices.enumerate() {
            expected[index as usize] =
                expected[index as usize].wrapping_mul(3).wrapping_add(position as u32);
        }
    }
    for executor in executors() {
        let mut items = [1u32; 101];
        executor.tasks(|tasks| {
            for phase in 0..plan.phase_count() {
                let partition = tasks.split(plan.phase(phase).len().div_ceil(4), 1);
                let parts = scatter(&mut items, &plan, phase, partition, 4);
                tasks.for_each(partition.count(), parts, |task, mut view| {
                    for j in 0..view.len() {
                        let position = 4 * partition.range(task).start + j;
                        assert_eq!(view.indices()[j], plan.phase(phase)[position]);
                        *view.get_mut(j) =
                            view.get(j).wrapping_mul(3).wrapping_add(position as u32);
                    }
                });
            }
        });
        assert_eq!(items, expected);
    }
}

#[test]
fn a_phase_can_be_cut_at_any_boundaries_within_it() {
    let mut plan = ScatterPlan::default();
    let phase = plan.push_phase([4, 0, 3, 1, 6]);
    for executor in executors() {
        let mut items = [9; 7];
        executor.tasks(|tasks| {
            let parts = scatter_ranges(&mut items, (&plan, phase), 3, |task| [0, 3, 3, 4][task]);
            tasks.for_each(3, parts, |task, mut view| {
                (0..view.len()).for_each(|position| *view.get_mut(position) = task);
            });
        });
        assert_eq!(items, [0, 2, 9, 0, 0, 9, 9]);
    }
    let cut = |len: usize, ends: [usize; 3]| {
        panic_message(|| {
            _ = scatter_ranges(&mut vec![0; len], (&plan, phase), 2, |task| ends[task])
        })
    };
    assert_eq!(cut(7, [0, 3, 2]), "range boundaries must not descend");
    assert_eq!(cut(7, [0, 3, 6]), "boundary 6 is past a slice of 5");
    assert_eq!(cut(6, [0, 3, 5]), "scatter index 6 is past a slice of 6");
}

#[test]
fn a_window_counts_from_its_own_start_and_reaches_no_further() {
    let mut plan = ScatterPlan::default();
    let phase = plan.push_phase([4, 0, 3, 1]);
    let mut items = [10, 11, 12, 13, 14];
    let mut view = plan.view(phase, &mut items);
    let mut window = view.window(1, 2);
    assert_eq!((window.indices(), *window.get(0)), (&[0, 3][..], 10));
    *window.get_mut(1) = 0;
    assert!(panic_message(|| *window.get(2)).contains("out of bounds"));
    assert!(panic_message(|| view.window(3, 2).len()).contains("out of range"));
    assert_eq!(items, [10, 11, 12, 0, 14]);
}

#[test]
fn a_phase_must_fit_its_slice() {
    let mut plan = ScatterPlan::default();
    let (full, empty) = (plan.push_phase([1, 3]), plan.push_phase([]));
    assert!(plan.view::<u8>(empty, &mut []).is_empty());
    for message in [
        panic_message(|| plan.view(full, &mut [0; 3]).len()),
        panic_message(|| _ = scatter(&mut [0; 3], &plan, full, Partition::even(2, 1), 1)),
    ] {
        assert_eq!(message, "scatter index 3 is past a slice of 3");
    }
}

#[test]
fn only_a_repeat_within_one_phase_is_refused() {
    let mut plan = ScatterPlan::default();
    // Each index comes back just as the stamps come round again.
    for phase in 0..1000 {
        plan.push_phase([phase % 255, 300 + phase % 256, 600]);
    }
    plan.clear();
    assert_eq!(
        panic_message(|| plan.push_phase([5, 8, 5])),
        "index 5 appears twice in one scatter phase"
    );
    assert_eq!(plan.push_phase([8, 5]), 0);
    assert_eq!((plan.phase_count(), plan.phase(0)), (1, &[8, 5][..]));
}
