//! [`AsyncRunner`]: the host's end of a world that steps on its own thread.

use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crossbeam::channel::{Sender, unbounded};

use super::fixed::DEFAULT_CATCH_UP;
use super::worker::{Message, Sink, Worker};
use super::{PoseReader, Reply};
use crate::{Applied, Command, Error, Event, Recorder, StateHash, World, input};

/// Describes an [`AsyncRunner`].
#[derive(Debug)]
#[must_use]
pub struct AsyncDef {
    pub(super) rate: Option<u32>,
    pub(super) max_catch_up: Duration,
    pub(super) paused: bool,
    pub(super) recorder: Option<Recorder<Sink>>,
}

impl Default for AsyncDef {
    fn default() -> Self {
        Self { rate: None, max_catch_up: DEFAULT_CATCH_UP, paused: false, recorder: None }
    }
}

impl AsyncDef {
    /// Steps in a second of real time, from 1 to 1,000,000. It does not change the step, so another
    /// rate than the world's, which is the default, gives slow or fast motion.
    pub fn rate(self, rate: u32) -> Self {
        Self { rate: Some(rate), ..self }
    }

    /// See [`Runner::max_catch_up`](crate::Runner::max_catch_up).
    pub fn max_catch_up(self, max_catch_up: Duration) -> Self {
        Self { max_catch_up, ..self }
    }

    /// Whether it waits to be resumed before its first step. Default false.
    pub fn paused(self, paused: bool) -> Self {
        Self { paused, ..self }
    }

    /// Records every command at the frame that it took effect. The recorder must have begun with the
    /// runner's world, and is finished when the runner stops.
    pub fn record(self, recorder: Recorder<impl Write + Send + 'static>) -> Self {
        Self { recorder: Some(recorder.map_sink(|sink| Box::new(sink) as Sink)), ..self }
    }
}

/// What one step did, for a [subscriber](AsyncRunner::subscribe).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StepReport {
    /// The frame that it ended on.
    pub frame: u64,
    /// That frame's hash.
    pub hash: StateHash,
    /// Its events.
    pub events: Vec<Event>,
}

/// Steps a world on a thread of its own. No call but [`stop`](Self::stop) waits for that thread, and
/// any thread may make them. Requests for one frame are carried out in the order sent.
///
/// ```
/// # use std::time::Instant;
/// # use isostep::{AsyncDef, AsyncRunner, BodyDef, Command, Rules, Transform, World};
/// # let mut world = World::new(Rules::default())?;
/// # let (ball, camera) = (world.add_body(BodyDef::dynamic())?, [0, 2, 10]);
/// let (runner, mut reader) = AsyncRunner::spawn(world, AsyncDef::default())?;
/// runner.send(Command::apply_impulse(ball, [0, 5, 0]));
///
/// // For each frame that is drawn:
/// let (latest, mut transforms) = (reader.latest(), [Transform::default()]);
/// latest.poses().interpolate(&[ball], latest.blend(Instant::now()), camera, &mut transforms)?;
///
/// let (world, outcome) = runner.stop();
/// outcome?;
/// # assert!(world.body(ball)?.velocity().to_f64()[1] != 0.0);
/// # Ok::<(), isostep::Error>(())
/// ```
#[derive(Debug)]
pub struct AsyncRunner {
    messages: Sender<Message>,
    thread: Option<JoinHandle<(World, Result<(), Error>)>>,
}

impl AsyncRunner {
    /// Starts the thread. The world keeps its helper threads and its tuning.
    ///
    /// # Errors
    /// If the rate is out of range, the recorder is of another world, or the system has no thread to give, as on WebAssembly. The
    /// world is then dropped.
    pub fn spawn(world: World, def: AsyncDef) -> Result<(Self, PoseReader), Error> {
        def.rate.map(|rate| input::count("rate", rate.into(), 1..=1_000_000)).transpose()?;
        def.recorder.iter().try_for_each(|recorder| recorder.check(&world))?;
        let ((messages, inbox), (worker, reader)) = (unbounded(), Worker::new(world, def));
        let thread = thread::Builder::new().name("isostep".into());
        let thread = Some(thread.spawn(move || worker.run(&inbox))?);
        Ok((Self { messages, thread }, reader))
    }

