//! The credential of one player.

use std::fmt;

use renetcode2::NETCODE_KEY_BYTES;

use super::Error;
use crate::frame::{PlayerId, Role};

const FORMAT: &str = "isostep-ticket-1";

/// Lets its holder connect to one [`Listener`](super::Listener) as one player, any number of
/// times. It is a secret, which its `Debug` leaves out.
#[derive(Clone)]
pub struct Ticket {
    pub(super) player: PlayerId,
    pub(super) role: Role,
    pub(super) key: [u8; NETCODE_KEY_BYTES],
}

impl Ticket {
    /// Whom it is for.
    pub fn player(&self) -> PlayerId {
        self.player
    }

    /// What its holder may do. The server keeps its own record of this.
    pub fn role(&self) -> Role {
        self.role
    }

    /// The ticket as one line of text, key and all.
    pub fn to_text(&self) -> String {
        let role = if self.role == Role::Player { "player" } else { "spectator" };
        let key: String = self.key.iter().map(|byte| format!("{byte:02x}")).collect();
        format!("{FORMAT}:{role}:{}:{key}", self.player)
    }

    /// Reads what [`Ticket::to_text`] wrote.
    ///
    /// # Errors
    /// [`Error::Ticket`], which does not repeat the text.
    pub fn from_text(text: &str) -> Result<Self, Error> {
        let mut parts = text.trim().splitn(4, ':');
        if parts.next() != Some(FORMAT) {
            return Err(Error::Ticket("it does not begin with `isostep-ticket-1:`"));
        }
        let role = match parts.next() {
            Some("player") => Role::Player,
            Some("spectator") => Role::Spectator,
            _ => return Err(Error::Ticket("its role is not `player` or `spectator`")),
        };
        let player = parts.next().and_then(|id| id.parse().ok()).map(PlayerId::new);
        let player = player.ok_or(Error::Ticket("its id is not a 32-bit number"))?;
        let key = parts.next().and_then(parse_key);
        Ok(Self { player, role, key: key.ok_or(Error::Ticket("its key is not 64 hex digits"))? })
    }
}

fn parse_key(text: &str) -> Option<[u8; NETCODE_KEY_BYTES]> {
    let (pairs, []) = text.as_bytes().as_chunks::<2>() else { return None };
    let digit = |byte: u8| char::from(byte).to_digit(16);
    let bytes = pairs.iter().map(|&[high, low]| Some((digit(high)? * 16 + digit(low)?) as u8));
    bytes.collect::<Option<Vec<_>>>()?.try_into().ok()
}

impl fmt::Debug for Ticket {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { player, role, .. } = self;
        f.debug_struct("Ticket").field("player", player).field("role", role).finish_non_exhaustive()
    }
}
