//! Bad input is refused by name, and changes nothing.

use crate::support::*;

#[test]
fn a_bad_description_is_refused_by_its_field() {
    let mut world = floored();
    let (before, def) = (world.hash(), CharacterDef::default);
    let mut cases = vec![
        ("id", def().id(BodyId::new(1))),
        ("id", def().id(BodyId::new(0))),
        ("height", def().radius(1)),
        ("radius", def().radius(0)),
        ("skin", def().skin(0)),
        ("max_slope", def().max_slope(45)),
        ("position", def().at([9e9, 0.0, 0.0])),
        ("walk", def().walk([0, 3000])),
    ];
    for bad in [f64::NAN, f64::INFINITY, -1e30] {
        cases.extend([
            ("position", def().at([0.0, bad, 0.0])),
            ("radius", def().radius(bad)),
            ("height", def().height(bad)),
            ("max_slope", def().max_slope(bad)),
            ("step_height", def().step_height(bad)),
            ("snap_distance", def().snap_distance(bad)),
            ("skin", def().skin(bad)),
            ("mass", def().mass(bad)),
            ("strength", def().strength(bad)),
            ("walk", def().walk([bad, 0.0])),
        ]);
    }
    for (field, def) in cases {
        assert_eq!(world.add_character(def.clone()).unwrap_err().field(), Some(field));
        if field != "id" {
            assert_eq!(CharacterController::new(def).unwrap_err().field(), Some(field));
        }
    }
    assert_eq!((world.hash(), world.body_count()), (before, 1));
}

#[test]
fn bad_commands_are_refused() {
    let mut world = floored();
    let (floor, hero, gone) =
        (BodyId::new(1), world.add(CharacterDef::default()), world.add(standing(5.0, 0.0, 0.0)));
    world.remove_body(gone).unwrap();
    world.run(1);
    let heir = world.add_body(BodyDef::kinematic().id(gone)).unwrap();
    let before = world.hash();
    for id in [floor, heir, BodyId::new(99)] {
        let unknown = Err(Error::UnknownCharacter(id));
        assert_eq!(
            (world.set_walk(id, [1, 0]), world.jump(id, 1)),
            (unknown.clone(), unknown.clone())
        );
        assert_eq!(world.character(id).map(drop), unknown);
    }
    for bad in [f64::NAN, -3000.0, 3000.0] {
        assert_eq!(world.set_walk(hero, [1.0, bad]).unwrap_err().field(), Some("walk"));
        assert_eq!(world.jump(hero, bad).unwrap_err().field(), Some("speed"));
    }
    assert_eq!(world.hash(), before);
}

#[test]
fn the_smallest_and_the_largest_characters_walk_and_stop_at_a_wall() {
    let def = || walking(v(3.0, 0.0, 0.0)).at([-12, 0, 0]);
    for (def, radius, skin) in [
        (def().radius(0.01).height(0.02).skin(0.001).step_height(0).max_slope(0), 0.01, 0.001),
        (def().radius(0.01).height(40).skin(0.25).step_height(40).max_slope(1.5534), 0.01, 0.25),
        (def().radius(10).height(20).step_height(40), 10.0, SKIN),
        (def().radius(10).height(40).skin(0.001), 10.0, 0.001),
        (def().radius(0.37).height(0.74), 0.37, SKIN),
    ] {
        let mut world = floored();
        world.block(v(1.0, 0.0, 0.0), v(1.0, 99.0, 99.0));
        let hero = world.add(def);
        world.run(300);
        assert!(world.grounded(hero), "{radius}");
        assert!(
            world.at(hero).distance(v(-radius - skin, skin, 0.0)) < 3e-4,
            "{radius}: {}",
            world.at(hero)
        );
        assert_near(world.character(hero).unwrap().radius().to_f64(), radius, 1e-6);
    }
}
