//! What can go wrong.

use crate::frame::PlayerId;
use crate::wire::MAX_ACTION_BYTES;

/// Any error of a [`Simulation`](crate::Simulation).
pub type Failure = Box<dyn std::error::Error + Send + Sync>;

/// Why a call failed. Nothing has changed, unless the variant says that it is final.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting is out of range.
    #[error("{name} is {value}, but must be from {min} to {max}")]
    #[non_exhaustive]
    Setting {
        /// Which one.
        name: &'static str,
        /// What it is.
        value: u64,
        /// The least that it may be.
        min: u64,
        /// The most that it may be.
        max: u64,
    },
    /// A packet is malformed, or says what cannot be true. The connection goes on without it.
    #[error("a packet was refused: {0}")]
    Packet(&'static str),
    /// The server has no room for another player or spectator.
    #[error("the server is full: it has {0} seats")]
    Full(usize),
    /// The server has no connection for this player.
    #[error("player {0} is not connected")]
    NotConnected(PlayerId),
    /// An action has this many bytes, which is more than [`MAX_ACTION_BYTES`].
    #[error("an action has {0} bytes, and the most is {MAX_ACTION_BYTES}")]
    ActionTooLarge(usize),
    /// This many actions are waiting for a frame already. Try again later.
    #[error("{0} actions are waiting for the server already")]
    Backlog(usize),
    /// A spectator tried to act.
    #[error("a spectator cannot act")]
    Spectator,
    /// The client and the server cannot play together. This is final, and is not a desync.
    #[error(transparent)]
    Incompatible(#[from] Incompatibility),
    /// The server's state is larger than the client accepts. This is final.
    #[error("the server's state has {bytes} bytes, and the limit is {limit}")]
    #[non_exhaustive]
    StateTooLarge {
        /// Its size.
        bytes: u64,
        /// The client's limit.
        limit: u64,
    },
    /// The server has sent something that the client cannot go on from. This is final.
    #[error("the server cannot be followed: {0}")]
    Protocol(&'static str),
    /// The simulation has failed. This is final.
    #[error("the simulation failed at frame {frame}: {cause}")]
    #[non_exhaustive]
    Simulation {
        /// The frame that was to be reached.
        frame: u64,
        /// The simulation's own error.
        cause: Failure,
    },
    /// An earlier error was final.
    #[error("the session was stopped by an earlier error")]
    Stopped,
}

impl Error {
    pub(crate) fn check(name: &'static str, value: u64, min: u64, max: u64) -> Result<(), Self> {
        match (min..=max).contains(&value) {
            true => Ok(()),
            false => Err(Self::Setting { name, value, min, max }),
        }
    }
}

/// Refuses a packet unless the condition holds.
pub(crate) fn require(condition: bool, otherwise: &'static str) -> Result<(), Error> {
    if condition { Ok(()) } else { Err(Error::Packet(otherwise)) }
}

/// What the handshake found to differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Incompatibility {
    /// The [`PROTOCOL_VERSION`](crate::PROTOCOL_VERSION).
    #[error("the client speaks protocol version {client}, and the server version {server}")]
    Protocol {
        /// The client's.
        client: u32,
        /// The server's.
        server: u32,
    },
    /// The simulation's version.
    #[error("the client has simulation version {client}, and the server version {server}")]
    Version {
        /// The client's.
        client: u32,
        /// The server's.
        server: u32,
    },
    /// The rules.
    #[error("the client has other rules ({client:016x}) than the server ({server:016x})")]
    Rules {
        /// The client's digest.
        client: u64,
        /// The server's digest.
        server: u64,
    },
    /// The level.
    #[error("the client has another level ({client:016x}) than the server ({server:016x})")]
    Level {
        /// The client's digest.
        client: u64,
        /// The server's digest.
        server: u64,
    },
    /// The client means to play, and the server has connected it as a spectator.
    #[error("the client is a player, but the server admits it only as a spectator")]
    Role,
}
