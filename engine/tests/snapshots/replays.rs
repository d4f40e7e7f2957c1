//! Recording and playing.

use std::io::{self, Cursor, Write};

use isostep::math::Random;

use crate::support::*;
use crate::zoo::*;

pub fn record(frames: usize, key_frames: u64) -> (Vec<u8>, Vec<(StateHash, Vec<Event>)>) {
    let (mut world, mut history) = (zoo(), Vec::new());
    world.run(7);
    history.push((world.hash(), world.events().to_vec()));
    let mut recorder = Recorder::new(Vec::new(), &world).unwrap().key_frames(key_frames);
    let mut random = Random::new(3);
    for frame in 0..frames {
        if frame == 4 {
            let mut other = crate::support::world(Rules::default());
            other.put(
                BodyDef::dynamic().at([0, 9, 0]),
                ShapeDef::mesh(&flat_mesh(1.0, 1)).sensor(true),
            );
            let merged = recorder.apply(&mut world, &Command::merge(&other)).unwrap();
            assert!(matches!(merged, Applied::Merged(ids) if ids.bodies().len() == 1));
        }
        for _ in 0..random.below(3) {
            let command = random_command(&world, &mut random);
            _ = recorder.apply(&mut world, &command);
        }
        _ = recorder.apply(&mut world, &Command::steer(BodyId::new(6), [1, 0]));
        recorder.step(&mut world).unwrap();
        history.push((world.hash(), world.events().to_vec()));
    }
    (recorder.finish(&world).unwrap(), history)
}

fn open(bytes: &[u8]) -> Result<Replay<Cursor<&[u8]>>, Error> {
    Replay::open(Cursor::new(bytes))
}

/// Each block's kind, offset and payload.
pub fn blocks(bytes: &[u8]) -> Vec<(u8, usize, Vec<u8>)> {
    let (mut blocks, mut offset) = (Vec::new(), 32);
    while offset < bytes.len() {
        let len = u64::from_le_bytes(bytes[offset + 1..offset + 9].try_into().unwrap()) as usize;
        blocks.push((bytes[offset], offset, bytes[offset + 13..][..len].to_vec()));
        offset += len + 21;
    }
    blocks
}

/// As the documentation describes it.
pub fn assemble(header: &[u8], blocks: &[(u8, usize, Vec<u8>)]) -> Vec<u8> {
    use xxhash_rust::xxh3::xxh3_64_with_seed;
    let mut bytes = header[..32].to_vec();
    for (kind, _, payload) in blocks {
        let head = [&[*kind][..], &(payload.len() as u64).to_le_bytes()].concat();
        let check = xxh3_64_with_seed(&head, bytes.len() as u64);
        let checksum = xxh3_64_with_seed(payload, check).to_le_bytes();
        bytes.extend([&head[..], &check.to_le_bytes()[..4], payload, &checksum].concat());
    }
    bytes
}

#[test]
fn a_replay_gives_every_hash_and_event_on_any_threads_and_tuning() {
    let (bytes, history) = record(120, 50);
    assert!(assemble(&bytes, &blocks(&bytes)) == bytes);
    for threads in [1, 3] {
        let mut replay = open(&bytes).unwrap();
        assert!(replay.is_finished() && replay.is_verifiable() && replay.frames() == (7..=127));
        assert!(replay.key_frames().eq([7, 50, 100, 127]));
        replay.world_mut().set_threads(threads).unwrap();
        replay.world_mut().set_tuning(Tuning::scrambled(threads as u64));
        for (index, (hash, events)) in history.iter().enumerate() {
            assert_eq!((replay.world().hash(), replay.world().events()), (*hash, &events[..]));
            assert_eq!(replay.step().unwrap(), index < 120);
        }
    }
}

#[test]
fn seeking_reaches_any_frame_from_any_other() {
    let (bytes, history) = record(60, 20);
    let mut replay = open(&bytes).unwrap();
    for frame in [45, 46, 8, 67, 20, 19, 21, 7, 40, 40, 66] {
        replay.seek(frame).unwrap();
        assert_eq!(replay.world().hash(), history[frame as usize - 7].0, "{frame}");
    }
    assert_eq!(replay.seek(68).unwrap_err().to_string(), "frame: must be from 7 to 67, not 68");
}

