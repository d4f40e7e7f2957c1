//! Files that earlier releases wrote on x86-64, which every later one must open on every platform.
//!
//! A folder is never changed once it is released. To make one for a new format version:
//!
//! ```text
//! ISOSTEP_WRITE_FIXTURES=$PWD/engine/tests/stored/version_N cargo test -p isostep --test stored
//! ```
#![allow(clippy::disallowed_types)]

mod commands;
mod listing;
#[path = "../behaviour/support.rs"]
#[allow(dead_code)]
mod support;
#[path = "../snapshots/zoo.rs"]
#[allow(dead_code)]
mod zoo;

use std::io::Cursor;
use std::path::PathBuf;

use isostep::math::Random;
use listing::listing;
use support::*;

/// The snapshot is taken after this frame's commands, and the delta leads so many steps on.
const SAVED: u64 = 107;
const LATER: usize = 30;
const RECORDED: u64 = 120;

struct Files {
    snapshot: Vec<u8>,
    delta: Vec<u8>,
    replay: Vec<u8>,
    /// A line for each command: its name, and its bytes in hex.
    commands: String,
    /// What the getters told of the snapshot, of where the delta leads, and of the replay's end.
    listing: String,
}

impl Files {
    fn version_1() -> Self {
        Self {
            snapshot: include_bytes!("version_1/zoo.snapshot").into(),
            delta: include_bytes!("version_1/zoo.delta").into(),
            replay: include_bytes!("version_1/zoo.replay").into(),
            commands: include_str!("version_1/commands.txt").into(),
            listing: include_str!("version_1/listing.txt").into(),
        }
    }

    fn fresh() -> Self {
        let (mut world, mut random) = (zoo::zoo(), Random::new(1));
        let mut recorder = Recorder::new(Vec::new(), &world).unwrap().key_frames(0);
        let mut saved = None;
        while world.frame() < RECORDED {
            for _ in 0..if world.frame() % 60 >= 45 { 2 } else { 0 } {
                let (command, mut trial) =
                    (zoo::random_command(&world, &mut random), world.clone());
                // There are few sets, and each is of another kind.
                if trial.apply(&command).is_ok() && trial.particle_set_ids().len() >= 3 {
                    recorder.apply(&mut world, &command).unwrap();
                }
            }
            saved = saved.or_else(|| (world.frame() == SAVED).then(|| world.clone()));
            recorder.step(&mut world).unwrap();
        }
        let saved = saved.unwrap();
        let mut later = saved.clone();
        (0..LATER).for_each(|_| later.step().unwrap());
        Self {
            snapshot: saved.snapshot().to_bytes(),
            delta: saved.snapshot().delta_to(&later.snapshot()).to_bytes(),
            replay: recorder.finish(&world).unwrap(),
            commands: commands::written(),
            listing: [&saved, &later, &world].map(listing).concat(),
        }
    }

    fn write(&self, folder: PathBuf) {
        let files: [(&str, &[u8]); 5] = [
            ("zoo.snapshot", &self.snapshot),
            ("zoo.delta", &self.delta),
            ("zoo.replay", &self.replay),
            ("commands.txt", self.commands.as_bytes()),
            ("listing.txt", self.listing.as_bytes()),
        ];
        std::fs::create_dir_all(&folder).unwrap();
        files.iter().for_each(|(name, bytes)| std::fs::write(folder.join(name), bytes).unwrap());
    }

    fn check(&self) {
        let snapshot = Snapshot::from_bytes(&self.snapshot).unwrap();
        let later = snapshot.patched(&Delta::from_bytes(&self.delta).unwrap()).unwrap();
        let [mut world, target] = [&snapshot, &later].map(whole);
        let mut replay = Replay::open(Cursor::new(&self.replay)).unwrap();
        assert_eq!((replay.frames(), replay.is_finished()), (0..=RECORDED, true));
        // If this fails with a desync, results have changed and `SIMULATION_VERSION` must rise.
        while replay.step().unwrap() {}

        let found = [&world, &target, replay.world()].map(listing).concat();
        found.lines().zip(self.listing.lines()).for_each(|(now, then)| assert_eq!(now, then));
        assert_eq!(found.len(), self.listing.len());
        commands::check(&self.commands);

        (0..LATER).for_each(|_| world.step().unwrap());
        if snapshot.simulation_version() == SIMULATION_VERSION {
            assert_eq!(world.snapshot().diff(&later).to_string(), "no differences");
        }
    }
}

/// Loads a snapshot, and checks that no field is lost but the solver's memory in another version.
fn whole(snapshot: &Snapshot) -> World {
    let world = World::from_snapshot(snapshot).unwrap();
    let is_other = snapshot.simulation_version() != SIMULATION_VERSION;
    for difference in world.snapshot().diff(snapshot).differences() {
        assert!(is_other && difference.subject().starts_with("contact"), "{difference}");
    }
    world
}

#[test]
fn the_files_of_version_1_open_whole_and_go_on_as_they_did_where_they_were_written() {
    Files::version_1().check();
}

#[test]
fn the_files_of_this_release_pass_the_same_checks() {
    let files = Files::fresh();
    if let Some(folder) = std::env::var_os("ISOSTEP_WRITE_FIXTURES") {
        files.write(folder.into());
    }
    files.check();
    for kind in ["body", "joint", "set", "character", "agent"] {
        assert!(files.listing.contains(&format!("\n{kind} ")), "there is no {kind}");
    }
}
