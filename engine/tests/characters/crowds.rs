//! Characters among each other.

use crate::support::*;

/// A square of characters around the origin.
fn square(world: &mut World, side: u32, spacing: f64) -> Vec<BodyId> {
    let place = |n: u32| (f64::from(n) - f64::from(side - 1) / 2.0) * spacing;
    (0..side * side).map(|n| world.add(standing(place(n % side), 0.0, place(n / side)))).collect()
}

#[test]
fn two_that_walk_at_each_other_stop_or_slip_past_but_never_overlap() {
    for (speed, aside) in
        [(1.4, 0.0), (1.4, 0.1), (8.0, 0.0), (8.0, 0.3), (300.0, 0.0), (300.0, 0.5)]
    {
        let mut world = floored();
        let ids = [1.0, -1.0].map(|way| {
            world.add(walking(v(way * speed, 0.0, 0.0)).at([-2.0 * way, 0.0, way * aside / 2.0]))
        });
        for _ in 0..if speed > 100.0 { 10 } else { 240 } {
            world.run(1);
            assert!(
                least_gap(&world, &ids) > SKIN - 3e-4 && ids.iter().all(|&id| world.grounded(id))
            );
        }
        let lead = world.at(ids[0]).x - world.at(ids[1]).x;
        assert!(
            if aside > 0.0 { lead > 2.0 } else { (lead + 0.6 + SKIN).abs() < 2e-4 },
            "{speed} {aside}: {lead}"
        );
    }
}

#[test]
fn one_that_stands_is_not_moved_or_climbed() {
    let mut world = floored();
    let (idle, hero) = (
        world.add(standing(2.0, 0.0, 0.0).height(0.6)),
        world.add(walking(v(5.0, 0.0, 0.0)).step_height(1)),
    );
    world.run(120);
    assert!(world.at(idle).distance(v(2.0, SKIN, 0.0)) < 1e-5);
    assert!(world.at(hero).distance(v(1.4 - SKIN, SKIN, 0.0)) < 2e-4);
}

#[test]
fn a_queue_keeps_its_speed_in_any_order_of_ids() {
    for way in [1.0, -1.0] {
        let mut world = floored();
        let ids: Vec<_> = (0..8)
            .map(|n| world.add(walking(v(way * 3.0, 0.0, 0.0)).at([f64::from(n) * 0.61, 0.0, 0.0])))
            .collect();
        world.run(20);
        assert!(ids.iter().all(|&id| (world.velocity(id).x - way * 3.0).abs() < 1e-3));
    }
}

#[test]
fn a_crowd_that_converges_on_a_point_packs_and_never_overlaps() {
    for (speed, bumps) in [(1.4, 0.0), (8.0, 0.0), (4.0, 0.25)] {
        let mut world = empty();
        let height = |n: u32| {
            bumps * (f64::from(n % 41) * 0.9).sin() * (f64::from(n / 41) * 0.7).cos() - bumps
        };
        let field = HeightField::new(41, (0..41 * 41).map(height), [1, 1]).unwrap();
        world.put(BodyDef::fixed().at([-20, 0, -20]), ShapeDef::height_field(&field));
        world.set_threads(2).unwrap();
        let ids = square(&mut world, 12, 1.0);
        for frame in 0..300 {
            for &id in &ids {
                let inward = -world.at(id).with_y(0.0).normalize_or_zero() * speed;
                world.set_walk(id, [inward.x, inward.z]).unwrap();
            }
            world.run(1);
            assert!(
                least_gap(&world, &ids) > SKIN / 2.0,
                "{speed}, frame {frame}: {}",
                least_gap(&world, &ids)
            );
        }
        // Discs at the densest would fill a circle of 3.8 m.
        assert!(
            ids.iter().all(|&id| world.at(id).with_y(0.0).length() < 5.2 && world.at(id).y < 0.05)
        );
    }
}

#[test]
fn a_packed_platform_carries_them_as_one_until_a_wall_heaps_them_up() {
    let mut world = empty();
    let ground = world.put(BodyDef::kinematic().at([0, -1, 0]), ShapeDef::cuboid([90, 1, 90]));
    world.block(v(21.0, 0.0, 0.0), v(1.0, 9.0, 90.0));
    let ids = square(&mut world, 6, 0.606);
    world.run(1);
    let before: Vec<_> = ids.iter().map(|&id| world.at(id)).collect();
    world.set_velocity(ground, [12, 0, 0]).unwrap();
    world.run(60);
    for (&id, before) in ids.iter().zip(before) {
        assert!(world.at(id).distance(before + DVec3::X * 12.0) < 1e-4);
    }
    world.set_angular_velocity(ground, [0.0, 0.1, 0.0]).unwrap();
    for _ in 0..120 {
        world.run(1);
        assert!(least_gap(&world, &ids) > 0.0 && ids.iter().all(|&id| world.at(id).x < 19.7));
    }
    assert!(ids.iter().all(|&id| world.at(id).x > 16.0));
}

#[test]
fn those_made_at_one_spot_spread_out_on_the_ground() {
    let mut world = floored();
    let ids: Vec<_> = (0..20).map(|_| world.add(CharacterDef::default())).collect();
    for _ in 0..180 {
        world.run(1);
        assert!(ids.iter().all(|&id| world.velocity(id).length() < 3.1 && world.at(id).y < 0.01));
    }
    assert!(least_gap(&world, &ids) > 0.0, "{}", least_gap(&world, &ids));
    assert!(ids.iter().all(|&id| world.at(id).length() < 3.0));
}

#[test]
fn a_moving_wall_shoves_a_whole_row() {
    let mut world = floored();
    let wall = world.put(
        BodyDef::kinematic().at([-1.5, 0.0, 0.0]).velocity([1, 0, 0]),
        ShapeDef::cuboid([1, 9, 9]),
    );
    let ids: Vec<_> = (0..4).map(|n| world.add(standing(f64::from(n) * 0.7, 0.0, 0.0))).collect();
    for _ in 0..240 {
        world.run(1);
        assert!(world.at(ids[0]).x > world.at(wall).x + 1.3);
        assert!(least_gap(&world, &ids) > -0.1, "{}", least_gap(&world, &ids));
    }
    world.set_velocity(wall, [0, 0, 0]).unwrap();
    world.run(60);
    assert!(least_gap(&world, &ids) > 0.0);
}

#[test]
fn one_lands_on_the_head_of_another_and_filters_let_them_pass() {
    let mut world = floored();
    let (under, over) = (world.add(standing(0.0, 0.0, 0.0)), world.add(standing(0.0, 9.0, 0.0)));
    let team = Filter::default().group(1);
    let mates = [1.0, -1.0]
        .map(|way| world.add(walking(v(way, 0.0, 0.0)).at([-way, 0.0, 5.0]).filter(team)));
    world.run(120);
    assert_eq!(world.character(over).unwrap().ground().unwrap().shape.body(), under);
    assert_near(world.at(over).y, 1.8 + 2.0 * SKIN, 2e-4);
    assert_near(world.at(mates[0]).x, 1.0, 1e-4);
    world.remove_body(under).unwrap();
    world.run(60);
    assert_eq!(world.character_ids(), [over, mates[0], mates[1]]);
    assert_near(world.at(over).y, SKIN, 2e-4);
}
