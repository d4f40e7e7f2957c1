//! Seeded rays into a scene as Isostep has left it, on any engine that can be given those poses.

#[cfg(feature = "peers")]
mod rapier;

use anyhow::{Result, bail};
use glam::{DVec3, Vec3};
use isostep::math::Random;
use isostep::{Query, World};
use isostep_scene::{Kind, Scene, Simulation};

use crate::{Engine, timed};

/// The scenes that rays are cast into by default.
pub const RAY_SCENES: [&str; 2] = ["pile", "terrain"];
const COUNT: usize = 100_000;
/// In metres: farther than across either scene.
const REACH: f32 = 500.0;
/// Two distances agree within this many metres.
const AGREEMENT: f64 = 1e-3;

/// In binary32, which every engine takes exactly.
#[derive(Clone, Copy)]
struct Ray {
    origin: [f32; 3],
    direction: [f32; 3],
}

/// A scene after its last frame, and the rays to cast into it.
pub struct Range {
    scene: Scene,
    settled: Simulation,
    rays: Vec<Ray>,
}

/// What casting every ray once showed.
pub struct Volley {
    /// The wall time of all the rays.
    pub ms: f64,
    /// The distance of each ray's nearest hit.
    pub distances: Vec<Option<f64>>,
}

impl Range {
    /// Runs a built-in scene on Isostep.
    ///
    /// # Errors
    /// If there is no such scene, or none of that size.
    pub fn new(name: &str, size: Option<usize>, frames: Option<u64>) -> Result<Self> {
        let scene = Scene::builtin(name, size)?;
        let mut settled = Simulation::new(&scene)?;
        (0..frames.unwrap_or(scene.frames())).try_for_each(|_| settled.step())?;
        let rays = aim(&scene, settled.world())?;
        Ok(Self { scene, settled, rays })
    }

    /// Times the nearest hit, with its normal, of every ray.
    ///
    /// # Errors
    /// If the engine cannot cast rays here.
    pub fn fire(&self, engine: Engine, threads: usize) -> Result<Volley> {
        match engine {
            Engine::Isostep => self.fire_ours(threads),
            #[cfg(feature = "peers")]
            Engine::Rapier => rapier::fire(self, threads),
            _ => {
                bail!("rays are cast on Isostep, and by `cargo compare` on Rapier, not on {engine}")
            }
        }
    }

    /// The world is a fresh copy, so the time includes building its whole index.
    fn fire_ours(&self, threads: usize) -> Result<Volley> {
        let (mut copy, settled) = (Simulation::new(&self.scene)?, self.settled.world());
        let world = copy.world_mut();
        world.set_threads(threads)?;
        for id in settled.body_ids() {
            world.set_rotation(id, settled.body(id)?.rotation())?;
            world.set_position(id, settled.body(id)?.position())?;
        }
        let queries: Vec<_> =
            self.rays.iter().map(|ray| Query::ray(ray.origin, ray.direction, REACH)).collect();
        let (ms, hits) = timed(|| world.collision().nearest_each(&queries));
        let distances = hits?.iter().map(|hit| hit.map(|hit| hit.distance.to_f64())).collect();
        Ok(Volley { ms, distances })
    }
}

impl Volley {
    /// How many rays hit something.
    pub fn hits(&self) -> usize {
        self.distances.iter().flatten().count()
    }

    /// How many rays miss in both, or hit in both at distances within a millimetre.
    pub fn agreement(&self, other: &Self) -> usize {
        let agree = |pair: &(&Option<f64>, &Option<f64>)| match pair {
            (Some(ours), Some(theirs)) => (ours - theirs).abs() <= AGREEMENT,
            (ours, theirs) => ours == theirs,
        };
        self.distances.iter().zip(&other.distances).filter(agree).count()
    }
}

/// Steep rays and slanting ones from above the bodies, and level ones from among them, in turn.
fn aim(scene: &Scene, world: &World) -> Result<Vec<Ray>> {
    let (mut low, mut high) = (DVec3::INFINITY, DVec3::NEG_INFINITY);
    for (id, body) in world.body_ids().into_iter().zip(scene.bodies()) {
        if body.kind == Kind::Dynamic {
            let position = DVec3::from(world.body(id)?.position().to_f64());
            (low, high) = (low.min(position), high.max(position));
        }
    }
    let (low, high, mut random) = (low.as_vec3(), high.as_vec3(), Random::new(1));
    let mut between = |low: f32, high: f32| low + (high - low) * random.fraction().to_f64() as f32;
    let ray = |number: usize| {
        let (height, degrees_down) = match number % 3 {
            0 => (high.y + between(2.0, 10.0), between(70.0, 90.0)),
            1 => (high.y + between(2.0, 10.0), between(10.0, 60.0)),
            _ => (between(low.y, high.y + 2.0), between(-2.0, 2.0)),
        };
        let (fall, run) = degrees_down.to_radians().sin_cos();
        let (north, east) = between(0.0, std::f32::consts::TAU).sin_cos();
        Ray {
            origin: [between(low.x, high.x), height, between(low.z, high.z)],
            direction: Vec3::new(run * east, -fall, run * north).normalize().to_array(),
        }
    };
    Ok((0..COUNT).map(ray).collect())
}
