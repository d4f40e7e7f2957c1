//! Random calls of every kind that changes a world. They suit it, but may still be refused.

use isostep::math::Random;

use crate::definitions::{self as random, Stock};
use crate::dice::Dice;
use crate::support::*;

/// The invariants are checked by brute force, so a world stops growing here.
const MOST_THINGS: usize = 80;

/// Rules and a floor.
pub fn level(dice: &mut Dice, _: &Stock, _: &World) -> Vec<Command> {
    let (floor, at) = (BodyId::new(1), dice.in_world([0.0; 3]));
    vec![
        Command::set_rules(random::rules(dice)),
        Command::add_body(BodyDef::fixed().id(floor).at(at)),
        Command::add_shape(floor, random::ground(dice)),
    ]
}

/// One of these, or at times any id, which may be of another kind or long gone.
fn among(dice: &mut Dice, ids: &[BodyId]) -> BodyId {
    if dice.is_hostile() || dice.one_in(30) {
        BodyId::new(dice.below(200).into())
    } else {
        dice.pick(ids)
    }
}

fn particle(dice: &mut Dice, world: &World) -> ParticleId {
    let set = among(dice, &world.particle_set_ids());
    let ids: Vec<_> = world.particle_set(set).iter().flat_map(ParticleSet::ids).collect();
    ids.get(dice.below(ids.len() as u32 + 1) as usize).copied().unwrap_or(ParticleId::new(set, 0))
}

/// Something new. Its id is drawn, so that ids come in any order and are used again.
pub fn addition(dice: &mut Dice, stock: &Stock, world: &World) -> Vec<Command> {
    let (id, bodies) = (BodyId::new(2 + u64::from(dice.below(198))), world.body_ids());
    if bodies.len() + world.agent_count() + world.particle_set_ids().len() > MOST_THINGS {
        return vec![Command::remove_body(among(dice, &bodies))];
    }
    vec![match dice.below(20) {
        0..9 => {
            let mut commands = vec![Command::add_body(random::body(dice).id(id))];
            let shapes = dice.pick(&[0, 1, 1, 1, 1, 1, 2, 4]);
            commands
                .extend((0..shapes).map(|_| Command::add_shape(id, random::shape(dice, stock))));
            return commands;
        }
        9..13 => {
            let ends = [(); 2].map(|()| among(dice, &bodies));
            Command::add_joint(random::joint(dice, ends))
        }
        13 => Command::add_particle_set(random::particle_set(dice)),
        14 => Command::add_particle(among(dice, &world.particle_set_ids()), random::particle(dice)),
        15 if dice.flip() => Command::join_particles(
            particle(dice, world),
            particle(dice, world),
            random::link(dice),
        ),
        15 => {
            let link = random::link(dice).anchor(dice.vector::<3>(0.5));
            Command::attach_particle(particle(dice, world), among(dice, &bodies), link)
        }
        16 => Command::add_character(random::character(dice).id(id)),
        17 | 18 => Command::add_agent(random::agent(dice)),
        _ => Command::add_body(random::body(dice)),
    }]
}

pub fn any(dice: &mut Dice, stock: &Stock, world: &World) -> Vec<Command> {
    vec![match dice.below(40) {
        0..10 => return addition(dice, stock, world),
        10..22 => on_body(dice, world),
        22..27 => on_shape(dice, stock, world),
        27..30 => on_joint(dice, world),
        30..34 => on_particles(dice, world),
        34..38 => on_walker(dice, world),
        38 => Command::set_rules(random::rules(dice)),
        _ if dice.flip() => Command::set_random(Random::new(dice.below(9).into())),
        _ => Command::merge(&visitor(dice, stock, world)),
    }]
}

/// A small world under the same rules that has run for a while.
fn visitor(dice: &mut Dice, stock: &Stock, host: &World) -> World {
    let mut world = world(host.rules());
    for _ in 0..dice.below(8) {
        addition(dice, stock, &world).iter().for_each(|command| _ = world.apply(command));
        world.step().unwrap();
    }
    world
}

