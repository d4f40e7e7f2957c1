//! Random calls on a world with some of everything. `ISOSTEP_SEEDS` makes the run longer.

use crate::support::*;
use crate::zoo::*;

#[track_caller]
fn assert_same(first: &World, second: &World, when: &str) {
    let [ours, theirs] = [first, second].map(World::snapshot);
    assert!(ours == theirs, "{when}, frame {}:\n{}", first.frame(), ours.diff(&theirs));
    assert_eq!(first.hash(), second.hash(), "{when}");
    let down = |world: &World| {
        let rays = (-9..9).flat_map(|x| [-4.0, 0.1, 4.0].map(|z| [f64::from(x) + 0.1, 9.0, z]));
        let ask = |origin| world.collision().nearest(&Query::ray(origin, [0, -1, 0], 20)).unwrap();
        rays.map(ask).collect::<Vec<_>>()
    };
    assert!(down(first) == down(second), "{when}: queries differ at frame {}", first.frame());
}

#[test]
fn a_world_that_is_restored_after_every_call_and_step_keeps_up_with_one_that_never_is() {
    for seed in 0..scale("ISOSTEP_SEEDS", 4) {
        let (mut world, mut twin) = (zoo(), zoo());
        twin.set_tuning(Tuning::scrambled(seed));
        let reload = |twin: &mut World| {
            let bytes = twin.snapshot().without_geometry().to_bytes();
            twin.restore(&Snapshot::from_bytes(&bytes).unwrap()).unwrap();
            assert!(twin.snapshot().without_geometry().to_bytes() == bytes, "seed {seed}");
        };
        let (mut slept, mut removed) = (false, false);
        for _ in 0..240 {
            disturb(&mut world, seed, |world, command| {
                twin.apply(&Command::from_bytes(&command.to_bytes()).unwrap()).unwrap();
                reload(&mut twin);
                assert_same(world, &twin, &format!("seed {seed}, after {command:?}"));
                removed |= format!("{command:?}").contains("remove");
            });
            world.step().unwrap();
            twin.step().unwrap();
            twin.validate().unwrap();
            reload(&mut twin);
            assert_same(&world, &twin, &format!("seed {seed}"));
            slept |= world.body_ids().into_iter().any(|id| world.asleep(id));
        }
        assert!(slept && removed, "seed {seed}");
    }
}

#[test]
fn a_world_that_guesses_wrongly_and_rolls_back_keeps_up_with_one_that_never_does() {
    for seed in 0..scale("ISOSTEP_SEEDS", 3) {
        let (mut world, mut guesser) = (zoo(), zoo());
        let mut ring = vec![Checkpoint::default(); 3];
        let mut random = math::Random::new(seed);
        for frame in 0..200 {
            disturb(&mut world, seed, |_, command| _ = guesser.apply(command).unwrap());
            guesser.checkpoint(&mut ring[frame % 3]);
            for _ in 0..random.below(3) {
                for _ in 0..random.below(3) {
                    _ = guesser.apply(&random_command(&guesser, &mut random));
                }
                if random.below(2) == 0 {
                    guesser.collision();
                }
                if random.below(4) > 0 {
                    guesser.step().unwrap();
                }
            }
            guesser.roll_back(&ring[frame % 3]).unwrap();
            if frame % 2 == 0 {
                assert_same(&world, &guesser, &format!("seed {seed}, rolled back"));
            }
            world.step().unwrap();
            guesser.step().unwrap();
            guesser.validate().unwrap();
            assert_eq!(
                (world.hash(), world.events()),
                (guesser.hash(), guesser.events()),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn a_checkpoint_can_be_taken_up_by_any_world_and_a_clone_has_the_same_future() {
    let (mut world, mut kept) = (zoo(), Checkpoint::default());
    play(&mut world, 1, 50);
    world.checkpoint(&mut kept);
    assert_eq!((kept.frame(), kept.hash()), (Some(50), Some(world.hash())));
    let (mut clone, mut stranger) = (world.clone(), crate::support::world(weightless().hz(30)));
    stranger.put(BodyDef::dynamic(), cube());
    stranger.run(3);
    stranger.set_threads(2).unwrap();
    stranger.roll_back(&kept.clone()).unwrap();
    assert_same(&world, &stranger, "at once");
    let expected = play(&mut world, 1, 70);
    assert!(play(&mut stranger, 1, 70) == expected && play(&mut clone, 1, 70) == expected);
    assert_eq!(stranger.threads(), 2);
}

#[test]
fn a_chain_of_deltas_leads_to_every_frame_and_back() {
    let mut world = zoo();
    let first = world.snapshot();
    let mut followed = through_bytes(&first);
    for _ in 0..130 {
        let before = world.snapshot();
        play(&mut world, 5, 1);
        let bytes = before.delta_to(&world.snapshot()).to_bytes();
        followed = followed.patched(&Delta::from_bytes(&bytes).unwrap()).unwrap();
        assert!(followed.to_bytes() == world.snapshot().to_bytes(), "frame {}", world.frame());
    }
    assert!(followed.patched(&followed.delta_to(&first)).unwrap().to_bytes() == first.to_bytes());
}

/// A checkpoint skips what it takes to be unchanged, so each is used for many frames of two worlds.
#[test]
fn a_ring_of_checkpoints_that_two_worlds_share_holds_every_byte() {
    for seed in 0..4 {
        let (mut worlds, mut random) = ([zoo(), zoo()], math::Random::new(seed));
        worlds[1].set_tuning(Tuning::scrambled(seed));
        let mut ring: [(Checkpoint, Option<Snapshot>); 3] = Default::default();
        for turn in 0..600 {
            let world = &mut worlds[random.below(2) as usize];
            let (checkpoint, expected) = &mut ring[random.below(3) as usize];
            disturb(world, seed + turn, |_, _| ());
            match (random.below(4), &*expected) {
                (0, Some(expected)) => {
                    world.roll_back(checkpoint).unwrap();
                    let mut twin = World::from_snapshot(expected).unwrap();
                    assert!(world.snapshot() == *expected, "{}", world.snapshot().diff(expected));
                    assert_eq!(play(world, seed, 2), play(&mut twin, seed, 2), "{seed}, {turn}");
                }
                (0 | 1, _) => {
                    world.checkpoint(checkpoint);
                    *expected = Some(world.snapshot());
                }
                _ => (0..3).for_each(|_| world.step().unwrap()),
            }
        }
    }
}
