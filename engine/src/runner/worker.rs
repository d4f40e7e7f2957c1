//! The thread of an [`AsyncRunner`](super::AsyncRunner).

use std::collections::BTreeMap;
use std::io::Write;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use crossbeam::channel::{Receiver, Sender};
use isostep_schedule::{Publisher, latest};

use super::published::Timing;
use super::{AsyncDef, PoseReader, Published, Runner, StepReport};
use crate::{Applied, Command, Error, Poses, Recorder, StateHash, World};

pub(super) type Sink = Box<dyn Write + Send>;
type Job = Box<dyn FnOnce(&mut Worker) + Send>;
/// Where to say that a frame has been reached.
type Arrival = Sender<Result<StateHash, Error>>;

pub(super) enum Message {
    /// To be done at this frame, or at once if it has come.
    Job(u64, Job),
    Subscribe(mpsc::Sender<StepReport>),
    RunUntil(u64, Option<Arrival>),
    Stop,
}

pub(super) struct Worker {
    world: World,
    def: AsyncDef,
    clock: Runner,
    /// When time was last added to the clock.
    ticked: Instant,
    /// No step leaves this frame.
    until: u64,
    arrival: Option<Arrival>,
    /// A command has been applied since the poses were published.
    edited: bool,
    timetable: BTreeMap<u64, Vec<Job>>,
    subscribers: Vec<mpsc::Sender<StepReport>>,
    publisher: Publisher<Published>,
    timing: Timing,
}

impl Worker {
    pub fn new(mut world: World, def: AsyncDef) -> (Self, PoseReader) {
        keep_anew(&mut world);
        let (clock, ticked) =
            (Runner::new(&mut world).max_catch_up(def.max_catch_up), Instant::now());
        let timing =
            Timing { ready: ticked, hz: 0.0, lag: 0.0, reach: 0.0, dropped: Duration::ZERO };
        let (publisher, reader) = latest(|| Published { poses: kept(&world).clone(), timing });
        let until = if def.paused { 0 } else { u64::MAX };
        let (timetable, subscribers) = Default::default();
        let worker = Self {
            world,
            def,
            clock,
            ticked,
            until,
            arrival: None,
            edited: false,
            timetable,
            subscribers,
            publisher,
            timing,
        };
        (worker, PoseReader(reader))
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn apply(&mut self, command: &Command) -> Result<(u64, Applied), Error> {
        let applied = match &mut self.def.recorder {
            Some(recorder) => recorder.apply(&mut self.world, command),
            None => self.world.apply(command),
        };
        self.edited |= applied.is_ok();
        Ok((self.world.frame(), applied?))
    }

    pub fn check_frame(&self, frame: u64) -> Result<(), Error> {
        let now = self.world.frame();
        let late = || Error::invalid("frame", format!("{frame} has passed; it is {now}"));
        if frame < now { Err(late()) } else { Ok(()) }
    }

    pub fn run(mut self, inbox: &Receiver<Message>) -> (World, Result<(), Error>) {
        let mut outcome = self.serve(inbox);
        (self.until, self.arrival) = (0, None);
        self.timetable.clear();
        if outcome.is_ok() && self.def.recorder.as_ref().is_some_and(Recorder::has_commands) {
            outcome = self.step();
        }
        self.publish();
        let finished = self.def.recorder.map(|recorder| recorder.finish(&self.world)).transpose();
        (self.world, outcome.and(finished.map(drop)))
    }

    fn serve(&mut self, inbox: &Receiver<Message>) -> Result<(), Error> {
        loop {
            self.tick();
            let first = if self.is_paused() {
                Some(inbox.recv().unwrap_or(Message::Stop))
            } else {
                inbox.recv_timeout(self.clock.until_due()).ok()
            };
            // Only those that are there now, so that a busy sender cannot hold up the step.
            for message in first.into_iter().chain(inbox.try_iter().take(inbox.len())) {
                match message {
                    Message::Job(frame, job) if frame <= self.world.frame() => job(self),
                    Message::Job(frame, job) => self.timetable.entry(frame).or_default().push(job),
                    Message::Subscribe(sender) => self.subscribers.push(sender),
                    Message::RunUntil(frame, arrival) => self.run_until(frame, arrival),
                    Message::Stop => return Ok(()),
                }
            }
            self.tick();
            if !self.is_paused() && self.clock.take() {
                self.step()?;
            }
            if self.is_paused() {
                self.rest();
            }
        }
    }

    fn is_paused(&self) -> bool {
        self.world.frame() >= self.until
    }

    fn rate(&self) -> u32 {
        self.def.rate.unwrap_or(self.world.hz())
    }

    fn run_until(&mut self, frame: u64, arrival: Option<Arrival>) {
        if let (Some(arrival), Err(late)) = (&arrival, self.check_frame(frame)) {
            _ = arrival.send(Err(late));
            return;
        }
        if self.is_paused() {
            self.rest();
        }
        if let Some(earlier) = std::mem::replace(&mut self.arrival, arrival) {
            let reason = format!("the runner was told otherwise before it reached {}", self.until);
            _ = earlier.send(Err(Error::invalid("frame", reason)));
        }
        self.tick();
        self.until = frame;
        let age = (self.ticked - self.timing.ready).as_secs_f64() * self.timing.hz;
        self.timing.lag = self.clock.lag() - age;
        self.publish();
    }

    /// No step is coming, so it shows what was changed, and answers whoever waits for this frame.
    fn rest(&mut self) {
        if std::mem::take(&mut self.edited) {
            keep_anew(&mut self.world);
            self.publish();
        }
        if let Some(arrival) = self.arrival.take() {
            _ = arrival.send(Ok(self.world.hash()));
        }
    }

    /// The clock stands still while the runner is paused.
    fn tick(&mut self) {
        let now = Instant::now();
        let elapsed = now - std::mem::replace(&mut self.ticked, now);
        self.clock.set_hz(self.rate());
        if !self.is_paused() {
            self.timing.dropped += self.clock.add_time(elapsed);
        }
    }

    fn step(&mut self) -> Result<(), Error> {
        match &mut self.def.recorder {
            Some(recorder) => recorder.step(&mut self.world)?,
            None => self.world.step()?,
        }
        self.tick();
        let (hz, lag) = (self.rate().into(), self.clock.lag());
        (self.timing, self.edited) = (Timing { ready: self.ticked, hz, lag, ..self.timing }, false);
        self.publish();

        let frame = self.world.frame();
        if !self.subscribers.is_empty() {
            let report =
                StepReport { frame, hash: self.world.hash(), events: self.world.events().to_vec() };
            self.subscribers.retain(|subscriber| subscriber.send(report.clone()).is_ok());
        }
        self.timetable.remove(&frame).into_iter().flatten().for_each(|job| job(self));
        Ok(())
    }

    fn publish(&mut self) {
        let reach = (self.def.max_catch_up.as_secs_f64() * self.timing.hz).max(1.0);
        self.timing.reach = if self.is_paused() { 0.0 } else { reach };
        self.publisher.publish(|published| {
            published.poses.clone_from(kept(&self.world));
            published.timing = self.timing;
        });
    }
}

/// Has both poses of everything be the one that it has now.
fn keep_anew(world: &mut World) {
    world.set_keep_poses(false);
    world.set_keep_poses(true);
}

fn kept(world: &World) -> &Poses {
    world.poses().expect("the runner has its world keep poses")
}
