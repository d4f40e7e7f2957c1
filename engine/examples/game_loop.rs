//! Steps at 60 Hz under a renderer that runs at about 144, and draws between the steps.

use std::time::{Duration, Instant};

use isostep::{BodyDef, CharacterDef, Error, Rules, Runner, ShapeDef, Transform, World};

fn main() -> Result<(), Error> {
    let mut world = World::new(Rules::default())?;
    let floor = world.add_body(BodyDef::fixed().at([0, -1, 0]))?;
    world.add_shape(floor, ShapeDef::cuboid([50, 1, 50]))?;
    let hero = world.add_character(CharacterDef::default().walk([3, 0]))?;

    let (mut runner, mut last) = (Runner::new(&mut world), Instant::now());
    let (camera, mut transforms) = ([0, 2, 10], [Transform::default()]);
    while world.frame() < 60 {
        let now = Instant::now();
        let dropped = runner.add_time(now - std::mem::replace(&mut last, now));
        if !dropped.is_zero() {
            println!("too slow: {dropped:?} were skipped");
        }
        while runner.take_step(&world) {
            // Input belongs to a step, never to a drawn frame.
            if world.frame() == 10 {
                world.jump(hero, 3)?;
            }
            world.step()?;
        }

        let before = transforms[0].position[0];
        world.interpolate(&[hero], runner.blend(), camera, &mut transforms)?;
        println!("draw the hero at {:.3?}", transforms[0].position);
        assert!(transforms[0].position[0] >= before, "the picture never steps back");
        std::thread::sleep(Duration::from_secs(1) / 144);
    }
    Ok(())
}