fn on_body(dice: &mut Dice, world: &World) -> Command {
    let ids = if dice.one_in(6) { world.agent_ids() } else { world.body_ids() };
    let (body, push, speed) =
        (among(dice, &ids), dice.vector::<3>(2e3), dice.pick(&[0.0, 3.0, 3.0, 300.0]));
    match dice.below(22) {
        0 => Command::set_velocity(body, dice.vector::<3>(speed)),
        1 => Command::set_angular_velocity(body, dice.vector::<3>(speed)),
        2 => Command::set_position(body, dice.place()),
        3 => Command::set_rotation(body, dice.rotation()),
        4 => Command::apply_force(body, push),
        5 => Command::apply_force_at(body, push, dice.place()),
        6 => Command::apply_torque(body, push),
        7 => Command::apply_impulse(body, push),
        8 => Command::apply_impulse_at(body, push, dice.place()),
        9 => Command::apply_angular_impulse(body, push),
        10 => Command::wake(body),
        11 => Command::set_kind(body, random::kind(dice)),
        12 => Command::set_mass(body, random::mass(dice)),
        13 => Command::set_locks(body, random::axes(dice), random::axes(dice)),
        14 => Command::set_damping(body, dice.number(0.0, 4.0), dice.number(0.0, 4.0)),
        15 => Command::set_gravity_scale(body, dice.number(-1.0, 3.0)),
        16 => Command::set_gyroscopic(body, dice.flip()),
        17 => Command::set_ccd(body, dice.flip()),
        18 => Command::set_user_data(body, dice.below(9).into()),
        19 => Command::steer(body, dice.vector::<2>(speed)),
        _ => Command::remove_body(body),
    }
}

fn on_shape(dice: &mut Dice, stock: &Stock, world: &World) -> Command {
    let body = among(dice, &world.body_ids());
    let shapes: Vec<_> = world.body(body).iter().flat_map(Body::shapes).collect();
    let shape = dice.pick(&shapes);
    match dice.below(9) {
        0 => Command::add_shape(body, random::shape(dice, stock)),
        1 => Command::set_shape(shape, random::shape(dice, stock)),
        2 => Command::set_shape(shape, world.shape(shape).unwrap_or(cube())),
        3 => Command::remove_shape(shape),
        4 => Command::set_half_extents(shape, [(); 3].map(|()| dice.number(0.1, 0.9))),
        5 => Command::set_local_position(shape, dice.vector::<3>(0.6)),
        6 => Command::set_local_rotation(shape, dice.rotation()),
        7 => Command::set_material(
            shape,
            Material::new(dice.number(0.0, 2.0), dice.number(0.0, 1.0)),
        ),
        _ => Command::set_filter(shape, random::filter(dice)),
    }
}

fn on_joint(dice: &mut Dice, world: &World) -> Command {
    let joint = dice.pick(&world.joint_ids());
    let Ok(found) = world.joint(joint) else { return Command::remove_joint(joint) };
    match dice.below(4) {
        0 => Command::set_joint(joint, random::joint(dice, found.bodies())),
        1 => Command::set_joint(joint, found.def()),
        2 => Command::set_motor(joint, dice.flip().then(|| random::motor(dice))),
        _ => Command::remove_joint(joint),
    }
}

fn on_particles(dice: &mut Dice, world: &World) -> Command {
    let ([first, second], set) =
        ([(); 2].map(|()| particle(dice, world)), among(dice, &world.particle_set_ids()));
    match dice.below(9) {
        0 => Command::set_particle_position(first, dice.place()),
        1 => Command::set_particle_velocity(first, dice.vector::<3>(20.0)),
        2 => Command::set_particle_mass(first, dice.number(0.0, 2.0)),
        3 => Command::part_particles(first, second),
        4 => Command::detach_particle(first, among(dice, &world.body_ids())),
        5 if dice.flip() => Command::set_wind(set, dice.vector::<3>(10.0)),
        5 => Command::remove_air(set),
        6 => Command::remove_particles([first, second]),
        7 => Command::wake(set),
        _ => Command::remove_particle_set(set),
    }
}

fn on_walker(dice: &mut Dice, world: &World) -> Command {
    let (character, agent) = (among(dice, &world.character_ids()), among(dice, &world.agent_ids()));
    match dice.below(6) {
        0 => Command::set_walk(character, dice.vector::<2>(6.0)),
        1 => Command::jump(character, dice.number(0.0, 8.0)),
        2 => Command::set_goal(agent, dice.goal()),
        3 => Command::set_goal_via(agent, dice.goal(), [dice.goal(), dice.goal()]),
        4 => Command::set_agent_speed(agent, dice.number(0.0, 6.0)),
        _ => Command::set_preferred_velocities(&[agent], &[dice.vector::<2>(3.0)]),
    }
}
