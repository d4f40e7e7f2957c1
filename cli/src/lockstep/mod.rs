//! What `isostep serve` and `isostep join` share.

pub mod game;
pub mod news;
pub mod script;
pub mod tickets;

use std::net::{SocketAddr, ToSocketAddrs};
use std::time::Duration;

use anyhow::{Context, Result};

use crate::threads::ThreadArgs;

/// How long a loop rests when it has found nothing to do.
pub const NAP: Duration = Duration::from_millis(1);

#[derive(clap::Args)]
pub struct PeerArgs {
    #[command(flatten)]
    pub threads: ThreadArgs,
    /// Give up on a peer that has been silent for this long
    #[arg(long, value_name = "SECONDS", default_value_t = 10, allow_negative_numbers = true)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=86_400))]
    timeout: u64,
    /// Print each event as one line of JSON
    #[arg(long)]
    pub json: bool,
    /// Flip one bit of one velocity after this frame, to see a desync reported
    #[arg(long, value_name = "FRAME", allow_negative_numbers = true)]
    pub flip_bit: Option<u64>,
}

impl PeerArgs {
    pub fn timeout(&self) -> Duration {
        Duration::from_secs(self.timeout)
    }
}

/// Reads `HOST:PORT`. Of a name's addresses it prefers IPv4, so that both ends choose alike.
pub fn resolve(address: &str) -> Result<SocketAddr> {
    let complaint = || format!("`{address}` is not an address, such as 127.0.0.1:7447");
    let addresses = address.to_socket_addrs().with_context(complaint)?;
    addresses.min_by_key(SocketAddr::is_ipv6).with_context(complaint)
}
