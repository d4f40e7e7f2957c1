//! Asks about shapes with no dynamics: a line of sight, and how far a ball can roll.

use isostep::{CollisionWorld, Error, Query, ShapeDef};

fn main() -> Result<(), Error> {
    let mut world = CollisionWorld::new();
    let door = world.add([5, 1, 0], ShapeDef::cuboid([0.5, 1.0, 1.0]))?;

    let sight = Query::ray([0, 1, 0], [1, 0, 0], 20);
    let ball = Query::cast(ShapeDef::sphere(0.5), [0, 1, 0], [1, 0, 0], 20);
    let hit = world.nearest(&ball)?.expect("the door is in the way");
    println!("The ball stops after {:.2} m, at {}.", hit.distance.to_f64(), hit.shape);
    assert!(hit.shape == door && world.any(&sight)?);

    world.set_position(door, [5, 1, 3])?;
    assert!(!world.any(&sight)?);
    println!("With the door open, the line of sight is clear.");
    Ok(())
}
