//! A transport over UDP, authenticated and encrypted by the netcode protocol of `renetcode2`.
//!
//! The server issues each player a [`Ticket`] with a key of its own, which reaches the player by
//! some channel that you trust. Who sent a packet is decided by the key that opens it, so the
//! holder of one ticket cannot act as, listen to or disconnect the holder of another.
//!
//! ```no_run
//! # use isostep_sync::{Client, Role, PlayerId, Server, Simulation, Step};
//! # fn run<S: Simulation>(mut server: Server<S>, mut client: Client<S>) -> Result<(), isostep_sync::udp::Error> {
//! use std::time::{Duration, Instant};
//!
//! use isostep_sync::udp::{Connection, Listener};
//!
//! let mut listener = Listener::bind(([127, 0, 0, 1], 0).into())?;
//! let ticket = listener.issue(PlayerId::new(1), Role::Player);
//! let mut connection = Connection::open(listener.address(), ticket)?;
//!
//! let start = Instant::now();
//! while !client.is_finished() {
//!     let now = start.elapsed();
//!     listener.receive(now, &mut server)?;
//!     server.update(now)?;
//!     listener.transmit(now, &mut server);
//!
//!     connection.receive(now, &mut client)?;
//!     while client.step()? != Step::Waiting {}
//!     connection.transmit(now, &mut client);
//!     std::thread::sleep(Duration::from_millis(1));
//! }
//! # Ok(())
//! # }
//! ```

mod connection;
mod datagram;
mod listener;
mod ticket;

use std::io;
use std::time::Duration;

pub use self::connection::Connection;
pub use self::listener::Listener;
pub use self::ticket::Ticket;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);

/// Why the transport cannot go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The socket could not be opened or read.
    #[error(transparent)]
    Socket(#[from] io::Error),
    /// The text is not a ticket.
    #[error("not a ticket: {0}")]
    Ticket(&'static str),
    /// No connection could be made in this time. A server does not answer a wrong ticket.
    #[error("no answer in {0:?}: no server is there, or the ticket is not one that it issued")]
    NoAnswer(Duration),
    /// The server has been silent for this long, and no new connection could be made.
    #[error("the server has not been heard for {0:?}")]
    Lost(Duration),
    /// The server has ended the connection.
    #[error("the server hung up: it has stopped or is full, or the ticket is revoked or in use")]
    Dismissed,
    /// The client or server has failed.
    #[error(transparent)]
    Session(#[from] crate::Error),
}
