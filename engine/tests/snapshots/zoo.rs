//! A small world with some of everything, and random calls to make on it.

use isostep::math::Random;

use crate::support::*;

pub fn octahedron() -> Mesh {
    let vertices = [[4, 0, 0], [-4, 0, 0], [0, 4, 0], [0, -4, 0], [0, 0, 4], [0, 0, -4]];
    let faces =
        [[0, 2, 4], [2, 1, 4], [1, 3, 4], [3, 0, 4], [2, 0, 5], [1, 2, 5], [3, 1, 5], [0, 3, 5]];
    Mesh::new(vertices.map(|vertex| vertex.map(|part| f64::from(part) / 10.0)), faces).unwrap()
}

pub fn wedge() -> Hull {
    Hull::new([[0.0, 0.0, 0.0], [0.8, 0.0, 0.0], [0.0, 0.6, 0.0], [0.0, 0.0, 0.7]]).unwrap()
}

/// A square of `cells` by `cells` around the origin, at y = 0.
pub fn flat_mesh(half: f64, cells: u32) -> Mesh {
    let place = |index: u32| half * (2.0 * f64::from(index) / f64::from(cells) - 1.0);
    let vertices = (0..=cells).flat_map(|k| (0..=cells).map(move |i| [place(i), 0.0, place(k)]));
    let corners = (0..cells).flat_map(|k| (0..cells).map(move |i| i + k * (cells + 1)));
    let halves = |at: u32| [[at, at + cells + 1, at + 1], [at + 1, at + cells + 1, at + cells + 2]];
    Mesh::new(vertices, corners.flat_map(halves)).unwrap()
}

pub fn zoo() -> World {
    let mut world = world(Rules::default().sleep_time(0.1).sleep_speed(0.2));
    world.floor(ShapeDef::cuboid([30, 1, 30]));
    let heights = (0..25).map(|index| (index != 0).then_some(0.1 + f64::from(index % 3) * 0.2));
    let field = HeightField::with_holes(5, heights, [1, 1]).unwrap();
    world.put(BodyDef::fixed().at([2, 0, 2]), ShapeDef::height_field(&field));
    world.put(BodyDef::fixed().at([-4.0, 0.2, 4.0]), ShapeDef::mesh(&flat_mesh(2.0, 3)));
    world.put(BodyDef::fixed().at([0, 1, 0]), ShapeDef::cuboid([3, 1, 3]).sensor(true));
    let platform = BodyDef::kinematic().at([-4.0, 0.3, -4.0]).angular_velocity([0.0, 0.3, 0.0]);
    world.put(platform, ShapeDef::cuboid([1.5, 0.2, 1.5]));

    let cluster = Cluster::new([[0.0, 0.0, 0.0], [0.3, 0.0, 0.0], [0.0, 0.0, 0.3]], 0.2).unwrap();
    let ball = (0..125)
        .map(|i| length([i % 5, i / 5 % 5, i / 25].map(|at| f64::from(at - 2) * 0.2)) - 0.3);
    let shapes = [
        cube(),
        ShapeDef::sphere(0.4).restitution(0.4),
        ShapeDef::capsule(0.3, 0.25).at([0.1, 0.0, 0.0]),
        ShapeDef::cylinder(0.3, 0.4).friction(0.3).static_friction(0.8),
        ShapeDef::cone(0.4, 0.4),
        ShapeDef::hull(&wedge()),
        ShapeDef::cluster(&cluster),
        ShapeDef::sdf(&Sdf::from_mesh(&octahedron(), 0.1).unwrap()),
        ShapeDef::sdf(&Sdf::from_samples([5; 3], 0.2, ball).unwrap()),
    ];
    let spots = [[0, 0], [4, 4], [-4, 4], [-4, -4], [4, -4]];
    let mut bodies = Vec::new();
    for (index, shape) in shapes.iter().cycle().take(15).enumerate() {
        let ([x, z], level) = (spots[index % 5].map(f64::from), (index / 5) as f64);
        bodies.push(
            world
                .put(BodyDef::dynamic().at([x + 0.1 * level, 1.2 + 1.1 * level, z]), shape.clone()),
        );
    }

    let post = world.add_body(BodyDef::fixed().at([8, 3, 0])).unwrap();
    let links: Vec<BodyId> = (1..=5)
        .map(|link| {
            world.put(
                BodyDef::dynamic().at([8.0, 3.0, f64::from(link) * 0.6]),
                ShapeDef::sphere(0.2),
            )
        })
        .collect();
    let joints = [
        JointDef::hinge(post, links[0]).axis([1, 0, 0]).motor(Motor::velocity(0, 50)),
        JointDef::ball(links[0], links[1]).swing_limit(1),
        JointDef::distance(links[1], links[2]).compliance(1e-4).damping(100),
        JointDef::slider(links[2], links[3]).limits(-0.1, 0.1),
        JointDef::fixed(links[3], links[4]).break_force(900),
    ];
    joints.into_iter().for_each(|joint| _ = world.add_joint(joint).unwrap());

    let rug =
        ParticleSetDef::cloth([-9.0, 0.05, 0.0], [1, 0, 0], [0, 0, 1], [4, 4]).queryable(true);
    let rug = world.add_particle_set(rug.linear_damping(2)).unwrap();
    let rope = ParticleSetDef::rope((0..5).map(|i| [8.0 + f64::from(i) * 0.2, 3.0, 0.0]));
    let rope = world.add_particle_set(rope.wind([1, 0, 0])).unwrap();
    world.attach_particle(ParticleId::new(rope, 0), post, LinkDef::default()).unwrap();
    let sand = world.add_particle_set(ParticleSetDef::loose().radius(0.05)).unwrap();
    let grain = world.add_particle(sand, ParticleDef::at([-9.0, 0.3, -0.5])).unwrap();
    world.join_particles(ParticleId::new(rug, 0), grain, LinkDef::default().slack(true)).unwrap();
    for (feet, walk) in [([-4.5, 0.6, -3.0], [0.0, 0.0]), ([-3.0, 0.0, 0.2], [0.5, 0.0])] {
        world.add_character(CharacterDef::default().at(feet).walk(walk)).unwrap();
    }
    // They ride the platform, cross the height field, and meet each other among the bodies.
    let agents = [
        AgentDef::default().at([-3.2, 0.6, -4.8]),
        AgentDef::default().at([1.5, 0.0, 3.0]).goal([5, 3]),
        AgentDef::default().at([-1.2, 0.0, -0.6]).goal([2, -1]).via([[0.0, -0.8]]).speed(2),
        AgentDef::default().at([1.4, 0.0, -0.9]).goal([0.5, -0.9]).radius(0.2).height(1),
    ];
    agents.into_iter().for_each(|agent| _ = world.add_agent(agent).unwrap());
    world
}

