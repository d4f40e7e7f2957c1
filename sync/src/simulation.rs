//! What the protocol asks of a game.

use crate::error::{Error, Failure, Incompatibility};
use crate::frame::Frame;

/// A deterministic game: equal states, given equal frames, lead to equal states.
///
/// The state is everything that decides the future, the game's own variables included.
pub trait Simulation: Sized {
    /// What peers must have in common. It is read once, when a server or client is made.
    fn identity(&self) -> Identity;

    /// The frame reached. It is part of the state, and [`Simulation::advance`] adds one to it.
    fn frame(&self) -> u64;

    /// A digest of the state. It is taken at every frame.
    fn hash(&self) -> u64;

    /// Applies the frame's inputs and takes one step.
    ///
    /// An action is whatever bytes a player chose to send. Ignore one that makes no sense.
    ///
    /// # Errors
    /// Only if the game cannot go on, for an error stops the server or client for good.
    fn advance(&mut self, frame: &Frame) -> Result<(), Failure>;

    /// The state, in a form that every peer can load.
    fn save(&self) -> Vec<u8>;

    /// Replaces the state with a saved one. Only states saved by the server are ever passed.
    ///
    /// # Errors
    /// If the bytes are not a state. The simulation must then be as it was.
    fn load(&mut self, state: &[u8]) -> Result<(), Failure>;

    /// Lists how this state differs from a saved one, for a person to read, with this one's values
    /// first. Begin with what matters most: the server is sent only the first 1,024 bytes.
    ///
    /// # Errors
    /// If the bytes are not a state.
    fn diff(&self, state: &[u8]) -> Result<String, Failure>;

    /// Another simulation of the same level, in any state. After a desync the server loads a past
    /// state into it and runs past frames again, so it should not draw or play anything.
    ///
    /// # Errors
    /// If there can be none. The states of a later frame are then compared.
    fn spare(&self) -> Result<Self, Failure>;
}

/// What the handshake compares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Identity {
    pub(crate) version: u32,
    pub(crate) rules: u64,
    pub(crate) level: u64,
}

impl Identity {
    /// Takes the simulation's version, which rises whenever the same inputs give other results.
    pub const fn new(version: u32) -> Self {
        Self { version, rules: 0, level: 0 }
    }

    /// A digest of the rules. Default: 0.
    pub const fn rules(self, rules: u64) -> Self {
        Self { rules, ..self }
    }

    /// A digest of the level, and of anything else that a saved state leaves out. Default: 0.
    pub const fn level(self, level: u64) -> Self {
        Self { level, ..self }
    }

    /// Names the first part that differs. The order is that in which one explains the next: the
    /// digests of two versions need not be comparable, and a level's may cover its rules.
    pub(crate) fn compare(client: Self, server: Self) -> Option<Incompatibility> {
        if client.version != server.version {
            Some(Incompatibility::Version { client: client.version, server: server.version })
        } else if client.rules != server.rules {
            Some(Incompatibility::Rules { client: client.rules, server: server.rules })
        } else if client.level != server.level {
            Some(Incompatibility::Level { client: client.level, server: server.level })
        } else {
            None
        }
    }
}

impl Frame {
    pub(crate) fn apply(&self, simulation: &mut impl Simulation) -> Result<(), Error> {
        let failed = |cause| Error::Simulation { frame: self.number(), cause };
        simulation.advance(self).map_err(failed)?;
        match simulation.frame() {
            reached if reached == self.number() => Ok(()),
            reached => Err(failed(format!("`advance` led to frame {reached}").into())),
        }
    }
}
