//! Bad input is refused by name and changes nothing, and extreme input stays sound.

use crate::measure::*;

#[test]
fn a_bad_description_is_refused() {
    let (mut world, def) = (plaza(Rules::default()), AgentDef::default);
    let before = world.hash();
    for (field, def) in [
        ("id", def().id(BodyId::new(0))),
        ("position", def().at([f64::NAN, 0.0, 0.0])),
        ("radius", def().radius(0)),
        ("radius", def().radius(10.1)),
        ("height", def().height(-1)),
        ("step_height", def().step_height(0.91)),
        ("speed", def().speed(f64::INFINITY)),
        ("mass", def().mass(0)),
        ("goal", def().goal([1e10, 0.0])),
        ("via", def().via([[0, 0]])),
        ("via", def().goal([0, 0]).via([[0.0, f64::NAN]])),
        ("via", def().goal([0, 0]).via(vec![[0, 0]; 65_536])),
    ] {
        assert_eq!(world.add_agent(def).unwrap_err().field(), Some(field));
        assert_eq!(world.hash(), before);
    }
}

#[test]
fn a_bad_change_is_refused_whole() {
    let mut world = plaza(Rules::default());
    let agent = world.join(person([0.0, 0.0]).goal([4, 4]));
    let before = world.hash();
    const NONE: BodyId = BodyId::new(77);
    let changes: [(&str, Change); 10] = [
        ("agent", |world, _| world.set_goal(NONE, [0, 0])),
        ("goal", |world, id| world.set_goal(id, [f64::NAN, 0.0])),
        ("speed", |world, id| world.set_agent_speed(id, 101)),
        ("position", |world, id| world.set_position(id, [9e9, 0.0, 0.0])),
        ("velocity", |world, id| world.set_velocity(id, [3000, 0, 0])),
        ("impulse", |world, id| world.apply_impulse(id, [1.0, 1e9, 0.0])),
        ("velocities", |world, id| world.set_preferred_velocities(&[id], &[[1, 0]; 2])),
        ("velocities", |world, id| world.set_preferred_velocities(&[id, id], &[[1, 0], [0, 101]])),
        ("agent", |world, id| world.set_preferred_velocities(&[id, NONE], &[[1, 0]; 2])),
        ("positions", |world, id| world.read_agent_positions(&[id], &mut [])),
    ];
    for (field, change) in changes {
        assert_eq!(change(&mut world, agent).unwrap_err().field(), Some(field));
        assert_eq!(world.hash(), before);
    }
}

#[test]
fn the_ends_of_every_range_step_soundly() {
    for (hz, gravity) in [(1, -1e4), (10_000, -9.81), (60, 1e4), (60, 0.0)] {
        let mut world = plaza(Rules::default().hz(hz).gravity([0.0, gravity, 0.0]).max_speed(2000));
        let spinning = BodyDef::kinematic().angular_velocity([0, 400, 0]).velocity([0, 0, 3]);
        world.put(spinning, ShapeDef::cuboid([30.0, 0.1, 3.0]));
        world.put(BodyDef::dynamic().at([0.5, 0.3, 0.0]), ShapeDef::sphere(0.01).density(0.01));
        world.put(BodyDef::fixed().at([-9, 0, -9]), field(9, 3.0, |x, z| (x * z).sin()));
        for index in 0..32 {
            let pick =
                |bit: u32, low: f64, high: f64| if index >> bit & 1 == 1 { high } else { low };
            let def = person([pick(0, 0.0, 0.2), 0.0]).radius(pick(0, 0.01, 10.0));
            let def = def
                .height(pick(1, 0.01, 100.0))
                .speed(pick(2, 0.0, 100.0))
                .mass(pick(3, 0.001, 1e6));
            let agent = world.join(def.goal([pick(4, -8e9, 0.0), pick(3, 0.0, 8e9)]));
            world.set_velocity(agent, [pick(4, 0.0, 2047.0), pick(2, 0.0, -2047.0), 0.0]).unwrap();
        }
        world.join(AgentDef::default().at([8e9, 8e9, -8e9]).goal([-8e9, 8e9]));
        world.run(40);
    }
}
