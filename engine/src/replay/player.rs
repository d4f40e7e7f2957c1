//! Reading a replay.

use std::fmt;
use std::io::{BufReader, Read, Seek, SeekFrom};
use std::ops::RangeInclusive;

use super::blocks::Block;
use crate::codec::{Bits, Field, Format, Reader, require};
use crate::collision::Library;
use crate::{Command, Error, SIMULATION_VERSION, Snapshot, StateHash, World};

/// Plays what a [`Recorder`](crate::Recorder) wrote, and checks every frame against its hash.
///
/// It holds the world, the geometry and eight bytes a frame, and reads the rest as it goes.
/// `Recorder` has an example.
pub struct Replay<R> {
    file: File<R>,
    contents: Contents,
    world: World,
    /// The commands of the last frame, unless a key frame came after it.
    commands: Vec<u8>,
}

struct File<R> {
    source: BufReader<R>,
    /// Where the replay starts in the source, its length from there, and where its next block is.
    start: u64,
    len: u64,
    offset: u64,
    payload: Vec<u8>,
}

#[derive(Default)]
struct Contents {
    simulation: u32,
    /// Each key frame, and where its block is.
    keys: Vec<(u64, u64)>,
    /// From the first frame on.
    hashes: Vec<StateHash>,
    geometry: Library,
    finished: bool,
}

impl<R: Read + Seek> File<R> {
    fn next(&mut self) -> Result<Option<Block>, Error> {
        Block::read(&mut self.source, (&mut self.offset, self.len), &mut self.payload)
    }

    fn key_frame(&mut self, offset: u64, geometry: &Library) -> Result<Snapshot, Error> {
        self.source.seek(SeekFrom::Start(self.start + offset))?;
        self.offset = offset;
        require!(self.next()? == Some(Block::KeyFrame), "it changed while it was open");
        Ok(Snapshot::from_bytes(&self.payload)?.with_library(geometry))
    }

    /// Checks every block.
    fn scan(&mut self, simulation: u32) -> Result<Contents, Error> {
        let mut contents = Contents { simulation, ..Contents::default() };
        loop {
            let (offset, Some(block)) = (self.offset, self.next()?) else { return Ok(contents) };
            let mut input = Reader::new(&self.payload);
            match block {
                Block::Geometry => contents.geometry.absorb(input.whole()?),
                Block::KeyFrame => {
                    contents.add_key(&Snapshot::from_bytes(&self.payload)?, offset)?
                }
                Block::Frame => {
                    require!(!contents.keys.is_empty(), "it has a frame before its first snapshot");
                    contents.hashes.push(StateHash(Bits::get(&mut input)?.0));
                }
                Block::End => {
                    require!(self.offset == self.len, "it has bytes after its end");
                    contents.finished = true;
                }
            }
        }
    }
}

impl Contents {
    fn frames(&self) -> RangeInclusive<u64> {
        self.keys[0].0..=self.keys[0].0 + self.hashes.len() as u64 - 1
    }

    fn add_key(&mut self, key: &Snapshot, offset: u64) -> Result<(), Error> {
        let frame = key.frame();
        let belongs = match self.keys.last() {
            Some(&(before, _)) => {
                let (last, hash) = (*self.frames().end(), self.hashes.last());
                frame > before && (frame, Some(&key.hash())) == (last, hash)
            }
            None => {
                self.hashes.push(key.hash());
                frame <= u64::MAX >> 1
            }
        };
        let same_version = key.simulation_version() == self.simulation;
        require!(belongs && same_version, "key frame {frame} does not belong where it is");
        self.keys.push((frame, offset));
        Ok(())
    }
}

impl<R: Read + Seek> Replay<R> {
    /// Checks the whole recording, from where `source` stands to its end, and goes to its first frame.
    /// One that was cut off ends at its last whole frame.
    ///
    /// # Errors
    /// If it is something else, damaged, cut off within its first snapshot, or from a release with a
    /// newer format; or if the source fails.
    pub fn open(mut source: R) -> Result<Self, Error> {
        let (start, end) = (source.stream_position()?, source.seek(SeekFrom::End(0))?);
        source.seek(SeekFrom::Start(start))?;
        let mut source = BufReader::new(source);
        // It frames nothing, so anything longer is not this header.
        let header = Format::Replay.read(source.by_ref().take(64))?;
        let (simulation, _) = Format::Replay.open(&header)?;
        let (offset, len) = (header.len() as u64, end.saturating_sub(start));
        let mut file = File { source, start, len, offset, payload: Vec::new() };
        let contents = file.scan(simulation)?;
        let cut = || Error::unreadable("it is cut short within its first snapshot");
        let first = file.key_frame(contents.keys.first().ok_or_else(cut)?.1, &contents.geometry)?;
        Ok(Self { file, contents, world: World::from_snapshot(&first)?, commands: Vec::new() })
    }

