//! The server's end of the transport.
//!
//! Netcode has one key for a server, and whoever holds it can make tokens. So each ticket gets a
//! netcode server of its own behind the one socket, and its holder can make tokens for that alone.

use std::collections::BTreeMap;
use std::net::{SocketAddr, UdpSocket};
use std::time::Duration;

use renetcode2::{NetcodeServer, ServerAuthentication, ServerConfig};
use renetcode2::{ServerResult, ServerSocketConfig};

use super::datagram::{self, MAX_READS, NOMINAL_ADDRESS, PROTOCOL_ID};
use super::{DEFAULT_TIMEOUT, Error, Ticket};
use crate::frame::{PlayerId, Role};
use crate::server::Server;
use crate::simulation::Simulation;

/// Carries the packets of one [`Server`]. No call blocks.
///
/// Dropping it tells the clients that the server has stopped.
pub struct Listener {
    socket: UdpSocket,
    address: SocketAddr,
    timeout: Duration,
    gates: BTreeMap<PlayerId, Gate>,
    /// Those whose connections have ended, which the server has yet to be told.
    departed: Vec<PlayerId>,
    updated_at: Option<Duration>,
    refused: u64,
    buffer: Box<[u8]>,
}

/// The way in for one ticket.
struct Gate {
    role: Role,
    netcode: NetcodeServer,
    guest: Option<Guest>,
}

#[derive(Clone, Copy)]
struct Guest {
    /// Netcode's names for the connection. The client chooses the id, so it proves nothing.
    id: u64,
    slot: usize,
    heard_at: Duration,
}

impl Gate {
    /// Closes a connection, and tells its client not to come back if `socket` is given.
    fn close(&mut self, id: u64, socket: Option<&UdpSocket>) {
        if let ServerResult::ClientDisconnected { addr, payload: Some(packet), .. } =
            self.netcode.disconnect(id)
            && let Some(socket) = socket
        {
            // Nothing acknowledges it.
            (0..3).for_each(|_| datagram::write(socket, packet, addr));
        }
    }

    fn dismiss(&mut self, socket: &UdpSocket) {
        if let Some(guest) = self.guest.take() {
            self.close(guest.id, Some(socket));
        }
    }

    /// Returns whether the packet was accepted.
    fn receive(
        &mut self,
        now: Duration,
        (player, from): (PlayerId, SocketAddr),
        packet: &mut [u8],
        socket: &UdpSocket,
        server: &mut Server<impl Simulation>,
    ) -> bool {
        match self.netcode.process_packet(0, from, packet) {
            ServerResult::None => {}
            ServerResult::Error { .. } | ServerResult::ConnectionDenied { .. } => return false,
            ServerResult::ConnectionAccepted { payload, .. }
            | ServerResult::PacketToSend { payload, .. } => datagram::write(socket, payload, from),
            ServerResult::Payload { payload, .. } => {
                if let Some(guest) = &mut self.guest {
                    guest.heard_at = now;
                }
                return server.receive(now, player, payload).is_ok();
            }
            ServerResult::ClientConnected { client_id, payload, .. } => {
                datagram::write(socket, payload, from);
                // The newcomer has proved that it holds the ticket, so it need not wait for a
                // process that has died to time out.
                self.dismiss(socket);
                let slot = self.netcode.clients_id_iter_with_slots().next();
                self.guest = slot.map(|(slot, _)| Guest { id: client_id, slot, heard_at: now });
                if server.connect(player, self.role).is_err() {
                    self.dismiss(socket);
                    return false;
                }
            }
            ServerResult::ClientDisconnected { .. } => {
                self.guest = None;
                server.disconnect(player);
            }
        }
        true
    }
}

impl Listener {
    /// Opens the socket. With port 0 the system picks one.
    ///
    /// # Errors
    /// [`Error::Socket`].
    pub fn bind(address: SocketAddr) -> Result<Self, Error> {
        let socket = UdpSocket::bind(address)?;
        socket.set_nonblocking(true)?;
        Ok(Self {
            address: socket.local_addr()?,
            socket,
            timeout: DEFAULT_TIMEOUT,
            gates: BTreeMap::new(),
            departed: Vec::new(),
            updated_at: None,
            refused: 0,
            buffer: datagram::buffer(),
        })
    }

