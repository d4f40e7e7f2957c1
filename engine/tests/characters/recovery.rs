//! Getting out of overlap.

use crate::support::*;

#[test]
fn it_rises_out_of_the_ground_where_it_was_put() {
    for (stuff, depth) in Stuff::ALL.into_iter().flat_map(|it| [(it, 0.0), (it, 0.2), (it, 0.8)]) {
        let mut world = empty();
        profile(&mut world, stuff, &[[-4.0, 0.0], [4.0, 0.0]], 4.0, yaw(10.0));
        let hero = world.add(standing(0.13, -depth, 0.1));
        world.run(1);
        assert!(world.grounded(hero));
        assert!(
            world.at(hero).distance(v(0.13, SKIN, 0.1)) < 1e-3,
            "{stuff:?} {depth}: {}",
            world.at(hero)
        );
    }
}

#[test]
fn it_leaves_a_corner_and_the_middle_of_a_solid_by_the_shortest_way() {
    let mut world = floored();
    world.block(v(3.0, 0.0, 0.0), v(3.0, 9.0, 9.0));
    world.block(v(0.0, 0.0, -12.0), v(9.0, 9.0, 3.0));
    let (cornered, buried) =
        (world.add(standing(-0.1, -0.1, -8.9)), world.add(standing(2.5, 0.0, 3.0)));
    world.run(4);
    assert!(world.at(cornered).distance(v(-0.3 - SKIN, SKIN, -8.7 + SKIN)) < 1e-3);
    assert!(world.at(buried).distance(v(-0.3 - SKIN, SKIN, 3.0)) < 1e-3, "{}", world.at(buried));
}

#[test]
fn it_leaves_the_inside_of_a_distance_field() {
    let ground = |index: usize| (index / 41 % 41) as f64 * 0.25 - 7.1;
    let field = Sdf::from_samples([41; 3], 0.25, (0..41 * 41 * 41).map(ground)).unwrap();
    let mut world = empty();
    world.put(BodyDef::fixed(), ShapeDef::sdf(&field));
    let hero = world.add(standing(5.0, 4.0, 5.0));
    world.run(30);
    assert!(world.at(hero).distance(v(5.0, 7.1 + SKIN, 5.0)) < 1e-2, "{}", world.at(hero));
}

#[test]
fn in_a_gap_too_narrow_for_it_it_keeps_still_and_can_walk_out() {
    let mut world = floored();
    for side in [-1.0, 1.0] {
        world.block(v(0.0, 0.0, side * 1.28), v(2.0, 9.0, 1.0));
    }
    let hero = world.add(standing(0.0, 0.0, 0.0));
    world.run(3);
    let rest = world.at(hero);
    world.run(61);
    assert!(
        world.at(hero).distance(rest) < 1e-4 && rest.z.abs() < 0.03,
        "{rest} {}",
        world.at(hero)
    );
    world.set_walk(hero, [2, 0]).unwrap();
    world.run(120);
    assert_near(world.at(hero).x, 4.0, 0.1);
}

#[test]
fn a_moving_wall_shoves_it_but_not_through_a_fixed_one() {
    let mut world = empty();
    let sheet = [[-9.0, 0.0], [4.0, 0.0], [4.0, 9.0], [4.0, 0.0], [9.0, 0.0]];
    profile(&mut world, Stuff::Mesh, &sheet, 9.0, DQuat::IDENTITY);
    let wall = world
        .put(BodyDef::kinematic().at([-2, 0, 0]).velocity([3, 0, 0]), ShapeDef::cuboid([1, 9, 9]));
    let hero = world.add(standing(0.0, 0.0, 0.0));
    for _ in 0..300 {
        world.run(1);
        let (face, feet) = (world.at(wall).x + 1.0, world.at(hero));
        if face < 3.3 {
            assert_near(feet.x, (face + 0.3 + SKIN).max(0.0), 3e-4);
        }
        assert!(feet.x < 3.7 && feet.y.abs() < 0.01, "{feet}");
    }
}

#[test]
fn a_press_does_not_drive_it_through_the_floor() {
    let mut world = empty();
    profile(&mut world, Stuff::Field, &[[-9.0, 0.0], [9.0, 0.0]], 9.0, DQuat::IDENTITY);
    world.put(
        BodyDef::kinematic().at([0, 3, 0]).velocity([0, -2, 0]),
        ShapeDef::cuboid([4.0, 0.5, 4.0]),
    );
    let hero = world.add(standing(0.0, 0.0, 0.0));
    for _ in 0..240 {
        world.run(1);
        assert!(world.at(hero).y > 0.0, "{}", world.at(hero));
    }
    assert!(world.grounded(hero));
}

#[test]
fn one_that_is_buried_deep_in_a_huge_ball_can_be_saved_and_restored() {
    let mut world = World::new(Rules::default()).unwrap();
    let planet = world.add_body(BodyDef::fixed()).unwrap();
    world.add_shape(planet, ShapeDef::sphere(2000)).unwrap();
    let hero = world.add_character(CharacterDef::default().at([0, 500, 0])).unwrap();
    world.step().unwrap();
    let ground = world.character(hero).unwrap().ground().unwrap();
    assert!((ground.point.y.to_f64() - 2000.0).abs() < 0.01, "{ground:?}");
    assert_eq!(World::from_snapshot(&world.snapshot()).unwrap().hash(), world.hash());
}
