//! The server: it makes frames by the clock, and waits for no client once it has begun.

mod config;
mod history;
mod link;
mod receive;
mod seat;
mod supply;

use std::collections::BTreeMap;
use std::time::Duration;

pub use self::config::Config;
use self::history::History;
use self::link::{Link, Stage};
use self::seat::Seat;
use self::supply::Inquiry;
use crate::desync::Desync;
use crate::error::{Error, Incompatibility};
use crate::frame::{Frame, PlayerId, Role};
use crate::simulation::{Identity, Simulation};
use crate::wire::Packer;

/// A server that is further behind its clock gives the time up instead of racing to regain it.
const MAX_LAG: Duration = Duration::from_secs(1);

/// Orders the players' actions into frames, and runs the simulation that clients are held to.
///
/// In a loop, pass it what has arrived with [`Server::receive`], then call [`Server::update`] and
/// [`Server::transmit`]. Do so at least once a frame. `now` is the time since any fixed moment.
pub struct Server<S> {
    simulation: S,
    identity: Identity,
    config: Config,
    history: History,
    seats: BTreeMap<PlayerId, Seat>,
    /// A time, and the frame that was reached then. The later frames are due by these.
    origin: Option<(Duration, u64)>,
    inquiry: Option<Inquiry<S>>,
    has_failed: bool,
}

/// Something that a client did, for the server's operator. The game learns from frames alone.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// A client has passed the handshake.
    #[non_exhaustive]
    Admitted {
        /// Who.
        player: PlayerId,
        /// As what.
        role: Role,
    },
    /// A client has failed the handshake, and is being told why.
    #[non_exhaustive]
    Refused {
        /// Who.
        player: PlayerId,
        /// What differs.
        cause: Incompatibility,
    },
    /// The connection of a client that was admitted has ended, and not by being replaced.
    #[non_exhaustive]
    Disconnected {
        /// Who.
        player: PlayerId,
    },
    /// A client says that its hash differs. [`Event::Desync`] follows, unless it leaves first.
    #[non_exhaustive]
    Mismatch {
        /// Who.
        player: PlayerId,
        /// The first frame that differs.
        frame: u64,
    },
    /// A client has compared its state with the server's, and has taken the server's.
    #[non_exhaustive]
    Desync {
        /// Who.
        player: PlayerId,
        /// What it found, in its own words.
        report: Desync,
    },
}

/// What the server knows of one who has connected.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Peer {
    /// Who.
    pub player: PlayerId,
    /// As what.
    pub role: Role,
    /// Whether there is a connection now that has not been refused.
    pub is_connected: bool,
    /// The last frame that they have reached with the server's hash, since they were last admitted.
    pub agreed_frame: Option<u64>,
    /// The smoothed round trip, once it is known.
    pub round_trip: Option<Duration>,
}

impl<S: Simulation> Server<S> {
    /// Serves a simulation from the frame that it is at.
    ///
    /// # Errors
    /// [`Error::Setting`].
    pub fn new(simulation: S, config: Config) -> Result<Self, Error> {
        config.check(simulation.frame())?;
        Ok(Self {
            identity: simulation.identity(),
            history: History::new(config.history, &simulation),
            simulation,
            config,
            seats: BTreeMap::new(),
            origin: None,
            inquiry: None,
            has_failed: false,
        })
    }

    /// The simulation, at the newest frame.
    pub fn simulation(&self) -> &S {
        &self.simulation
    }

    /// The simulation, for what is not part of its state. Any change to that is a desync.
    pub fn simulation_mut(&mut self) -> &mut S {
        &mut self.simulation
    }

    /// Opens a connection that the transport has authenticated, in place of any that the player
    /// had. No packet of an earlier connection may be passed in afterwards.
    ///
    /// # Errors
    /// [`Error::Full`].
    pub fn connect(&mut self, player: PlayerId, role: Role) -> Result<(), Error> {
        if self.seats.len() >= self.config.seats as usize && !self.seats.contains_key(&player) {
            return Err(Error::Full(self.seats.len()));
        }
        let seat = self.seats.entry(player).or_insert_with(|| Seat::new(role));
        seat.role = role;
        seat.link = Some(Link::new(seat.next_action));
        Ok(())
    }

    /// Ends the player's connection, if there is one. The next frame says that they have left.
    pub fn disconnect(&mut self, player: PlayerId) {
        if let Some(seat) = self.seats.get_mut(&player)
            && seat.link.take().is_some_and(|link| link.stage == Stage::Admitted)
        {
            seat.journal.note(Event::Disconnected { player });
        }
    }

    /// Makes and applies the next frame if it is due, and returns whether it did. It also works on
    /// the states that clients are waiting for, which costs at most one more step.
    ///
    /// # Errors
    /// [`Error::Simulation`], and [`Error::Stopped`] ever after.
    pub fn update(&mut self, now: Duration) -> Result<bool, Error> {
        if self.has_failed {
            return Err(Error::Stopped);
        }
        self.supply(now);
        if !self.is_due(now) {
            return Ok(false);
        }
        let mut frame = Frame::new(self.history.newest() + 1);
        for (&player, seat) in &mut self.seats {
            seat.contribute(player, self.config.action_bytes as usize, &mut frame);
        }
        frame.apply(&mut self.simulation).inspect_err(|_| self.has_failed = true)?;
        self.history.push(&frame, &self.simulation);
        Ok(true)
    }

    fn is_due(&mut self, now: Duration) -> bool {
        let frame = self.history.newest();
        let playing = || self.seats.values().filter(|seat| seat.is_playing()).count();
        if self.origin.is_none() && playing() >= self.config.wait_for as usize {
            self.origin = Some((now, frame));
        }
        let Some((start, first)) = self.origin.filter(|_| !self.is_finished()) else {
            return false;
        };
        let due = start.saturating_add(Duration::from_secs(frame - first) / self.config.hz);
        if now.saturating_sub(due) > MAX_LAG {
            self.origin = Some((now, frame));
        }
        now >= due
    }

    /// Hands over the packets to be sent now, at most about 64 KiB for each client.
    pub fn transmit(&mut self, now: Duration, mut send: impl FnMut(PlayerId, &[u8])) {
        for (&player, seat) in &mut self.seats {
            let Some(link) = &mut seat.link else { continue };
            let mut out = Packer::new(|packet: &[u8]| send(player, packet));
            link.transmit(now, self.identity, self.config.last_frame, &self.history, &mut out);
            out.flush();
        }
    }

    /// Takes the next event. Each client's come in order, and only its last 32 are kept.
    pub fn next_event(&mut self) -> Option<Event> {
        self.seats.values_mut().find_map(|seat| seat.journal.events.pop_front())
    }

    /// All who have ever connected, by ascending id.
    pub fn peers(&self) -> impl Iterator<Item = Peer> {
        self.seats.iter().map(|(&player, seat)| Peer {
            player,
            role: seat.role,
            is_connected: seat.link.as_ref().is_some_and(|link| !link.is_refused()),
            agreed_frame: seat.journal.agreed,
            round_trip: seat.link.as_ref().and_then(|link| link.pulse.round_trip()),
        })
    }

    /// Whether the game has begun and its last frame has been made. Clients may still be behind.
    pub fn is_finished(&self) -> bool {
        self.origin.is_some() && self.config.last_frame == Some(self.history.newest())
    }
}
