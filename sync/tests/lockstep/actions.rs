//! The order, timing and fair shares of actions.

use std::time::Duration;

use isostep::math::Random;
use isostep_sync::{Client, Config, Error, MAX_ACTION_BYTES, Role, Server, Simulation};

use crate::network::Weather;
use crate::session::{Session, id};
use crate::toy::{Seen, Toy};

#[test]
fn every_action_applies_once_and_in_order_through_loss_partitions_and_reconnections() {
    for seed in 0..12 {
        let config = Config::default().last_frame(3000).history(400).input_delay(seed as u32 % 4);
        let mut session =
            Session::new(Toy::new(), config, Weather::STORM, seed).with_players(3, Toy::new);
        let mut random = Random::new(seed);
        let mut made = [const { Vec::new() }; 3];
        while session.frame() < 2000 {
            for (index, made) in made.iter_mut().enumerate() {
                let mut action = (made.len() as u32).to_le_bytes().to_vec();
                if random.below(50) == 0 {
                    action.resize(MAX_ACTION_BYTES, 7);
                }
                if random.below(3) == 0 && session.members[index].client.act(&action).is_ok() {
                    made.push(action);
                }
                match random.below(600) {
                    0 => session.disconnect(index),
                    1..=4 => session.reconnect(index),
                    5 => session.members[index].cut(true),
                    6 => session.members[index].down.is_cut = true,
                    7..=14 => session.members[index].cut(false),
                    _ => {}
                }
            }
            session.tick();
        }
        for index in 0..3 {
            session.members[index].cut(false);
            session.reconnect(index);
        }
        session.finish();
        session.assert_no_alarm();

        let server = session.server.simulation();
        for (player, made) in (0..).zip(&made) {
            assert!(made.len() > 500);
            assert!(&server.actions_of(player) == made, "seed {seed}, player {player}");
            let mut is_present = false;
            for input in server.inputs_of(player) {
                assert_eq!(is_present, input != Seen::Join, "seed {seed}: {input:?}");
                is_present = input != Seen::Leave;
            }
        }
    }
}

#[test]
fn a_restarted_client_repeats_and_loses_none_of_its_own_actions() {
    for seed in 0..20 {
        let config = Config::default().last_frame(900).input_delay(5);
        let mut session =
            Session::new(Toy::new(), config, Weather::STORM, seed).with_players(1, Toy::new);
        for life in 0..2 {
            session.restart(0, Toy::new());
            for count in 0..200 {
                session.members[0].client.act(&[life, count]).unwrap();
                session.tick();
            }
        }
        session.finish();
        // What the first process had not got into a frame died with it.
        let applied = session.server.simulation().actions_of(0);
        let survivors = applied.len() - 200;
        assert!((100..200).contains(&survivors), "{survivors}");
        let lives = (0..survivors as u8).map(|n| vec![0, n]).chain((0..200).map(|n| vec![1, n]));
        assert_eq!(applied, lives.collect::<Vec<_>>());
        assert_eq!(session.server.simulation().inputs_of(0).len(), applied.len() + 1, "one join");
    }
}

#[test]
fn input_delay_gives_near_and_far_players_the_same_lag() {
    let lags = |delay| {
        let config = Config::default().input_delay(delay);
        let mut session =
            Session::new(Toy::new(), config, Weather::CALM, 0).with_players(2, Toy::new);
        session.members[1].up.weather.delay = 4;
        session.members[1].down.weather.delay = 4;
        session.run_to(100);
        let made_at = [0, 1].map(|index| {
            session.members[index].client.act(b"x").unwrap();
            session.members[index].frame()
        });
        session.run_to(200);
        let log = &session.server.simulation().log;
        [0, 1].map(|player| {
            let entry = log.iter().rfind(|entry| entry.1 == player).unwrap();
            entry.0 - made_at[player as usize]
        })
    };
    // Both ways, and the tick in which the client sends.
    assert_eq!(lags(0), [3, 9]);
    assert_eq!(lags(12), [13, 13]);
}

