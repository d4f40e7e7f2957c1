//! `isostep join`: follows a server in lockstep, as a scripted player or a spectator.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use isostep_sync::udp::Connection;
use isostep_sync::{Client, Error, PlayerId, Role, Step};

use crate::lockstep::game::{Game, Source};
use crate::lockstep::news::{News, role_name};
use crate::lockstep::script::Script;
use crate::lockstep::tickets::{self, Claim};
use crate::lockstep::{self, NAP, PeerArgs};
use crate::status::Desynced;

/// The longest that catching up may keep the client from its socket, besides one step.
const SLICE: Duration = Duration::from_millis(10);
/// How often to look for a ticket while a server may be starting.
const LOOK_AGAIN: Duration = Duration::from_millis(50);

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Args {
    /// The server, such as 127.0.0.1:7447
    address: String,
    /// A ticket from the server [default: the first free one of a server on this machine]
    #[arg(long, value_name = "FILE", conflicts_with_all = ["tickets", "player", "spectate"])]
    ticket: Option<PathBuf>,
    /// The folder to take a ticket from, if the server was given one
    #[arg(long, value_name = "FOLDER")]
    tickets: Option<PathBuf>,
    /// Take the ticket with this id
    #[arg(long, value_name = "ID")]
    player: Option<u32>,
    /// Take a spectator's ticket
    #[arg(long, conflicts_with_all = ["seed", "script"])]
    spectate: bool,
    /// This machine's copy of the scene [default: the one named in the ticket]
    #[arg(long, value_name = "SCENE")]
    scene: Option<PathBuf>,
    /// With --scene, scale a built-in scene as the server has
    #[arg(long, value_name = "N", requires = "scene")]
    size: Option<usize>,
    /// Leave on reaching this frame [default: stay until the server's last]
    #[arg(long, value_name = "N")]
    frames: Option<u64>,
    /// Kick the player's ball at random, as drawn from SEED and the player's id [default: 0]
    #[arg(long, value_name = "SEED")]
    seed: Option<u64>,
    /// Kick as listed in FILE, with lines such as {"frame": 30, "kick": [1, 4, 0]}
    #[arg(long, value_name = "FILE", conflicts_with = "seed")]
    script: Option<PathBuf>,
    /// Never kick
    #[arg(long, conflicts_with_all = ["seed", "script"])]
    idle: bool,
    #[command(flatten)]
    peer: PeerArgs,
}

pub fn join(args: &Args) -> Result<()> {
    let address = lockstep::resolve(&args.address)?;
    ensure!(address.port() != 0, "the port is 0: give the one that the server printed");
    let mut script = match &args.script {
        Some(path) => Script::load(path)?,
        None if args.idle => Script::idle(),
        None => Script::random(args.seed.unwrap_or(0)),
    };
    let mut guest = loop {
        if let Some(guest) = Guest::enter(args, address)? {
            break guest;
        }
    };
    if guest.claim.ticket.role() != Role::Player {
        script = Script::idle();
    }
    let outcome = guest.play(script);
    Desynced::over(guest.first_desync, outcome)
}

/// Finds a ticket. It waits for a server on this machine, which may have been started just now.
fn claim(args: &Args, address: SocketAddr) -> Result<Claim> {
    if let Some(path) = &args.ticket {
        return Claim::of_file(path);
    }
    let folder =
        args.tickets.clone().map_or_else(|| tickets::default_folder(address.port()), Ok)?;
    let role = if args.spectate { Role::Spectator } else { Role::Player };
    let start = Instant::now();
    loop {
        if let Some(claim) = Claim::in_folder(&folder, role, args.player)? {
            return Ok(claim);
        }
        ensure!(
            address.ip().is_loopback() && start.elapsed() < args.peer.timeout(),
            "there are no tickets in {}: start `isostep serve` on this port, \
             or give a file from the server with --ticket",
            folder.display()
        );
        std::thread::sleep(LOOK_AGAIN);
    }
}

struct Guest<'a> {
    args: &'a Args,
    address: SocketAddr,
    client: Client<Game>,
    connection: Connection,
    claim: Claim,
    start: Instant,
    first_desync: Option<u64>,
    desyncs: u64,
}