#[test]
fn a_recording_that_is_cut_anywhere_plays_up_to_its_last_whole_frame() {
    let (bytes, history) = record(12, 5);
    let parts = blocks(&bytes);
    let first_frame = parts.iter().find(|part| part.0 == 3).unwrap().1;
    let near_ends =
        parts.iter().flat_map(|part| [part.1 - 1, part.1, part.1 + 1, part.1 + 13, part.1 + 20]);
    for len in near_ends.chain((1..bytes.len()).step_by(997)) {
        if len < first_frame {
            assert!(open(&bytes[..len]).unwrap_err().to_string().contains("cut short"), "{len}");
            continue;
        }
        let whole = parts
            .iter()
            .filter(|(kind, at, payload)| *kind == 3 && at + payload.len() + 21 <= len)
            .count();
        // A crash may leave the file longer than what was written to it.
        let padded = [&bytes[..len], &vec![0; 40_000]].concat();
        for cut in [&bytes[..len], &padded] {
            let mut replay = open(cut).unwrap();
            while replay.step().unwrap() {}
            assert_eq!(
                (replay.is_finished(), replay.world().hash()),
                (false, history[whole].0),
                "{len}"
            );
        }
    }
}

#[test]
fn damage_anywhere_is_refused_and_not_taken_for_a_cut() {
    let (mut bytes, _) = record(12, 0);
    let heads = blocks(&bytes).into_iter().flat_map(|(_, at, _)| at - 8..at + 14);
    for index in heads.chain((0..bytes.len()).step_by(211)).chain(bytes.len() - 8..bytes.len()) {
        bytes[index] ^= 0x10;
        assert!(matches!(open(&bytes), Err(Error::Unreadable { .. })), "{index}");
        bytes[index] ^= 0x10;
    }
    let error = open(&zoo().snapshot().to_bytes()).unwrap_err();
    assert_eq!(error.to_string(), "it is a snapshot, not a replay");
}

#[test]
fn a_frame_that_does_not_have_its_hash_is_named() {
    let (bytes, history) = record(12, 0);
    let mut parts = blocks(&bytes);
    parts.iter_mut().filter(|part| part.0 == 3).nth(5).unwrap().2[0] ^= 1;
    let bytes = assemble(&bytes, &parts);
    let error = open(&bytes).unwrap().seek(18).unwrap_err();
    assert!(
        matches!(error, Error::Desync { frame: 13, reached, .. } if reached == history[6].0),
        "{error}"
    );
}

#[test]
fn a_replay_of_another_simulation_version_plays_and_is_never_called_a_desync() {
    let (bytes, _) = record(30, 10);
    let mut parts = blocks(&bytes);
    parts
        .iter_mut()
        .filter(|part| part.0 == 2)
        .for_each(|part| part.2 = of_another_version(part.2.clone()));
    let bytes = assemble(&of_another_version(bytes[..32].to_vec()), &parts);
    let mut replay = open(&bytes).unwrap();
    assert_eq!(
        (replay.is_verifiable(), replay.simulation_version()),
        (false, SIMULATION_VERSION + 1)
    );
    while replay.step().unwrap() {}
    assert_eq!(replay.world().frame(), 37);
}

#[test]
fn steering_that_repeats_is_stored_once() {
    let mut world = world(weightless());
    let walkers: Vec<BodyId> =
        (0..500).map(|x| world.add_body(BodyDef::dynamic().at([x, 0, 0])).unwrap()).collect();
    let mut recorder = Recorder::new(Vec::new(), &world).unwrap();
    for _ in 0..20 {
        for &walker in &walkers {
            recorder.apply(&mut world, &Command::steer(walker, [1.4, 0.0])).unwrap();
        }
        recorder.step(&mut world).unwrap();
    }
    let bytes = recorder.finish(&world).unwrap();
    assert!(
        blocks(&bytes).iter().filter(|part| part.0 == 3).skip(1).all(|part| part.2.len() == 10)
    );
    open(&bytes).unwrap().seek(19).unwrap();
}

#[test]
fn a_change_that_went_past_the_recorder_is_refused() {
    let mut world = zoo();
    let mut recorder = Recorder::new(Vec::new(), &world).unwrap();
    world.set_velocity(BodyId::new(6), [1, 0, 0]).unwrap();
    assert_eq!(recorder.step(&mut world).unwrap_err().field(), Some("world"));
    assert_eq!(world.frame(), 0);
}

#[test]
fn a_full_disk_ends_the_recording_at_the_last_whole_frame() {
    struct Disk<'a>(&'a mut Vec<u8>, usize);
    impl Write for Disk<'_> {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            let len = bytes.len().min(self.1 - self.0.len());
            self.0.extend(&bytes[..len]);
            if len == 0 { Err(io::ErrorKind::StorageFull.into()) } else { Ok(len) }
        }
        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let (mut world, mut file) = (world(awake()), Vec::new());
    let mut recorder = Recorder::new(Disk(&mut file, 1000), &world).unwrap();
    let error = std::iter::repeat_with(|| recorder.step(&mut world)).find_map(Result::err).unwrap();
    assert!(matches!(error, Error::Io { kind: io::ErrorKind::StorageFull, .. }));
    assert!(recorder.step(&mut world).is_err() && recorder.finish(&world).is_err());
    assert_eq!(open(&file).unwrap().frames(), 0..=world.frame() - 1);
}