#[test]
fn a_flood_gets_its_share_and_delays_no_one() {
    let lags = |floods: bool| {
        let config = Config::default().last_frame(600).action_bytes(100);
        let mut session =
            Session::new(Toy::new(), config, Weather::CALM, 0).with_players(2, Toy::new);
        session.run_to(20);
        while session.frame() < 520 {
            let flooder = &mut session.members[0].client;
            while floods && flooder.act(&[0; 42]).is_ok() {}
            assert!(!floods || matches!(flooder.act(&[]), Err(Error::Backlog(1024))));
            session.members[1].client.act(b"go").unwrap();
            session.tick();
        }
        session.finish();
        let server = session.server.simulation();
        let frames = server.log.iter().filter(|entry| entry.1 == 1).map(|entry| entry.0);
        (frames.collect::<Vec<_>>(), server.actions_of(0).len())
    };
    let ((quiet, _), (flooded, flood)) = (lags(false), lags(true));
    assert_eq!((quiet.len(), &quiet), (501, &flooded));
    // Two a frame, and what it had saved up.
    assert!((2 * 570..=2 * 580 + 21).contains(&flood), "{flood}");
}

#[test]
fn frames_larger_than_a_packet_arrive_whole() {
    let config = Config::default().last_frame(400).action_bytes(4096);
    let mut session = Session::new(Toy::new(), config, Weather::STORM, 5).with_players(4, Toy::new);
    for count in 0..50 {
        for member in &mut session.members {
            (0..3).for_each(|_| member.client.act(&[count; MAX_ACTION_BYTES]).unwrap());
        }
        session.tick();
    }
    session.finish();
    let log = &session.server.simulation().log;
    assert_eq!(log.len(), 4 + 4 * 150);
    assert!(log.chunk_by(|a, b| a.0 == b.0).any(|frame| frame.len() >= 4));
    assert!(&session.members[3].client.simulation().log == log);
}

#[test]
fn a_spectator_follows_and_leaves_no_trace() {
    let config = Config::default().last_frame(200).wait_for(1);
    let mut session = Session::new(Toy::new(), config, Weather::STORM, 1);
    session.add(Toy::new(), Role::Spectator);
    session.run_until(|session| session.ticks == 100);
    assert_eq!(session.frame(), 0, "a spectator is not who is waited for");
    assert!(matches!(session.members[0].client.act(b"x"), Err(Error::Spectator)));
    session.add(Toy::new(), Role::Player);
    session.members[1].client.act(b"x").unwrap();
    session.finish();
    let seen = session.members[0].client.simulation();
    assert_eq!(seen.inputs_of(0), []);
    assert_eq!(seen.inputs_of(1), [Seen::Join, Seen::Action(b"x".to_vec())]);
}

#[test]
fn frames_follow_the_clock_and_not_the_calls() {
    let mut server = Server::new(Toy::new(), Config::default().hz(50)).unwrap();
    let mut frame_at = |milliseconds| {
        while server.update(Duration::from_millis(milliseconds)).unwrap() {}
        server.simulation().frame()
    };
    assert_eq!([1000, 1019, 1020, 1500, 1400, 2000].map(&mut frame_at), [1, 1, 2, 26, 26, 51]);
    // After a long pause it goes on from there, with no rush of frames.
    assert_eq!([60_000, 60_020].map(&mut frame_at), [52, 53]);
}

#[test]
fn mistakes_are_named_and_change_nothing() {
    let refusal = |config| Server::new(Toy::new(), config).err().unwrap().to_string();
    assert_eq!(refusal(Config::default().hz(0)), "hz is 0, but must be from 1 to 100000");
    assert_eq!(refusal(Config::default().wait_for(65)), "wait_for is 65, but must be from 0 to 64");
    assert!(refusal(Config::default().history(1)).starts_with("history is 1"));

    let mut client = Client::new(Toy::new(), Role::Player);
    assert!(matches!(client.act(&[0; 1025]), Err(Error::ActionTooLarge(1025))));
    assert_eq!(client.pending_actions(), 0);

    let mut server = Server::new(Toy::new(), Config::default().seats(1)).unwrap();
    server.connect(id(7), Role::Player).unwrap();
    assert!(matches!(server.connect(id(8), Role::Player), Err(Error::Full(1))));
    assert!(matches!(server.receive(Duration::ZERO, id(8), &[0]), Err(Error::NotConnected(_))));
    server.connect(id(7), Role::Player).unwrap();
    assert_eq!(server.peers().count(), 1);

    server.simulation_mut().fails_at = Some(1);
    let failure = server.update(Duration::ZERO).unwrap_err();
    assert_eq!(failure.to_string(), "the simulation failed at frame 1: out of cheese");
    assert!(matches!(server.update(Duration::ZERO), Err(Error::Stopped)));
}
