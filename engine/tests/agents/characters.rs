//! Agents and characters. A character goes first, and agents keep out of it.

use crate::measure::*;

#[test]
fn it_goes_around_a_character_who_stands_or_comes_head_on() {
    for (walk, radius, speed) in [(0.0, 0.3, 1.4), (-1.0, 0.3, 1.4), (-4.0, 0.2, 3.0)] {
        let mut world = plaza(Rules::default());
        let def = CharacterDef::default().at([2, 0, 0]).walk([walk, 0.0]);
        let character = world.add_character(def).unwrap();
        let agent = world.join(person([-2.0, 0.0]).radius(radius).speed(speed).goal([5, 0]));
        while !world.all_arrived() {
            world.run(1);
            let (feet, case) = (world.feet(agent), format!("{walk} at {}", world.frame()));
            assert!(apart(feet, world.at(character)) > radius + 0.3 - 5e-3, "{case}: {feet:?}");
            assert!(feet[1] == 0.0 && feet[0] > -2.5 && world.frame() < 480, "{case}: {feet:?}");
        }
    }
}

#[test]
fn a_standing_crowd_parts_for_a_character() {
    for speed in [1.0, 5.0] {
        let mut world = plaza(Rules::default());
        let spot = |index: usize| [(index % 8) as f64 * 0.8, (index / 8) as f64 * 0.8];
        let agents: Vec<_> = (0..64).map(|index| world.join(person(spot(index)))).collect();
        let def = CharacterDef::default().at([-2.0, 0.0, 2.4]).walk([speed, 0.0]);
        let character = world.add_character(def).unwrap();
        for _ in 0..(15.0 / speed * 60.0) as usize {
            world.skip(1);
            for feet in agents.iter().map(|&agent| world.feet(agent)) {
                assert!(apart(feet, world.at(character)) > 0.595 && feet[1] == 0.0, "{feet:?}");
            }
            assert!(world.overlap() < 0.03 * speed + 0.02, "{speed}: {}", world.overlap());
        }
        assert_near(world.at(character)[0], 13.0, 0.01);
        // It has left them all behind, and none in another.
        assert!(agents.iter().all(|&agent| world.feet(agent)[0] < 11.0), "{speed}");
        world.skip(60);
        assert!(world.overlap() < 1e-3, "{speed}: {}", world.overlap());
    }
}
