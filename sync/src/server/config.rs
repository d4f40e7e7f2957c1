//! The server's settings.

use crate::error::Error;
use crate::wire::MAX_COUNT;

/// How a [`Server`](crate::Server) runs. Clients need no settings to match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Config {
    pub(super) hz: u32,
    pub(super) input_delay: u32,
    pub(super) history: u32,
    pub(super) catch_up: u32,
    pub(super) action_bytes: u32,
    pub(super) seats: u32,
    pub(super) wait_for: u32,
    pub(super) last_frame: Option<u64>,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            hz: 60,
            input_delay: 0,
            history: 1800,
            catch_up: 600,
            action_bytes: 256,
            seats: 64,
            wait_for: 0,
            last_frame: None,
        }
    }
}

impl Config {
    /// Frames a second, from 1 to 100,000. Default: 60.
    pub const fn hz(self, hz: u32) -> Self {
        Self { hz, ..self }
    }

    /// The frames that an action waits, from 0 to 600. Default: 0.
    ///
    /// An action made while its client is at frame `n` goes into frame `n + 1 + frames`, or into
    /// the next one made if it comes too late for that. A delay longer than the round trip thus
    /// gives every player the same, steady lag.
    pub const fn input_delay(self, frames: u32) -> Self {
        Self { input_delay: frames, ..self }
    }

    /// The past frames to keep, from 16 to 1,000,000. Default: 1,800.
    ///
    /// A state is saved eight times in that span. A client that needs older frames gets a state.
    pub const fn history(self, frames: u32) -> Self {
        Self { history: frames, ..self }
    }

    /// How far behind a client may be on connecting and still be sent the frames that it missed,
    /// if the history has them. Otherwise it gets a state. Default: 600.
    pub const fn catch_up(self, frames: u32) -> Self {
        Self { catch_up: frames, ..self }
    }

    /// Each player's share of a frame, from 16 to 4,096 bytes on average. Default: 256.
    ///
    /// An action counts 8 bytes more than its length. Those over the share wait for later frames.
    pub const fn action_bytes(self, bytes: u32) -> Self {
        Self { action_bytes: bytes, ..self }
    }

    /// How many different players and spectators may ever connect, from 1 to 1,024. Default: 64.
    pub const fn seats(self, seats: u32) -> Self {
        Self { seats, ..self }
    }

    /// The players that must be in step before the first frame is made. Default: 0.
    pub const fn wait_for(self, players: u32) -> Self {
        Self { wait_for: players, ..self }
    }

    /// The frame to stop at. Default: none.
    pub const fn last_frame(self, frame: u64) -> Self {
        Self { last_frame: Some(frame), ..self }
    }

    pub(super) fn check(&self, first_frame: u64) -> Result<(), Error> {
        Error::check("hz", self.hz.into(), 1, 100_000)?;
        Error::check("input_delay", self.input_delay.into(), 0, 600)?;
        Error::check("history", self.history.into(), 16, 1_000_000)?;
        Error::check("action_bytes", self.action_bytes.into(), 16, 4096)?;
        Error::check("seats", self.seats.into(), 1, 1024)?;
        Error::check("wait_for", self.wait_for.into(), 0, self.seats.into())?;
        Error::check("the simulation's frame", first_frame, 0, MAX_COUNT / 2)?;
        Error::check("last_frame", self.last_frame.unwrap_or(first_frame), first_frame, MAX_COUNT)
    }
}
