//! [`Simulation`]: a world made from a scene, and the commands and steering still to be given to it.

use std::collections::VecDeque;

use isostep::{BodyId, JointId, Rules, World};

use crate::answers::{self, Answer, Asking};
use crate::definitions;
use crate::description::{Action, Command, JointAction, Order};
use crate::error::Error;
use crate::joining;
use crate::place::Fault;
use crate::scene::{Origin, Scene};

/// A scene under way. It does not borrow the [`Scene`], which can be dropped or used again.
pub struct Simulation {
    world: World,
    origin: Origin,
    /// In the order they apply, each with its index in the scene.
    commands: VecDeque<(usize, Command)>,
    walkers: Vec<Walker>,
    queries: Vec<Asking>,
    prepared_frame: Option<u64>,
}

/// A steered body, and its index in the scene.
struct Walker {
    id: BodyId,
    index: usize,
    steer: [f64; 2],
}

impl Simulation {
    /// Builds the scene's world, at frame 0.
    ///
    /// # Errors
    /// If the engine refuses a value, in a query too. The error points at its place in the scene.
    pub fn new(scene: &Scene) -> Result<Self, Error> {
        Self::with_rules(scene, scene.rules())
    }

    /// Builds the scene's world under other rules, such as `scene.rules().substeps(8)`.
    ///
    /// # Errors
    /// As for [`Simulation::new`].
    pub fn with_rules(scene: &Scene, rules: Rules) -> Result<Self, Error> {
        let queries = answers::prepare(&scene.contents.queries, &scene.workshop);
        let queries = queries.map_err(|fault| scene.origin.error(fault))?;
        let world = definitions::world(rules, &scene.contents, &scene.workshop);
        let walkers = scene.bodies().iter().enumerate().filter_map(|(index, body)| {
            Some(Walker { id: BodyId::new(body.id), index, steer: body.steer? })
        });
        Ok(Self {
            world: world.map_err(|fault| scene.origin.error(fault))?,
            origin: scene.origin.clone(),
            commands: scene.contents.timetable().into(),
            walkers: walkers.collect(),
            queries,
            prepared_frame: None,
        })
    }

    /// The world, for reading.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The world, for setting threads and tuning or making changes of your own.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// Applies this frame's commands and then the steering, unless that has been done.
    ///
    /// [`Simulation::step`] does this itself. Call it first to keep it out of a timing.
    ///
    /// # Errors
    /// If the engine refuses a command or a steering velocity.
    pub fn prepare(&mut self) -> Result<(), Error> {
        let frame = self.world.frame();
        if self.prepared_frame != Some(frame) {
            self.command(frame).and_then(|()| self.steer()).map_err(|f| self.origin.error(f))?;
            self.prepared_frame = Some(frame);
        }
        Ok(())
    }

    /// Prepares this frame, and advances the world to the next.
    ///
    /// # Errors
    /// As for [`Simulation::prepare`], or if the world cannot step.
    pub fn step(&mut self) -> Result<(), Error> {
        self.prepare()?;
        self.world.step().map_err(|error| {
            let cause = format!("cannot step from frame {}: {error}", self.world.frame());
            self.origin.error(Fault::new(cause))
        })
    }

    /// Asks the scene's queries of the world as it is now, in the order written.
    ///
    /// # Errors
    /// If the engine cannot answer one.
    pub fn answers(&self) -> Result<Vec<Answer>, Error> {
        let ask = |(index, query): (usize, &Asking)| {
            let answer = query.ask(&self.world);
            answer.map_err(|fault| self.origin.error(fault.within_entry("query", index)))
        };
        self.queries.iter().enumerate().map(ask).collect()
    }

    fn command(&mut self, frame: u64) -> Result<(), Fault> {
        while let Some(&(index, command)) = self.commands.front()
            && command.frame <= frame
        {
            let obeyed = obey(&mut self.world, command.order);
            obeyed.map_err(|fault| fault.within_entry("command", index))?;
            self.commands.pop_front();
        }
        Ok(())
    }

    fn steer(&mut self) -> Result<(), Fault> {
        for &Walker { id, index, steer: [x, z] } in &self.walkers {
            // A walker that has been removed needs no more steering.
            let Ok(body) = self.world.body(id) else { continue };
            let [_, y, _] = body.velocity().to_f64();
            self.world.set_velocity(id, [x, y, z]).map_err(|error| {
                definitions::reason(&error).within("steer").within_entry("body", index)
            })?;
        }
        Ok(())
    }
}

fn obey(world: &mut World, order: Order) -> Result<(), Fault> {
    match order {
        Order::Body(id, action) => apply(world, BodyId::new(id), action).map_err(|error| {
            let key = if error.field() == Some("body") { "body" } else { "value" };
            definitions::reason(&error).within(key)
        }),
        // It has broken, which the scene's author had no way to foresee.
        Order::Joint(id, _) if world.joint(JointId::new(id)).is_err() => Ok(()),
        Order::Joint(id, JointAction::Remove) => {
            world.remove_joint(JointId::new(id)).map_err(|error| definitions::refusal(&error))
        }
        Order::Joint(id, JointAction::SetMotor(motor)) => {
            joining::set_motor(world, JointId::new(id), motor).map_err(|f| f.within("value"))
        }
    }
}

fn apply(world: &mut World, id: BodyId, action: Action) -> Result<(), isostep::Error> {
    match action {
        Action::Remove if world.particle_set(id).is_ok() => world.remove_particle_set(id),
        Action::Remove => world.remove_body(id),
        Action::SetPosition(value) => world.set_position(id, value),
        Action::SetRotation(value) => world.set_rotation(id, value),
        Action::SetVelocity(value) => world.set_velocity(id, value),
        Action::SetAngularVelocity(value) => world.set_angular_velocity(id, value),
        Action::Impulse(value) => world.apply_impulse(id, value),
        Action::AngularImpulse(value) => world.apply_angular_impulse(id, value),
        Action::Force(value) => world.apply_force(id, value),
        Action::Torque(value) => world.apply_torque(id, value),
    }
}