    /// Plays the next frame. Returns false, and does nothing, at the end.
    ///
    /// # Errors
    /// [`Error::Desync`] if the frame does not have its recorded hash; the world has then stepped. Or
    /// if its commands are refused, or the source fails.
    pub fn step(&mut self) -> Result<bool, Error> {
        crate::input::check_float_environment()?;
        let frame = self.world.frame() + 1;
        let Some(recorded) = self.hash_at(frame) else { return Ok(false) };
        let played = self.play().map_err(|error| error.within(format!("frame {frame}")));
        if !self.is_verifiable() {
            let key = self.contents.keys.iter().find(|key| key.0 == frame).copied();
            return key.map_or(played, |(_, offset)| self.jump(offset)).map(|()| true);
        }
        played?;
        let reached = self.world.hash();
        if reached == recorded { Ok(true) } else { Err(Error::Desync { frame, recorded, reached }) }
    }

    fn play(&mut self) -> Result<(), Error> {
        loop {
            match self.file.next()? {
                Some(Block::Frame) => break,
                Some(Block::KeyFrame) => self.commands.clear(),
                Some(Block::Geometry) => {}
                Some(Block::End) | None => return Err(Error::damaged("it is not there")),
            }
        }
        let mut input = Reader::new(&self.file.payload);
        let (_, repeated) = <(Bits, usize)>::get(&mut input)?;
        require!(repeated <= self.commands.len(), "it repeats commands that there were not");
        self.commands.splice(..self.commands.len() - repeated, input.rest.iter().copied());
        let mut input = Reader { rest: &self.commands, library: Some(&self.contents.geometry) };
        while !input.rest.is_empty() {
            let applied = self.world.apply(&Command(Field::get(&mut input)?));
            if self.contents.simulation == SIMULATION_VERSION {
                applied?;
            }
        }
        self.world.step()
    }

    /// Goes to a frame, by playing on from the nearest key frame or from here. At a key frame the
    /// world is the very one that was recorded, whether or not it can be reached by playing.
    ///
    /// # Errors
    /// If the recording has no such frame, or as for [`step`](Self::step).
    pub fn seek(&mut self, frame: u64) -> Result<(), Error> {
        crate::input::count("frame", frame, self.frames())?;
        let keys = &self.contents.keys;
        let (key, offset) = keys[keys.partition_point(|key| key.0 <= frame) - 1];
        let now = self.world.frame();
        if !(key < now && now <= frame && self.hash_at(now) == Some(self.world.hash())) {
            self.jump(offset)?;
        }
        while self.world.frame() < frame {
            self.step()?;
        }
        Ok(())
    }

    fn jump(&mut self, offset: u64) -> Result<(), Error> {
        let key = self.file.key_frame(offset, &self.contents.geometry)?;
        self.commands.clear();
        self.world.restore(&key)
    }
}

impl<R> Replay<R> {
    /// The world at the frame that has been reached.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The world, for setting threads and tuning. Any other change makes the next frame differ.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// The first frame and the last.
    pub fn frames(&self) -> RangeInclusive<u64> {
        self.contents.frames()
    }

    /// The frames that are stored whole, rising.
    pub fn key_frames(&self) -> impl DoubleEndedIterator<Item = u64> {
        self.contents.keys.iter().map(|key| key.0)
    }

    /// The hash that was recorded for a frame.
    pub fn hash_at(&self, frame: u64) -> Option<StateHash> {
        let index = usize::try_from(frame.checked_sub(*self.frames().start())?).ok()?;
        self.contents.hashes.get(index).copied()
    }

    /// Whether the recording was finished, rather than cut off.
    pub fn is_finished(&self) -> bool {
        self.contents.finished
    }

    /// The [`SIMULATION_VERSION`] that recorded it.
    pub fn simulation_version(&self) -> u32 {
        self.contents.simulation
    }

    /// Whether that is this one. If not, it plays with no hash checked and skips a command that no
    /// longer applies, and each key frame puts it back on course.
    pub fn is_verifiable(&self) -> bool {
        self.contents.simulation == SIMULATION_VERSION
    }
}

impl<R> fmt::Debug for Replay<R> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Replay");
        fields.field("frames", &self.frames()).field("world", &self.world).finish_non_exhaustive()
    }
}
