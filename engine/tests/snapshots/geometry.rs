//! Large geometry, embedded or named.

use isostep::math::Random;

use crate::support::*;
use crate::zoo::*;

/// Loading checks each content hash, and the drop checks what is built from the content.
#[track_caller]
fn assert_comes_back(shape: ShapeDef, kind: BodyKind) {
    let mut world = world(awake());
    world.floor(slab());
    world.put(BodyDef::new(kind).at([0, 1, 0]), shape);
    world.put(BodyDef::dynamic().at([0.1, 3.0, 0.2]), cube());
    let bytes = world.snapshot().to_bytes();
    let mut loaded = World::from_snapshot(&Snapshot::from_bytes(&bytes).unwrap()).unwrap();
    assert!(loaded.snapshot().to_bytes() == bytes);
    world.run(50);
    loaded.run(50);
    assert_eq!(loaded.hash(), world.hash());
}

#[test]
fn hulls_come_back_even_where_rounding_made_corners_that_were_pruned() {
    let mut random = Random::new(1);
    for case in 0..12 {
        let mut draw = || f64::from(random.below(2001)) / 1000.0 - 1.0;
        let turn = about([0.6, 0.0, 0.8], draw());
        let lattice =
            (0..64).map(|i| rotate(turn, [i % 4, i / 4 % 4, i / 16].map(|at| f64::from(at) * 0.2)));
        let cloud: Vec<V> = if case % 2 == 0 {
            lattice.collect()
        } else {
            (0..80).map(|_| [draw(), draw(), draw()]).collect()
        };
        assert_comes_back(ShapeDef::hull(&Hull::new(cloud).unwrap()), BodyKind::Dynamic);
    }
}

#[test]
fn meshes_and_height_fields_come_back() {
    assert_comes_back(ShapeDef::mesh(&octahedron()), BodyKind::Dynamic);
    assert_comes_back(ShapeDef::mesh(&flat_mesh(3.0, 7)), BodyKind::Static);
    // Heights that span over 4 km are stored in two parts.
    for peak in [0.7, 90_000.123_456] {
        let heights = (0..12)
            .map(|index| (index != 7).then_some(if index == 11 { peak } else { -0.012_345 }));
        let field = HeightField::with_holes(4, heights, [1.5, 0.7]).unwrap();
        assert_comes_back(ShapeDef::height_field(&field), BodyKind::Static);
    }
}

#[test]
fn geometry_that_is_left_out_comes_from_the_world_or_the_level() {
    let mut world = zoo();
    let level = through_bytes(&world.snapshot());
    let spawned = Hull::new([[0, 0, 0], [1, 0, 0], [0, 2, 0], [0, 0, 1]]).unwrap();
    world.put(BodyDef::dynamic().at([0, 9, 9]), ShapeDef::hull(&spawned));
    world.run(20);
    let named = through_bytes(&world.snapshot().without_geometry());
    let since = through_bytes(&world.snapshot().without_geometry_of(&level));
    assert!(since.to_bytes().len() + 500 < world.snapshot().to_bytes().len());

    for lacking in [&named, &since, &named.clone().with_geometry_of(&level)] {
        let error = World::from_snapshot(lacking).unwrap_err();
        assert!(matches!(error, Error::MissingGeometry { .. }), "{error}");
    }
    let (mut fresh, hash) = (zoo(), world.hash());
    assert!(fresh.restore(&named).is_err() && fresh.snapshot() == level);
    fresh.restore(&since).unwrap();
    world.restore(&named).unwrap();
    let supplied = World::from_snapshot(&since.with_geometry_of(&level)).unwrap();
    assert_eq!([fresh.hash(), world.hash(), supplied.hash()], [hash; 3]);
}

#[test]
fn geometry_that_many_shapes_share_is_stored_once() {
    let floor = flat_mesh(5.0, 30);
    let [one, many] = [1, 20].map(|count| {
        let mut world = world(Rules::default());
        (0..count).for_each(|x| {
            _ = world.put(BodyDef::fixed().at([x * 10, 0, 0]), ShapeDef::mesh(&floor))
        });
        world.snapshot().to_bytes().len()
    });
    assert!(many - one < 19 * 80, "{one} {many}");
}
