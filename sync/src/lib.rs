//! Lockstep over any deterministic simulation.
//!
//! A [`Server`] puts the players' actions into numbered [`Frame`]s. It and every [`Client`] feed
//! those to a [`Simulation`] of their own, and so reach the same states. A client whose hash
//! differs gets a [`Desync`] that says where and how, and then the server's state.
//!
//! Neither has a socket or a clock: packets and the time are passed in. Packets may be lost,
//! repeated and reordered. The feature `udp` adds a transport, in the module of that name.
//!
//! ```
//! use std::time::Duration;
//!
//! use isostep_sync::{Client, Config, Failure, Frame, Identity, Input, PlayerId, Role};
//! use isostep_sync::{Server, Simulation, Step};
//!
//! /// Adds up the bytes that players send.
//! #[derive(Clone, Default)]
//! struct Sum {
//!     frame: u64,
//!     total: u64,
//! }
//!
//! impl Simulation for Sum {
//!     fn identity(&self) -> Identity {
//!         Identity::new(1)
//!     }
//!     fn frame(&self) -> u64 {
//!         self.frame
//!     }
//!     fn hash(&self) -> u64 {
//!         self.total
//!     }
//!     fn advance(&mut self, frame: &Frame) -> Result<(), Failure> {
//!         for (_, input) in frame.inputs() {
//!             if let Input::Action(&[number]) = input {
//!                 self.total += u64::from(number);
//!             }
//!         }
//!         self.frame += 1;
//!         Ok(())
//!     }
//!     fn save(&self) -> Vec<u8> {
//!         [self.frame.to_le_bytes(), self.total.to_le_bytes()].concat()
//!     }
//!     fn load(&mut self, state: &[u8]) -> Result<(), Failure> {
//!         let (&[frame, total], []) = state.as_chunks() else { Err("a state has 16 bytes")? };
//!         *self = Self { frame: u64::from_le_bytes(frame), total: u64::from_le_bytes(total) };
//!         Ok(())
//!     }
//!     fn diff(&self, state: &[u8]) -> Result<String, Failure> {
//!         let mut other = Self::default();
//!         other.load(state)?;
//!         Ok(format!("total: {} and {}", self.total, other.total))
//!     }
//!     fn spare(&self) -> Result<Self, Failure> {
//!         Ok(Self::default())
//!     }
//! }
//!
//! let mut server = Server::new(Sum::default(), Config::default().last_frame(60))?;
//! let mut client = Client::new(Sum::default(), Role::Player);
//! let player = PlayerId::new(1);
//! server.connect(player, Role::Player)?;
//! client.act(&[42])?;
//!
//! let mut now = Duration::ZERO;
//! while !client.is_finished() {
//!     now += Duration::from_millis(10);
//!     client.transmit(now, |packet| server.receive(now, player, packet).unwrap());
//!     server.update(now)?;
//!     server.transmit(now, |_, packet| client.receive(now, packet).unwrap());
//!     while client.step()? != Step::Waiting {}
//! }
//! assert_eq!((client.simulation().frame, client.simulation().total), (60, 42));
//! # Ok::<(), isostep_sync::Error>(())
//! ```
#![forbid(unsafe_code)]

mod client;
mod desync;
mod error;
mod frame;
mod pace;
mod server;
mod simulation;
#[cfg(feature = "udp")]
pub mod udp;
mod window;
mod wire;

pub use client::{Client, Step};
pub use desync::Desync;
pub use error::{Error, Failure, Incompatibility};
pub use frame::{Frame, Input, PlayerId, Role};
pub use server::{Config, Event, Peer, Server};
pub use simulation::{Identity, Simulation};
pub use wire::{MAX_ACTION_BYTES, MAX_PACKET_BYTES, PROTOCOL_VERSION};
