//! The times of a step. Only their order and their sums are checked, never their size.

use crate::support::*;

fn field() -> World {
    let mut world = world(awake());
    world.floor(slab());
    for index in 0..3000 {
        world.put(BodyDef::dynamic().at([index % 50 * 2, 0, index / 50 * 2]), cube());
    }
    world
}

#[test]
fn every_node_is_timed_once_with_its_tasks_inside_it_and_no_bit_changes() {
    let mut plain = field();
    plain.run(5);
    assert!(plain.trace().is_none());
    for threads in [1, 3] {
        let mut world = field();
        world.set_threads(threads).unwrap();
        world.set_tracing(true);
        world.restore(&world.snapshot()).unwrap();
        world.run(5);
        assert_eq!(world.hash(), plain.hash());

        let (trace, end) = (world.trace().unwrap(), |span: Span| span.start + span.duration);
        assert_eq!(trace.nodes().len(), world.graph_dot().matches("label=").count());
        assert!(trace.work() <= trace.duration() * threads as u32);
        for node in trace.nodes() {
            assert!(
                end(node.span()) <= trace.duration() && node.loop_count() <= node.tasks().count()
            );
            for task in node.tasks() {
                assert!(task.thread < threads);
                assert!(task.start >= node.span().start && end(task) <= end(node.span()));
            }
            assert!(threads > 1 || node.work() <= node.span().duration);
        }
        let named = |name| trace.nodes().iter().find(|node| node.name() == name).unwrap();
        assert_eq!(named("solve packs").tasks().count(), world.counters().packs);
        assert!(end(named("narrow phase").span()) <= named("solve packs").span().start);
        world.set_tracing(false);
        assert!(world.trace().is_none());
    }
}
