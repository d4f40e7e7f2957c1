//! A world inside a host: runners, poses, user data and traces.
#![allow(clippy::disallowed_types)]

mod asynchronous;
mod mirrors;
mod poses;
mod runner;
#[path = "../behaviour/support.rs"]
#[allow(dead_code)]
mod support;
mod traces;
#[path = "../snapshots/zoo.rs"]
#[allow(dead_code)]
mod zoo;

use isostep::math::Random;
use support::*;

/// Some commands for each frame of the zoo, and the hash that plain steps reach after them.
fn script(frames: usize) -> Vec<(Vec<Command>, StateHash)> {
    let (mut world, mut random) = (zoo::zoo(), Random::new(3));
    let frame = |_| {
        let mut commands = Vec::new();
        for _ in 0..random.below(3) {
            let command = zoo::random_command(&world, &mut random);
            let hz = world.hz();
            let mut trial = world.clone();
            if trial.apply(&command).is_ok() && trial.hz() == hz {
                world.apply(&command).unwrap();
                commands.push(command);
            }
        }
        world.step().unwrap();
        (commands, world.hash())
    };
    (0..frames).map(frame).collect()
}
