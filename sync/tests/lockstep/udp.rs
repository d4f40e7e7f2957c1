//! The transport, on loopback sockets. The time passed in is simulated, so that no outcome depends
//! on how busy the machine is.

use std::net::{SocketAddr, UdpSocket};
use std::time::Duration;

use isostep::math::Random;
use isostep_sync::udp::{Connection, Error, Listener, Ticket};
use isostep_sync::{Client, Config, Role, Server, Simulation, Step};

use crate::fuzz;
use crate::session::{id, time};
use crate::toy::{Seen, Toy};

fn socket() -> UdpSocket {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    socket.set_nonblocking(true).unwrap();
    socket
}

struct Host {
    listener: Listener,
    server: Server<Toy>,
    ticks: u64,
}

struct Guest {
    connection: Connection,
    client: Client<Toy>,
    error: Option<Error>,
}

impl Guest {
    fn new(address: SocketAddr, ticket: &Ticket) -> Self {
        let connection = Connection::open(address, ticket.clone()).unwrap();
        Self { connection, client: Client::new(Toy::new(), ticket.role()), error: None }
    }
}

impl Host {
    fn new() -> Self {
        let listener = Listener::bind(([127, 0, 0, 1], 0).into()).unwrap();
        let server = Server::new(Toy::with_ballast(100_000), Config::default()).unwrap();
        Self { listener, server, ticks: 0 }
    }

    fn invite(&mut self, player: usize) -> (Ticket, Guest) {
        let ticket = self.listener.issue(id(player), Role::Player);
        let guest = Guest::new(self.listener.address(), &ticket);
        (ticket, guest)
    }

    fn tick(&mut self, guests: &mut [&mut Guest]) {
        self.ticks += 1;
        let now = time(self.ticks);
        self.listener.receive(now, &mut self.server).unwrap();
        self.server.update(now).unwrap();
        self.listener.transmit(now, &mut self.server);
        for guest in guests.iter_mut().filter(|guest| guest.error.is_none()) {
            guest.error = guest.connection.receive(now, &mut guest.client).err();
            while guest.client.step().unwrap() != Step::Waiting {}
            guest.connection.transmit(now, &mut guest.client);
        }
        // Some systems deliver on loopback a moment after the send returns.
        if !cfg!(target_os = "linux") {
            std::thread::sleep(Duration::from_micros(200));
        }
    }

    fn run(&mut self, ticks: u64, guests: &mut [&mut Guest]) {
        (0..ticks).for_each(|_| self.tick(guests));
    }

    fn inputs_of(&self, player: u32) -> Vec<Seen> {
        self.server.simulation().inputs_of(player)
    }
}

fn action(text: &str) -> Seen {
    Seen::Action(text.into())
}

#[test]
fn a_ticket_is_good_for_its_own_player_and_role_alone() {
    let mut host = Host::new();
    let (_, mut victim) = host.invite(1);
    let own = host.listener.issue(id(2), Role::Spectator).to_text();
    let revoked = host.listener.issue(id(3), Role::Player).to_text();
    host.listener.issue(id(3), Role::Player);
    let foreign = Host::new().listener.issue(id(1), Role::Player).to_text();
    let forgeries =
        [own.replace(":spectator:2:", ":player:1:"), own.replace(":2:", ":9:"), revoked, foreign];
    for text in forgeries {
        let mut forger = Guest::new(host.listener.address(), &Ticket::from_text(&text).unwrap());
        let _ = forger.client.act(b"forged");
        let refused = host.listener.refused();
        host.run(620, &mut [&mut victim, &mut forger]);
        assert!(matches!(forger.error, Some(Error::NoAnswer(_))), "{:?}", forger.error);
        assert!(host.listener.refused() > refused);
    }
    let promoted = Ticket::from_text(&own.replace("spectator", "player")).unwrap();
    let mut promoted = Guest::new(host.listener.address(), &promoted);
    promoted.client.act(b"forged").unwrap();
    for _ in 0..60 {
        host.tick(&mut [&mut victim]);
        let now = time(host.ticks);
        promoted.error =
            promoted.error.or(promoted.connection.receive(now, &mut promoted.client).err());
        promoted.connection.transmit(now, &mut promoted.client);
    }
    assert!(promoted.error.unwrap().to_string().ends_with("only as a spectator"));

    assert!(victim.error.is_none() && victim.client.is_in_step());
    assert_eq!(host.server.simulation().log.len(), 1, "the victim's join, and nothing else");
}

#[test]
fn a_new_process_takes_over_at_once_and_the_old_one_is_told() {
    let mut host = Host::new();
    let (ticket, mut old) = host.invite(1);
    old.client.act(b"old").unwrap();
    host.run(60, &mut [&mut old]);
    let mut new = Guest::new(host.listener.address(), &ticket);
    new.client.act(b"new").unwrap();
    // A tenth of the timeout.
    host.run(60, &mut [&mut new]);
    assert!(new.client.is_in_step());
    host.run(1, &mut [&mut old]);
    assert!(matches!(old.error, Some(Error::Dismissed)));
    drop(old);
    host.run(5, &mut [&mut new]);
    assert_eq!(host.inputs_of(1), [Seen::Join, action("old"), action("new")]);
    drop(new);
    host.run(5, &mut []);
    assert_eq!(host.inputs_of(1).last(), Some(&Seen::Leave));
}

#[test]
fn a_client_that_timed_out_comes_back_by_itself() {
    let mut host = Host::new();
    let (_, mut guest) = host.invite(1);
    host.run(60, &mut [&mut guest]);
    guest.client.act(b"before").unwrap();
    host.run(1, &mut [&mut guest]);
    host.run(700, &mut []);
    guest.client.act(b"after").unwrap();
    host.run(300, &mut [&mut guest]);
    let expected = [Seen::Join, action("before"), Seen::Leave, Seen::Join, action("after")];
    assert_eq!(host.inputs_of(1), expected);

    host.listener.revoke(id(1));
    host.run(5, &mut [&mut guest]);
    assert!(matches!(guest.error, Some(Error::Dismissed)));
    assert_eq!(host.inputs_of(1).last(), Some(&Seen::Leave));
}

