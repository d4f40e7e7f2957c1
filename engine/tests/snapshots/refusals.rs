//! Stored data that is not what it should be.

use std::io::Read;

use crate::support::*;
use crate::zoo::*;

fn stored() -> Vec<u8> {
    let mut world = zoo();
    world.run(40);
    world.snapshot().to_bytes()
}

fn refusal(bytes: &[u8]) -> String {
    let error = Snapshot::from_bytes(bytes).unwrap_err();
    assert!(matches!(error, Error::Unreadable { .. }), "{error}");
    error.to_string()
}

#[test]
fn every_truncation_and_every_changed_byte_is_refused() {
    let mut bytes = stored();
    for len in 1..bytes.len() {
        assert!(refusal(&bytes[..len]).starts_with("it is cut short"), "{len}");
    }
    for index in 0..bytes.len() {
        bytes[index] ^= 1 << (index % 8);
        let message = refusal(&bytes);
        assert!(
            index < 24 || message == "it is damaged: its checksum is wrong",
            "{index}: {message}"
        );
        bytes[index] ^= 1 << (index % 8);
    }
    bytes.push(0);
    assert_eq!(refusal(&bytes), "it is damaged: it has bytes after its end");
}

#[test]
fn other_kinds_and_newer_formats_are_named() {
    let (mut bytes, snapshot) = (stored(), zoo().snapshot());
    assert_eq!(refusal(b""), "it is empty, not a snapshot");
    assert_eq!(refusal(b"[world]\nframes = 3\n"), "it is not an Isostep snapshot");
    assert_eq!(refusal(&snapshot.delta_to(&snapshot).to_bytes()), "it is a delta, not a snapshot");
    assert_eq!(Delta::from_bytes(&bytes).unwrap_err().to_string(), "it is a snapshot, not a delta");
    bytes[8] = 200;
    reseal(&mut bytes);
    assert!(refusal(&bytes).starts_with("it has format version 200, which is newer than"));
    let mut command = Command::wake(BodyId::new(1)).to_bytes();
    command[0] = 100;
    assert!(Command::from_bytes(&command).unwrap_err().to_string().contains("newer release"));
}

#[test]
fn a_reader_is_not_read_beyond_the_snapshot_or_a_wrong_header() {
    let bytes = stored();
    let endless = || std::io::repeat(7);
    assert!(Snapshot::from_reader(bytes.chain(endless())).unwrap().to_bytes() == bytes);
    assert_eq!(
        Snapshot::from_reader(endless()).unwrap_err().to_string(),
        "it is not an Isostep snapshot"
    );
    let mut boastful = bytes[..100].to_vec();
    boastful[16..24].fill(0xff);
    assert!(Snapshot::from_reader(&boastful[..]).unwrap_err().to_string().contains("cut short"));
}

#[test]
fn a_state_that_is_not_the_one_hashed_is_refused_and_changes_nothing() {
    let (mut bytes, mut world) = (stored(), zoo());
    bytes[24] ^= 1;
    reseal(&mut bytes);
    let before = world.snapshot();
    let error = world.restore(&Snapshot::from_bytes(&bytes).unwrap()).unwrap_err();
    assert_eq!(error.to_string(), "it is damaged: its state does not have its hash");
    assert_eq!(world.roll_back(&Checkpoint::default()).unwrap_err().field(), Some("checkpoint"));
    assert!(world.snapshot() == before);
}

#[test]
fn a_delta_fits_only_its_own_base() {
    let mut world = zoo();
    let first = world.snapshot();
    world.run(1);
    let second = world.snapshot();
    let error = second.patched(&first.delta_to(&second)).unwrap_err();
    assert_eq!(error.to_string(), "delta: was made from another snapshot");
}

#[test]
fn a_snapshot_of_another_simulation_version_opens_whole_and_makes_its_contacts_anew() {
    let ours = Snapshot::from_bytes(&stored()).unwrap();
    let theirs = Snapshot::from_bytes(&of_another_version(stored())).unwrap();
    assert_eq!(theirs.simulation_version(), SIMULATION_VERSION + 1);
    let mut world = World::from_snapshot(&theirs).unwrap();
    let diff = ours.diff(&world.snapshot());
    assert!(
        !diff.is_empty() && diff.differences().iter().all(|each| each.field() == "allowance"),
        "{diff}"
    );
    world.run(20);
}
