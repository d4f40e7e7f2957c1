//! Whoever is at fault, the report names the first frame and compares true states.

use isostep_sync::{Config, Event};

use crate::network::Weather;
use crate::session::Session;
use crate::toy::Toy;

fn session(weather: Weather, seed: u64) -> Session<Toy> {
    let config = Config::default().last_frame(1500);
    let mut session = Session::new(Toy::new(), config, weather, seed).with_players(2, Toy::new);
    session.run_to(400);
    session
}

#[test]
fn damage_to_a_client_is_compared_at_the_very_frame_and_healed() {
    for seed in 0..20 {
        let mut session = session(Weather::STORM, seed);
        let frame = session.members[1].frame() + 1;
        session.members[1].client.simulation_mut().spot = 4;
        session.finish();

        let [report] = &session.members[1].desyncs[..] else { panic!("seed {seed}") };
        assert_eq!((report.frame(), report.compared_at()), (frame, Some(frame)));
        assert_eq!(report.details(), "spot: 4 and 0\n");
        assert_eq!(report.client_hash() ^ report.server_hash(), 4);
        assert_eq!(session.reports(), [(1, report)]);
        let is_mismatch =
            |event: &&Event| matches!(event, Event::Mismatch { frame: f, .. } if *f == frame);
        assert_eq!(session.events.iter().filter(is_mismatch).count(), 1);
        assert!(session.members[0].desyncs.is_empty());
    }
}

#[test]
fn a_platform_that_computes_differently_is_caught_on_either_side() {
    let mut session = session(Weather::STORM, 1);
    session.server.simulation_mut().quirk = Some(500);
    session.members[0].client.simulation_mut().quirk = Some(500);
    session.finish();
    let expected = "client and server at frame 500:\nspot: 0 and 1";
    let [(1, report)] = session.reports()[..] else { panic!() };
    assert!(report.to_string().starts_with("frame 500 differs: "));
    assert!(report.to_string().ends_with(expected), "{report}");
}

#[test]
fn damage_to_the_server_is_compared_soon_after() {
    let mut session = session(Weather::STORM, 2);
    session.server.simulation_mut().spot = 8;
    session.finish();
    assert_eq!(session.reports().len(), 2);
    for (_, report) in session.reports() {
        assert_eq!((report.frame(), report.details()), (401, "spot: 0 and 8\n"));
        assert!((402..450).contains(&report.compared_at().unwrap()), "{report}");
    }
}

#[test]
fn the_evidence_survives_a_reconnection() {
    for (wait, is_exact) in [(0, true), (1, true), (30, false)] {
        let mut session = session(Weather::CALM, 0);
        let frame = session.members[1].frame() + 1;
        session.members[1].client.simulation_mut().spot = 4;
        session.run_to(400 + wait);
        session.reconnect(1);
        session.finish();
        let [(1, report)] = session.reports()[..] else { panic!("{wait}") };
        assert_eq!((report.frame(), report.details()), (frame, "spot: 4 and 0\n"));
        assert_eq!(report.compared_at() == Some(frame), is_exact, "{wait}");
    }
}

#[test]
fn a_desync_in_the_last_frame_is_reported() {
    let mut session = session(Weather::STORM, 3);
    session.members[0].client.simulation_mut().quirk = Some(1500);
    session.finish();
    let [(0, report)] = session.reports()[..] else { panic!() };
    assert_eq!((report.frame(), report.compared_at()), (1500, Some(1500)));
}

#[test]
fn a_desync_older_than_the_history_still_names_its_frame() {
    let config = Config::default().last_frame(900).history(100);
    let mut session = Session::new(Toy::new(), config, Weather::CALM, 0).with_players(1, Toy::new);
    session.members[0].client.simulation_mut().quirk = Some(60);
    session.run_to(50);
    session.members[0].speed = 0;
    session.run_to(500);
    session.members[0].speed = 100;
    session.finish();
    let [(0, report)] = session.reports()[..] else { panic!() };
    assert_eq!((report.frame(), report.compared_at()), (60, None));
    assert!(report.to_string().ends_with("too far behind for the states to be compared"));
}

#[test]
fn endless_desyncs_cost_the_server_little_and_the_others_nothing() {
    let mut session = session(Weather::CALM, 0);
    while session.frame() < 1400 {
        session.members[1].client.simulation_mut().spot = 1;
        session.tick();
        assert_eq!(session.members[0].frame(), session.ticks - 1);
    }
    assert!(session.members[1].desyncs.len() > 40);
    let server = session.server.simulation();
    assert!(server.spares.get() <= 2 && server.saves.get() <= 1000 / 15 + 8);
}
