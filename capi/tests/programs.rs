//! Compiles C programs against both libraries, and makes the same calls in Rust.
#![cfg(target_os = "linux")]

use std::path::Path;
use std::process::Command;

use isostep::*;

/// What a program prints, which is the same with the static and the shared library.
fn run(source: &str) -> String {
    let test = std::env::current_exe().unwrap();
    let outputs = ["libisostep_c.a", "libisostep_c.so"].map(|library| {
        let name = format!("{}-{library}.out", source.replace('/', "-"));
        let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
        let mut compiler = Command::new("cc");
        compiler.args([
            "-std=c99",
            "-pedantic",
            "-Wall",
            "-Wextra",
            "-Werror",
            "-Iinclude",
            source,
        ]);
        compiler.arg(test.with_file_name(library)).args(["-lpthread", "-ldl", "-lm", "-o"]);
        assert!(compiler.arg(&program).status().unwrap().success());
        let output = Command::new(program).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap()
    });
    assert_eq!(outputs[0], outputs[1]);
    outputs[0].clone()
}

const CORNERS: [[i32; 3]; 4] = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]];

#[test]
fn the_example_reaches_the_hash_of_rust() -> Result<(), Error> {
    let mut world = World::new(Rules::default())?;
    let mut put = |body: BodyDef, shape| {
        world.add_body(body).and_then(|id| world.add_shape(id, shape)).map(ShapeId::body)
    };
    let ground = put(BodyDef::fixed().at([0, -1, 0]), ShapeDef::cuboid([50, 1, 50]))?;
    for level in 0..5 {
        put(BodyDef::dynamic().at([0.0, 0.5 + f64::from(level), 0.0]), ShapeDef::cuboid([0.5; 3]))?;
    }
    put(BodyDef::dynamic().at([0, 8, 0]), ShapeDef::hull(&Hull::new(CORNERS)?))?;
    let arm = put(BodyDef::dynamic().at([6, 1, 0]), ShapeDef::cuboid([2.0, 0.25, 0.25]))?;
    world.add_joint(JointDef::hinge(ground, arm).motor(Motor::velocity(1, 10_000)))?;
    world.add_character(CharacterDef::default().at([-3, 0, 0]).walk([2, 0]))?;
    for lane in 0..20 {
        world.add_agent(AgentDef::default().at([lane, 0, 10]).goal([lane, 12]))?;
    }
    (0..180).try_for_each(|_| world.step())?;
    let expected = format!("20 arrived, body {arm} is 8.75 m down, hash {}\n", world.hash());
    assert_eq!(run("examples/yard.c"), expected);
    Ok(())
}

