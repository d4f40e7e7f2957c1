//! The clock of a game loop.

use std::time::Duration;

use isostep::math::Random;

use crate::support::*;
use crate::{script, zoo};

fn due(runner: &mut Runner, world: &World) -> u64 {
    std::iter::from_fn(|| runner.take_step(world).then_some(1)).sum()
}

#[test]
fn irregular_frames_at_30_60_and_144_hz_reach_the_same_hash_at_every_frame() {
    let script = script(240);
    for rate in [30, 60, 144] {
        let (mut world, mut random) = (zoo::zoo(), Random::new(rate.into()));
        let (mut runner, mut dropped) = (Runner::new(&mut world), Duration::ZERO);
        while world.frame() < 200 {
            let usual = 1_000_000_000 / rate;
            let stall = if world.frame() == 0 { 400_000_000 } else { 0 };
            let nanos = usual / 4 + random.below(3 * usual / 2) + stall;
            dropped += runner.add_time(Duration::from_nanos(nanos.into()));
            while runner.take_step(&world) {
                let (commands, hash) = &script[world.frame() as usize];
                commands.iter().for_each(|command| drop(world.apply(command).unwrap()));
                world.step().unwrap();
                assert_eq!(world.hash(), *hash, "{rate} Hz, frame {}", world.frame());
            }
            let ids = [world.body_ids(), world.agent_ids()].concat();
            let mut transforms = vec![Transform::default(); ids.len()];
            world.interpolate(&ids, runner.blend(), [1, 2, 3], &mut transforms).unwrap();
        }
        assert!(dropped >= Duration::from_millis(150));
    }
}

#[test]
fn a_day_of_frames_gains_and_loses_no_time() {
    for hz in [1, 7, 60, 10_000] {
        let mut world = world(Rules::default().hz(hz));
        let (mut runner, mut random) = (Runner::new(&mut world), Random::new(1));
        let (mut nanos, mut steps, hz) = (0, 0, u64::from(hz));
        while steps < (86_400 * hz).min(6_000_000) {
            let elapsed = random.below(100_000_000).into();
            assert_eq!(runner.add_time(Duration::from_nanos(elapsed)), Duration::ZERO);
            nanos += elapsed;
            steps += due(&mut runner, &world);
            assert_eq!(steps, nanos * hz / 1_000_000_000);
        }
        assert_near(runner.blend().into(), (nanos * hz % 1_000_000_000) as f64 / 1e9, 1e-7);
    }
}

#[test]
fn a_stall_is_made_up_to_the_cap_and_the_rest_is_reported() {
    let mut world = world(Rules::default());
    let mut runner = Runner::new(&mut world);
    assert_eq!(runner.add_time(Duration::from_millis(10_005)), Duration::from_millis(9750));
    assert_eq!((runner.blend(), runner.until_due()), (1.0, Duration::ZERO));
    assert_eq!((due(&mut runner, &world), runner.blend()), (15, 0.3));
    assert_eq!(runner.until_due(), Duration::from_nanos(11_666_667));

    let mut runner = Runner::new(&mut world).max_catch_up(Duration::ZERO);
    assert!(runner.add_time(Duration::MAX) > Duration::MAX - Duration::from_secs(1));
    assert_eq!(due(&mut runner, &world), 1);
    let mut runner = Runner::new(&mut world).max_catch_up(Duration::MAX);
    assert_eq!(runner.add_time(Duration::from_secs(100)), Duration::ZERO);
    assert_eq!(due(&mut runner, &world), 6000);
}

#[test]
fn it_follows_a_change_of_rate() {
    let mut world = world(Rules::default().hz(10));
    let mut runner = Runner::new(&mut world);
    runner.add_time(Duration::from_millis(150));
    assert_eq!(due(&mut runner, &world), 1);
    world.set_rules(Rules::default().hz(100)).unwrap();
    assert_eq!((due(&mut runner, &world), runner.blend()), (5, 0.0));
}
