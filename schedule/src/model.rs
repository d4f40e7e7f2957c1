//! Replaying a trace on simulated cores.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::num::NonZeroUsize;
use std::time::Duration;

use crate::tasks::TASKS_PER_THREAD;
use crate::{NodeTrace, Trace};

/// From opening a loop to knowing that it is done, beyond its tasks. The `hand_over` benchmark
/// measures about this much on two cores.
const HAND_OVER: Duration = Duration::from_micros(1);

impl Trace {
    /// The span: the time that the step would take with a core for every task, and no cost for
    /// handing them over.
    pub fn critical_path(&self) -> Duration {
        let mut starts = vec![Duration::ZERO; self.nodes().len()];
        let mut last = Duration::ZERO;
        for (index, node) in self.nodes().iter().enumerate() {
            let longest =
                node.loops.iter().flat_map(|each| each.tasks.iter().map(|it| it.duration).max());
            let end = starts[index] + node.outside_loops() + longest.sum();
            node.successors.iter().for_each(|&next| starts[next] = starts[next].max(end));
            last = last.max(end);
        }
        last
    }

    /// A model of the step's time on so many cores. It is meant for a trace on one thread, which cuts
    /// its loops as 64 would.
    ///
    /// Each task keeps its traced time and goes to the first free core, and each shared loop costs a
    /// microsecond more. It knows nothing of caches, memory or waking threads, so it flatters many
    /// cores.
    pub fn modelled_duration(&self, cores: NonZeroUsize) -> Duration {
        if cores.get() == 1 || !self.shared {
            return self.work();
        }
        let mut runs: Vec<Run> =
            self.nodes().iter().map(|node| Run::new(node, cores.get())).collect();
        for &next in self.nodes().iter().flat_map(|node| &node.successors) {
            runs[next].unfinished += 1;
        }
        // Each has its node and its time, or once it has a core, its end.
        let (mut waiting, mut running) = (VecDeque::new(), BinaryHeap::new());
        let mut unblocked: Vec<usize> =
            (0..runs.len()).filter(|&it| runs[it].unfinished == 0).collect();
        let mut now = Duration::ZERO;
        loop {
            while let Some(node) = unblocked.pop() {
                if let Some(stage) = runs[node].stages.pop_front() {
                    runs[node].unfinished = stage.len();
                    // The thread that leads a node goes straight on with it.
                    waiting.push_front((node, stage[0]));
                    waiting.extend(stage[1..].iter().map(|&time| (node, time)));
                    continue;
                }
                for &next in &self.nodes()[node].successors {
                    runs[next].unfinished -= 1;
                    unblocked.extend((runs[next].unfinished == 0).then_some(next));
                }
            }
            let free = (cores.get() - running.len()).min(waiting.len());
            running.extend(waiting.drain(..free).map(|(node, time)| Reverse((now + time, node))));
            let Some(Reverse((end, node))) = running.pop() else { return now };
            (now, runs[node].unfinished) = (end, runs[node].unfinished - 1);
            unblocked.extend((runs[node].unfinished == 0).then_some(node));
        }
    }
}

/// A node under way.
struct Run {
    /// Sets of tasks that run one after another.
    stages: VecDeque<Vec<Duration>>,
    /// The nodes before it, and then the tasks of its present stage.
    unfinished: usize,
}

impl Run {
    fn new(node: &NodeTrace, cores: usize) -> Self {
        let mut stages = VecDeque::from([vec![node.outside_loops()]]);
        for each in &node.loops {
            // Fewer cores would have cut it into fewer tasks.
            let count = each.tasks.len().min(cores.saturating_mul(TASKS_PER_THREAD));
            let parts = crate::Partition::even(each.tasks.len(), count);
            let time = |part| each.tasks[parts.range(part)].iter().map(|task| task.duration).sum();
            stages.extend((count > 1).then(|| vec![HAND_OVER]));
            stages.push_back((0..count).map(time).collect());
        }
        Self { stages, unfinished: 0 }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Instant;

    use super::*;
    use crate::probe::{Lap, Part};
    use crate::{Graph, NodeDecl};

    /// A diamond. The top and the bottom take 10 ms, one side 30 ms, and the other 8 tasks of 10 ms.
    fn diamond(shared: bool) -> Trace {
        let sets: [(&[&str], &[&str]); 4] =
            [(&[], &["a"]), (&["a"], &["b"]), (&["a"], &["c"]), (&["b", "c"], &[])];
        let declare = |(reads, writes)| NodeDecl { name: String::new(), kind: 0, reads, writes };
        let lap = |node, part, ms| Lap {
            node,
            part,
            seat: 0,
            start: Duration::ZERO,
            duration: Duration::from_millis(ms),
        };
        let mut laps =
            vec![lap(0, Part::Whole, 10), lap(1, Part::Whole, 30), lap(2, Part::Whole, 80)];
        laps.push(lap(2, Part::Loop(0, None), 80));
        laps.extend((0..8).map(|task| lap(2, Part::Loop(0, Some(task)), 10)));
        laps.push(lap(3, Part::Whole, 10));
        Trace::new(
            &Graph::compile(sets.map(declare)),
            (Instant::now(), Duration::ZERO),
            shared,
            &laps,
        )
    }

    #[test]
    fn a_diamond_takes_what_a_schedule_on_paper_does() {
        let trace = diamond(true);
        let on = |trace: &Trace, cores| {
            trace.modelled_duration(NonZeroUsize::new(cores).unwrap()).as_millis()
        };
        assert_eq!([trace.work(), trace.critical_path()].map(|it| it.as_millis()), [130, 50]);
        assert_eq!([1, 2, 3, 4, 1000].map(|cores| on(&trace, cores)), [130, 80, 60, 50, 50]);
        assert_eq!(
            trace.nodes().iter().map(NodeTrace::serial_work).sum::<Duration>().as_millis(),
            50
        );
        assert_eq!(on(&diamond(false), 8), 130);
    }
}
