//! One of every command, with a value of its own in each field. An entry is never changed.

use isostep::math::Random;

use crate::support::*;
use crate::zoo::{octahedron, wedge};

macro_rules! named {
    ($($name:ident($($argument:expr),*);)*) => {
        vec![$((stringify!($name), Command::$name($($argument),*))),*]
    };
}

fn all() -> Vec<(&'static str, Command)> {
    let (a, b, joint) = (BodyId::new(300), BodyId::new(1 << 40), JointId::new(5));
    let (shape, p, q) = (ShapeId::new(a, 2), ParticleId::new(a, 7), ParticleId::new(b, 9));
    let (u, v, turn) = ([1.5, -2.0, 0.1], [4, 5, -6], [0.5, -0.1, 0.7, 0.5]);
    let filter = Filter::default().layers(3).mask(12).group(5);
    let mass = MassDef::default().mass(2).center(u).inertia([3, 4, 5]).inertia_rotation(turn);
    let body = BodyDef::kinematic().id(a).at(u).rotation(turn).velocity(v).mass(mass.clone());
    let body = body.angular_velocity([7, 8, 9]).lock_translation(Axes::X).lock_rotation(Axes::Z);
    let body = body.linear_damping(0.2).angular_damping(0.3).gravity_scale(4).ccd(true);
    let body = body.user_data(u64::MAX - 5);
    let hull = ShapeDef::hull(&wedge()).at(u).rotation(turn).density(3).friction(0.2);
    let hull = hull.static_friction(0.4).restitution(0.6).filter(filter).sensor(true);
    let motor = Motor::position(1, 2).max_speed(3).compliance(4).damping(5);
    let hinge = JointDef::hinge(a, b).id(joint).anchor_a(u).anchor_b(v).axis([0, 0, 1]);
    let hinge = hinge.limits(-1, 2).swing_limit(3).length(4).compliance(5).damping(6).motor(motor);
    let hinge = hinge.angular_compliance(7).angular_damping(8).break_force(9).break_torque(10);
    let cloth = ParticleSetDef::cloth(u, v, [0, 0, 2], [3, 4]).id(b).mass(5).radius(6).pinned([7]);
    let cloth = cloth.velocity([8, 9, 10]).compliance(11).shear_compliance(12).bend_compliance(13);
    let cloth = cloth.damping(14).linear_damping(15).gravity_scale(16).friction(17).filter(filter);
    let cloth = cloth.self_collision(false).wind([18, 19, 20]).drag(21).queryable(true);
    let link = LinkDef::default().anchor(u).length(2).compliance(3).damping(4).slack(true);
    let rules = Rules::default().gravity(u).hz(50).substeps(6).collision_passes(2).contact_hz(20);
    let rules = rules.contact_damping(7).push_speed(8).margin(0.03).reuse_distance(0.04);
    let rules = rules.restitution_combine(Combine::Min).exact_joints(9).particle_steps(10);
    let rules = rules.sleep(false).sleep_speed(11).sleep_time(12).max_speed(13);
    let character = CharacterDef::default().id(a).at(u).walk([1, 2]).radius(3).height(4);
    let character = character.max_slope(5).step_height(6).snap_distance(7).skin(8).mass(9);
    let agent = AgentDef::default().id(a).at(u).goal([1, 2]).via([[3, 4]]).radius(5).height(6);
    named! {
        set_velocity(a, u);
        set_angular_velocity(a, u);
        set_position(b, u);
        set_rotation(a, turn);
        apply_force(a, u);
        apply_force_at(a, u, v);
        apply_torque(a, u);
        apply_impulse(a, u);
        apply_impulse_at(a, u, v);
        apply_angular_impulse(a, u);
        add_body(body);
        remove_body(a);
        wake(a);
        set_kind(a, BodyKind::Static);
        set_mass(a, mass);
        set_locks(a, Axes::X, Axes::Y);
        set_damping(a, 1, 2);
        set_gravity_scale(a, 2);
        set_gyroscopic(a, true);
        set_ccd(a, true);
        set_user_data(a, 1 << 63);
        add_shape(a, hull);
        set_shape(shape, ShapeDef::mesh(&octahedron()));
        remove_shape(shape);
        set_half_extents(shape, u);
        set_local_position(shape, u);
        set_local_rotation(shape, turn);
        set_material(shape, Material::new(0.25, 0.75));
        set_filter(shape, filter);
        add_joint(hinge.collide(true));
        set_joint(joint, JointDef::slider(b, a));
        set_motor(joint, Some(Motor::velocity(1, 2)));
        remove_joint(joint);
        add_particle_set(cloth);
        remove_particle_set(a);
        add_particle(a, ParticleDef::at(u).velocity(v).mass(7).radius(8));
        remove_particles([p, q]);
        set_particle_position(p, u);
        set_particle_velocity(p, u);
        set_particle_mass(p, 3);
        join_particles(p, q, link);
        part_particles(p, q);
        attach_particle(p, b, LinkDef::default());
        detach_particle(p, b);
        set_wind(a, u);
        remove_air(a);
        set_rules(rules.max_angular_speed(14));
        steer(a, [1, 2]);
        set_random(Random::new(4));
        add_character(character.strength(10).filter(filter));
        jump(a, 3);
        set_walk(a, [1, 2]);
        add_agent(agent.step_height(7).speed(8).mass(9).filter(filter));
        set_agent_speed(a, 3);
        set_goal_via(a, [1, 2], [[3, 4], [5, 6]]);
        set_preferred_velocities(&[a, b], &[[1, 2], [3, 4]]);
    }
}

/// A merge holds a snapshot, whose bytes differ between simulation versions.
fn district() -> World {
    let mut district = world(Rules::default());
    district.put(BodyDef::dynamic().at([1, 2, 3]), cube());
    district
}

pub fn written() -> String {
    let line = |(name, command): (&str, Command)| {
        let hex: Vec<_> = command.to_bytes().iter().map(|byte| format!("{byte:02x}")).collect();
        format!("{name} {}\n", hex.concat())
    };
    all().into_iter().chain([("merge", Command::merge(&district()))]).map(line).collect()
}

/// Each stored command must mean what the same call means today.
pub fn check(text: &str) {
    let all = all();
    assert!(text.lines().count() >= 55);
    for (name, hex) in text.lines().map(|line| line.split_once(' ').unwrap()) {
        let byte = |at| u8::from_str_radix(&hex[at..at + 2], 16).unwrap();
        let bytes: Vec<u8> = (0..hex.len()).step_by(2).map(byte).collect();
        let stored = Command::from_bytes(&bytes).unwrap();
        if name == "merge" {
            let mut merged = world(Rules::default());
            merged.apply(&stored).unwrap();
            assert_eq!(merged.hash(), district().hash());
        } else {
            let (_, today) = all.iter().find(|entry| entry.0 == name).unwrap();
            assert_eq!(stored.to_bytes(), today.to_bytes(), "{name}");
        }
    }
}
