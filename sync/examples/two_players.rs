//! A lockstep match over UDP: two players shove one crate. The server and each client have a thread
//! and a world of their own, as they would have a machine.

use std::thread;
use std::time::{Duration, Instant};

use isostep::{
    BodyDef, BodyId, CharacterDef, Rules, SIMULATION_VERSION, ShapeDef, Snapshot, StateHash, World,
};
use isostep_sync::udp::{Connection, Listener, Ticket};
use isostep_sync::{
    Client, Config, Failure, Frame, Identity, Input, PlayerId, Role, Server, Simulation, Step,
};

const CRATE: BodyId = BodyId::new(100);
const FRAMES: u64 = 120;

struct Game {
    world: World,
    identity: Identity,
}

impl Game {
    fn new() -> Result<Self, Failure> {
        let mut world = World::new(Rules::default())?;
        world.add_body(BodyDef::dynamic().id(CRATE).at([0.0, 0.5, 0.0]))?;
        world.add_shape(CRATE, ShapeDef::cuboid([1.0, 0.5, 0.5]).density(20))?;
        let floor = world.add_body(BodyDef::fixed().at([0, -1, 0]))?;
        world.add_shape(floor, ShapeDef::cuboid([50, 1, 50]))?;
        let identity = Identity::new(SIMULATION_VERSION).rules(world.rules_hash());
        Ok(Self { identity: identity.level(world.hash().get()), world })
    }
}

impl Simulation for Game {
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
            let hero = BodyId::new(player.get().into());
            match input {
                Input::Join => {
                    let at = [f64::from(player.get()) - 1.5, 0.0, -1.0];
                    self.world.add_character(CharacterDef::default().id(hero).at(at))?;
                }
                Input::Leave => self.world.remove_body(hero)?,
                Input::Action(&[x, z]) => {
                    self.world
                        .set_walk(hero, [x, z].map(|byte| byte.cast_signed().clamp(-5, 5)))?;
                }
                // A player can send any bytes. An error here would end the game for all.
                _ => {}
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
        Self::new()
    }
}

fn play(server: std::net::SocketAddr, ticket: Ticket) -> Result<StateHash, Failure> {
    let mut client = Client::new(Game::new()?, ticket.role());
    let (mut connection, start) = (Connection::open(server, ticket)?, Instant::now());
    client.act(&[0, 2])?; // Walk along z at 2 m/s.
    while !client.is_finished() {
        connection.receive(start.elapsed(), &mut client)?;
        if let Step::Desync(report) = client.step()? {
            eprintln!("{report}");
        }
        connection.transmit(start.elapsed(), &mut client);
        thread::sleep(Duration::from_millis(2));
    }
    Ok(client.simulation().world.hash())
}

fn main() -> Result<(), Failure> {
    let mut server = Server::new(Game::new()?, Config::default().wait_for(2).last_frame(FRAMES))?;
    let mut listener = Listener::bind(([127, 0, 0, 1], 0).into())?;
    let players = [1, 2].map(|id| {
        let (ticket, address) =
            (listener.issue(PlayerId::new(id), Role::Player), listener.address());
        thread::spawn(move || play(address, ticket))
    });

    let start = Instant::now();
    while !players.iter().all(|player| player.is_finished()) {
        listener.receive(start.elapsed(), &mut server)?;
        server.update(start.elapsed())?;
        listener.transmit(start.elapsed(), &mut server);
        thread::sleep(Duration::from_millis(2));
    }

    let world = &server.simulation().world;
    for player in players {
        assert_eq!(player.join().expect("a player does not panic")?, world.hash());
    }
    println!(
        "All agree on {}. The crate is at {:.2?}.",
        world.hash(),
        world.body(CRATE)?.position().to_f64()
    );
    Ok(())
}