impl<'a> Guest<'a> {
    /// Passes the handshake. `None` if the ticket turns out to be one of an earlier server.
    fn enter(args: &'a Args, address: SocketAddr) -> Result<Option<Self>> {
        let claim = claim(args, address)?;
        let game = match &args.scene {
            Some(scene) => {
                Game::open(&Source { scene: scene.clone(), size: args.size }, &args.peer.threads)?
            }
            None if claim.source.scene.is_absolute() && !claim.source.scene.exists() => {
                let path = claim.source.scene.display();
                anyhow::bail!("the server's scene, {path}, is not here: give a copy with --scene")
            }
            None => Game::open(&claim.source, &args.peer.threads)?,
        };
        let client = Client::new(game, claim.ticket.role());
        let mut connection = Connection::open(address, claim.ticket.clone())?;
        connection.set_timeout(args.peer.timeout());
        let (start, first_desync, desyncs) = (Instant::now(), None, 0);
        let mut guest =
            Self { args, address, client, connection, claim, start, first_desync, desyncs };
        while guest.client.server_frame().is_none() {
            if guest.claim.is_superseded() {
                return Ok(None);
            }
            guest.transmit();
            std::thread::sleep(NAP);
            guest.receive()?;
        }
        Ok(Some(guest))
    }

    fn player(&self) -> PlayerId {
        self.claim.ticket.player()
    }

    fn frame(&self) -> u64 {
        self.client.simulation().world().frame()
    }

    fn receive(&mut self) -> Result<()> {
        let received = self.connection.receive(self.start.elapsed(), &mut self.client);
        received.with_context(|| format!("cannot play on {}", self.address))
    }

    fn transmit(&mut self) {
        self.connection.transmit(self.start.elapsed(), &mut self.client);
    }

    fn is_done(&self) -> bool {
        let has_had_enough = self.args.frames.is_some_and(|last| self.frame() >= last);
        self.client.is_finished() || (has_had_enough && self.client.is_in_step())
    }

    fn play(&mut self, mut script: Script) -> Result<()> {
        let json = self.args.peer.json;
        let frame = self.client.server_frame().unwrap_or(0);
        let role = role_name(self.claim.ticket.role());
        News::Joined { player: self.player().get(), role, frame }.print(json)?;
        script.skip_to(frame);

        let mut flip_bit = self.args.peer.flip_bit;
        while !self.is_done() {
            self.receive()?;
            let slice = Instant::now();
            let mut is_waiting = false;
            while !is_waiting && !self.is_done() && slice.elapsed() < SLICE {
                if self.client.is_in_step() {
                    self.act(&mut script)?;
                    if flip_bit.take_if(|frame| self.frame() >= *frame).is_some() {
                        self.client.simulation_mut().flip_bit()?;
                    }
                }
                is_waiting = !self.step()?;
            }
            self.transmit();
            if is_waiting {
                std::thread::sleep(NAP);
            }
        }

        // The result stands even if the server goes before it has acknowledged it.
        let end = Instant::now();
        while !self.client.is_acknowledged() && end.elapsed() < self.args.peer.timeout() {
            self.transmit();
            std::thread::sleep(NAP);
            if self.receive().is_err() {
                break;
            }
        }
        News::finished(self.client.simulation().world(), self.desyncs, None).print(json)
    }

    fn act(&mut self, script: &mut Script) -> Result<()> {
        while let Some(kick) = script.due(self.player(), self.frame()) {
            match self.client.act(&kick.to_bytes()) {
                Err(Error::Backlog(_)) => break,
                outcome => outcome?,
            }
            script.advance();
        }
        Ok(())
    }

    /// Returns whether there was anything to do.
    fn step(&mut self) -> Result<bool> {
        let step = self.client.step()?;
        let (player, frame) = (self.player().get(), self.frame());
        let news = match step {
            Step::Waiting => return Ok(false),
            Step::Loaded => News::Loaded { frame },
            Step::Mismatch => {
                self.first_desync.get_or_insert(frame);
                News::Mismatch { player, frame }
            }
            Step::Desync(report) => {
                self.desyncs += 1;
                News::desync(player, report)
            }
            _ => return Ok(true),
        };
        news.print(self.args.peer.json).map(|()| true)
    }
}
