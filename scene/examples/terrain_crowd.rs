//! Walks 2,500 agents across imported terrain: the `.asc` grid that is named, or else a small hill.
//!
//! A grid that is laid out in degrees needs a second argument, the side of its cells in metres.

use std::error::Error;

use isostep::{AgentDef, BodyDef, Event, Query, Rules, ShapeDef, World};
use isostep_scene::import::Grid;

const HILL: &str = "ncols 5\nnrows 5\ncellsize 40
    0 1 2 1 0\n1 4 6 4 1\n2 6 12 6 2\n1 4 6 4 1\n0 1 2 1 0";

fn main() -> Result<(), Box<dyn Error>> {
    let grid = match std::env::args_os().nth(1) {
        Some(path) => Grid::load(path)?,
        None => Grid::parse("hill.asc", HILL)?,
    };
    let cell_size = match std::env::args().nth(2) {
        Some(metres) => [metres.parse()?; 2],
        None => grid.cell_size.ok_or("give the side of a cell in metres as a second argument")?,
    };
    let mut world = World::new(Rules::default())?;
    world.set_threads(std::thread::available_parallelism()?.get())?;
    let land = world.add_body(BodyDef::fixed())?;
    world.add_shape(land, ShapeDef::height_field(&grid.height_field(cell_size)?))?;

    for (x, z) in (0..2500).map(|index| (20 + index % 50 * 2, 20 + index / 50 * 2)) {
        let down = Query::ray([x, 10_000, z], [0, -1, 0], 20_000);
        if let Some(ground) = world.collision().nearest(&down)? {
            world.add_agent(AgentDef::default().at(ground.point).goal([x + 20, z]))?;
        }
    }

    let mut arrived = 0;
    while arrived < world.agent_count() && world.frame() < 3600 {
        world.step()?;
        arrived += world.events().iter().filter(|it| matches!(it, Event::Arrival { .. })).count();
    }
    println!("{arrived} of {} arrived in {} s.", world.agent_count(), world.frame() / 60);
    assert!(arrived > 0, "the land is too steep");
    Ok(())
}
