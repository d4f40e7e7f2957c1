//! `isostep serve`: runs a scene in lockstep with the clients that join it.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use isostep_sync::udp::Listener;
use isostep_sync::{Config, Event, PlayerId, Role, Server};

use crate::lockstep::game::{Game, Source};
use crate::lockstep::news::{News, role_name};
use crate::lockstep::tickets::{self, Office};
use crate::lockstep::{self, NAP, PeerArgs};
use crate::scene_args;
use crate::status::Desynced;

const DEFAULT_SEATS: u32 = 8;

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Args {
    /// A .toml or .json file, or a name from `isostep scenes`
    scene: PathBuf,
    /// Scale a built-in scene to about N of what `isostep scenes` counts it in
    #[arg(long, value_name = "N")]
    size: Option<usize>,
    /// The frame to stop at [default: the scene's own]
    #[arg(long, value_name = "N")]
    frames: Option<u64>,
    /// Go on until killed
    #[arg(long, conflicts_with = "frames")]
    endless: bool,
    /// Where to listen; with port 0 the system picks one
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:7447")]
    listen: String,
    /// Players to wait for before the first frame
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(..=512))]
    players: u32,
    /// Tickets to issue for players [default: 8, or --players if that is more]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=512))]
    seats: Option<u32>,
    /// Tickets to issue for spectators
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u32).range(..=512))]
    spectators: u32,
    /// The folder to put the tickets in [default: the user's own, where `join` looks]
    #[arg(long, value_name = "FOLDER")]
    tickets: Option<PathBuf>,
    /// Frames that an action waits, so that near and far players lag alike
    #[arg(long, value_name = "FRAMES", default_value_t = 0, value_parser = value_parser!(u32).range(..=600))]
    input_delay: u32,
    /// Frames to make in a second; it does not change the step [default: the scene's rate]
    #[arg(long, value_name = "HZ", value_parser = value_parser!(u32).range(1..=100_000))]
    rate: Option<u32>,
    #[command(flatten)]
    peer: PeerArgs,
}

pub fn serve(args: &Args) -> Result<()> {
    let seats = args.seats.unwrap_or(DEFAULT_SEATS.max(args.players));
    ensure!(args.players <= seats, "--players is {}, but --seats only {seats}", args.players);
    let address = lockstep::resolve(&args.listen).context("invalid --listen")?;
    let mut source = Source { scene: args.scene.clone(), size: args.size };
    let game = Game::open(&source, &args.peer.threads)?;
    if !scene_args::is_name(&source.scene) {
        source.scene = std::path::absolute(&source.scene)?;
    }
    let scene = game.scene().name().to_owned();
    let mut config = Config::default()
        .hz(args.rate.unwrap_or(game.scene().hz()))
        .input_delay(args.input_delay)
        .seats(seats + args.spectators)
        .wait_for(args.players);
    if !args.endless {
        config = config.last_frame(args.frames.unwrap_or(game.scene().frames()));
    }
    let server = Server::new(game, config)?;

    let mut listener =
        Listener::bind(address).with_context(|| format!("cannot listen on {address}"))?;
    listener.set_timeout(args.peer.timeout());
    let address = listener.address();
    let folder =
        args.tickets.clone().map_or_else(|| tickets::default_folder(address.port()), Ok)?;
    let office = Office::open(folder)?;
    for id in (1..=seats + args.spectators).rev() {
        let role = if id <= seats { Role::Player } else { Role::Spectator };
        office.write(&listener.issue(PlayerId::new(id), role), &source)?;
    }
    let tickets = office.folder().display().to_string();
    News::Listening { address, scene, tickets, players: args.players }.print(args.peer.json)?;

    let mut host = Host { args: &args.peer, server, listener, first_desync: None, desyncs: 0 };
    let outcome = host.run();
    Desynced::over(host.first_desync, outcome)
}

struct Host<'a> {
    args: &'a PeerArgs,
    server: Server<Game>,
    listener: Listener,
    first_desync: Option<u64>,
    desyncs: u64,
}

impl Host<'_> {
    fn frame(&self) -> u64 {
        self.server.simulation().world().frame()
    }

    fn run(&mut self) -> Result<()> {
        let start = Instant::now();
        let mut flip_bit = self.args.flip_bit;
        while !self.server.is_finished() {
            if flip_bit.take_if(|frame| self.frame() >= *frame).is_some() {
                self.server.simulation_mut().flip_bit()?;
            }
            self.turn(start)?;
        }

        // Clients that are behind get to finish, for as long as any of them is getting on.
        let mut progress = (Vec::new(), Duration::ZERO);
        loop {
            let connected = self.server.peers().filter(|peer| peer.is_connected);
            let frames: Vec<_> = connected.map(|peer| peer.agreed_frame).collect();
            if frames.is_empty() {
                break;
            } else if frames != progress.0 {
                progress = (frames, start.elapsed());
            } else if start.elapsed() - progress.1 > self.args.timeout() {
                break;
            }
            self.turn(start)?;
        }

        let agreed = self.server.peers().filter(|peer| peer.agreed_frame == Some(self.frame()));
        let agreed = Some(agreed.map(|peer| peer.player.get()).collect());
        News::finished(self.server.simulation().world(), self.desyncs, agreed).print(self.args.json)
    }

    fn turn(&mut self, start: Instant) -> Result<()> {
        self.listener.receive(start.elapsed(), &mut self.server)?;
        while let Some(event) = self.server.next_event() {
            self.tell(event)?;
        }
        let has_stepped = self.server.update(start.elapsed())?;
        self.listener.transmit(start.elapsed(), &mut self.server);
        if !has_stepped {
            std::thread::sleep(NAP);
        } else if self.frame() == 1 {
            News::Started.print(self.args.json)?;
        }
        Ok(())
    }

    fn tell(&mut self, event: Event) -> Result<()> {
        let frame = self.frame();
        let news = match event {
            Event::Admitted { player, role, .. } => {
                News::Joined { player: player.get(), role: role_name(role), frame }
            }
            Event::Refused { player, cause, .. } => {
                News::Refused { player: player.get(), cause: cause.to_string() }
            }
            Event::Disconnected { player, .. } => News::Left { player: player.get(), frame },
            Event::Mismatch { player, frame, .. } => {
                self.first_desync.get_or_insert(frame);
                News::Mismatch { player: player.get(), frame }
            }
            Event::Desync { player, report, .. } => {
                self.first_desync.get_or_insert(report.frame());
                self.desyncs += 1;
                News::desync(player.get(), report)
            }
            _ => return Ok(()),
        };
        news.print(self.args.json)
    }
}
