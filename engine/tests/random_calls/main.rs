//! Random worlds under random calls, some with hostile values.
//!
//! The subject changes its threads and tuning, is saved and restored, and takes wrong turns that it
//! rolls back. Its twin has one thread, gets only the calls that the subject accepted, and is recorded.
//! After every step both must pass the engine's invariants and agree.
//!
//! `ISOSTEP_SEEDS` and `ISOSTEP_FIRST_SEED` choose the seeds, and `ISOSTEP_LOG` prints every call.
#![allow(clippy::disallowed_types)]

mod calls;
mod definitions;
mod dice;
mod reading;
#[path = "../behaviour/support.rs"]
#[allow(dead_code)]
mod support;
#[path = "../snapshots/zoo.rs"]
#[allow(dead_code)]
mod zoo;

use std::panic::{AssertUnwindSafe, catch_unwind};

use definitions::Stock;
use dice::Dice;
use support::*;
use zoo::{scale, through_bytes};

const FRAMES: u32 = 100;
/// Rare runs in which a body runs away: on a joint while another island of its pack bounces, and on
/// contacts, with huge multipliers and with huge steps.
const HARD_SEEDS: [u64; 3] = [580, 2076, 2838];

/// What the runs have been through, so that a test which reaches nothing fails.
#[derive(Debug, Default)]
struct Coverage {
    accepted: usize,
    refused: usize,
    restores: usize,
    rollbacks: usize,
    shared_steps: usize,
    contacts: usize,
    joints: usize,
    exact_joints: usize,
    particle_contacts: usize,
    sleepers: usize,
    hits: usize,
}

struct Run<'a> {
    dice: Dice,
    stock: &'a Stock,
    subject: World,
    twin: World,
    recorder: Recorder<Vec<u8>>,
    checkpoint: Checkpoint,
    /// The last snapshot, from which a delta leads to the next.
    saved: Snapshot,
    seen: &'a mut Coverage,
}

fn log(what: impl FnOnce() -> String) {
    if std::env::var_os("ISOSTEP_LOG").is_some() {
        println!("{}", what());
    }
}

