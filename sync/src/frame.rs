//! Frames, and the players whose inputs they hold.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::wire::Hash;

/// Names a player or a spectator, across all of their connections.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PlayerId(u32);

impl PlayerId {
    /// Any number will do.
    pub const fn new(id: u32) -> Self {
        Self(id)
    }

    /// The id as a number.
    pub const fn get(self) -> u32 {
        self.0
    }
}

impl fmt::Display for PlayerId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// What a client may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// Acts, and is seen to join and leave.
    Player,
    /// Follows the frames, and never appears in them.
    Spectator,
}

/// One thing that a player did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Input<'a> {
    /// They arrived or came back. Joins and leaves alternate, and actions lie between them.
    Join,
    /// Their connection ended.
    Leave,
    /// What they passed to [`Client::act`](crate::Client::act).
    Action(&'a [u8]),
}

/// The inputs of one step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frame {
    number: u64,
    entries: Vec<(u32, Entry)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Entry {
    Join,
    Leave,
    Action(Vec<u8>),
}

impl Frame {
    /// The frame that the simulation reaches by applying this one.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// The inputs by ascending player, and each player's in the order made.
    pub fn inputs(&self) -> impl ExactSizeIterator<Item = (PlayerId, Input<'_>)> {
        self.entries.iter().map(|(player, entry)| {
            let input = match entry {
                Entry::Join => Input::Join,
                Entry::Leave => Input::Leave,
                Entry::Action(bytes) => Input::Action(bytes),
            };
            (PlayerId(*player), input)
        })
    }

    pub(crate) fn new(number: u64) -> Self {
        Self { number, entries: Vec::new() }
    }

    pub(crate) fn push(&mut self, player: PlayerId, entry: Entry) {
        self.entries.push((player.0, entry));
    }

    /// The frame as it is sent, with the hash that it led to on the server.
    pub(crate) fn encode(&self, hash: u64) -> Vec<u8> {
        postcard::to_allocvec(&(self.number, Hash(hash), &self.entries))
            .expect("plain data can be written")
    }

    pub(crate) fn decode(bytes: &[u8]) -> Option<(Self, u64)> {
        let ((number, Hash(hash), entries), rest) = postcard::take_from_bytes(bytes).ok()?;
        rest.is_empty().then_some((Self { number, entries }, hash))
    }
}