    /// The address that it listens on.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// The silence after which a client is taken to have left. Default: 10 s.
    pub fn set_timeout(&mut self, timeout: Duration) {
        self.timeout = timeout;
    }

    /// Makes a ticket with a new random key, and revokes any that the player had.
    pub fn issue(&mut self, player: PlayerId, role: Role) -> Ticket {
        self.revoke(player);
        let key = renetcode2::generate_random_bytes();
        let netcode = NetcodeServer::new(ServerConfig {
            current_time: datagram::calendar_time(),
            // This guards against tokens for an earlier server, and none had this key.
            max_token_lifetime: 0,
            // A connection, and for a moment the one that replaces it.
            max_clients: 2,
            protocol_id: PROTOCOL_ID,
            sockets: vec![ServerSocketConfig::new(vec![NOMINAL_ADDRESS])],
            authentication: ServerAuthentication::Secure { private_key: key },
        });
        self.gates.insert(player, Gate { role, netcode, guest: None });
        Ticket { player, role, key }
    }

    /// Makes the player's ticket worthless, and ends their connection.
    pub fn revoke(&mut self, player: PlayerId) {
        if let Some(mut gate) = self.gates.remove(&player)
            && gate.guest.is_some()
        {
            gate.dismiss(&self.socket);
            self.departed.push(player);
        }
    }

    /// How many datagrams have been dropped as malformed, forged or repeated.
    pub fn refused(&self) -> u64 {
        self.refused
    }

    /// Gives the server what has arrived, and tells it of connections made and lost.
    ///
    /// # Errors
    /// [`Error::Socket`]. Nothing that is sent to the socket causes an error.
    pub fn receive<S: Simulation>(
        &mut self,
        now: Duration,
        server: &mut Server<S>,
    ) -> Result<(), Error> {
        self.departed.drain(..).for_each(|player| server.disconnect(player));
        let elapsed = now.saturating_sub(self.updated_at.replace(now).unwrap_or(now));
        self.gates.values_mut().for_each(|gate| gate.netcode.update(elapsed));

        for _ in 0..MAX_READS {
            let Some((length, from)) = datagram::read(&self.socket, &mut self.buffer)? else {
                break;
            };
            let accepted =
                self.buffer[..length].split_first_chunk_mut().is_some_and(|(id, rest)| {
                    let player = PlayerId::new(u32::from_le_bytes(*id));
                    let gate =
                        self.gates.get_mut(&player).filter(|_| datagram::is_well_formed(rest));
                    gate.is_some_and(|gate| {
                        gate.receive(now, (player, from), rest, &self.socket, server)
                    })
                });
            self.refused += u64::from(!accepted);
        }

        for (&player, gate) in &mut self.gates {
            let is_silent = |guest: &mut Guest| now.saturating_sub(guest.heard_at) > self.timeout;
            if let Some(guest) = gate.guest.take_if(is_silent) {
                gate.close(guest.id, None);
                server.disconnect(player);
            }
        }
        Ok(())
    }

    /// Sends what the server has to send.
    pub fn transmit<S: Simulation>(&mut self, now: Duration, server: &mut Server<S>) {
        server.transmit(now, |player, packet| {
            if let Some(Gate { netcode, guest: Some(guest), .. }) = self.gates.get_mut(&player)
                && let Ok((_, to, sealed)) =
                    netcode.generate_payload_packet(guest.slot, guest.id, packet)
            {
                datagram::write(&self.socket, sealed, to);
            }
        });
        // These finish netcode's handshake if its last packet was lost.
        for gate in self.gates.values_mut() {
            if let Some(guest) = gate.guest
                && let ServerResult::PacketToSend { addr, payload, .. } =
                    gate.netcode.generate_client_ping(guest.slot, guest.id)
            {
                datagram::write(&self.socket, payload, addr);
            }
        }
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.gates.values_mut().for_each(|gate| gate.dismiss(&self.socket));
    }
}
