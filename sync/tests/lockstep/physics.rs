//! Lockstep on the engine itself.

use isostep::math::Random;
use isostep::{BodyDef, BodyId, Rules, SIMULATION_VERSION, ShapeDef, Snapshot, Tuning, World};
use isostep_sync::{Config, Failure, Frame, Identity, Input, Simulation};

use crate::network::Weather;
use crate::session::Session;

const CRATES: u64 = 24;
/// The lowest bit of a velocity, in metres a second.
const BIT: f64 = 1.0 / (1 << 20) as f64;

/// Crates in a pen. An action throws one, and each player who is present has a ball.
struct Yard {
    world: World,
    identity: Identity,
    throws: usize,
}

impl Yard {
    fn new() -> Self {
        let mut world = World::new(Rules::default()).unwrap();
        let mut add = |body: BodyDef, shape| {
            let body = world.add_body(body).unwrap();
            world.add_shape(body, shape).unwrap();
        };
        for index in 0..CRATES as i32 {
            let at = [index % 3 - 1, 1 + index / 9, index / 3 % 3 - 1];
            add(BodyDef::dynamic().at(at), ShapeDef::cuboid([0.4, 0.4, 0.4]));
        }
        for at in [[0, -20, 0], [24, 0, 0], [-24, 0, 0], [0, 0, 24], [0, 0, -24]] {
            add(BodyDef::fixed().at(at), ShapeDef::cuboid([20, 20, 20]));
        }
        let identity =
            Identity::new(SIMULATION_VERSION).rules(world.rules_hash()).level(world.hash().get());
        Self { world, identity, throws: 0 }
    }
}

impl Simulation for Yard {
    fn identity(&self) -> Identity {
        self.identity
    }

    fn frame(&self) -> u64 {
        self.world.frame()
    }

    fn hash(&self) -> u64 {
        self.world.hash().get()
    }

    fn advance(&mut self, frame: &Frame) -> Result<(), Failure> {
        for (player, input) in frame.inputs() {
            let ball = BodyId::new(100 + u64::from(player.get()));
            match input {
                Input::Join => {
                    self.world.add_body(BodyDef::dynamic().id(ball).at([
                        player.get() as i32,
                        6,
                        0,
                    ]))?;
                    self.world.add_shape(ball, ShapeDef::sphere(0.4))?;
                }
                Input::Leave => self.world.remove_body(ball)?,
                Input::Action(&[body, x, z]) => {
                    let velocity = [i32::from(x) - 3, 5, i32::from(z) - 3];
                    self.world.set_velocity(BodyId::new(body.into()), velocity)?;
                    self.throws += 1;
                }
                _ => unreachable!(),
            }
        }
        Ok(self.world.step()?)
    }

    fn save(&self) -> Vec<u8> {
        self.world.snapshot().to_bytes()
    }

    fn load(&mut self, state: &[u8]) -> Result<(), Failure> {
        Ok(self.world.restore(&Snapshot::from_bytes(state)?)?)
    }

    fn diff(&self, state: &[u8]) -> Result<String, Failure> {
        Ok(self.world.snapshot().diff(&Snapshot::from_bytes(state)?).to_string())
    }

    fn spare(&self) -> Result<Self, Failure> {
        Ok(Self::new())
    }
}

/// Each client has a tuning of its own.
fn session(config: Config, weather: Weather, players: usize) -> Session<Yard> {
    let mut session =
        Session::new(Yard::new(), config, weather, 6).with_players(players, Yard::new);
    for (seed, member) in (0..).zip(&mut session.members) {
        member.client.simulation_mut().world.set_tuning(Tuning::scrambled(seed));
    }
    session
}

/// One tick, in which players may throw. Returns how many did.
fn play(session: &mut Session<Yard>) -> usize {
    let mut random = Random::new(session.ticks);
    let mut throws = 0;
    for member in session.members.iter_mut().filter(|member| member.is_online) {
        if random.below(30) == 0 {
            let throw = [1 + random.below(CRATES as u32), random.below(7), random.below(7)];
            member.client.act(&throw.map(|number| number as u8)).unwrap();
            throws += 1;
        }
    }
    session.tick();
    throws
}

const FAR: Weather = Weather { delay: 7, jitter: 2, loss_percent: 10, ..Weather::STORM };

