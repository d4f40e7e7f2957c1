//! Mass properties of bodies with several shapes, and their overrides.

use crate::support::*;

fn inertia(world: &World, body: BodyId) -> [V; 3] {
    world.body(body).unwrap().inertia().map(|row| row.map(|entry| entry.to_f64()))
}

#[test]
fn shapes_add_by_the_parallel_axis_theorem() {
    let mut world = world(weightless());
    let body = world.put(BodyDef::dynamic().at([10, 0, 0]), cube().density(3));
    let second = world.add_shape(body, cube().density(1).at([4, 4, 0])).unwrap();
    assert_eq!((world.mass(body), world.at(body)), (4.0, [10.0, 0.0, 0.0]));
    assert_eq!(world.body(body).unwrap().center_of_mass().to_f64(), [11.0, 1.0, 0.0]);
    let own = 4.0 / 6.0;
    let expected = [[own + 12.0, -12.0, 0.0], [-12.0, own + 12.0, 0.0], [0.0, 0.0, own + 24.0]];
    for (row, expected) in inertia(&world, body).into_iter().zip(expected) {
        assert!(length(sub(row, expected)) < 1e-4, "{row:?}");
    }
    world.remove_shape(second).unwrap();
    assert_eq!((world.mass(body), world.at(body)), (3.0, [10.0, 0.0, 0.0]));
    assert_near(inertia(&world, body)[0][0], 0.5, 1e-6);
}

#[test]
fn a_body_turns_about_its_centre_of_mass() {
    let mut world = world(weightless());
    let def = BodyDef::dynamic().angular_velocity([0.0, std::f64::consts::PI, 0.0]);
    let body = world.put(def, ShapeDef::sphere(0.5).at([2, 0, 0]));
    world.run(60);
    assert!(length(sub(world.at(body), [4.0, 0.0, 0.0])) < 1e-4);
}

#[test]
fn overrides_replace_only_what_they_name() {
    let mut world = world(weightless());
    let body = world.put(BodyDef::dynamic().mass(MassDef::default().mass(6)), cube().density(0));
    assert_eq!(world.mass(body), 6.0);
    assert_near(inertia(&world, body)[1][1], 1.0, 1e-6);

    let quarter = about([0.0, 0.0, 1.0], std::f64::consts::FRAC_PI_2);
    world.add_shape(body, cube()).unwrap();
    let mass = MassDef::default().center([0, -1, 0]).inertia([3, 2, 4]).inertia_rotation(quarter);
    world.set_mass(body, mass).unwrap();
    assert_eq!((world.mass(body), world.at(body)), (1000.0, [0.0; 3]));
    assert_eq!(world.body(body).unwrap().center_of_mass().to_f64(), [0.0, -1.0, 0.0]);
    world.apply_angular_impulse(body, [2, 6, 12]).unwrap();
    assert!(length(sub(world.spin(body), [1.0, 2.0, 3.0])) < 1e-5);
}

#[test]
fn a_low_centre_of_mass_rights_a_ball() {
    let mut world = world(awake());
    world.floor(slab());
    let def = BodyDef::dynamic()
        .at([0.0, 0.5, 0.0])
        .rotation(about([0.0, 0.0, 1.0], 1.2))
        .angular_damping(4);
    let toy =
        world.put(def.mass(MassDef::default().center([0.0, -0.3, 0.0])), ShapeDef::sphere(0.5));
    world.run(600);
    assert!(length(world.spin(toy)) < 1e-3);
    assert!(rotate(world.body(toy).unwrap().rotation().to_f64(), [0.0, 1.0, 0.0])[1] > 0.9999);
    assert_near(world.at(toy)[1], 0.5, 1e-3);
}

#[test]
fn a_table_of_five_shapes_stands_on_its_legs() {
    let mut world = world(Rules::default());
    world.floor(slab());
    let table = world.put(
        BodyDef::dynamic().at([0.0, 0.3, 0.0]),
        ShapeDef::cuboid([1.0, 0.05, 0.6]).at([0, 1, 0]),
    );
    for (x, z) in [(0.9, 0.5), (-0.9, 0.5), (0.9, -0.5), (-0.9, -0.5)] {
        world.add_shape(table, ShapeDef::capsule(0.45, 0.05).at([x, 0.5, z])).unwrap();
    }
    world.run(120);
    assert!(world.asleep(table));
    assert_near(world.at(table)[1], 0.0, 1e-3);
    assert!(rotate(world.body(table).unwrap().rotation().to_f64(), [0.0, 1.0, 0.0])[1] > 0.999_999);
}

#[test]
fn only_dynamic_bodies_have_mass() {
    let mut world = world(awake());
    let (floor, bare) = (world.floor(slab()), world.add_body(BodyDef::dynamic()).unwrap());
    assert_eq!((world.mass(floor), world.mass(bare)), (0.0, 1.0));
    world.run(60);
    assert_within(world.velocity(bare)[1], -G, 1e-4);
}
