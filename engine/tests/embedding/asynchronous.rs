//! A world on its own thread. No test depends on how long anything takes.

use std::io::{self, Cursor, Write};
use std::sync::{Arc, Barrier, Mutex};
use std::time::{Duration, Instant};

use crate::support::*;
use crate::{script, zoo};

fn held() -> AsyncDef {
    AsyncDef::default().rate(20_000).paused(true)
}

/// A file that fills up after so many bytes.
#[derive(Clone)]
struct Disk(Arc<Mutex<Vec<u8>>>, usize);

impl Write for Disk {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut file = self.0.lock().unwrap();
        if file.len() + bytes.len() > self.1 {
            return Err(io::ErrorKind::StorageFull.into());
        }
        file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn recording(world: World, room: usize) -> (AsyncRunner, Disk) {
    let disk = Disk(Arc::default(), room);
    let def = held().record(Recorder::new(disk.clone(), &world).unwrap());
    (AsyncRunner::spawn(world, def).unwrap().0, disk)
}

fn played(disk: &Disk) -> Replay<Cursor<Vec<u8>>> {
    let mut replay = Replay::open(Cursor::new(disk.0.lock().unwrap().clone())).unwrap();
    while replay.step().unwrap() {}
    replay
}

/// A row of bodies that are each a metre further on at every frame.
fn convoy() -> (World, Vec<BodyId>) {
    let mut world = world(weightless());
    let add = |_| world.add_body(BodyDef::kinematic().velocity([60, 0, 0])).unwrap();
    let ids = (0..500).map(add).collect();
    (world, ids)
}

#[test]
fn stamped_commands_reach_the_hashes_of_plain_steps_in_whatever_order_frames_are_sent() {
    let (script, mut world) = (script(200), zoo::zoo());
    world.set_threads(2).unwrap();
    let (runner, _) = AsyncRunner::spawn(world, held()).unwrap();
    let reports = runner.subscribe();
    for (frame, (commands, _)) in script.iter().enumerate().rev() {
        commands.iter().for_each(|command| drop(runner.send_at(frame as u64, command.clone())));
    }
    assert_eq!(runner.run_until(200).wait(), Ok(script[199].1));
    let (world, outcome) = runner.stop();
    assert_eq!((world.frame(), world.threads(), outcome), (200, 2, Ok(())));

    let reports: Vec<_> = reports.iter().collect();
    let expected = (1..).zip(script.iter().map(|(_, hash)| *hash));
    assert!(reports.iter().map(|report| (report.frame, report.hash)).eq(expected));
    assert!(reports.iter().any(|report| !report.events.is_empty()));
}

#[test]
fn commands_from_several_threads_are_recorded_at_the_frames_that_they_got() {
    let (world, ids) = convoy();
    let (runner, disk) = recording(world, usize::MAX);
    runner.resume();
    std::thread::scope(|scope| {
        for &id in &ids[..3] {
            let runner = &runner;
            scope.spawn(move || {
                let mut speed = 0;
                while runner.send(Command::set_velocity(id, [0, speed, 0])).wait().unwrap().0 < 100
                {
                    speed = (speed + 1) % 50;
                }
            });
        }
    });
    runner.pause();
    runner.send(Command::set_velocity(ids[0], [1, 2, 3]));
    let hash = runner.stop().0.hash();
    let replay = played(&disk);
    assert!(replay.is_finished() && replay.world().hash() == hash);
}

#[test]
fn a_reader_sees_whole_frames_in_order_and_outlives_the_runner() {
    let (world, ids) = convoy();
    let (runner, mut reader) = AsyncRunner::spawn(world, held()).unwrap();
    let (mut seen, mut transforms) = (0, vec![Transform::default(); ids.len()]);
    runner.run_until(2000);
    while seen < 2000 {
        let poses = reader.latest().poses();
        poses.interpolate(&ids, 1.0, [0; 3], &mut transforms).unwrap();
        assert!(transforms.iter().all(|it| (it.position[0] - poses.frame() as f32).abs() < 0.01));
        assert!(std::mem::replace(&mut seen, poses.frame()) <= seen);
    }
    drop(runner);
    assert_eq!(reader.latest().poses().frame(), 2000);
}

#[test]
fn a_reader_does_not_wait_for_a_busy_thread_and_extrapolates_only_while_it_runs() {
    let (world, ids) = convoy();
    let (runner, mut reader) = AsyncRunner::spawn(world, held().rate(200)).unwrap();
    let reports = runner.subscribe();
    runner.resume();
    reports.recv().unwrap();
    let gate = Arc::new(Barrier::new(2));
    let theirs = gate.clone();
    let busy = runner.inspect(move |_| [theirs.wait(), theirs.wait()].len());
    gate.wait();
    let (latest, later) = (reader.latest(), Instant::now() + Duration::from_secs(9));
    let (blends, mut shown) =
        ((latest.blend(later), latest.extrapolation(later)), [Transform::default()]);
    latest.poses().interpolate(&ids[..1], blends.1, [0; 3], &mut shown).unwrap();
    let frame = latest.poses().frame();
    std::thread::sleep(Duration::from_millis(300));
    gate.wait();
    // The cap of a quarter of a second is 50 steps.
    assert_eq!((blends, busy.wait()), ((1.0, 51.0), Ok(2)));
    assert_near(shown[0].position[0].into(), frame as f64 + 50.0, 0.01);

    runner.pause();
    runner.inspect(|_| ()).wait().unwrap();
    assert_eq!(reader.latest().extrapolation(later), 1.0);
    assert!(reader.latest().dropped() >= Duration::from_millis(45));
}

#[test]
fn it_never_runs_ahead_of_its_clock_or_makes_up_a_pause() {
    let (runner, _) = AsyncRunner::spawn(convoy().0, held().rate(100)).unwrap();
    std::thread::sleep(Duration::from_millis(100));
    let start = Instant::now();
    runner.run_until(10).wait().unwrap();
    assert!(start.elapsed() >= Duration::from_millis(100));
}

#[test]
fn each_request_gets_its_answer_or_its_reason() {
    let (world, ids) = convoy();
    let refusal = AsyncRunner::spawn(world.clone(), held().rate(0)).unwrap_err();
    assert_eq!(refusal.field(), Some("rate"));
    let (runner, _) = AsyncRunner::spawn(world, held()).unwrap();
    runner.run_until(5).wait().unwrap();

    let late = runner.send_at(4, Command::wake(ids[0])).wait().unwrap_err();
    assert_eq!(late.to_string(), "frame: 4 has passed; it is 5");
    let nobody = BodyId::new(501);
    assert_eq!(runner.send(Command::wake(nobody)).wait(), Err(Error::UnknownBody(nobody)));
    assert!(runner.inspect(|_| std::panic::resume_unwind(Box::new(()))).wait().is_err());
    let never = runner.send_at(6, Command::wake(ids[0])).poll().unwrap_err();
    let made = runner.send(Command::add_body(BodyDef::fixed()));
    assert!(runner.is_running());
    let (world, outcome) = runner.stop();
    assert!(outcome.is_ok() && world.contains(nobody));
    assert_eq!(made.poll().unwrap(), Ok((5, Applied::Body(nobody))));
    assert_eq!(never.wait(), Err(Error::Stopped));
}

#[test]
fn a_full_disk_stops_it_and_loses_neither_the_world_nor_the_recording() {
    let world = convoy().0;
    let room = world.snapshot().to_bytes().len() + 1000;
    let (runner, disk) = recording(world, room);
    assert_eq!(runner.run_until(5000).wait(), Err(Error::Stopped));
    assert_eq!(runner.inspect(|_| ()).wait(), Err(Error::Stopped));
    let (world, outcome) = runner.stop();
    assert!(matches!(outcome, Err(Error::Io { kind: io::ErrorKind::StorageFull, .. })));
    assert_eq!(played(&disk).world().frame() + 1, world.frame());
}

#[test]
fn a_frame_that_has_passed_changes_nothing_and_one_that_is_given_up_is_answered() {
    let (runner, _) = AsyncRunner::spawn(convoy().0, held()).unwrap();
    runner.run_until(3).wait().unwrap();
    let far = runner.run_until(u64::MAX - 1);
    assert!(runner.run_until(1).wait().unwrap_err().to_string().contains("1 has passed"));
    assert!(runner.subscribe().iter().nth(20).is_some(), "it goes on");
    runner.pause();
    assert!(far.wait().unwrap_err().to_string().contains("told otherwise"));
}

#[test]
fn a_paused_runner_shows_what_is_changed() {
    let (world, ids) = convoy();
    let (runner, mut reader) = AsyncRunner::spawn(world, held()).unwrap();
    runner.run_until(3).wait().unwrap();
    runner.send(Command::set_position(ids[0], [0, 7, 0]));
    runner.send(Command::add_body(BodyDef::fixed()));
    runner.run_until(3).wait().unwrap();
    let poses = reader.latest().poses();
    assert_eq!(poses.get(ids[0]).unwrap().map(|pose| pose.position.to_f64()), [[0.0, 7.0, 0.0]; 2]);
    assert_eq!(poses.ids().len(), 501);
}

#[test]
fn a_recorder_of_another_world_is_refused() {
    let def = held().record(Recorder::new(Vec::new(), &convoy().0).unwrap());
    assert_eq!(AsyncRunner::spawn(zoo::zoo(), def).unwrap_err().field(), Some("world"));
}
