//! The handshake names what differs.

use std::time::Duration;

use isostep_sync::{Client, Config, Error, Event, Identity, Incompatibility, Role, Server};

use crate::session::id;
use crate::toy::Toy;

const NOW: Duration = Duration::ZERO;

fn server(role: Role) -> Server<Toy> {
    let mut server = Server::new(Toy::with_ballast(5000), Config::default()).unwrap();
    server.connect(id(0), role).unwrap();
    server
}

fn greet(server: &mut Server<Toy>, client: &mut Client<Toy>) -> Result<(), Error> {
    client.transmit(NOW, |packet| server.receive(NOW, id(0), packet).unwrap());
    server.update(NOW).unwrap();
    let mut outcomes = Vec::new();
    server.transmit(NOW, |_, packet| outcomes.push(client.receive(NOW, packet)));
    assert_eq!(outcomes.len(), 1);
    outcomes.remove(0)
}

#[test]
fn the_first_difference_is_named_on_both_sides() {
    let cases = [
        ((9, 8, 7), "the client has simulation version 9, and the server version 1"),
        (
            (1, 8, 7),
            "the client has other rules (0000000000000008) than the server (0000000000000002)",
        ),
        (
            (1, 2, 7),
            "the client has another level (0000000000000007) than the server (0000000000000003)",
        ),
    ];
    for ((version, rules, level), message) in cases {
        let mut toy = Toy::new();
        toy.identity = Identity::new(version).rules(rules).level(level);
        let (mut server, mut client) = (server(Role::Player), Client::new(toy, Role::Player));
        let Err(Error::Incompatible(cause)) = greet(&mut server, &mut client) else { panic!() };
        assert_eq!(cause.to_string(), message);
        assert!(matches!(server.next_event(), Some(Event::Refused { cause: c, .. }) if c == cause));
        assert_eq!(server.next_event(), None);
        assert!(matches!(client.step(), Err(Error::Stopped)));
        assert!(server.simulation().log.is_empty());
    }
}

#[test]
fn another_protocol_is_named_whatever_follows_its_number() {
    let foreign = [0, 2, 0xff, 0xff, 0xff];
    let mut server = server(Role::Player);
    server.receive(NOW, id(0), &foreign).unwrap();
    let expected = Incompatibility::Protocol { client: 2, server: 1 };
    assert!(matches!(server.next_event(), Some(Event::Refused { cause, .. }) if cause == expected));
    let mut answer = Vec::new();
    server.transmit(NOW, |_, packet| answer.extend_from_slice(packet));
    assert_eq!(answer[..2], [0, 1]);

    let error = Client::new(Toy::new(), Role::Player).receive(NOW, &foreign).unwrap_err();
    assert_eq!(error.to_string(), "the client speaks protocol version 1, and the server version 2");
}

#[test]
fn a_spectator_cannot_pass_as_a_player() {
    let mut server = server(Role::Spectator);
    let outcome = greet(&mut server, &mut Client::new(Toy::new(), Role::Player));
    assert!(matches!(outcome, Err(Error::Incompatible(Incompatibility::Role))));
    let refusal = server.receive(NOW, id(0), &[3, 0, 0, 1, 42]).unwrap_err();
    assert_eq!(refusal.to_string(), "a packet was refused: a spectator cannot act");
}

#[test]
fn a_state_over_the_limit_is_refused_before_it_is_sent() {
    let mut client = Client::new(Toy::new(), Role::Player);
    client.set_state_limit(5000);
    let error = greet(&mut server(Role::Player), &mut client).unwrap_err();
    assert_eq!(error.to_string(), "the server's state has 5024 bytes, and the limit is 5000");
}