    /// Applies a command before the next step. The reply has the frame that it was applied at, and
    /// what it made. That frame depends on timing, so record it if the run is to be repeated.
    pub fn send(&self, command: Command) -> Reply<(u64, Applied)> {
        self.request(None, move |worker| worker.apply(&command))
    }

    /// Applies a command at `frame`, before the step that leaves it. If that step has begun, the
    /// command is refused.
    pub fn send_at(&self, frame: u64, command: Command) -> Reply<(u64, Applied)> {
        self.request(Some(frame), move |worker| worker.apply(&command))
    }

    /// Calls `look` between two steps, for a query or a snapshot. If it panics, the reply is an error
    /// and the runner goes on.
    pub fn inspect<T: Send + 'static>(
        &self,
        look: impl FnOnce(&World) -> T + Send + 'static,
    ) -> Reply<T> {
        self.request(None, |worker| {
            catch_unwind(AssertUnwindSafe(|| look(worker.world())))
                .map_err(|_| Error::invalid("look", "it panicked"))
        })
    }

    /// A report of every step from now on. They queue up until they are read, or the receiver is
    /// dropped. To have the first, start [paused](AsyncDef::paused).
    pub fn subscribe(&self) -> mpsc::Receiver<StepReport> {
        let (sender, receiver) = mpsc::channel();
        self.tell(Message::Subscribe(sender));
        receiver
    }

    /// Takes no further step until it is resumed. It still carries out requests.
    pub fn pause(&self) {
        self.tell(Message::RunUntil(0, None));
    }

    /// Steps on without end. The time that it was paused is not made up.
    pub fn resume(&self) {
        self.tell(Message::RunUntil(u64::MAX, None));
    }

    /// Steps on at its rate as far as `frame`, and pauses. The reply comes when it is there, with the
    /// hash. It is an error if the frame has passed, or if the runner is paused, resumed or given
    /// another frame first.
    pub fn run_until(&self, frame: u64) -> Reply<StateHash> {
        let (answer, reply) = Reply::new();
        self.tell(Message::RunUntil(frame, Some(answer)));
        reply
    }

    /// Whether the thread is still there. It ends early only if a step or the recording fails, and
    /// [`stop`](Self::stop) then says why.
    pub fn is_running(&self) -> bool {
        self.thread.as_ref().is_some_and(|thread| !thread.is_finished())
    }

    /// Ends the thread once it has carried out what was sent for the present frame, and returns the
    /// world and any failure. Dropping the runner ends it too.
    ///
    /// A recording holds whole frames. If there is one, and this frame has commands, a last step is
    /// taken so that the recording ends with the very world that is returned.
    pub fn stop(mut self) -> (World, Result<(), Error>) {
        self.tell(Message::Stop);
        let thread = self.thread.take().expect("only stopping takes the thread");
        thread.join().unwrap_or_else(|panic| resume_unwind(panic))
    }

    fn request<T: Send + 'static>(
        &self,
        frame: Option<u64>,
        work: impl FnOnce(&mut Worker) -> Result<T, Error> + Send + 'static,
    ) -> Reply<T> {
        let (answer, reply) = Reply::new();
        let job = move |worker: &mut Worker| {
            let in_time = frame.map_or(Ok(()), |frame| worker.check_frame(frame));
            _ = answer.send(in_time.and_then(|()| work(worker)));
        };
        self.tell(Message::Job(frame.unwrap_or(0), Box::new(job)));
        reply
    }

    /// If the thread has gone, the message is dropped, and with it the sender of its reply.
    fn tell(&self, message: Message) {
        _ = self.messages.send(message);
    }
}

impl Drop for AsyncRunner {
    fn drop(&mut self) {
        self.tell(Message::Stop);
        // The last handle may be dropped by a closure on that very thread.
        let other = |thread: &mut JoinHandle<_>| thread.thread().id() != thread::current().id();
        _ = self.thread.take_if(other).map(JoinHandle::join);
    }
}
