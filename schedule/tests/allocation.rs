//! A steady run on one thread allocates nothing. This is a binary of its own because it replaces
//! the allocator.

use isostep_schedule::{
    Executor, Graph, NodeDecl, Outputs, ScatterPlan, per_worker, ranges, scatter,
};
use parking_lot::Mutex;

#[test]
fn a_repeated_serial_run_allocates_nothing() {
    let declare = |kind| NodeDecl { name: String::new(), kind, reads: &[], writes: &["all"] };
    let graph = Graph::compile([1, 50, 7].map(declare));
    let mut executor = Executor::with_threads(1).unwrap();
    let data = Mutex::new((
        [0; 100],
        [0; 100],
        [0; 100],
        ScatterPlan::default(),
        Outputs::<Vec<usize>>::default(),
    ));
    let mut step = || {
        executor.run(&graph, true, |count, tasks| {
            let (a, b, c, plan, outputs) = &mut *data.lock();
            let mut scratch = [0];
            let parts = (ranges(a, count, |i| i), ranges(b, count, |i| 2 * i), outputs.lend(count));
            tasks.for_each(
                count,
                (parts, per_worker(&mut scratch)),
                |task, ((a, b, output), scratch)| {
                    *scratch += a[0] + b[0];
                    output.clear();
                    output.push(task);
                },
            );
            plan.clear();
            let phase = plan.push_phase(0..count as u32);
            let parts = scatter(c, plan, phase, tasks.split(count, 4), 1);
            tasks.for_each(1, parts, |_, mut view| *view.get_mut(0) += 1);
        });
    };
    assert!(allocation_counter::measure(&mut step).count_total > 0);
    assert_eq!(allocation_counter::measure(|| (0..300).for_each(|_| step())).count_total, 0);
    assert_eq!(data.into_inner().2[0], 3 * 301);
}
