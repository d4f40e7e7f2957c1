//! Long paths, large shapes and distant places.

use crate::support::*;
use crate::zoo::zoo;

#[test]
fn a_ray_hits_a_unit_sphere_from_anywhere_in_the_world() {
    for half in [1e3, 1e5, 8e9] {
        let world = alone([half, 0.0, 0.0], ShapeDef::sphere(1));
        for limit in [2.0 * half, 1e300, ENDLESS] {
            let hit = world.hit(&Query::ray([-half, 0.0, 0.0], [1, 0, 0], limit));
            assert_near(hit.distance.to_f64(), 2.0 * half - 1.0, 1e-5);
            assert_eq!(hit.normal, -Direction::X);
        }
        let grazing = |y: f64| world.hits(&Query::ray([-half, y, 0.0], [1, 0, 0], ENDLESS)).len();
        assert_eq!([0.9999, 1.0001].map(grazing), [1, 0]);
        assert_eq!(world.hits(&Query::ray([-half, 0.0, 0.0], [1, 0, 0], 2.0 * half - 1.001)), []);
        assert_eq!(world.hits(&Query::ray([-half, 0.0, 0.0], [-1, 0, 0], ENDLESS)), []);
    }
}

#[test]
fn every_shape_is_found_alike_from_near_and_from_across_the_world() {
    let draw = &mut Draw::new(1);
    for specimen in zoo() {
        let (rotation, slant) = (draw.rotation(), draw.direction());
        // The direction as it is stored, which is then the same at any length.
        let slant = DVec3::from(
            Direction::try_from(math::Vector::from(slant.to_array())).unwrap().to_f64(),
        );
        let (heart, name) = (rotation * specimen.heart, specimen.name);
        let world = alone([0, 0, 0], specimen.def.rotation(rotation.to_array()));
        let ask = |back: f64| {
            let (from, direction) = ((heart - slant * back).to_array(), slant.to_array());
            let cast = Query::cast(ShapeDef::sphere(0.3), from, direction, ENDLESS);
            [Query::ray(from, direction, ENDLESS), cast].map(|query| world.hit(&query))
        };
        for back in [3e3, 1e6, 7e9] {
            for (near, far) in ask(10.0).iter().zip(&ask(back)) {
                let error = far.distance.to_f64() - back - (near.distance.to_f64() - 10.0);
                assert!(error.abs() < 2.0 * specimen.tolerance, "{name} from {back}: {error}");
            }
            let from = heart - slant * back;
            let hit = world.hit(&Query::closest(from.to_array(), ENDLESS));
            let on_shape = (specimen.distance)(rotation.inverse() * point(&hit));
            assert!(on_shape.abs() < specimen.tolerance, "{name} from {back}: {on_shape}");
            let expected = (specimen.distance)(rotation.inverse() * from);
            let error = hit.distance.to_f64() - expected;
            assert!(error.abs() < 10.0 * specimen.tolerance, "{name} from {back}: {error}");
        }
    }
}

#[test]
fn a_sphere_is_cast_onto_floors_of_any_size() {
    for half in [5.0, 50.0, 500.0, 5e3, 1e5] {
        let corners =
            [[-half, 0.0, -half], [half, 0.0, -half], [-half, 0.0, half], [half, 0.0, half]];
        let floors = [
            ShapeDef::cuboid([half, 1.0, half]).at([0, -1, 0]),
            ShapeDef::cuboid([half; 3]).at([0.0, -half, 0.0]),
            ShapeDef::mesh(&Mesh::new(corners, [[0, 2, 1], [1, 2, 3]]).unwrap()),
            ShapeDef::height_field(&HeightField::new(3, [0; 9], [half; 2]).unwrap()).at(corners[0]),
        ];
        for floor in floors {
            let world = alone([0, 0, 0], floor.clone());
            for [x, z] in [[0.0, 0.0], [0.77 * half, -0.31 * half]] {
                let hit = world.hit(&Query::cast(ShapeDef::sphere(0.5), [x, 10.0, z], DOWN, 100));
                assert!((hit.distance.to_f64() - 9.5).abs() <= 1e-4, "{floor:?}: {hit:?}");
                assert_at(normal(&hit), DVec3::Y, 1e-6);
                assert_at(point(&hit), [x, 0.0, z], 1e-3);

                let hit = world.hit(&Query::ray([x, 0.3, z], [4, -3, 0], ENDLESS));
                assert_at(point(&hit), [x + 0.4, 0.0, z], 1e-4);
                let hit = world.hit(&Query::closest([x, 0.3, z], ENDLESS));
                assert_at(point(&hit), [x, 0.0, z], 1e-4);
            }
        }
    }
}

