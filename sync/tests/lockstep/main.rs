//! The protocol on a seeded, simulated network, and the transport on loopback.

mod actions;
mod desyncs;
mod fixtures;
mod fuzz;
mod handshake;
mod joining;
mod network;
mod packets;
mod physics;
mod session;
mod toy;
#[cfg(feature = "udp")]
mod udp;
