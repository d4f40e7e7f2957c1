//! Clients that come late, come back, or cannot keep up.

use isostep_sync::{Config, Role};

use crate::network::Weather;
use crate::session::Session;
use crate::toy::{Seen, Toy};

#[test]
fn a_short_absence_is_made_up_with_frames_and_a_long_one_with_a_state() {
    for (absence, loads) in [(500, 0), (700, 1)] {
        let config = Config::default().last_frame(1200);
        let mut session =
            Session::new(Toy::new(), config, Weather::STORM, 3).with_players(2, Toy::new);
        session.run_to(100);
        session.disconnect(1);
        session.run_to(100 + absence);
        session.reconnect(1);
        session.finish();
        session.assert_no_alarm();
        assert_eq!(session.members[1].loads, loads);
        let seen = session.members[0].client.simulation();
        assert_eq!(seen.inputs_of(1), [Seen::Join, Seen::Leave, Seen::Join]);
        assert!(seen.log.contains(&(101, 1, Seen::Leave)));
    }
}

#[test]
fn a_client_with_a_state_of_its_own_is_given_the_servers() {
    let mut session = Session::new(Toy::new(), Config::default().last_frame(99), Weather::CALM, 0);
    for (frame, spot) in [(0, 1), (1 << 40, 0)] {
        let mut toy = Toy::new();
        (toy.frame, toy.spot) = (frame, spot);
        session.add(toy, Role::Player);
        session.members.last_mut().unwrap().client.act(b"early").unwrap();
    }
    session.finish();
    session.assert_no_alarm();
    assert!(session.members.iter().all(|member| member.loads == 1));
    assert_eq!(session.server.simulation().actions_of(1), [b"early"]);
}

/// The ticks until a newcomer has a state of this size, and the bytes sent to it for each of those.
fn download(bytes: usize, weather: Weather) -> (u64, f64) {
    let config = Config::default().last_frame(1700);
    let mut session = Session::new(Toy::with_ballast(bytes), config, weather, 9);
    session.add(Toy::new(), Role::Player);
    session.run_until(|session| session.members[0].loads == 1);
    let cost = (session.ticks, session.members[0].down.bytes_sent as f64 / bytes as f64);
    println!("{bytes} bytes: {cost:?}");
    session.finish();
    assert_eq!(session.members[0].loads, 1);
    cost
}

#[test]
fn eight_megabytes_cross_a_link_that_loses_three_packets_in_ten() {
    let (ticks, overhead) = download(8_000_000, Weather::STORM);
    // No scheme can send less than 1 / 0.7.
    assert!(ticks < 600 && overhead < 1.7, "{ticks} ticks, {overhead}");
}

#[test]
fn a_thin_link_is_filled_and_not_swamped() {
    let (ticks, overhead) =
        download(2_000_000, Weather { delay: 3, capacity: Some(4000), ..Weather::CALM });
    assert!(ticks < 600 && overhead < 2.3, "{ticks} ticks, {overhead}");
}

#[test]
fn a_stopped_client_stalls_no_one_and_costs_little() {
    let config = Config::default().last_frame(6000).history(300);
    let mut session = Session::new(Toy::new(), config, Weather::CALM, 0).with_players(3, Toy::new);
    session.run_to(50);
    session.members[1].speed = 0;
    session.members[2].cut(true);
    while session.frame() < 5000 {
        session.tick();
        assert_eq!(
            (session.frame(), session.members[0].frame()),
            (session.ticks, session.ticks - 1)
        );
        assert!(session.members[1].client.ready_frames() <= 1024);
    }
    // Heartbeats, and no more.
    assert!(session.members[2].down.bytes_sent < session.members[0].down.bytes_sent / 4);
    session.members[1].speed = 100;
    session.members[2].cut(false);
    session.finish();
    session.assert_no_alarm();
    assert_eq!(session.members.iter().map(|member| member.loads).collect::<Vec<_>>(), [0, 1, 1]);
}

#[test]
fn reconnecting_at_every_chance_cannot_keep_the_server_saving() {
    let mut session = Session::new(Toy::new(), Config::default().catch_up(0), Weather::CALM, 0)
        .with_players(8, Toy::new);
    while session.frame() < 600 {
        session.restart(session.ticks as usize % 8, Toy::new());
        session.tick();
    }
    assert!(session.members.iter().all(|member| member.loads > 50));
    // Four a second at most, and the key states.
    assert!(session.server.simulation().saves.get() <= 40 + 3);
}

#[test]
fn the_servers_memory_does_not_grow_with_time() {
    let config = Config::default().history(100);
    let mut session = Session::new(Toy::with_ballast(10_000), config, Weather::STORM, 2)
        .with_players(3, Toy::new);
    session.members[2].speed = 0;
    let mut play = |frames| {
        allocation_counter::measure(|| {
            for _ in 0..frames {
                for member in &mut session.members {
                    let _ = member.client.act(&[1; 100]);
                    member.client.simulation_mut().log.clear();
                }
                session.server.simulation_mut().log.clear();
                session.tick();
            }
        })
    };
    play(3000);
    // The frames themselves come to 2 MB, and the key states to 8 MB.
    let growth = play(10_000).bytes_current;
    assert!(growth < 400_000, "{growth} bytes");
}
