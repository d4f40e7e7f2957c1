//! Changes stored data at random, mends its checksums, and uses whatever is then accepted. Nothing may
//! panic. `ISOSTEP_FUZZ` sets the number of cases of each kind.

use std::io::Cursor;
use std::panic::{AssertUnwindSafe, catch_unwind};

use isostep::math::Random;

use crate::replays::{assemble, blocks, record};
use crate::support::*;
use crate::zoo::*;

fn mutate(bytes: &mut Vec<u8>, from: usize, random: &mut Random) {
    for _ in 0..=random.below(4) / 3 {
        let mut place =
            |len: usize| from + random.below(len.saturating_sub(from).max(1) as u32) as usize;
        let (at, other) = (place(bytes.len()), place(bytes.len()));
        let Some(&old) = bytes.get(at) else { return };
        let room = (bytes.len() - at.max(other)).min(1 + random.below(12) as usize);
        // Most keep the length, or the records after them would seldom be looked at.
        match random.below(16) {
            0..4 => bytes[at] ^= 1 << random.below(8),
            4..7 => bytes[at] = random.below(256) as u8,
            7 | 8 => bytes[at] = old.wrapping_add([1, 255][random.below(2) as usize]),
            9 | 10 => bytes[at] = [0, 1, 0x7f, 0x80, 0xff, 0x7e][random.below(6) as usize],
            11 | 12 => bytes.copy_within(other..other + room, at),
            13 => bytes[at..at + room].fill([0, 0xff][random.below(2) as usize]),
            14 => _ = bytes.drain(at..at + room),
            _ => _ = bytes.splice(at..at, [0xff; 9]),
        }
    }
}

/// Returns how many cases were accepted.
fn fuzz(usual: u64, case: impl Fn(&mut Random) -> bool) -> usize {
    let outcomes = (0..scale("ISOSTEP_FUZZ", usual)).map(|seed| {
        catch_unwind(AssertUnwindSafe(|| case(&mut Random::new(seed)))).map_err(|_| seed)
    });
    let outcomes: Vec<Result<bool, u64>> = outcomes.collect();
    let failed: Vec<u64> = outcomes.iter().filter_map(|outcome| outcome.err()).collect();
    assert!(
        failed.is_empty(),
        "{} cases panicked: {:?}",
        failed.len(),
        &failed[..failed.len().min(20)]
    );
    outcomes.into_iter().filter(|outcome| *outcome == Ok(true)).count()
}

fn worlds() -> Vec<World> {
    let at = |(seed, frames): (u64, usize)| {
        let mut world = zoo();
        play(&mut world, seed, frames);
        disturb(&mut world, seed, |_, _| ());
        world
    };
    [(0, 44), (1, 104), (2, 50), (3, 115), (4, 170)].map(at).into()
}

fn exercise(world: &mut World) {
    world.collision().nearest(&Query::ray([0, 9, 0], [0, -1, 0], 20)).unwrap();
    world.step().unwrap();
    world.set_rules(world.rules().substeps(2).collision_passes(1).particle_steps(2).hz(120)).ok();
    world.step().unwrap();
    world.snapshot();
}

#[test]
fn a_snapshot_that_was_made_wrong_is_refused_or_runs() {
    let worlds = worlds();
    // With another version's number no hash is checked, so the loader's own checks are all there is.
    let stored = |world: &World| {
        [world.snapshot().without_geometry(), world.snapshot()]
            .map(|own| of_another_version(own.to_bytes()))
    };
    let stored: Vec<[Vec<u8>; 2]> = worlds.iter().map(stored).collect();
    let accepted = fuzz(1500, |random| {
        let (which, embedded) = (random.below(5) as usize, random.below(16) == 0);
        let mut bytes = stored[which][usize::from(embedded)].clone();
        mutate(&mut bytes, if embedded { stored[which][0].len() - 200 } else { 24 }, random);
        reseal(&mut bytes);
        let Ok(snapshot) = Snapshot::from_bytes(&bytes) else { return false };
        worlds[which].snapshot().diff(&snapshot).to_string();
        let mut world = if embedded { world(awake()) } else { worlds[which].clone() };
        let before = world.hash();
        let restored = world.restore(&snapshot).is_ok();
        if restored {
            exercise(&mut world);
        } else {
            assert_eq!(world.hash(), before);
        }
        restored
    });
    assert!(accepted > 100, "{accepted}");
}

#[test]
fn a_delta_that_was_made_wrong_never_leads_elsewhere() {
    let mut world = worlds().remove(2);
    let base = world.snapshot();
    play(&mut world, 2, 3);
    let (target, delta) = (world.snapshot(), base.delta_to(&world.snapshot()).to_bytes());
    fuzz(1000, |random| {
        let mut bytes = delta.clone();
        mutate(&mut bytes, 24, random);
        reseal(&mut bytes);
        let patched = Delta::from_bytes(&bytes).and_then(|delta| base.patched(&delta));
        patched.inspect(|patched| assert!(*patched == target)).is_ok()
    });
}

#[test]
fn a_command_that_was_made_wrong_is_refused_or_applies() {
    let world = worlds().remove(0);
    let accepted = fuzz(1500, |random| {
        let mut bytes = random_command(&world, random).to_bytes();
        mutate(&mut bytes, 1, random);
        let Ok(command) = Command::from_bytes(&bytes) else { return false };
        let mut changed = world.clone();
        let applied = changed.apply(&command).is_ok();
        if applied {
            // Whatever the API accepts must come back from a snapshot.
            changed.restore(&changed.snapshot()).unwrap();
            exercise(&mut changed);
        } else {
            assert_eq!(changed.hash(), world.hash());
        }
        applied
    });
    assert!(accepted > 100, "{accepted}");
}

#[test]
fn a_replay_that_was_made_wrong_is_refused_or_plays() {
    let (bytes, _) = record(6, 10);
    let parts = blocks(&bytes);
    let accepted = fuzz(200, |random| {
        let mut parts = parts.clone();
        let [first, second] = [(); 2].map(|()| random.below(parts.len() as u32) as usize);
        match random.below(8) {
            0 => parts.swap(first, second),
            1 => _ = parts.remove(first),
            2 => parts.insert(first, parts[second].clone()),
            3 => parts[first].0 = random.below(6) as u8,
            _ => mutate(&mut parts[first].2, 0, random),
        }
        let Ok(mut replay) = Replay::open(Cursor::new(assemble(&bytes, &parts))) else {
            return false;
        };
        while let Ok(true) | Err(Error::Desync { .. }) = replay.step() {}
        _ = replay.seek(11);
        true
    });
    assert!(accepted > 20, "{accepted}");
}
