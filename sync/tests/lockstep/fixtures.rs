//! A recorded session in version 1 of the protocol, which has every kind of message.
//!
//! Each end is replayed against the other's recorded packets. The file is never made again while
//! the version stays 1.

use std::fmt::Write;

use isostep_sync::{Client, Config, Event, Identity, Role, Server, Simulation, Step};

use crate::session::{id, time};
use crate::toy::{Seen, Toy};

const RECORD: &str = include_str!("version_1.txt");
const TICKS: u64 = 30;

fn server() -> Server<Toy> {
    let config = Config::default().last_frame(20).input_delay(1);
    let mut server = Server::new(Toy::with_ballast(1100), config).unwrap();
    server.connect(id(5), Role::Player).unwrap();
    server
}

fn client() -> Client<Toy> {
    let mut toy = Toy::new();
    toy.quirk = Some(10);
    let mut client = Client::new(toy, Role::Player);
    client.act(b"jump").unwrap();
    client
}

fn stranger() -> Client<Toy> {
    let mut toy = Toy::new();
    toy.identity = Identity::new(300).rules(2).level(3);
    Client::new(toy, Role::Player)
}

fn packets(tick: u64, sender: &str) -> Vec<Vec<u8>> {
    let prefix = format!("{tick} {sender} ");
    let byte = |pair: &[u8]| u8::from_str_radix(str::from_utf8(pair).unwrap(), 16).unwrap();
    let lines = RECORD.lines().filter_map(|line| line.strip_prefix(&prefix));
    lines.map(|hex| hex.as_bytes().chunks(2).map(byte).collect()).collect()
}

#[test]
fn a_version_1_client_is_served() {
    let mut server = server();
    for tick in 1..=TICKS {
        for packet in packets(tick, "client") {
            server.receive(time(tick), id(5), &packet).unwrap();
        }
        server.update(time(tick)).unwrap();
        server.transmit(time(tick), |_, _| {});
    }
    assert_eq!(server.simulation().inputs_of(5), [Seen::Join, Seen::Action(b"jump".to_vec())]);
    assert_eq!(server.peers().next().unwrap().agreed_frame, Some(20));
    let last = std::iter::from_fn(|| server.next_event()).last();
    let Some(Event::Desync { report, .. }) = last else { panic!("{last:?}") };
    assert_eq!((report.frame(), report.details()), (10, "spot: 1 and 0\n"));
}

#[test]
fn a_version_1_server_is_followed() {
    let (mut client, mut steps) = (client(), Vec::new());
    for tick in 1..=TICKS {
        client.transmit(time(tick), |_| {});
        for packet in packets(tick, "server") {
            client.receive(time(tick), &packet).unwrap();
        }
        steps.extend(std::iter::from_fn(|| client.step().ok().filter(|s| *s != Step::Waiting)));
    }
    steps.retain(|step| *step != Step::Advanced);
    assert!(matches!(steps[..], [Step::Loaded, Step::Mismatch, Step::Desync(_)]), "{steps:?}");
    assert!(client.is_finished() && client.is_acknowledged());
    assert_eq!((client.simulation().frame(), client.pending_actions()), (20, 0));

    let error = stranger().receive(time(0), &packets(0, "server")[0]).unwrap_err();
    assert_eq!(
        error.to_string(),
        "the client has simulation version 300, and the server version 1"
    );
}

#[test]
fn a_hello_is_as_the_manual_has_it() {
    let [rules, level, hash] = [2, 3, Toy::new().hash()].map(u64::to_le_bytes);
    let expected = [&[0, 1, 1, 0xac, 2][..], &rules, &level, &[0], &hash, &[0]].concat();
    let mut sent = Vec::new();
    stranger().transmit(time(0), |packet| sent.push(packet.to_vec()));
    assert_eq!(sent, [expected]);
    assert_eq!(sent, packets(0, "client"));
}

/// Prints a record for a new version of the protocol.
#[test]
fn the_present_ends_complete_the_recorded_script() {
    let record = std::cell::RefCell::new(String::new());
    let note = |tick, sender, packet: &[u8]| {
        let hex: String = packet.iter().map(|byte| format!("{byte:02x}")).collect();
        writeln!(record.borrow_mut(), "{tick} {sender} {hex}").unwrap();
    };
    for (mut client, ticks) in [(stranger(), 0..=0), (client(), 1..=TICKS)] {
        let mut server = server();
        for tick in ticks.clone() {
            client.transmit(time(tick), |packet| {
                note(tick, "client", packet);
                server.receive(time(tick), id(5), packet).unwrap();
            });
            server.update(time(tick)).unwrap();
            server.transmit(time(tick), |_, packet| {
                note(tick, "server", packet);
                assert_eq!(client.receive(time(tick), packet).is_ok(), tick > 0);
            });
            while client.step().is_ok_and(|step| step != Step::Waiting) {}
        }
        assert_eq!(client.is_finished(), ticks.contains(&TICKS));
    }
    print!("{}", record.borrow());
}
