//! Shares the host's rayon pool, and steps several worlds as jobs of that same pool.

use std::sync::Arc;

use isostep::rayon::ThreadPoolBuilder;
use isostep::rayon::prelude::*;
use isostep::{BodyDef, Error, Rules, ShapeDef, World};

fn arena() -> Result<World, Error> {
    let mut world = World::new(Rules::default())?;
    let floor = world.add_body(BodyDef::fixed().at([0, -1, 0]))?;
    world.add_shape(floor, ShapeDef::cuboid([100, 1, 100]))?;
    for index in 0..2000 {
        let place = [index % 20 * 2, 1 + index / 400 * 2, index / 20 % 20 * 2];
        let block = world.add_body(BodyDef::dynamic().at(place))?;
        world.add_shape(block, ShapeDef::cuboid([0.5, 0.5, 0.5]))?;
    }
    Ok(world)
}

fn play(world: &mut World) -> Result<(), Error> {
    (0..60).try_for_each(|_| world.step())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let pool = Arc::new(ThreadPoolBuilder::new().num_threads(4).build()?);
    let mut matches = [arena()?, arena()?, arena()?];
    for world in &mut matches {
        world.set_thread_pool(Some(Arc::clone(&pool)), 4)?;
    }
    // A step takes whatever help is free and waits for none, so a busy pool cannot hang it.
    pool.install(|| matches.par_iter_mut().try_for_each(play))?;

    let mut alone = arena()?;
    play(&mut alone)?;
    assert!(matches.iter().all(|world| world.hash() == alone.hash()));
    println!("On the pool or alone, the hash is {}.", alone.hash());
    Ok(())
}
