//! The client's end of the transport.
//!
//! Every attempt to connect has a new token and so new session keys. It also has a new socket,
//! as netcode does not listen to a request from an address that it already knows.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::time::Duration;

use renetcode2::{ClientAuthentication, ConnectToken, DisconnectReason, NetcodeClient};

use super::datagram::{self, MAX_READS, NOMINAL_ADDRESS, PROTOCOL_ID};
use super::{DEFAULT_TIMEOUT, Error, Ticket};
use crate::client::Client;
use crate::simulation::Simulation;

/// The server remembers a token for this long, so as to refuse it a second time. It is also how
/// far the client's calendar may be behind the server's.
const TOKEN_SECONDS: u64 = 24 * 60 * 60;
/// Netcode's own timeout is off. It would let the client choose the server's.
const NO_TIMEOUT: i32 = -1;

/// Carries the packets of one [`Client`], and connects again by itself when the server falls
/// silent. No call blocks.
///
/// Dropping it tells the server that the client has left.
pub struct Connection {
    server: SocketAddr,
    ticket: Ticket,
    timeout: Duration,
    attempt: Attempt,
    updated_at: Option<Duration>,
    /// The time since the server was last heard, on any attempt.
    silence: Duration,
    was_answered: bool,
    buffer: Box<[u8]>,
}

struct Attempt {
    socket: UdpSocket,
    netcode: NetcodeClient,
    silence: Duration,
    /// The client has been told that this is a new connection.
    is_announced: bool,
}

impl Attempt {
    fn new(server: SocketAddr, ticket: &Ticket) -> io::Result<Self> {
        let local: IpAddr = match server.ip() {
            IpAddr::V4(ip) if ip.is_loopback() => Ipv4Addr::LOCALHOST.into(),
            IpAddr::V6(ip) if ip.is_loopback() => Ipv6Addr::LOCALHOST.into(),
            IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
            IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
        };
        let socket = UdpSocket::bind((local, 0))?;
        socket.set_nonblocking(true)?;

        let time = datagram::calendar_time();
        let id = u64::from_le_bytes(renetcode2::generate_random_bytes());
        let (servers, key) = (vec![NOMINAL_ADDRESS], &ticket.key);
        let connect_token = ConnectToken::generate(
            time,
            PROTOCOL_ID,
            TOKEN_SECONDS,
            id,
            NO_TIMEOUT,
            0,
            servers,
            None,
            key,
        )
        .map_err(io::Error::other)?;
        let netcode = NetcodeClient::new(time, ClientAuthentication::Secure { connect_token })
            .map_err(io::Error::other)?;
        Ok(Self { socket, netcode, silence: Duration::ZERO, is_announced: false })
    }

    /// Must come before the client sends or receives on this attempt.
    fn announce(&mut self, client: &mut Client<impl Simulation>) {
        if !std::mem::replace(&mut self.is_announced, true) {
            client.reconnect();
        }
    }
}

fn write(socket: &UdpSocket, ticket: &Ticket, packet: &[u8], server: SocketAddr) {
    datagram::write(socket, &[&ticket.player.get().to_le_bytes(), packet].concat(), server);
}

impl Connection {
    /// Opens a socket. The first [`Connection::transmit`] begins to connect.
    ///
    /// # Errors
    /// [`Error::Socket`].
    pub fn open(server: SocketAddr, ticket: Ticket) -> Result<Self, Error> {
        Ok(Self {
            attempt: Attempt::new(server, &ticket)?,
            server,
            ticket,
            timeout: DEFAULT_TIMEOUT,
            updated_at: None,
            silence: Duration::ZERO,
            was_answered: false,
            buffer: datagram::buffer(),
        })
    }

    /// The silence after which to give up. After each third of it, the connection is made anew.
    /// Default: 10 s.
    pub fn set_timeout(&mut self, timeout: Duration) {
        self.timeout = timeout;
    }

    /// Gives the client what has arrived.
    ///
    /// # Errors
    /// If the server does not answer or hangs up, or the client fails. A datagram that is
    /// malformed or forged is dropped without an error.
    pub fn receive<S: Simulation>(
        &mut self,
        now: Duration,
        client: &mut Client<S>,
    ) -> Result<(), Error> {
        let attempt = &mut self.attempt;
        attempt.announce(client);
        let elapsed = now.saturating_sub(self.updated_at.replace(now).unwrap_or(now));
        attempt.netcode.update(elapsed);
        attempt.silence += elapsed;
        self.silence += elapsed;

        // The sender's address is not looked at. It proves nothing, and a server with several
        // addresses may answer from another.
        for _ in 0..MAX_READS {
            let Some((length, _)) = datagram::read(&attempt.socket, &mut self.buffer)? else {
                break;
            };
            let packet = &mut self.buffer[..length];
            if datagram::is_well_formed(packet)
                && let Some(payload) = attempt.netcode.process_packet(packet)
            {
                (attempt.silence, self.silence) = (Duration::ZERO, Duration::ZERO);
                self.was_answered = true;
                match client.receive(now, payload) {
                    Ok(()) | Err(crate::Error::Packet(_)) => {}
                    Err(error) => return Err(error.into()),
                }
            }
        }

        if attempt.netcode.disconnect_reason() == Some(DisconnectReason::DisconnectedByServer) {
            return Err(Error::Dismissed);
        }
        if self.silence > self.timeout {
            let error = if self.was_answered { Error::Lost } else { Error::NoAnswer };
            return Err(error(self.timeout));
        }
        if attempt.silence > self.timeout / 3 {
            *attempt = Attempt::new(self.server, &self.ticket)?;
        }
        Ok(())
    }

    /// Sends what the client has to send.
    pub fn transmit<S: Simulation>(&mut self, now: Duration, client: &mut Client<S>) {
        self.attempt.announce(client);
        let Attempt { socket, netcode, .. } = &mut self.attempt;
        if netcode.is_connected() {
            client.transmit(now, |packet| {
                if let Ok((_, sealed)) = netcode.generate_payload_packet(packet) {
                    write(socket, &self.ticket, sealed, self.server);
                }
            });
        } else if let Some((packet, _)) = netcode.generate_ping() {
            write(socket, &self.ticket, packet, self.server);
        }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        let Attempt { socket, netcode, .. } = &mut self.attempt;
        if netcode.is_connected()
            && let Ok((_, packet)) = netcode.disconnect()
        {
            // Nothing acknowledges it.
            (0..3).for_each(|_| write(socket, &self.ticket, packet, self.server));
        }
    }
}
