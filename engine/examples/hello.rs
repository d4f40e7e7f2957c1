//! Drops a ball on a floor, and prints its bounces.

use isostep::{BodyDef, Error, Event, Rules, ShapeDef, World};

fn main() -> Result<(), Error> {
    let mut world = World::new(Rules::default())?;
    let floor = world.add_body(BodyDef::fixed().at([0, -1, 0]))?;
    world.add_shape(floor, ShapeDef::cuboid([50, 1, 50]))?;
    let ball = world.add_body(BodyDef::dynamic().at([0, 5, 0]))?;
    world.add_shape(ball, ShapeDef::sphere(0.5).restitution(0.5))?;

    while !world.body(ball)?.is_asleep() {
        world.step()?;
        if let [Event::ContactBegin { .. }] = world.events() {
            println!("frame {}: it lands", world.frame());
        }
    }
    let [_, height, _] = world.body(ball)?.position().to_f64();
    println!("It sleeps at a height of {height:.3} m, and the hash is {}.", world.hash());
    assert!((height - 0.5).abs() < 0.01);
    Ok(())
}
