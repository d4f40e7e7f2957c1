//! The recent past: frames as they are sent, and states to start from.
//!
//! The frames always begin at a key state, so every state that they cover can be made again.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::frame::Frame;
use crate::simulation::Simulation;
use crate::wire::{Hash, PIECE_BYTES, StateHeader};

const KEYS_PER_SPAN: u64 = 8;

/// A saved state, which all who are being sent it share.
#[derive(Clone)]
pub(super) struct State {
    pub frame: u64,
    pub hash: u64,
    pub bytes: Arc<Vec<u8>>,
}

impl State {
    pub fn of(simulation: &impl Simulation) -> Self {
        Self { frame: simulation.frame(), hash: simulation.hash(), bytes: simulation.save().into() }
    }

    pub fn header(&self) -> StateHeader {
        StateHeader { frame: self.frame, hash: Hash(self.hash), bytes: self.bytes.len() as u64 }
    }

    pub fn piece(&self, sequence: u64) -> Option<&[u8]> {
        self.bytes.chunks(PIECE_BYTES).nth(sequence as usize)
    }
}

struct Record {
    hash: u64,
    first_piece: u64,
    bytes: Box<[u8]>,
}

pub(super) struct History {
    span: u64,
    /// Never empty.
    keys: VecDeque<State>,
    /// The frames after the first key.
    records: VecDeque<Record>,
    /// Pieces are numbered through all frames. This is the number of the next.
    end_piece: u64,
    /// The last state saved because a client needed one.
    requested: Option<State>,
}

impl History {
    pub fn new(span: u32, simulation: &impl Simulation) -> Self {
        let keys = [State::of(simulation)].into();
        Self { span: span.into(), keys, records: VecDeque::new(), end_piece: 0, requested: None }
    }

    pub fn oldest(&self) -> u64 {
        self.keys[0].frame
    }

    pub fn newest(&self) -> u64 {
        self.oldest() + self.records.len() as u64
    }

    /// Records a frame that the simulation has just applied.
    pub fn push(&mut self, frame: &Frame, simulation: &impl Simulation) {
        let hash = simulation.hash();
        let bytes = frame.encode(hash).into_boxed_slice();
        let first_piece = self.end_piece;
        self.end_piece += bytes.len().div_ceil(PIECE_BYTES) as u64;
        self.records.push_back(Record { hash, first_piece, bytes });

        if self.newest() - self.keys[self.keys.len() - 1].frame >= self.span / KEYS_PER_SPAN {
            self.keys.push_back(State::of(simulation));
        }
        if self.keys.get(1).is_some_and(|key| self.newest() - key.frame >= self.span) {
            self.records.drain(..(self.keys[1].frame - self.oldest()) as usize);
            self.keys.pop_front();
            let oldest = self.oldest();
            self.requested.take_if(|state| state.frame < oldest);
        }
    }

    fn record(&self, frame: u64) -> Option<&Record> {
        self.records.get(usize::try_from(frame.checked_sub(self.oldest() + 1)?).ok()?)
    }

    pub fn frame(&self, frame: u64) -> Option<Frame> {
        Frame::decode(&self.record(frame)?.bytes).map(|(frame, _)| frame)
    }

    pub fn hash(&self, frame: u64) -> Option<u64> {
        match self.record(frame) {
            Some(record) => Some(record.hash),
            None => (frame == self.oldest()).then(|| self.keys[0].hash),
        }
    }

    /// The first piece that a client at this frame needs, unless the frame is out of reach.
    pub fn piece_after(&self, frame: u64) -> Option<u64> {
        match self.record(frame + 1) {
            Some(record) => Some(record.first_piece),
            None => (frame == self.newest()).then_some(self.end_piece),
        }
    }

    pub fn pieces(&self) -> std::ops::Range<u64> {
        self.records.front().map_or(self.end_piece, |record| record.first_piece)..self.end_piece
    }

    /// A piece, and whether it is the last of its frame.
    pub fn piece(&self, sequence: u64) -> Option<(&[u8], bool)> {
        let after = self.records.partition_point(|record| record.first_piece <= sequence);
        let record = &self.records[after.checked_sub(1)?];
        let mut pieces = record.bytes.chunks(PIECE_BYTES);
        let piece = pieces.nth((sequence - record.first_piece) as usize)?;
        Some((piece, pieces.len() == 0))
    }

    fn states(&self) -> impl Iterator<Item = &State> {
        self.keys.iter().chain(&self.requested)
    }

    /// The last state that is held of this frame or an earlier one.
    pub fn state_until(&self, frame: u64) -> Option<&State> {
        self.states().filter(|state| state.frame <= frame).max_by_key(|state| state.frame)
    }

    /// The first state that is held of this frame or a later one. If there is none the present is
    /// saved, unless that was done less than `spacing` frames ago: however many clients ask, the
    /// server does not spend its time saving.
    pub fn state_from(
        &mut self,
        frame: u64,
        spacing: u64,
        simulation: &impl Simulation,
    ) -> Option<State> {
        let later = self.states().filter(|state| state.frame >= frame);
        if let Some(state) = later.min_by_key(|state| state.frame) {
            return Some(state.clone());
        }
        let too_soon = |state: &State| self.newest() - state.frame < spacing;
        if self.requested.as_ref().is_some_and(too_soon) {
            return None;
        }
        Some(self.requested.insert(State::of(simulation)).clone())
    }
}
