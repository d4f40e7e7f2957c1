//! The game that is played: a scene, with a ball for each player to kick.

use std::path::PathBuf;
use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use isostep::{BodyDef, BodyId, BodyKind, SIMULATION_VERSION, ShapeDef, Snapshot, World};
use isostep_scene::{Kind, Scene, Simulation};
use isostep_sync::{Failure, Frame, Identity, Input, PlayerId};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::scene_args;
use crate::threads::ThreadArgs;

const BALL_RADIUS: f64 = 0.5;
/// Keeps a ball that is kicked at random from gathering speed.
const BALL_DAMPING: f64 = 0.5;
/// In metres: between the places where balls appear, and from those down to the highest body.
const CLEARANCE: f64 = 2.0;

/// Where to find a scene.
#[derive(Clone, Serialize, Deserialize)]
pub struct Source {
    pub scene: PathBuf,
    pub size: Option<usize>,
}

/// A change of velocity, in millimetres a second. It is the one kind of action.
#[derive(Clone, Copy)]
pub struct Kick(pub [i16; 3]);

impl Kick {
    pub fn to_bytes(self) -> Vec<u8> {
        self.0.map(i16::to_le_bytes).concat()
    }

    fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let (&[x, y, z], []) = bytes.as_chunks() else { return None };
        Some(Self([x, y, z].map(i16::from_le_bytes)))
    }
}

/// What never changes.
struct Level {
    scene: Scene,
    start: Snapshot,
    identity: Identity,
    /// The ids above the scene's belong to the balls of players 1, 2 and so on.
    last_id: u64,
    ball_height: f64,
}

pub struct Game {
    simulation: Simulation,
    level: Rc<Level>,
}

impl Game {
    pub fn open(source: &Source, threads: &ThreadArgs) -> Result<Self> {
        let path = &source.scene;
        let is_builtin = scene_args::is_name(path);
        ensure!(
            is_builtin || path.is_file() || !path.exists(),
            "{} is not a regular file, which every peer must be able to read",
            path.display()
        );
        let scene = scene_args::open(path, source.size)?;
        let mut simulation = Simulation::new(&scene)?;
        let world = simulation.world_mut();
        threads.apply(world)?;

        // The world's hash leaves out the scene's commands and steering.
        let mut text = if is_builtin { scene.name().into() } else { std::fs::read(path)? };
        text.retain(|&byte| byte != b'\r');
        let identity = Identity::new(SIMULATION_VERSION)
            .rules(world.rules_hash())
            .level(xxh3_64_with_seed(&text, world.hash().get()));

        let start = world.snapshot();
        let free =
            world.add_body(BodyDef::fixed()).context("the scene leaves no ids for players")?;
        simulation.restore(&start)?;
        let moving = scene.bodies().iter().filter(|body| body.kind != Kind::Static);
        let top = moving.map(|body| body.position[1]).reduce(f64::max).unwrap_or(0.0);
        let (last_id, ball_height) = (free.get() - 1, top + CLEARANCE);
        let level = Rc::new(Level { scene, start, identity, last_id, ball_height });
        Ok(Self { simulation, level })
    }

    pub fn scene(&self) -> &Scene {
        &self.level.scene
    }

    pub fn world(&self) -> &World {
        self.simulation.world()
    }

    /// Does what a faulty memory might, to the fastest dynamic body.
    pub fn flip_bit(&mut self) -> Result<()> {
        /// About a millimetre a second, which a step does not round away.
        const BIT: i64 = 1 << 10;
        const UNIT: f64 = (1 << 20) as f64;
        let world = self.simulation.world_mut();
        let bodies = world.body_ids().into_iter().flat_map(|id| world.body(id));
        let (id, [x, y, z]) = bodies
            .filter(|body| body.kind() == BodyKind::Dynamic)
            .map(|body| (body.id(), body.velocity().to_f64()))
            .max_by_key(|(_, velocity)| {
                velocity.map(|part| (part.abs() * UNIT) as i64).iter().sum::<i64>()
            })
            .context("--flip-bit: there is no dynamic body")?;
        Ok(world.set_velocity(id, [((x * UNIT) as i64 ^ BIT) as f64 / UNIT, y, z])?)
    }

    fn obey(&mut self, player: PlayerId, input: Input<'_>) -> Option<()> {
        let ball = BodyId::new(self.level.last_id.checked_add(player.get().into())?);
        let world = self.simulation.world_mut();
        match input {
            Input::Join => {
                let at = [CLEARANCE * (f64::from(player.get()) - 1.0), self.level.ball_height, 0.0];
                world
                    .add_body(BodyDef::dynamic().id(ball).at(at).linear_damping(BALL_DAMPING))
                    .ok()?;
                world.add_shape(ball, ShapeDef::sphere(BALL_RADIUS)).ok().map(drop)
            }
            Input::Leave => world.remove_body(ball).ok(),
            Input::Action(bytes) => {
                let Kick(kick) = Kick::from_bytes(bytes)?;
                let old = world.body(ball).ok()?.velocity().to_f64();
                let new = [0, 1, 2].map(|axis| old[axis] + f64::from(kick[axis]) / 1000.0);
                world.set_velocity(ball, new).ok()
            }
            _ => None,
        }
    }

    fn read(&self, state: &[u8]) -> Result<Snapshot, isostep::Error> {
        Ok(Snapshot::from_bytes(state)?.with_geometry_of(&self.level.start))
    }
}

impl isostep_sync::Simulation for Game {
    fn identity(&self) -> Identity {
        self.level.identity
    }

    fn frame(&self) -> u64 {
        self.world().frame()
    }

    fn hash(&self) -> u64 {
        self.world().hash().get()
    }

    fn advance(&mut self, frame: &Frame) -> Result<(), Failure> {
        for (player, input) in frame.inputs() {
            // What is refused is refused on every peer, and no player may stop the game.
            let _ = self.obey(player, input);
        }
        Ok(self.simulation.step()?)
    }

    fn save(&self) -> Vec<u8> {
        self.world().snapshot().without_geometry_of(&self.level.start).to_bytes()
    }

    fn load(&mut self, state: &[u8]) -> Result<(), Failure> {
        Ok(self.simulation.restore(&self.read(state)?)?)
    }

    fn diff(&self, state: &[u8]) -> Result<String, Failure> {
        Ok(self.world().snapshot().diff(&self.read(state)?).to_string())
    }

    fn spare(&self) -> Result<Self, Failure> {
        Ok(Self { simulation: Simulation::new(self.scene())?, level: self.level.clone() })
    }
}
