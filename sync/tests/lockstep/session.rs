//! A server and its clients, joined by simulated wires and driven a tick at a time.

use std::time::Duration;

use isostep_sync::{Client, Config, Desync, Event, PlayerId, Role, Server, Simulation, Step};

use crate::network::{Weather, Wire};

pub struct Session<S> {
    pub server: Server<S>,
    /// Each has its index as its id.
    pub members: Vec<Member<S>>,
    pub events: Vec<Event>,
    pub ticks: u64,
    weather: Weather,
    seed: u64,
}

pub struct Member<S> {
    pub client: Client<S>,
    pub role: Role,
    pub up: Wire,
    pub down: Wire,
    pub is_online: bool,
    /// The most steps that it takes in a tick.
    pub speed: u32,
    pub loads: u32,
    pub desyncs: Vec<Desync>,
}

pub fn id(index: usize) -> PlayerId {
    PlayerId::new(index as u32)
}

/// A little over a sixtieth of a second for each, so that every tick has a frame.
pub fn time(ticks: u64) -> Duration {
    Duration::from_nanos(ticks * 16_666_667)
}

impl<S: Simulation> Member<S> {
    pub fn frame(&self) -> u64 {
        self.client.simulation().frame()
    }

    pub fn cut(&mut self, is_cut: bool) {
        (self.up.is_cut, self.down.is_cut) = (is_cut, is_cut);
    }
}

impl<S: Simulation> Session<S> {
    pub fn new(simulation: S, config: Config, weather: Weather, seed: u64) -> Self {
        let server = Server::new(simulation, config).unwrap();
        Self { server, members: Vec::new(), events: Vec::new(), ticks: 0, weather, seed }
    }

    pub fn with_players(mut self, count: usize, simulation: impl Fn() -> S) -> Self {
        (0..count).for_each(|_| self.add(simulation(), Role::Player));
        self
    }

    pub fn add(&mut self, simulation: S, role: Role) {
        let index = self.members.len();
        let [up, down] =
            [0, 1].map(|way| Wire::new(self.weather, self.seed << 16 | (2 * index + way) as u64));
        let (client, desyncs) = (Client::new(simulation, role), Vec::new());
        let member =
            Member { client, role, up, down, is_online: true, speed: 100, loads: 0, desyncs };
        self.members.push(member);
        self.server.connect(id(index), role).unwrap();
    }

    pub fn frame(&self) -> u64 {
        self.server.simulation().frame()
    }

    pub fn disconnect(&mut self, index: usize) {
        self.members[index].is_online = false;
        self.server.disconnect(id(index));
    }

    /// Gives a client a new connection, whether or not the server has noticed the old one end.
    pub fn reconnect(&mut self, index: usize) {
        let member = &mut self.members[index];
        member.up.forget();
        member.down.forget();
        member.is_online = true;
        member.client.reconnect();
        self.server.connect(id(index), member.role).unwrap();
    }

    /// Kills a client's process, and starts another in its seat.
    pub fn restart(&mut self, index: usize, simulation: S) {
        self.members[index].client = Client::new(simulation, self.members[index].role);
        self.reconnect(index);
    }

    /// No honest packet may be refused, whatever the weather.
    pub fn tick(&mut self) {
        self.ticks += 1;
        let (tick, now) = (self.ticks, time(self.ticks));
        for (index, member) in self.members.iter_mut().enumerate().filter(|(_, m)| m.is_online) {
            while let Some(packet) = member.up.arrival(tick) {
                self.server.receive(now, id(index), &packet).unwrap();
            }
        }
        self.server.update(now).unwrap();
        let members = &mut self.members;
        self.server.transmit(now, |to, packet| {
            if let Some(member) = members.get_mut(to.get() as usize) {
                member.down.send(tick, packet);
            }
        });
        self.events.extend(std::iter::from_fn(|| self.server.next_event()));

        for member in members.iter_mut().filter(|member| member.is_online) {
            while let Some(packet) = member.down.arrival(tick) {
                member.client.receive(now, &packet).unwrap();
            }
            for _ in 0..member.speed {
                match member.client.step().unwrap() {
                    Step::Waiting => break,
                    Step::Loaded => member.loads += 1,
                    Step::Desync(report) => member.desyncs.push(report),
                    _ => {}
                }
            }
            member.client.transmit(now, |packet| member.up.send(tick, packet));
        }
    }

    #[track_caller]
    pub fn run_until(&mut self, done: impl Fn(&Self) -> bool) {
        let limit = self.ticks + 20_000;
        while !done(self) {
            assert!(self.ticks < limit, "stuck at frame {}", self.frame());
            self.tick();
        }
    }

    #[track_caller]
    pub fn run_to(&mut self, frame: u64) {
        self.run_until(|session| session.frame() >= frame);
    }

    /// Runs to the last frame, where every client must have the server's state.
    #[track_caller]
    pub fn finish(&mut self) {
        let is_done = |m: &Member<S>| m.client.is_finished() && m.client.is_acknowledged();
        self.run_until(|session| session.members.iter().filter(|m| m.is_online).all(is_done));
        let expected = self.server.simulation().save();
        for member in self.members.iter().filter(|member| member.is_online) {
            assert!(member.client.simulation().save() == expected);
        }
    }

    #[track_caller]
    pub fn assert_no_alarm(&self) {
        let is_alarm =
            |event: &&Event| matches!(event, Event::Mismatch { .. } | Event::Desync { .. });
        assert_eq!(self.events.iter().find(is_alarm), None);
        assert!(self.members.iter().all(|member| member.desyncs.is_empty()));
    }

    /// The reports that have reached the server.
    pub fn reports(&self) -> Vec<(u32, &Desync)> {
        let reports = self.events.iter().filter_map(|event| match event {
            Event::Desync { player, report, .. } => Some((player.get(), report)),
            _ => None,
        });
        reports.collect()
    }
}
