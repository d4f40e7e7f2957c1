//! Steps on a thread of its own, records what it is told, and plays the recording back.

use std::fs::File;
use std::time::{Duration, Instant};

use isostep::{
    AsyncDef, AsyncRunner, BodyDef, Command, Error, Recorder, Replay, Rules, Transform, World,
};

fn main() -> Result<(), Error> {
    let mut world = World::new(Rules::default())?;
    let drone = world.add_body(BodyDef::dynamic().gravity_scale(0))?;
    let path = std::env::temp_dir().join(format!("isostep-{}.replay", std::process::id()));
    let def = AsyncDef::default().record(Recorder::new(File::create_new(&path)?, &world)?);
    let (runner, mut reader) = AsyncRunner::spawn(world, def)?;

    let mut transforms = [Transform::default()];
    for _ in 0..30 {
        runner.send(Command::apply_impulse(drone, [0.1, 0.0, 0.0]));
        let latest = reader.latest();
        let blend = latest.extrapolation(Instant::now());
        latest.poses().interpolate(&[drone], blend, [0, 0, 0], &mut transforms)?;
        println!("draw the drone at {:.3?}", transforms[0].position);
        std::thread::sleep(Duration::from_millis(10));
    }
    let (world, outcome) = runner.stop();
    outcome?;

    let mut replay = Replay::open(File::open(&path)?)?;
    while replay.step()? {}
    assert_eq!(replay.world().hash(), world.hash());
    println!("The replay reaches {} too.", world.hash());
    Ok(std::fs::remove_file(path)?)
}
