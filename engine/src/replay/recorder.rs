//! Writing a replay.

use std::collections::BTreeSet;
use std::fmt;
use std::io::Write;

use super::blocks::Block;
use crate::codec::{Bits, Field, Format, Writer};
use crate::collision::{GeometryName, Library};
use crate::{Applied, Command, Error, SIMULATION_VERSION, StateHash, World};

/// Records a world as it runs. While it does, every change and every step goes through it.
///
/// Each frame is written and flushed whole, so a recording that a crash cuts off plays up to there.
///
/// ```
/// # use isostep::{BodyDef, Command, Recorder, Replay, Rules, World};
/// # let mut world = World::new(Rules::default())?;
/// # let ball = world.add_body(BodyDef::dynamic())?;
/// let mut recorder = Recorder::new(Vec::new(), &world)?;
/// for _ in 0..100 {
///     recorder.apply(&mut world, &Command::apply_force(ball, [1, 0, 0]))?;
///     recorder.step(&mut world)?;
/// }
/// let file = recorder.finish(&world)?;
///
/// let mut replay = Replay::open(std::io::Cursor::new(file))?;
/// while replay.step()? {}
/// assert_eq!(replay.world().hash(), world.hash());
/// # Ok::<(), isostep::Error>(())
/// ```
pub struct Recorder<W> {
    sink: W,
    /// How many bytes the sink has taken, and the blocks that are to follow.
    written: u64,
    pending: Vec<u8>,
    /// A write failed, so the sink may end within a block.
    broken: bool,
    key_interval: u64,
    last_key: u64,
    /// The world's hash after the last step.
    hash: StateHash,
    geometry: BTreeSet<GeometryName>,
    /// The commands of this frame, and of the last one unless a key frame came between.
    commands: Writer,
    previous: Vec<u8>,
}

impl<W: Write> Recorder<W> {
    /// Starts a recording with the world as it is now, and a key frame every 600 frames.
    ///
    /// # Errors
    /// If the sink fails.
    pub fn new(sink: W, world: &World) -> Result<Self, Error> {
        let mut recorder = Self {
            sink,
            written: 0,
            pending: Format::Replay.seal(SIMULATION_VERSION, |_| ()),
            broken: false,
            key_interval: 600,
            last_key: 0,
            hash: world.hash(),
            geometry: BTreeSet::new(),
            commands: Writer::default(),
            previous: Vec::new(),
        };
        recorder.key_frame(world);
        recorder.flush()?;
        Ok(recorder)
    }

    /// Stores a snapshot at every frame that this divides, or with zero, only at the start and the
    /// end. Seeking steps on from the nearest one.
    #[must_use]
    pub fn key_frames(self, key_interval: u64) -> Self {
        Self { key_interval, ..self }
    }

    /// Applies a command, and records it unless it is refused.
    ///
    /// # Errors
    /// As for [`World::apply`], or if the world was changed by other means since the last step.
    pub fn apply(&mut self, world: &mut World, command: &Command) -> Result<Applied, Error> {
        self.check(world)?;
        let applied = world.apply(command)?;
        command.0.put(&mut self.commands);
        Ok(applied)
    }

    /// Steps the world, and writes the frame.
    ///
    /// # Errors
    /// As for [`World::step`], or if the world was changed by other means since the last step. If the
    /// sink fails, the world has stepped all the same, and the recording ends at the frame before.
    pub fn step(&mut self, world: &mut World) -> Result<(), Error> {
        self.check(world)?;
        world.step()?;
        self.hash = world.hash();
        let mut geometry = Library::default();
        self.commands.named.drain(..).for_each(|shared| geometry.add(&shared));
        self.new_geometry(geometry);

        // Steering comes last in a frame, and is much the same in each.
        let (commands, mut frame) = (&self.commands.bytes, Writer::default());
        let ends = commands.iter().rev().zip(self.previous.iter().rev());
        let repeated = ends.take_while(|(now, before)| now == before).count();
        Bits(self.hash.0).put(&mut frame);
        repeated.put(&mut frame);
        frame.bytes.extend_from_slice(&commands[..commands.len() - repeated]);
        self.block(Block::Frame, &frame.bytes);
        std::mem::swap(&mut self.previous, &mut self.commands.bytes);
        self.commands.bytes.clear();
        if world.frame().is_multiple_of(self.key_interval) {
            self.key_frame(world);
        }
        self.flush()
    }

    /// Marks the recording as whole, with a last key frame, and gives the sink back. Commands since
    /// the last step belong to no frame, and are left out.
    ///
    /// # Errors
    /// If the sink fails, or has failed.
    pub fn finish(mut self, world: &World) -> Result<W, Error> {
        if self.last_key != world.frame() && world.hash() == self.hash {
            self.key_frame(world);
        }
        self.block(Block::End, &[]);
        self.flush().map(|()| self.sink)
    }

    pub(crate) fn map_sink<S>(self, map: impl FnOnce(W) -> S) -> Recorder<S> {
        Recorder {
            sink: map(self.sink),
            written: self.written,
            pending: self.pending,
            broken: self.broken,
            key_interval: self.key_interval,
            last_key: self.last_key,
            hash: self.hash,
            geometry: self.geometry,
            commands: self.commands,
            previous: self.previous,
        }
    }

    /// Whether commands have been applied since the last step.
    pub(crate) fn has_commands(&self) -> bool {
        !self.commands.bytes.is_empty()
    }

    /// A change that went past the recorder would only show when the replay failed.
    pub(crate) fn check(&self, world: &World) -> Result<(), Error> {
        self.check_sink()?;
        if !self.has_commands() && world.hash() != self.hash {
            return Err(Error::invalid("world", "was changed or stepped without the recorder"));
        }
        Ok(())
    }

    fn check_sink(&self) -> Result<(), Error> {
        if self.broken {
            return Err(std::io::Error::other("an earlier write failed").into());
        }
        Ok(())
    }

    fn key_frame(&mut self, world: &World) {
        let whole = world.snapshot();
        let mut geometry = whole.geometry.clone();
        let lean = whole.without_geometry();
        geometry.retain(|name| !lean.geometry.contains(name));
        self.new_geometry(geometry);
        self.block(Block::KeyFrame, &lean.to_bytes());
        self.previous.clear();
        self.last_key = world.frame();
    }

    fn new_geometry(&mut self, mut geometry: Library) {
        geometry.retain(|name| self.geometry.insert(name));
        if !geometry.is_empty() {
            let mut out = Writer::default();
            geometry.put(&mut out);
            self.block(Block::Geometry, &out.bytes);
        }
    }

    fn block(&mut self, kind: Block, payload: &[u8]) {
        kind.write(self.written + self.pending.len() as u64, payload, &mut self.pending);
    }

    fn flush(&mut self) -> Result<(), Error> {
        self.check_sink()?;
        let pending = std::mem::take(&mut self.pending);
        self.broken = true;
        self.sink.write_all(&pending)?;
        self.sink.flush()?;
        (self.broken, self.written) = (false, self.written + pending.len() as u64);
        Ok(())
    }
}

impl<W> fmt::Debug for Recorder<W> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Recorder").field("written", &self.written).finish_non_exhaustive()
    }
}