#[test]
fn peers_at_7_frames_delay_and_10_percent_loss_raise_no_alarm_in_10_000_frames() {
    let mut session = session(Config::default().last_frame(10_000).input_delay(7), FAR, 2);
    let mut throws = 0;
    while session.frame() < 9900 {
        throws += play(&mut session);
    }
    session.finish();
    session.assert_no_alarm();
    assert!(throws > 500);
    for member in &session.members {
        assert_eq!((member.frame(), member.client.simulation().throws), (10_000, throws));
    }
}

#[test]
fn partitions_and_30_percent_loss_raise_no_alarm() {
    let mut session = session(Config::default().last_frame(2000).history(200), Weather::STORM, 3);
    let mut throws = 0;
    while session.frame() < 1800 {
        let frame = session.frame();
        session.members[0].cut((300..420).contains(&frame));
        session.members[1].cut((350..900).contains(&frame));
        session.members[2].up.is_cut = (1000..1150).contains(&frame);
        throws += play(&mut session);
    }
    session.finish();
    session.assert_no_alarm();
    assert_eq!(session.server.simulation().throws, throws);
    assert_eq!(session.members[1].loads, 1);
}

#[test]
fn one_flipped_bit_of_one_velocity_is_traced_to_the_frame_body_and_field() {
    for weather in [FAR, Weather::STORM] {
        let mut session = session(Config::default().last_frame(900), weather, 2);
        let body = BodyId::new(7);
        let velocity = |session: &Session<Yard>| {
            session.members[1].client.simulation().world.body(body).unwrap().velocity().to_f64()
        };
        while session.frame() < 500 {
            play(&mut session);
        }
        // In flight, where no friction can round the bit away.
        session.members[0].client.act(&[7, 4, 3]).unwrap();
        session.run_until(|session| (0.5..3.0).contains(&velocity(session)[1]));

        let [x, y, z] = velocity(&session);
        let flipped = ((x / BIT) as i64 ^ 1) as f64 * BIT;
        let frame = session.members[1].frame() + 1;
        session.members[1]
            .client
            .simulation_mut()
            .world
            .set_velocity(body, [flipped, y, z])
            .unwrap();
        session.finish();

        let [(1, report)] = session.reports()[..] else { panic!("{:?}", session.events) };
        println!("{report}");
        assert_eq!((report.frame(), report.compared_at()), (frame, Some(frame)));
        assert!(report.details().lines().all(|line| line.starts_with("body 7 ")), "{report}");
        let line = report.details().lines().find_map(|line| line.strip_prefix("body 7 velocity: "));
        let (client, server) = line.unwrap().split_once(" and ").unwrap();
        let first = |text: &str| text[1..].split(',').next().unwrap().parse::<f64>().unwrap();
        let bits = |value: f64| (value / BIT).round();
        assert_eq!([first(client), first(server)].map(bits), [flipped, x].map(bits));
        assert!(session.members[0].desyncs.is_empty());
    }
}

#[test]
fn a_peer_that_drops_at_600_and_returns_at_1800_is_the_same_by_1900_and_stalls_no_one() {
    let calm = Weather { delay: 7, ..Weather::CALM };
    for (weather, catch_up) in
        [(calm, 600), (FAR, 600), (FAR, 1800), (Weather::STORM, 600), (Weather::STORM, 1800)]
    {
        let config = Config::default().last_frame(1900).catch_up(catch_up);
        let mut session = session(config, weather, 3);
        let mut hashes = vec![session.server.simulation().hash()];
        let mut lags = [0; 3];
        while session.frame() < 1900 {
            match session.frame() {
                600 => session.members[2].is_online = false,
                1200 => session.disconnect(2),
                1800 => session.reconnect(2),
                _ => {}
            }
            play(&mut session);
            assert_eq!(session.frame(), session.ticks);
            hashes.push(session.server.simulation().hash());
            for (lag, member) in lags.iter_mut().zip(&session.members) {
                let now = session.frame() - member.frame();
                *lag = if session.frame() > 100 { now.max(*lag) } else { 0 };
            }
        }
        let returned = &session.members[2];
        println!("at {} with {} loads; most lags {lags:?}", returned.frame(), returned.loads);
        // No further behind than the others have been, for which only the network is to blame.
        let network_lag = if weather.loss_percent == 0 { 7 } else { 20 };
        assert!(lags[0].max(lags[1]) <= network_lag);
        assert!(1900 - returned.frame() <= lags[0].max(lags[1]));
        assert_eq!(returned.client.simulation().hash(), hashes[returned.frame() as usize]);
        assert_eq!(returned.loads, u32::from(catch_up < 1200));
        session.finish();
        session.assert_no_alarm();
    }
}