/// Stands between one client and the server, and sees all that passes.
struct Relay {
    socket: UdpSocket,
    server: SocketAddr,
    client: Option<SocketAddr>,
    seen: Vec<(SocketAddr, Vec<u8>)>,
}

impl Relay {
    fn new(host: &mut Host) -> (Self, Guest) {
        let (socket, server) = (socket(), host.listener.address());
        let ticket = host.listener.issue(id(1), Role::Player);
        let guest = Guest::new(socket.local_addr().unwrap(), &ticket);
        (Self { socket, server, client: None, seen: Vec::new() }, guest)
    }

    /// Forwards what has come, each datagram after those that `extras` makes of it.
    fn forward(&mut self, mut extras: impl FnMut(&[u8], bool) -> Vec<Vec<u8>>) {
        let mut buffer = [0; 2048];
        while let Ok((length, from)) = self.socket.recv_from(&mut buffer) {
            let (datagram, is_upward) = (&buffer[..length], from != self.server);
            let to = if is_upward { self.server } else { self.client.unwrap() };
            self.client = if is_upward { Some(from) } else { self.client };
            for extra in extras(datagram, is_upward) {
                self.socket.send_to(&extra, to).unwrap();
            }
            self.socket.send_to(datagram, to).unwrap();
            self.seen.push((to, datagram.to_vec()));
        }
    }
}

#[test]
fn a_recorded_session_reveals_nothing_and_cannot_be_played_again() {
    let mut host = Host::new();
    let (mut relay, mut guest) = Relay::new(&mut host);
    guest.client.act(b"attack at dawn").unwrap();
    for _ in 0..90 {
        host.tick(&mut [&mut guest]);
        relay.forward(|_, _| Vec::new());
    }
    drop(guest);
    for _ in 0..5 {
        relay.forward(|_, _| Vec::new());
        host.tick(&mut []);
    }
    let once = [Seen::Join, action("attack at dawn"), Seen::Leave];
    assert_eq!(host.inputs_of(1), once);
    assert!(!relay.seen.iter().any(|(_, datagram)| datagram.windows(6).any(|w| w == b"attack")));

    for (_, datagram) in relay.seen.iter().filter(|(to, _)| *to == relay.server) {
        relay.socket.send_to(datagram, relay.server).unwrap();
        host.tick(&mut []);
    }
    assert_eq!(host.inputs_of(1), once);
    assert!(relay.socket.recv_from(&mut [0; 2048]).is_err(), "nothing is answered");
}

#[test]
fn damaged_and_oversized_datagrams_disturb_neither_end() {
    for seed in fuzz::seeds(3) {
        let mut host = Host::new();
        let (mut relay, mut guest) = Relay::new(&mut host);
        let (mut random, mut earlier) = (Random::new(seed), Vec::new());
        for tick in 0..300 {
            if tick < 100 {
                guest.client.act(&[tick as u8]).unwrap();
            }
            host.tick(&mut [&mut guest]);
            relay.forward(|datagram, is_upward| {
                let mut extras = vec![fuzz::mutate(&mut random, datagram, &earlier)];
                earlier = datagram.to_vec();
                // The first three make `renetcode2` panic: a sequence number that is too long, one
                // that leaves no room for a tag, and one that overflows.
                let (prefix, fill, length) =
                    [(0x95, 0, 40), (0x85, 1, 17), (0x85, 0xff, 40), (0x15, 1, 3000), (0, 0, 0)]
                        [random.below(5) as usize];
                let player = &datagram[..if is_upward { 4 } else { 0 }];
                extras.push([player, &[prefix], &vec![fill; length]].concat());
                extras
            });
        }
        assert!(guest.error.is_none() && guest.client.simulation().frame() > 280, "seed {seed}");
        let expected: Vec<_> = (0..100).map(|tick| vec![tick]).collect();
        assert_eq!(host.server.simulation().actions_of(1), expected, "seed {seed}");
        assert!(host.listener.refused() > 400);
    }
}

#[test]
fn a_silent_server_is_given_up_on() {
    let mut host = Host::new();
    let (_, mut guest) = host.invite(1);
    host.run(60, &mut [&mut guest]);
    guest.connection.set_timeout(Duration::from_secs(2));
    let mut receive = |ticks| guest.connection.receive(time(ticks), &mut guest.client);
    let error = (61..200).find_map(|ticks| receive(ticks).err()).unwrap();
    assert_eq!(error.to_string(), "the server has not been heard for 2s");
}

#[test]
fn a_ticket_reads_back_and_keeps_its_key_out_of_messages() {
    let ticket = Host::new().listener.issue(id(7), Role::Spectator);
    let text = ticket.to_text();
    assert_eq!(Ticket::from_text(&format!("{text}\n")).unwrap().to_text(), text);
    assert_eq!(format!("{ticket:?}"), "Ticket { player: PlayerId(7), role: Spectator, .. }");
    let cases = [
        (text.replace("ticket-1", "ticket-2"), "does not begin"),
        (text.replace("spectator", "king"), "its role"),
        (text.replace(":7:", ":4294967296:"), "its id"),
        (text[..text.len() - 1].to_owned(), "its key"),
        (format!("{}é", &text[..text.len() - 2]), "its key"),
    ];
    for (text, cause) in cases {
        assert!(Ticket::from_text(&text).unwrap_err().to_string().contains(cause), "{cause}");
    }
}