/// A call that suits the world, though it may still be refused.
pub fn random_command(world: &World, random: &mut Random) -> Command {
    let mut pick = |len: usize| random.below(len.max(1) as u32) as usize;
    let mut of = |ids: Vec<BodyId>| ids.get(pick(ids.len())).copied().unwrap_or_default();
    // The floor stays, and ids that were removed come up again.
    let mut others = world.body_ids();
    others.retain(|id| id.get() > 1);
    let (body, other, set) = (of(others), of(world.body_ids()), of(world.particle_set_ids()));
    let (character, agent) = (of(world.character_ids()), of(world.agent_ids()));
    let joint = world.joint_ids().get(pick(world.joint_count())).copied().unwrap_or_default();
    let shape = world.body(body).ok().and_then(|body| body.shapes().last()).unwrap_or_default();
    let (particle, reused) = (ParticleId::new(set, pick(4) as u32), BodyId::new(pick(30) as u64));
    let kind =
        [BodyKind::Dynamic, BodyKind::Dynamic, BodyKind::Kinematic, BodyKind::Static][pick(4)];
    let (choice, flag) = (pick(52), pick(2) == 0);
    let vector = [(); 3].map(|()| (pick(200) as f64 - 100.0) / 50.0);
    let place = [vector[0] * 2.0, 3.0 + vector[1], vector[2] * 2.0];
    match choice {
        0 => Command::set_velocity(body, vector),
        1 => Command::set_angular_velocity(body, vector),
        2 => Command::set_position(body, place),
        3 => Command::set_rotation(body, [vector[0], vector[1], vector[2], 1.0]),
        4 => Command::apply_force_at(body, vector.map(|part| part * 1e3), place),
        5 => Command::apply_impulse(body, vector.map(|part| part * 100.0)),
        6 | 7 => Command::add_body(BodyDef::new(kind).at(place).id(reused)),
        8 | 9 => Command::remove_body(body),
        10 => Command::wake(body),
        11 => Command::set_kind(body, kind),
        12 => Command::set_mass(
            body,
            MassDef::default().mass(80).center([0.0, vector[0] / 10.0, 0.0]),
        ),
        13 => Command::set_locks(body, Axes::NONE, if flag { Axes::ALL } else { Axes::Y }),
        14 => Command::set_damping(body, 0.5, 2),
        15 => Command::set_ccd(body, flag),
        16 | 17 => {
            Command::add_shape(body, ShapeDef::sphere(0.3).at(vector.map(|part| part / 4.0)))
        }
        18 => Command::add_shape(body, ShapeDef::hull(&wedge()).sensor(flag)),
        19 => Command::set_shape(shape, ShapeDef::cuboid([0.3, 0.2, 0.4]).sensor(flag)),
        20 => Command::remove_shape(shape),
        21 => Command::set_material(shape, Material::new(0.1, 0.5)),
        22 => Command::set_filter(shape, Filter::default().group(u32::from(flag))),
        23 => Command::add_joint(JointDef::distance(other, body).compliance(1e-3).collide(flag)),
        24 => Command::remove_joint(joint),
        25 => Command::set_motor(joint, Some(Motor::position(vector[0] / 20.0, 100))),
        26 => Command::add_particle(set, ParticleDef::at(place).radius(0.05)),
        27 => Command::remove_particles([particle]),
        28 => Command::set_particle_velocity(particle, vector),
        29 => Command::attach_particle(
            particle,
            body,
            LinkDef::default().anchor([0, 0, 0]).slack(true),
        ),
        30 if flag => Command::set_wind(set, vector),
        30 => Command::remove_air(set),
        31 if flag => Command::remove_particle_set(set),
        31 => Command::add_particle_set(
            ParticleSetDef::rope([place, [0.0, 3.0, 0.0]]).queryable(true),
        ),
        32 if flag => Command::set_rules(world.rules().substeps(6).collision_passes(2)),
        32 => Command::set_rules(world.rules().substeps(4).collision_passes(1)),
        33 => Command::set_random(Random::new(choice as u64 + world.frame())),
        34 => Command::set_particle_position(particle, place),
        35 => Command::add_character(CharacterDef::default().at(place)),
        36 => Command::set_walk(character, [vector[0], vector[2]]),
        37 => Command::jump(character, 3),
        38 => Command::add_agent(AgentDef::default().at(place).goal([vector[2], vector[0]])),
        39 => Command::set_goal(agent, [place[0], place[2]]),
        40 => Command::set_goal_via(agent, [0, 0], [[place[0], place[2]], [vector[1], 1.0]]),
        41 => Command::set_agent_speed(agent, 2.0 + vector[0]),
        42 => Command::set_preferred_velocities(&[agent], &[[vector[0], vector[2]]]),
        43 => Command::set_position(agent, place),
        44 if flag => Command::set_velocity(agent, vector),
        44 => Command::apply_impulse(agent, vector.map(|part| part * 100.0)),
        45 => Command::remove_body(agent),
        _ => Command::steer(body, [vector[0], vector[2]]),
    }
}

