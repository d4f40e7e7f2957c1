//! Queries and getters, which must agree between the twins and with each other.

use crate::definitions::{self as random, Stock};
use crate::dice::{Dice, sometimes};
use crate::support::*;

/// Asks both worlds a few random questions, and returns how many had an answer.
pub fn ask(dice: &mut Dice, stock: &Stock, [subject, twin]: [&World; 2]) -> usize {
    let query = |_| {
        let (at, way, far) = (dice.place(), dice.vector::<3>(1.0), dice.number(0.0, 12.0));
        let query = match dice.below(5) {
            0 => Query::ray(at, way, far),
            1 => Query::cast(random::geometry(dice, stock).rotation(dice.rotation()), at, way, far),
            2 => Query::overlap(random::geometry(dice, stock).rotation(dice.rotation()), at),
            3 => Query::point(at),
            _ => Query::closest(at, far),
        };
        sometimes!(dice, query; filter(random::filter(dice)), sensors(true), ignore(dice.pick(&twin.body_ids())))
    };
    let queries: Vec<Query> = (0..4).map(query).collect();
    let [ours, theirs] = [subject, twin].map(World::collision);
    assert_eq!(ours.all_each(&queries), theirs.all_each(&queries));
    if dice.one_in(8) {
        let margin = dice.number(0.0, 0.5);
        assert_eq!(ours.contacts(margin), theirs.contacts(margin));
    }
    let answered = |query: &&Query| {
        let all = twin.collision().all(query);
        assert_eq!(subject.collision().all(query), all, "{query:?}");
        let nearest = all.map(|hits| hits.first().copied());
        assert_eq!(subject.collision().nearest(query), nearest, "{query:?}");
        assert_eq!(
            subject.collision().any(query),
            nearest.clone().map(|hit| hit.is_some()),
            "{query:?}"
        );
        matches!(nearest, Ok(Some(_)))
    };
    queries.iter().filter(answered).count()
}

/// Everything that is listed can be read, and is finite.
pub fn read_all(world: &World) {
    let assert_finite = |values: &[math::Float32]| {
        assert!(values.iter().all(|value| value.is_finite()), "{values:?}")
    };
    for body in world.body_ids().into_iter().map(|id| world.body(id).unwrap()) {
        assert_finite(&[body.mass().get()]);
        assert_finite(body.inertia().as_flattened());
        assert!(body.rotation().is_normalized(), "{body:?}");
        body.shapes().for_each(|shape| assert_eq!(world.shape_view(shape).unwrap().id(), shape));
    }
    for joint in world.joint_ids().into_iter().map(|id| world.joint(id).unwrap()) {
        let (force, torque) = (joint.force(), joint.torque());
        assert_finite(&[
            force.x,
            force.y,
            force.z,
            torque.x,
            torque.y,
            torque.z,
            joint.coordinate(),
        ]);
        assert!(joint.bodies().into_iter().all(|body| world.contains(body)), "{joint:?}");
        _ = joint.anchors();
    }
    for set in world.particle_set_ids().into_iter().map(|id| world.particle_set(id).unwrap()) {
        let corners = set.triangles().iter().flatten().copied().chain(set.links().flatten());
        assert!(corners.into_iter().all(|index| (index as usize) < set.len()), "{set:?}");
        assert!(set.masses().all(|mass| mass > math::Mass::ZERO), "{set:?}");
    }
    for id in world.character_ids() {
        assert!(world.character(id).is_ok() && world.contains(id));
    }
    assert!(world.agent_ids().into_iter().all(|id| world.agent(id).is_ok()));
    let moved = world.moved_bodies();
    let mut transforms = vec![Transform::default(); moved.len()];
    world.interpolate(&moved, 0.5, [0, 0, 0], &mut transforms).unwrap();
    assert!(transforms.iter().flat_map(|it| it.rotation).all(f32::is_finite), "{transforms:?}");
    world.read_poses(&moved, &mut vec![math::Pose::IDENTITY; moved.len()]).unwrap();
}