#[test]
fn every_function_and_field_does_what_rust_does() -> Result<(), Error> {
    let mut expected = String::new();
    let mut part = |world: &mut World, frames| {
        (0..frames).for_each(|_| world.step().unwrap());
        expected += &format!("{}\n", world.hash());
    };
    let rules = Rules::default().gravity([0, -5, 0]).hz(50).substeps(6).collision_passes(2);
    let rules =
        rules.particle_steps(3).contact_hz(20).contact_damping(7).push_speed(4).margin(0.03);
    let rules = rules.reuse_distance(0.04).exact_joints(9).sleep_speed(0.06).sleep_time(0.7);
    let rules = rules.max_speed(300).max_angular_speed(200).sleep(false);
    let world = &mut World::new(rules.restitution_combine(Combine::Min))?;
    part(world, 0);
    world.set_rules(Rules::default())?;
    part(world, 0);

    let (body, filter) = (BodyId::new(7), Filter::default().layers(3).mask(5).group(7));
    let def = BodyDef::dynamic().id(body).at([1, 2, 3]).rotation([0, 1, 0, 1]).velocity([0, 5, 6]);
    let def = def.angular_velocity([7, 0, 9]).linear_damping(0.1).angular_damping(0.2);
    let def = def.gravity_scale(0.3).mass(MassDef::default().mass(4)).lock_translation(Axes::X);
    world.add_body(def.lock_rotation(Axes::Y).gyroscopic(false).ccd(true))?;
    for shape in [
        ShapeDef::sphere(0.4),
        ShapeDef::capsule(0.5, 0.4),
        ShapeDef::cuboid([0.1, 0.2, 0.3]),
        ShapeDef::cylinder(0.5, 0.4),
        ShapeDef::cone(0.5, 0.4),
    ] {
        let shape = shape.at([0, 1, 0]).rotation([1, 0, 0, 2]).density(50).friction(0.2);
        world.add_shape(body, shape.static_friction(0.3).restitution(0.4).filter(filter))?;
    }
    part(world, 1);
    world.set_locks(body, Axes::NONE, Axes::Z)?;
    world.set_mass(body, MassDef::default())?;
    world.set_position(body, [4, 5, 6])?;
    world.set_rotation(body, [1, 2, 3, 4])?;
    world.set_velocity(body, [1, 0, 2])?;
    world.set_angular_velocity(body, [2, 1, 0])?;
    world.set_damping(body, 1, 2)?;
    world.set_gravity_scale(body, 2)?;
    world.apply_force(body, [10, 0, 0])?;
    world.apply_force_at(body, [0, 20, 0], [1, 1, 1])?;
    world.apply_torque(body, [0, 30, 0])?;
    world.apply_impulse(body, [0, 0, 40])?;
    world.apply_impulse_at(body, [5, 0, 0], [2, 2, 2])?;
    world.apply_angular_impulse(body, [6, 0, 0])?;
    world.remove_shape(ShapeId::new(body, 1))?;
    world.set_filter(ShapeId::new(body, 2), Filter::default().mask(2).group(3))?;
    world.set_shape(ShapeId::new(body, 0), ShapeDef::sphere(2).sensor(true))?;
    part(world, 1);

    let level = world.add_body(BodyDef::fixed())?;
    let mesh = Mesh::new(CORNERS, [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]])?;
    let heights = (0..6).map(|index| (index < 5).then_some(0));
    let shapes = [
        ShapeDef::height_field(&HeightField::with_holes(3, heights, [20, 21])?),
        ShapeDef::hull(&Hull::new(CORNERS)?),
        ShapeDef::mesh(&mesh),
        ShapeDef::cluster(&Cluster::new(CORNERS, 0.25)?),
        ShapeDef::sdf(&Sdf::from_mesh(&mesh, 0.125)?),
    ];
    for (index, shape) in (0..).zip(shapes) {
        world.add_shape(level, shape.at([0, 20 * index, 0]))?;
    }
    part(world, 1);

    let motor = Motor::position(0.5, 10).max_speed(3).compliance(0.01).damping(0.2);
    let def =
        JointDef::ball(level, body).id(JointId::new(5)).anchor_a([1, 2, 3]).anchor_b([3, 2, 1]);
    let def = def.axis([1, 0, 0]).limits(-1, 2).swing_limit(1.5).compliance(1e-3).damping(2);
    let def = def.angular_compliance(3e-3).angular_damping(4).break_force(5e9).break_torque(6e9);
    let ball = world.add_joint(def.motor(motor).collide(true))?;
    part(world, 1);
    world.set_motor(ball, Some(Motor::velocity(1, 2)))?;
    let rod = world.add_joint(JointDef::distance(level, body).length(3))?;
    world.add_joint(JointDef::hinge(level, body))?;
    world.add_joint(JointDef::slider(level, body))?;
    let weld = world.add_joint(JointDef::fixed(level, body))?;
    part(world, 1);
    world.set_joint(weld, JointDef::fixed(level, body).break_force(1e-3))?;
    world.remove_joint(rod)?;
    part(world, 1);
    world.remove_body(body)?;

    let def = CharacterDef::default().id(BodyId::new(20)).at([2, 0, 2]).walk([1, 0]).radius(0.4);
    let def = def.height(1.7).max_slope(0.6).step_height(0.2).snap_distance(0.1).skin(0.01);
    let hero = world.add_character(def.mass(70).strength(900).filter(filter))?;
    let def = AgentDef::default().at([8, 0, 8]).radius(0.35).height(1.6).step_height(0.25).speed(2);
    let walker = world.add_agent(def.mass(60).filter(filter).goal([9, 9]).via([[9, 8]]))?;
    let runner = world.add_agent(AgentDef::default().at([15, 0, 2]))?;
    world.set_preferred_velocities(&[runner], &[[0.0, 1.5]])?;
    part(world, 120);
    world.set_agent_speed(walker, 3)?;
    world.set_walk(hero, [0, 6])?;
    world.jump(hero, 2)?;
    part(world, 1);
    part(world, 5);

    expected += &format!("{} {SIMULATION_VERSION}\n", env!("CARGO_PKG_VERSION"));
    assert_eq!(run("tests/calls.c"), expected);
    Ok(())
}
