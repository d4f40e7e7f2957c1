//! What sleepers cost a step, and what it costs to add and remove bodies.

use anyhow::{Result, ensure};
use isostep::math::Random;
use isostep::{BodyDef, BodyId, BodyKind, Rules, ShapeDef, ShapeId, World};
use isostep_scene::{Scene, Simulation};

use crate::timed;

/// How many bodies stay awake beside the sleepers, and how many come and go in a frame.
const FEW: usize = 100;

/// Something extra for a world to bear.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Burden {
    /// Boxes sleep beside a hundred balls that bounce for ever.
    Sleepers,
    /// In each frame, a hundred of the settled pile are removed, and new ones put in their places.
    Replaced,
}

/// A world with a burden, and its twin without.
pub struct Upkeep {
    burden: Burden,
    worlds: [World; 2],
    /// The bodies that may be removed.
    movers: Vec<BodyId>,
    random: Random,
}

impl Upkeep {
    /// `size` is the number of sleepers, or of bodies in the pile.
    ///
    /// # Errors
    /// If the size or the thread count is out of range.
    pub fn new(burden: Burden, size: Option<usize>, threads: usize) -> Result<Self> {
        let mut worlds = match burden {
            Burden::Sleepers => [dormitory(0)?, dormitory(size.unwrap_or(100_000))?],
            Burden::Replaced => {
                let scene = Scene::builtin("pile", size)?;
                let mut simulation = Simulation::new(&scene)?;
                simulation.world_mut().set_threads(threads)?;
                (0..scene.frames()).try_for_each(|_| simulation.step())?;
                [(); 2].map(|()| simulation.world().clone())
            }
        };
        worlds.iter_mut().try_for_each(|world| world.set_threads(threads))?;
        let bodies = worlds[1].body_ids().into_iter().flat_map(|id| worlds[1].body(id));
        let movers = bodies.filter(|it| it.kind() == BodyKind::Dynamic).map(|it| it.id()).collect();
        let mut upkeep = Self { burden, worlds, movers, random: Random::new(1) };
        upkeep.lap(90)?;
        Ok(upkeep)
    }

    /// The mean milliseconds of a frame without the burden and with it, calls included.
    ///
    /// # Errors
    /// If the engine fails.
    pub fn lap(&mut self, frames: u64) -> Result<[f64; 2]> {
        let (plain, stepped) = timed(|| (0..frames).try_for_each(|_| self.worlds[0].step()));
        let (burdened, played) = timed(|| (0..frames).try_for_each(|_| self.frame()));
        stepped?;
        played.map(|()| [plain, burdened].map(|ms| ms / frames as f64))
    }

    fn frame(&mut self) -> Result<()> {
        let Self { burden, worlds: [_, world], movers, random } = self;
        match burden {
            Burden::Sleepers => {}
            Burden::Replaced => {
                for _ in 0..FEW {
                    let place = random.below(movers.len() as u32) as usize;
                    let old = world.body(movers[place])?;
                    let def = BodyDef::dynamic().at(old.position()).rotation(old.rotation());
                    let def = def.velocity(old.velocity()).angular_velocity(old.angular_velocity());
                    let shape = world.shape(ShapeId::new(old.id(), 0))?;
                    world.remove_body(movers[place])?;
                    movers[place] = put(world, def, shape)?;
                }
            }
        }
        Ok(world.step()?)
    }
}

fn put(world: &mut World, body: BodyDef, shape: ShapeDef) -> Result<BodyId> {
    let id = world.add_body(body)?;
    Ok(world.add_shape(id, shape)?.body())
}

fn dormitory(sleepers: usize) -> Result<World> {
    let mut world = World::new(Rules::default())?;
    put(&mut world, BodyDef::fixed().at([0, -1, 0]), ShapeDef::cuboid([20_000, 1, 20_000]))?;
    let spot = |index: usize, side: usize| [index % side, index / side].map(|at| 2.0 * at as f64);
    for index in 0..sleepers {
        let [x, z] = spot(index, sleepers.isqrt() + 1);
        put(&mut world, BodyDef::dynamic().at([x, 0.5, z]), ShapeDef::cuboid([0.5; 3]))?;
    }
    (0..60).try_for_each(|_| world.step())?;
    for index in 0..FEW {
        let ([x, z], ball) = (spot(index, 10), ShapeDef::sphere(0.5).restitution(1));
        put(&mut world, BodyDef::dynamic().at([-2.0 - x, 1.0 + index as f64 / 50.0, z]), ball)?;
    }
    world.step()?;
    ensure!(world.counters().awake_bodies == FEW, "the boxes do not sleep");
    Ok(world)
}