impl Run<'_> {
    fn call(&mut self, command: &Command) {
        let before = self.subject.hash();
        log(|| format!("frame {}: {command:?}", self.subject.frame()));
        match self.subject.apply(command) {
            Ok(applied) => {
                let sent =
                    self.dice.one_in(8).then(|| Command::from_bytes(&command.to_bytes()).unwrap());
                let same = self.recorder.apply(&mut self.twin, sent.as_ref().unwrap_or(command));
                assert_eq!(same, Ok(applied), "{command:?}");
                self.seen.accepted += 1;
            }
            Err(error) => {
                log(|| format!("refused: {error}"));
                assert!(error.field().is_some(), "`{error}` names no cause: {command:?}");
                assert_eq!(self.subject.hash(), before, "`{error}` changed the world");
                self.seen.refused += 1;
            }
        }
    }

    fn calls(&mut self, count: u32, make: fn(&mut Dice, &Stock, &World) -> Vec<Command>) {
        for _ in 0..count {
            make(&mut self.dice, self.stock, &self.twin)
                .iter()
                .for_each(|command| self.call(command));
        }
    }

    fn assert_same(&self, when: &str) {
        let [ours, theirs] = [&self.subject, &self.twin].map(World::snapshot);
        assert!(ours == theirs, "{when}, frame {}:\n{}", self.twin.frame(), ours.diff(&theirs));
        assert_eq!(self.subject.hash(), self.twin.hash(), "{when}");
    }

    /// Does something to the subject that must change no result.
    fn meddle(&mut self) {
        let Self { dice, subject, .. } = self;
        let choice = dice.below(40);
        log(|| format!("frame {}: meddling {choice}", subject.frame()));
        match choice {
            0..3 => subject.set_threads(dice.pick(&[1, 2, 2, 3, 4, 7])).unwrap(),
            3..6 => subject.set_tuning(Tuning::scrambled(dice.below(1000).into())),
            6 => subject.set_tuning(
                Tuning::default().four_lanes(dice.flip()).large_island(dice.below(9) as usize),
            ),
            7 => subject.set_tracing(dice.flip()),
            8 => subject.set_keep_poses(dice.flip()),
            9 => *subject = subject.clone(),
            10..14 => self.restore(),
            14..18 => self.take_a_wrong_turn(),
            _ => {}
        }
    }

    fn restore(&mut self) {
        let now = self.subject.snapshot();
        let stored = match self.dice.below(8) {
            0 => through_bytes(&now),
            1..4 => through_bytes(&now.clone().without_geometry()),
            _ => {
                let delta = Delta::from_bytes(&self.saved.delta_to(&now).to_bytes()).unwrap();
                self.saved.patched(&delta).unwrap()
            }
        };
        self.subject.restore(&stored).unwrap();
        self.assert_same("restored");
        self.saved = now;
        self.seen.restores += 1;
    }

    fn take_a_wrong_turn(&mut self) {
        self.subject.checkpoint(&mut self.checkpoint);
        for _ in 0..self.dice.below(4) {
            for command in calls::any(&mut self.dice, self.stock, &self.subject) {
                log(|| format!("wrong turn: {command:?}"));
                _ = self.subject.apply(&command);
            }
            if self.dice.flip() {
                self.subject.step().unwrap();
                self.subject.validate().unwrap();
            }
        }
        self.subject.roll_back(&self.checkpoint).unwrap();
        self.assert_same("rolled back");
        self.seen.rollbacks += 1;
    }

    fn step(&mut self) {
        self.subject.step().unwrap();
        self.recorder.step(&mut self.twin).unwrap();
        for world in [&self.subject, &self.twin] {
            world.validate().unwrap();
        }
        if (self.subject.hash(), self.subject.events()) != (self.twin.hash(), self.twin.events()) {
            self.assert_same("stepped");
            panic!("{:?} and {:?}", self.subject.events(), self.twin.events());
        }
        let (counters, seen) = (self.twin.counters(), &mut *self.seen);
        seen.shared_steps += usize::from(self.subject.threads_used() > 1);
        seen.contacts += counters.contacts;
        seen.joints += counters.joints;
        seen.exact_joints += counters.exact_joints;
        seen.particle_contacts += counters.particle_contacts;
        seen.sleepers += self.twin.islands().iter().filter(|island| island.is_asleep()).count();
    }

    fn play(mut self) {
        let (restless, replayed) = (self.dice.one_in(4), self.dice.one_in(4));
        let size = 1 + self.dice.below(40);
        self.calls(1, calls::level);
        self.calls(size, calls::addition);
        // Calls come in bursts, so that things can settle and sleep between.
        let (period, burst) = (self.dice.pick(&[1, 7, 50]), 1 + self.dice.below(6));
        for frame in 1..=FRAMES {
            self.calls(if frame % period == 0 { burst } else { 0 }, calls::any);
            self.meddle();
            if restless {
                self.restore();
            }
            if self.dice.one_in(4) {
                self.seen.hits +=
                    reading::ask(&mut self.dice, self.stock, [&self.subject, &self.twin]);
            }
            self.step();
            if self.dice.one_in(8) {
                reading::read_all(&self.subject);
            }
        }
        self.assert_same("at the end");
        if replayed {
            let file = self.recorder.finish(&self.twin).unwrap();
            let mut replay = Replay::open(std::io::Cursor::new(file)).unwrap();
            replay.seek(self.dice.below(FRAMES).into()).unwrap();
            while replay.step().unwrap() {}
            assert_eq!(replay.world().hash(), self.twin.hash());
        }
    }
}

#[test]
fn random_worlds_under_random_calls_keep_their_invariants_and_match_a_serial_twin() {
    let (first, stock, mut seen) =
        (scale("ISOSTEP_FIRST_SEED", 0), Stock::new(), Coverage::default());
    let seeds = first..first + scale("ISOSTEP_SEEDS", 40);
    let fails = |&seed: &u64| {
        let [mut subject, twin] = [(); 2].map(|()| world(Rules::default()));
        subject.set_threads(2).unwrap();
        subject.set_tuning(Tuning::scrambled(seed));
        let (dice, checkpoint, saved) = (Dice::new(seed), Checkpoint::default(), twin.snapshot());
        let recorder = Recorder::new(Vec::new(), &twin).unwrap().key_frames(30);
        let run = Run {
            dice,
            stock: &stock,
            subject,
            twin,
            recorder,
            checkpoint,
            saved,
            seen: &mut seen,
        };
        let failed = catch_unwind(AssertUnwindSafe(|| run.play())).is_err();
        if failed {
            println!("seed {seed} failed");
        }
        failed
    };
    let failures: Vec<u64> =
        seeds.clone().chain(HARD_SEEDS.into_iter().filter(|_| first == 0)).filter(fails).collect();
    println!("seeds {seeds:?}: {seen:?}");
    assert!(failures.is_empty(), "these seeds failed: {failures:?}");
    let reached = [
        seen.accepted,
        seen.refused,
        seen.restores,
        seen.rollbacks,
        seen.contacts,
        seen.joints,
        seen.exact_joints,
        seen.particle_contacts,
        seen.sleepers,
        seen.hits,
    ];
    assert!(
        seeds.count() < 40 || (reached.iter().all(|&count| count > 50) && seen.shared_steps > 0),
        "{seen:?}"
    );
}
