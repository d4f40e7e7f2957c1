//! Seeded mutation of the packets of live sessions, which reaches decoders and state machines.
//!
//! `ISOSTEP_FUZZ_SEEDS` sets the number of sessions.

use isostep::math::Random;
use isostep_sync::{Client, Config, Error, Role, Server, Simulation, Step};

use crate::network::{Weather, Wire};
use crate::session::{id, time};
use crate::toy::Toy;

pub fn seeds(default: u64) -> std::ops::Range<u64> {
    0..std::env::var("ISOSTEP_FUZZ_SEEDS").map_or(default, |count| count.parse().unwrap())
}

/// Damages a packet, perhaps with part of an earlier one.
pub fn mutate(random: &mut Random, packet: &[u8], earlier: &[u8]) -> Vec<u8> {
    let mut bytes = packet.to_vec();
    for _ in 0..=random.below(3) {
        // Headers are short and come first, or last after a long piece.
        let span = if random.below(2) == 0 { bytes.len().min(24) } else { bytes.len() };
        let at = random.below(span as u32 + 1) as usize;
        let at = if random.below(3) == 0 { bytes.len() - at } else { at };
        let one = at..bytes.len().min(at + 1);
        let old = bytes.get(at).copied().unwrap_or(0);
        let new = match random.below(9) {
            0 => vec![old ^ 1 << random.below(8)],
            1 => vec![old.wrapping_add(random.below(7) as u8).wrapping_sub(3)],
            2 => vec![random.below(6) as u8],
            3 => vec![random.next_u32() as u8],
            4 => vec![],
            5 => {
                let last = [0, 1, 0x3f, 0x40, 0x7f][random.below(5) as usize];
                [vec![0xff; random.below(10) as usize], vec![last]].concat()
            }
            6 => earlier[random.below(earlier.len() as u32 + 1) as usize..].to_vec(),
            7 => {
                bytes.truncate(at);
                continue;
            }
            _ => {
                bytes.extend_from_slice(earlier);
                continue;
            }
        };
        bytes.splice(one, new);
    }
    bytes
}

/// Decides which packets get a mutant, and remembers which of those were refused.
struct Meddler {
    random: Random,
    percent: u32,
    earlier: Vec<u8>,
    refused: Vec<bool>,
    /// From an earlier run: the mutants to leave out.
    skip: std::vec::IntoIter<bool>,
}

impl Meddler {
    fn meddle(&mut self, packet: &[u8], receive: impl FnOnce(&[u8]) -> Result<(), Error>) {
        if self.random.below(100) < self.percent {
            let mutant = mutate(&mut self.random, packet, &self.earlier);
            let is_refused =
                self.skip.next() == Some(true) || matches!(receive(&mutant), Err(Error::Packet(_)));
            self.refused.push(is_refused);
        }
        if self.random.below(20) == 0 {
            self.earlier = packet.to_vec();
        }
    }
}

/// Client 0 is honest, client 1 sends mutants, and client 2 is sent them. Returns every packet
/// that was sent, and which mutants were refused.
fn run(seed: u64, skip: Vec<bool>) -> (Vec<u8>, Vec<bool>) {
    let config = Config::default().history(64).catch_up(20).input_delay(seed as u32 % 3);
    let mut server = Server::new(Toy::with_ballast(3000), config).unwrap();
    let fresh = || Client::new(Toy::new(), Role::Player);
    let mut clients = [fresh(), fresh(), fresh()];
    let mut wires = [Weather::CALM, Weather::STORM, Weather::STORM]
        .map(|weather| [0, 1].map(|way| Wire::new(weather, 2 * seed + way)));
    (0..3).for_each(|index| server.connect(id(index), Role::Player).unwrap());
    let mut meddler = Meddler {
        random: Random::new(seed),
        percent: [5, 30, 100][seed as usize % 3],
        earlier: Vec::new(),
        refused: Vec::new(),
        skip: skip.into_iter(),
    };
    let (mut random, mut transcript) = (Random::new(!seed), Vec::new());

    for tick in 1..=500 {
        let now = time(tick);
        server.update(now).unwrap();
        server.transmit(now, |to, packet| {
            transcript.extend_from_slice(packet);
            wires[to.get() as usize][1].send(tick, packet);
        });
        for (index, (client, [up, down])) in clients.iter_mut().zip(&mut wires).enumerate() {
            while let Some(packet) = up.arrival(tick) {
                if index == 1 {
                    meddler.meddle(&packet, |mutant| server.receive(now, id(1), mutant));
                }
                assert!(server.receive(now, id(index), &packet).is_ok() || index > 0);
            }
            while let Some(packet) = down.arrival(tick) {
                if index == 2 {
                    meddler.meddle(&packet, |mutant| client.receive(now, mutant));
                }
                assert!(client.receive(now, &packet).is_ok() || index > 0);
            }
            let _ = client.act(&vec![tick as u8; random.below(12) as usize]);
            let mut steps = std::iter::repeat_with(|| client.step());
            let end =
                steps.find(|step| !matches!(step, Ok(Step::Advanced | Step::Loaded))).unwrap();
            client.transmit(now, |packet| {
                transcript.extend_from_slice(packet);
                up.send(tick, packet);
            });
            if index == 0 {
                assert_eq!(end.unwrap(), Step::Waiting, "seed {seed}");
                continue;
            }
            client.simulation_mut().spot ^= u64::from(random.below(100) == 0);
            if end.is_err() || random.below(150) == 0 {
                if end.is_err() || random.below(2) == 0 {
                    *client = fresh();
                }
                client.reconnect();
                up.forget();
                down.forget();
                server.connect(id(index), Role::Player).unwrap();
            }
        }
    }
    assert_eq!(clients[0].simulation().frame(), 499, "seed {seed}");
    let applied = server.simulation().actions_of(0);
    assert!(applied.len() > 490, "seed {seed}");
    let is_own = |(tick, action): (u64, &Vec<u8>)| action.iter().all(|&byte| byte == tick as u8);
    assert!((1..).zip(&applied).all(is_own), "seed {seed}");
    (transcript, meddler.refused)
}

#[test]
fn mutants_harm_only_their_own_connection_and_refused_ones_change_nothing() {
    let (mut mutants, mut refusals) = (0, 0);
    for seed in seeds(150) {
        let (transcript, refused) = run(seed, Vec::new());
        mutants += refused.len();
        refusals += refused.iter().filter(|&&is_refused| is_refused).count();
        assert!(run(seed, refused).0 == transcript, "seed {seed}");
    }
    println!("{mutants} mutants, {refusals} refused");
    assert!(refusals > mutants / 2 && refusals < mutants * 9 / 10);
}
