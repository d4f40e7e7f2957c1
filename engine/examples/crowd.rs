//! Has two blocks of 500 agents swap sides, and reads their positions in bulk.

use isostep::math::Position;
use isostep::{AgentDef, BodyDef, Error, Event, Rules, ShapeDef, World};

fn main() -> Result<(), Error> {
    let mut world = World::new(Rules::default())?;
    let ground = world.add_body(BodyDef::fixed().at([0, -1, 0]))?;
    world.add_shape(ground, ShapeDef::cuboid([200, 1, 200]))?;
    let mut agents = Vec::new();
    for index in 0..1000 {
        let side = if index < 500 { -1 } else { 1 };
        let (x, z) = (side * (3 + index % 10 * 2), index % 500 / 10 * 2);
        agents.push(world.add_agent(AgentDef::default().at([x, 0, z]).goal([x - 24 * side, z]))?);
    }

    let mut arrived = 0;
    while arrived < agents.len() {
        world.step()?;
        arrived += world.events().iter().filter(|it| matches!(it, Event::Arrival { .. })).count();
        assert!(world.frame() < 60 * 120, "they should be across within two minutes");
    }
    let mut positions = vec![Position::ORIGIN; agents.len()];
    world.read_agent_positions(&agents, &mut positions)?;
    println!(
        "All arrived in {} s. The first is at {:.1?}.",
        world.frame() / 60,
        positions[0].to_f64()
    );
    Ok(())
}