/// The calls of a frame, which come in bursts so that things can fall asleep between.
pub fn disturb(world: &mut World, seed: u64, mut after: impl FnMut(&World, &Command)) {
    let mut random = Random::for_frame(seed, world.frame());
    let calls = if world.frame() % 60 >= 45 { random.below(5) } else { 0 };
    for _ in 0..calls {
        let command = random_command(world, &mut random);
        if world.apply(&command).is_ok() {
            after(world, &command);
        }
    }
}

/// Disturbs and steps, and returns what a peer would compare.
pub fn play(world: &mut World, seed: u64, frames: usize) -> Vec<(StateHash, Vec<Event>)> {
    let frame = |_| {
        disturb(world, seed, |_, _| ());
        world.step().unwrap();
        (world.hash(), world.events().to_vec())
    };
    (0..frames).map(frame).collect()
}

pub fn through_bytes(snapshot: &Snapshot) -> Snapshot {
    Snapshot::from_bytes(&snapshot.to_bytes()).unwrap()
}

/// Gives a snapshot's or a delta's bytes the length and checksum that they now need.
pub fn reseal(bytes: &mut Vec<u8>) {
    bytes.resize(bytes.len().max(32) - 8, 0);
    let len = bytes.len() as u64 - 24;
    bytes[16..24].copy_from_slice(&len.to_le_bytes());
    bytes.extend(xxhash_rust::xxh3::xxh3_64(bytes).to_le_bytes());
}

/// As if another simulation version had written it.
pub fn of_another_version(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes[12..16].copy_from_slice(&(SIMULATION_VERSION + 1).to_le_bytes());
    reseal(&mut bytes);
    bytes
}

pub fn scale(variable: &str, usual: u64) -> u64 {
    std::env::var(variable).map_or(usual, |count| count.parse().unwrap())
}