#[test]
fn a_ray_skims_a_turned_floor_for_a_hundred_kilometres() {
    let turn = DQuat::from_rotation_y(0.3);
    let world = alone([0, -1, 0], ShapeDef::cuboid([1e5, 1.0, 1e5]).rotation(turn.to_array()));
    let hit = world.hit(&Query::ray([-50_000, 100, 0], [1000, -1, 0], ENDLESS));
    // The slope is held to 2^-31, which is 5 cm along this ray.
    assert_at(point(&hit), [50_000.0, 0.0, 0.0], 0.1);
    assert_near(point(&hit).y, 0.0, 1e-4);
}

#[test]
fn a_point_is_measured_from_a_kilometre_of_segment() {
    let along_x = DQuat::from_rotation_z(std::f64::consts::FRAC_PI_2).to_array();
    let sliver = Mesh::new([[-500.0, 0.0, 0.0], [500.0, 0.0, 0.0], [0.0, -1e-3, 0.0]], [[0, 1, 2]]);
    let shapes = [
        (ShapeDef::capsule(500, 0.01).rotation(along_x), 0.01),
        (ShapeDef::mesh(&sliver.unwrap()), 0.0),
    ];
    for (shape, radius) in shapes {
        let hit = alone([0, 0, 0], shape).hit(&Query::closest([100, 1, 0], 5));
        assert_near(hit.distance.to_f64() + radius, 1.0, 1e-4);
        assert_at(point(&hit), [100.0, radius, 0.0], 1e-4);
    }
}

#[test]
fn answers_have_the_same_bits_in_any_place_and_order_of_insertion() {
    let (draw, zoo) = (&mut Draw::new(2), zoo());
    let bodies: Vec<_> = (1..=150)
        .map(|id| (BodyId::new(id), draw.within(8.0), draw.rotation(), draw.below(10)))
        .collect();
    let answers = |place: DVec3, stride: usize| {
        let (mut world, draw) = (World::new(Rules::default()).unwrap(), &mut Draw::new(3));
        for turn in 0..bodies.len() {
            let (id, at, rotation, kind) = bodies[turn * stride % bodies.len()];
            let body = BodyDef::fixed().id(id).at((place + at).to_array());
            world.add_body(body.rotation(rotation.to_array())).unwrap();
            world.add_shape(id, zoo[kind].def.clone()).unwrap();
            if turn % stride == 0 {
                // The index then grows piece by piece.
                world.collision();
            }
        }
        let shift = math::Offset::try_from(math::Vector::from(place.to_array())).unwrap();
        let hits = (0..500).flat_map(|_| {
            let at = place + draw.within(9.0);
            world.collision().hits(&draw.query(at))
        });
        hits.map(|hit| (hit.shape, hit.distance, hit.point - shift, hit.normal, hit.part)).collect()
    };
    let expected: Vec<_> = answers(DVec3::ZERO, 1);
    assert!(expected.len() > 300, "{}", expected.len());
    for (place, stride) in [([0.0; 3], 149), ([1e4, 0.0, 1e4], 7), ([-7.9e9, 6.4e6, 7.9e9], 77)] {
        assert!(answers(place.into(), stride) == expected, "at {place:?}");
    }
}
