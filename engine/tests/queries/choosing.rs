//! Which shapes a query sees, and the order of its hits.

use crate::support::*;

/// One query of each kind, all of which reach a unit sphere at the origin.
fn every_kind() -> [Query; 5] {
    let ball = ShapeDef::sphere(0.5);
    [
        Query::ray([0, 5, 0], DOWN, 10),
        Query::cast(ball.clone(), [0, 5, 0], DOWN, 10),
        Query::overlap(ball, [0, 1, 0]),
        Query::point([0, 0, 0]),
        Query::closest([0, 5, 0], 10),
    ]
}

#[test]
fn a_filter_sees_what_a_shape_with_it_would_collide_with() {
    let (mut world, any) = (CollisionWorld::new(), Filter::default());
    let filters = [any, any.layers(2), any.layers(6).mask(4), any.mask(0), any.group(7)];
    let ids = filters.map(|it| world.add([0, 0, 0], ShapeDef::sphere(1).filter(it)).unwrap());
    for query in every_kind() {
        assert_eq!(world.shapes(&query), ids);
        let seen = |filter: Filter| world.shapes(&query.clone().filter(filter));
        assert_eq!(seen(any), [ids[0], ids[1], ids[4]]);
        assert_eq!(seen(any.mask(2)), [ids[1]]);
        assert_eq!(seen(any.layers(4).mask(2)), [ids[1], ids[2]]);
        assert_eq!(seen(any.group(7)), [ids[0], ids[1]]);
        assert_eq!(seen(any.mask(0)), []);
    }
}

#[test]
fn sensors_are_seen_only_when_asked_for_and_an_ignored_body_never() {
    let mut world = World::new(Rules::default()).unwrap();
    let [first, second] = [(); 2].map(|()| world.add_body(BodyDef::fixed()).unwrap());
    let [sensor, a, b, c] = [(first, true), (first, false), (first, false), (second, false)]
        .map(|(body, sensor)| world.add_shape(body, ShapeDef::sphere(1).sensor(sensor)).unwrap());
    for query in every_kind() {
        let seen = |query: Query| world.collision().shapes(&query);
        assert_eq!(seen(query.clone()), [a, b, c]);
        assert_eq!(seen(query.clone().sensors(true)), [sensor, a, b, c]);
        assert_eq!(seen(query.clone().sensors(true).ignore(first)), [c]);
        assert_eq!(seen(query.clone().ignore(second)), [a, b]);
        assert_eq!(seen(query.ignore(BodyId::new(99))), [a, b, c]);
    }
}

#[test]
fn ties_among_many_shapes_go_to_the_lowest_id() {
    let mut world = World::new(Rules::default()).unwrap();
    for turn in 0..200 {
        let body = world.add_body(BodyDef::fixed().id(BodyId::new(1 + (turn * 77 + 50) % 200)));
        world.add_shape(body.unwrap(), ShapeDef::sphere(1)).unwrap();
    }
    for query in every_kind() {
        let shapes = world.collision().shapes(&query);
        assert!(shapes.iter().map(|shape| shape.body().get()).eq(1..=200), "{query:?}");
    }
}

#[test]
fn the_closest_of_nested_solids_is_the_one_that_holds_the_point_deepest() {
    let mut world = CollisionWorld::new();
    let ids = [2, 5, 3].map(|radius| world.add([0, 0, 0], ShapeDef::sphere(radius)).unwrap());
    let hits = world.hits(&Query::closest([1, 0, 0], 0));
    let found: Vec<_> = hits.iter().map(|hit| (hit.shape, hit.distance.to_f64())).collect();
    assert_eq!(found, [(ids[1], -4.0), (ids[2], -2.0), (ids[0], -1.0)]);
}

#[test]
fn a_hit_at_exactly_the_greatest_distance_counts() {
    let world = alone([0, -1, 0], ShapeDef::cuboid([1, 1, 1]));
    let ray = |limit: f64| world.hits(&Query::ray([0, 4, 0], DOWN, limit)).len();
    let closest = |limit: f64| world.hits(&Query::closest([0, 4, 0], limit)).len();
    assert_eq!([ray(4.0), ray(3.999_999), closest(4.0), closest(3.999_999)], [1, 0, 1, 0]);
    let holds = |y: f64| world.hits(&Query::point([0.0, y, 0.0])).len();
    assert_eq!([holds(0.0), holds(1e-6)], [1, 0]);
}
