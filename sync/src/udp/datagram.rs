//! What both ends know about datagrams.
//!
//! One from the server is a netcode packet. One from a client is the player's id, which only picks
//! the key to try, and then a netcode packet.

use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, SocketAddr, UdpSocket};
use std::time::{Duration, SystemTime};

use renetcode2::NETCODE_MAX_PACKET_BYTES;

/// It does not change with the protocol's version, so that the handshake can name that.
pub const PROTOCOL_ID: u64 = u64::from_le_bytes(*b"isostep\0");

/// Netcode binds a token to a server's address, for keys that many servers share. A ticket's key
/// is known to one listener alone, so tokens name this instead, and work through any port mapping.
pub const NOMINAL_ADDRESS: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::LOCALHOST), 1);

/// One call reads no more than this, so that a flood cannot keep the caller from its frames.
pub const MAX_READS: usize = 2048;

/// Holds any datagram, as some systems make an error of one that does not fit.
pub fn buffer() -> Box<[u8]> {
    vec![0; 1 << 16].into()
}

pub fn calendar_time() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

/// The length and sender of the next datagram, if one is waiting.
pub fn read(socket: &UdpSocket, buffer: &mut [u8]) -> io::Result<Option<(usize, SocketAddr)>> {
    use ErrorKind::*;
    match socket.recv_from(buffer) {
        Ok(received) => Ok(Some(received)),
        Err(error) => match error.kind() {
            WouldBlock | Interrupted => Ok(None),
            // These report on an earlier send, and anyone can forge them. Timeouts decide.
            ConnectionRefused | ConnectionReset | HostUnreachable | NetworkUnreachable => Ok(None),
            _ => Err(error),
        },
    }
}

/// A datagram that the system will not take is one more lost datagram.
pub fn write(socket: &UdpSocket, datagram: &[u8], to: SocketAddr) {
    let _ = socket.send_to(datagram, to);
}

/// Whether a netcode packet is safe to decode. Before it has authenticated a packet, `renetcode2`
/// panics on a sequence number of over eight bytes, on one that leaves no room for the tag, and
/// (with overflow checks) on one near 2^64.
pub fn is_well_formed(packet: &[u8]) -> bool {
    const TAG_BYTES: usize = 16;
    let Some((prefix, rest)) = packet.split_first() else { return false };
    let sequence_bytes = usize::from(prefix >> 4);
    packet.len() <= NETCODE_MAX_PACKET_BYTES
        && rest.len() >= sequence_bytes + TAG_BYTES
        && (sequence_bytes < 8 || (sequence_bytes == 8 && rest[7] < 0xff))
}
