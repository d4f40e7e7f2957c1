//! Interpolation, against formulas.

use isostep::math::{Pose, Position, Rotation};

use crate::support::*;

fn shown(world: &World, id: BodyId, blend: f32, origin: V) -> (V, [f64; 4]) {
    let mut transforms = [Transform::default()];
    world.interpolate(&[id], blend, origin, &mut transforms).unwrap();
    (transforms[0].position.map(f64::from), transforms[0].rotation.map(f64::from))
}

#[track_caller]
fn assert_same_turn(actual: [f64; 4], expected: [f64; 4]) {
    for axis in [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]] {
        assert_near(length(sub(rotate(actual, axis), rotate(expected, axis))), 0.0, 1e-6);
    }
}

fn keeping() -> World {
    let mut world = world(weightless());
    world.set_keep_poses(true);
    world
}

#[test]
fn it_blends_to_the_micrometre_anywhere_in_the_world() {
    for far in [0.0, 7.9e9] {
        let mut world = keeping();
        let id = world.put(BodyDef::dynamic().at([far, 0.0, -far]).velocity([6, 0, 3]), cube());
        world.run(2);
        for blend in [0.0, 0.25, 1.0, 3.5] {
            let travel = f64::from(1.0 + blend) / 60.0;
            let (position, _) = shown(&world, id, blend, [far - 1.0, 0.0, -far]);
            assert_near(length(sub(position, [1.0 + 6.0 * travel, 0.0, 3.0 * travel])), 0.0, 5e-6);
        }
    }
}

#[test]
fn it_turns_at_a_steady_rate_along_the_shorter_arc() {
    let axis = [0.6, 0.0, -0.8];
    let pose = |turn: [f64; 4]| {
        let rotation = Rotation::try_from(math::Quaternion::from(turn)).unwrap();
        Pose { position: Position::ORIGIN, rotation }
    };
    for angle in [0.0, 1e-8, 1e-4, 0.3, 3.1] {
        for sign in [1.0, -1.0] {
            let (from, to) =
                (pose(about(axis, 0.5)), pose(about(axis, 0.5 + angle).map(|x| sign * x)));
            for blend in [0.0, 0.1, 0.5, 1.0, 2.5] {
                let turn = Transform::between(from, to, blend, Position::ORIGIN).rotation;
                assert_same_turn(turn.map(f64::from), about(axis, 0.5 + angle * f64::from(blend)));
            }
        }
    }
}

#[test]
fn teleports_and_new_things_do_not_smear_before_the_step_or_after_it() {
    let mut world = keeping();
    let body = world.put(BodyDef::dynamic().velocity([6, 0, 0]), cube());
    let wall = world.put(BodyDef::fixed().at([0, 9, 0]), cube());
    let agent = world.add_agent(AgentDef::default().at([0, 20, 0])).unwrap();
    let hero = world.add_character(CharacterDef::default().at([0, 30, 0])).unwrap();
    world.run(3);
    let new = world.put(BodyDef::dynamic().at([500, 0, 0]), cube());
    let places = [(body, 100.0), (wall, 200.0), (agent, 300.0), (hero, 400.0), (new, 500.0)];
    places[..4].iter().for_each(|&(id, x)| world.set_position(id, [x, 0.0, 0.0]).unwrap());
    for _ in 0..2 {
        for (id, x) in places {
            assert_eq!(shown(&world, id, 0.0, [0.0; 3]).0, [x, 0.0, 0.0], "{id}");
        }
        world.run(1);
    }
    assert_near(shown(&world, body, 0.5, [100.0, 0.0, 0.0]).0[0], 0.15, 1e-5);
}

#[test]
fn a_character_who_is_turned_between_steps_still_glides() {
    let mut world = keeping();
    let hero = world.add_character(CharacterDef::default().walk([6, 0])).unwrap();
    world.run(1);
    world.set_rotation(hero, about([0.0, 1.0, 0.0], 2.0)).unwrap();
    let (position, turn) = shown(&world, hero, 0.5, [0.0; 3]);
    assert_near(position[0], 0.05, 1e-5);
    assert_same_turn(turn, about([0.0, 1.0, 0.0], 2.0));
}

#[test]
fn particles_blend_too_and_a_new_one_is_shown_where_it_is() {
    let mut world = keeping();
    let set = ParticleSetDef::loose().velocity([6, 0, 0]).linear_damping(0);
    let set = world.add_particle_set(set).unwrap();
    for height in [0, 5] {
        world.add_particle(set, ParticleDef::at([0, height, 0])).unwrap();
    }
    world.run(1);
    let mut positions = [[0.0; 3]; 3];
    world.poses().unwrap().interpolate_particles(set, 0.5, [0, 1, 0], &mut positions[1..]).unwrap();
    assert_near(length(sub(positions[2].map(f64::from), [0.05, 4.0, 0.0])), 0.0, 1e-4);

    world.add_particle(set, ParticleDef::at([9, 1, 0])).unwrap();
    world.interpolate_particles(set, 0.5, [0, 1, 0], &mut positions).unwrap();
    assert_near(positions[0][0].into(), 0.05, 1e-4);
    assert_eq!(positions[2], [9.0, 0.0, 0.0]);
}

#[test]
fn bad_arguments_are_named() {
    let mut world = keeping();
    let (id, one) = (world.put(BodyDef::dynamic(), cube()), &mut [Transform::default()]);
    let refusals = [
        (world.interpolate(&[id, id], 0.5, [0; 3], one), "transforms"),
        (world.interpolate(&[id], f32::NAN, [0; 3], one), "blend"),
        (world.interpolate(&[id], -0.1, [0; 3], one), "blend"),
        (world.interpolate(&[id], 0.5, [1e10; 3], one), "origin"),
        (world.interpolate(&[BodyId::new(9)], 0.5, [0; 3], one), "body"),
        (world.poses().unwrap().interpolate(&[id], 0.5, [0; 3], one), "body"),
        (world.interpolate_particles(id, 0.5, [0; 3], &mut []), "set"),
        (world.read_poses(&[id], &mut []), "poses"),
    ];
    for (result, field) in refusals {
        assert_eq!(result.unwrap_err().field(), Some(field));
    }
}
