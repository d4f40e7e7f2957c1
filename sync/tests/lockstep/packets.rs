//! Bad packets, written out by hand from the description of the format.

use std::time::Duration;

use isostep_sync::{Client, Config, Error, Role, Simulation, Step};

use crate::network::Weather;
use crate::session::{Session, id, time};
use crate::toy::Toy;

/// 2^64 - 1.
const HUGE: [u8; 10] = [0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 1];
/// 2^29.
const LARGE: [u8; 5] = [0x80, 0x80, 0x80, 0x80, 2];

fn join(parts: &[&[u8]]) -> Vec<u8> {
    parts.concat()
}

#[track_caller]
fn assert_refused(cause: &str, receive: impl FnOnce() -> Result<(), Error>) {
    let mut outcome = Ok(());
    let memory = allocation_counter::measure(|| outcome = receive());
    assert!(matches!(outcome, Err(Error::Packet(c)) if c.contains(cause)), "{cause}: {outcome:?}");
    assert!(memory.bytes_max < 4096, "{cause}: {memory:?}");
}

fn session() -> Session<Toy> {
    let config = Config::default().last_frame(60);
    let mut session = Session::new(Toy::new(), config, Weather::CALM, 0).with_players(1, Toy::new);
    session.run_to(30);
    session
}

#[test]
fn the_server_names_the_fault_and_takes_nothing_from_the_packet() {
    let action: &[u8] = &[3, 0, 0, 1, 42];
    let status =
        |course, progress, ack| join(&[action, &[2, 0, 0, course], progress, ack, &[0; 3]]);
    let report = |text| join(&[action, &[4, 5], &[0; 16], &[0], text]);
    let cases = [
        (vec![], "empty"),
        (action.repeat(241), "over 1,200 bytes"),
        (vec![3; 10_000_000], "over 1,200 bytes"),
        (join(&[action, &[9]]), "unknown message"),
        (join(&[action, &[3, 1, 0, 5, 1]]), "cut short"),
        (join(&[action, &[3, 1, 0], &LARGE]), "cut short"),
        (join(&[action, &[3, 1, 0, 0x81, 8], &[0; 1025]]), "over 1,024 bytes"),
        (join(&[action, &[3], &HUGE, &[0, 0]]), "out of range"),
        (join(&[action, &[3, 0x80, 2, 0, 0]]), "beyond the window"),
        (join(&[action, &[0, 2]]), "not first"),
        (vec![0, 1], "hello is incomplete"),
        (status(2, &[0], &[0, 0, 0]), "course not yet set"),
        (status(1, &[1, 31], &[0, 0, 0]), "frame not yet made"),
        (status(1, &[2, 9, 8], &[0, 0, 0]), "before its desync"),
        (status(1, &[0], &[99, 0, 0]), "never sent"),
        (status(1, &[0], &[28, 0, 1, 0x80]), "never sent"),
        (status(1, &[0], &[0, 0, 1, 0]), "ends in a zero"),
        (status(1, &[0], &join(&[&[0, 0], &LARGE])), "cut short"),
        (report(b"\x04\x1b[2J"), "control characters"),
        (report(&[1, 0xff]), "malformed value"),
    ];
    let mut session = session();
    for (packet, cause) in cases {
        assert_refused(cause, || session.server.receive(time(30), id(0), &packet));
    }
    session.finish();
    session.assert_no_alarm();
    assert!(session.server.simulation().actions_of(0).is_empty());
}

#[test]
fn the_client_names_the_fault_and_takes_nothing_from_the_packet() {
    // In place of the next frame, which would be the end of the client if it were kept.
    let piece: &[u8] = &[4, 1, 30, 1, 1, 0xff];
    let status: &[u8] = &[2, 0, 0, 0, 0, 0, 0, 0, 0, 0];
    let cases = [
        (vec![], "empty"),
        (vec![4; 1201], "over 1,200 bytes"),
        (join(&[piece, &[6]]), "unknown message"),
        (join(&[piece, &[4, 1, 0x88, 9, 1, 0]]), "beyond the window"),
        (join(&[piece, &[4, 2, 0, 1, 0]]), "course not yet set"),
        (join(&[piece, &[5, 1, 0, 0]]), "beyond the state's end"),
        (join(&[piece, status, status]), "two statuses"),
        (join(&[piece, &[2, 0, 0, 0, 0, 0, 0, 1, 0, 0]]), "never sent"),
        (join(&[&[3, 2, 1, 99, 0, 0], status]), "another frame"),
        (join(&[&[3, 0, 1, 29, 0, 0], status]), "number 0"),
        (join(&[&[3, 2, 1, 29], &HUGE, &[0], status]), "out of range"),
        (join(&[&[0, 1, 1, 1], &2u64.to_le_bytes(), &3u64.to_le_bytes()]), "no cause"),
    ];
    let mut session = session();
    for (packet, cause) in cases {
        assert_refused(cause, || session.members[0].client.receive(time(30), &packet));
    }
    session.finish();
    session.assert_no_alarm();
}

/// A client that has been told to expect the frames after 0, and a state if one is described.
fn client_on_course(state: &[u8]) -> Client<Toy> {
    let mut client = Client::new(Toy::new(), Role::Player);
    let packet = join(&[&[3, 1, 1, 0, 0], state, &[2, 0, 0, 0, 0, 0, 0, 0, 0, 0]]);
    client.receive(Duration::ZERO, &packet).unwrap();
    client
}

#[test]
fn a_promised_state_takes_no_memory_until_it_comes() {
    let memory = allocation_counter::measure(|| {
        let mut client = client_on_course(&join(&[&[1, 0], &[0; 8], &LARGE]));
        assert_eq!(client.step().unwrap(), Step::Waiting);
    });
    assert!(memory.bytes_max < 4096, "{memory:?}");
}

#[test]
fn a_frame_that_never_ends_or_is_out_of_place_stops_the_client() {
    let mut client = client_on_course(&[0]);
    let error = (0..6000u32).find_map(|sequence| {
        let number = [sequence as u8 | 0x80, (sequence >> 7) as u8];
        let packet = join(&[&[4, 1], &number, &[0, 0x80, 8], &[0; 1024]]);
        client.receive(Duration::ZERO, &packet).unwrap();
        client.step().err()
    });
    assert_eq!(error.unwrap().to_string(), "the server cannot be followed: a frame is over 5 MiB");

    let mut client = client_on_course(&[0]);
    client.receive(Duration::ZERO, &join(&[&[4, 1, 0, 1, 10, 2], &[0; 9]])).unwrap();
    assert!(client.step().unwrap_err().to_string().ends_with("malformed or misplaced"));
    assert_eq!(client.simulation().frame(), 0);
}

#[test]
fn a_state_that_does_not_load_or_has_another_hash_stops_the_client() {
    for (bytes, cause) in [(3, "too short"), (24, "another frame or hash")] {
        let mut client = client_on_course(&join(&[&[1, 0], &[9; 8], &[bytes]]));
        client
            .receive(Duration::ZERO, &join(&[&[5, 1, 0, bytes], &vec![0; bytes.into()]]))
            .unwrap();
        assert!(client.step().unwrap_err().to_string().ends_with(cause));
    }
}
