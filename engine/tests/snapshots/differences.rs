//! What a diff says.

use crate::support::*;
use crate::zoo::*;

fn report(change: impl Fn(&mut World)) -> Diff {
    let mut world = zoo();
    world.run(3);
    let before = world.snapshot();
    change(&mut world);
    before.diff(&through_bytes(&world.snapshot()))
}

#[test]
fn one_flipped_bit_of_a_velocity_is_named_with_both_values() {
    let mut world = world(awake());
    let ball = world.put(BodyDef::dynamic().velocity([1, 0, 0]), cube());
    let before = world.snapshot();
    world.set_velocity(ball, [1.0 + 0.5_f64.powi(20), 0.0, 0.0]).unwrap();
    let diff = before.diff(&world.snapshot());
    let [only] = diff.differences() else { panic!("{diff}") };
    assert_eq!((only.subject(), only.body(), only.field()), ("body 1", Some(ball), "velocity"));
    assert_eq!(only.values(), ["[1, 0, 0]", "[1.0000009536743164, 0, 0]"]);
}

#[test]
fn each_kind_of_thing_is_named_in_its_own_terms() {
    let rope = zoo().particle_set_ids()[1];
    let agent = zoo().agent_ids()[1];
    type Edit<'a> = &'a dyn Fn(&mut World) -> Result<(), Error>;
    let cases: [(Edit, &str); 8] = [
        (&|world| world.set_rules(world.rules().hz(30)), "world hz: 60 and 30"),
        (&|world| world.set_gravity_scale(BodyId::new(6), 2), "body 6 gravity_scale: 1 and 2"),
        (&|world| world.remove_body(BodyId::new(7)), "body 7 exists: true and false"),
        (
            &|world| world.apply_force(BodyId::new(8), [0, 3, 0]),
            "body 8 force: [0, 0, 0] and [0, 3, 0]",
        ),
        (
            &|world| world.set_material(ShapeId::new(BodyId::new(1), 0), Material::new(0.25, 0)),
            "shape 0 of body 1 friction: 0.6 and 0.25",
        ),
        (
            &|world| world.set_motor(JointId::new(1), Some(Motor::velocity(2, 50))),
            "joint 1 goal: 0 and 2",
        ),
        (
            &|world| world.set_particle_velocity(ParticleId::new(rope, 3), [9, 0, 0]),
            &format!("set {rope} velocities[3]: ["),
        ),
        (
            &|world| world.set_goal(agent, [5.0, 3.5]),
            &format!("agent {agent} route[0]: [5, 3] and [5, 3.5]"),
        ),
    ];
    for (change, expected) in cases {
        let text = format!("{:.500}", report(|world| change(world).unwrap()));
        assert!(text.lines().any(|line| line.starts_with(expected)), "{expected}:\n{text}");
    }
    assert_eq!(report(|_| ()).to_string(), "no differences");
}

#[test]
fn a_long_diff_is_bounded_and_says_so() {
    let mut world = world(awake());
    (0..6000).for_each(|x| _ = world.add_body(BodyDef::dynamic().at([x, 0, 0])).unwrap());
    let before = world.snapshot();
    world.step().unwrap();
    let diff = before.diff(&world.snapshot());
    assert_eq!(diff.differences().len(), 10_000);
    assert!(diff.omitted() >= 1000 && diff.to_string().lines().count() == 21);
    assert!(
        diff.to_string()
            .starts_with("world frame: 0 and 1\nbody 1 position: [0, 0, 0] and [0, -0.00")
    );
}
