//! The crowd as Isostep's agents, whose preferred velocities are set in bulk before every frame.

use anyhow::Result;
use isostep::math::Position;
use isostep::{AgentDef, BodyDef, BodyId, Rules, ShapeDef, Tuning, World};

use super::{Person, RADIUS, SPEED};
use crate::engines::{Engine, Running};
use crate::pose::Pose;
use crate::trial::Trial;

pub(super) struct Ours {
    world: World,
    ids: Vec<BodyId>,
    preferred: Vec<[f64; 2]>,
}

impl Ours {
    /// On a floor of half width `half`.
    pub fn new(people: &[Person], half: f64, trial: &Trial) -> Result<Self> {
        let mut world = World::new(Rules::default())?;
        world.set_threads(trial.threads)?;
        world.set_tuning(Tuning::default().four_lanes(trial.engine == Engine::Isostep4));
        let floor = world.add_body(BodyDef::fixed().at([0, -1, 0]))?;
        world.add_shape(floor, ShapeDef::cuboid([half, 1.0, half]))?;
        let add = |Person { at, velocity }: &Person| {
            let def = AgentDef::default().at([at.x, 0.0, at.y]).radius(RADIUS).speed(SPEED);
            let id = world.add_agent(def)?;
            world.set_velocity(id, [velocity.x, 0.0, velocity.y])?;
            Ok(id)
        };
        let ids = people.iter().map(add).collect::<Result<_>>()?;
        Ok(Self { world, ids, preferred: people.iter().map(|own| own.velocity.into()).collect() })
    }
}

impl Running for Ours {
    fn steer(&mut self) -> Result<()> {
        Ok(self.world.set_preferred_velocities(&self.ids, &self.preferred)?)
    }

    fn step(&mut self) -> Result<()> {
        Ok(self.world.step()?)
    }

    fn poses(&self) -> Result<Vec<Pose>> {
        let mut feet = vec![Position::ORIGIN; self.ids.len()];
        self.world.read_agent_positions(&self.ids, &mut feet)?;
        Ok(feet.iter().map(|at| Pose::new(at.to_f64(), [0.0, 0.0, 0.0, 1.0])).collect())
    }

    fn hash(&self) -> Option<String> {
        Some(self.world.hash().to_string())
    }
}
