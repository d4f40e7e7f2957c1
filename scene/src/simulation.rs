//! [`Simulation`]: a world made from a scene, and the commands and steering still to be given to it.

use std::fmt;
use std::io::Write;

use isostep::{BodyId, Command as Call, JointId, Recorder, Rules, Snapshot, World};

use crate::answers::{self, Answer, Asking};
use crate::building;
use crate::description::{Action, Command, Door, JointAction, Order};
use crate::error::Error;
use crate::place::Fault;
use crate::scene::{Origin, Scene};

/// A scene under way. It does not borrow the [`Scene`], which can be dropped or used again.
pub struct Simulation {
    world: World,
    origin: Origin,
    /// In the order they apply, each with its index in the scene.
    commands: Vec<(usize, Command)>,
    walkers: Vec<Walker>,
    queries: Vec<Asking>,
    door: Option<Door>,
    /// A frame that is being prepared, how many of its commands are done, and whether all else is.
    progress: Option<(u64, usize, bool)>,
}

/// What makes each change: the world itself, or a recorder.
type Hand<'a> = &'a mut dyn FnMut(&mut World, &Call) -> Result<(), isostep::Error>;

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
        let world = building::world(rules, &scene.contents, &scene.workshop);
        let walkers = scene.bodies().iter().enumerate().filter_map(|(index, body)| {
            Some(Walker { id: BodyId::new(body.id), index, steer: body.steer? })
        });
        Ok(Self {
            world: world.map_err(|fault| scene.origin.error(fault))?,
            origin: scene.origin.clone(),
            commands: scene.contents.timetable(),
            walkers: walkers.collect(),
            queries,
            door: scene.contents.door,
            progress: None,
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

    /// Gives up the world, to be used as a level. The scene's commands and steering stop with this.
    pub fn into_world(self) -> World {
        self.world
    }

    /// The door that the agents press through, in a built-in scene that has one.
    #[doc(hidden)]
    pub fn door(&self) -> Option<Door> {
        self.door
    }

    /// Goes on from a snapshot. The scene supplies any geometry that the snapshot only names, the
    /// steering, and the commands from that frame on.
    ///
    /// # Errors
    /// As for [`World::restore`].
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), isostep::Error> {
        self.world.restore(snapshot).map(|()| self.progress = None)
    }

    /// Applies this frame's commands and then the steering, unless that has been done.
    ///
    /// [`Simulation::step`] does this itself. Call it first to keep it out of a timing.
    ///
    /// # Errors
    /// If the engine refuses a command or a steering velocity.
    pub fn prepare(&mut self) -> Result<(), Error> {
        self.prepare_by(&mut |world, call| world.apply(call).map(drop))
    }

    /// Prepares this frame, and advances the world to the next. The commands go by the world's frame
    /// alone, so the world may be rolled back between steps.
    ///
    /// # Errors
    /// As for [`Simulation::prepare`], or if the world cannot step.
    pub fn step(&mut self) -> Result<(), Error> {
        self.prepare()?;
        self.advance(World::step)
    }

    /// As [`Simulation::step`], with the commands, the steering and the step all recorded.
    ///
    /// # Errors
    /// As for `step`, or as for [`Recorder::step`].
    pub fn step_recorded(&mut self, recorder: &mut Recorder<impl Write>) -> Result<(), Error> {
        self.prepare_by(&mut |world, call| recorder.apply(world, call).map(drop))?;
        self.advance(|world| recorder.step(world))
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

    fn prepare_by(&mut self, hand: Hand<'_>) -> Result<(), Error> {
        let frame = self.world.frame();
        let (_, done, steered) =
            self.progress.filter(|so_far| so_far.0 == frame).unwrap_or_default();
        let first = self.commands.partition_point(|(_, command)| command.frame < frame);
        let due = self.commands[first..].iter().take_while(|(_, command)| command.frame == frame);
        for (position, &(index, command)) in due.enumerate().skip(done) {
            let obeyed = obey(&mut self.world, hand, command.order);
            obeyed.map_err(|fault| self.origin.error(fault.within_entry("command", index)))?;
            self.progress = Some((frame, position + 1, false));
        }
        if !steered {
            self.steer(hand).map_err(|fault| self.origin.error(fault))?;
        }
        self.progress = Some((frame, usize::MAX, true));
        Ok(())
    }

    fn advance(
        &mut self,
        step: impl FnOnce(&mut World) -> Result<(), isostep::Error>,
    ) -> Result<(), Error> {
        let frame = self.world.frame();
        step(&mut self.world).map(|()| self.progress = None).map_err(|error| {
            self.origin.error(Fault::new(format!("cannot step from frame {frame}: {error}")))
        })
    }

    fn steer(&mut self, hand: Hand<'_>) -> Result<(), Fault> {
        for &Walker { id, index, steer } in &self.walkers {
            // A walker that has been removed needs no more steering.
            if self.world.body(id).is_ok() {
                hand(&mut self.world, &Call::steer(id, steer)).map_err(|error| {
                    building::reason(&error).within("steer").within_entry("body", index)
                })?;
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Simulation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Simulation").field("world", &self.world).finish_non_exhaustive()
    }
}

fn obey(world: &mut World, hand: Hand<'_>, order: Order) -> Result<(), Fault> {
    match order {
        Order::Body(id, action) => {
            let call = call(world, BodyId::new(id), action);
            hand(world, &call).map_err(|error| {
                let key = if error.field() == Some("body") { "body" } else { "value" };
                building::reason(&error).within(key)
            })
        }
        // It has broken, which the scene's author had no way to foresee.
        Order::Joint(id, _) if world.joint(JointId::new(id)).is_err() => Ok(()),
        Order::Joint(id, JointAction::Remove) => hand(world, &Call::remove_joint(JointId::new(id)))
            .map_err(|error| building::refusal(&error)),
        Order::Joint(id, JointAction::SetMotor(motor)) => {
            hand(world, &Call::set_motor(JointId::new(id), motor.map(building::motor_def)))
                .map_err(|error| building::motor_fault(&error, motor).within("value"))
        }
    }
}

fn call(world: &World, id: BodyId, action: Action) -> Call {
    match action {
        Action::Remove if world.particle_set(id).is_ok() => Call::remove_particle_set(id),
        Action::Remove => Call::remove_body(id),
        Action::SetPosition(value) => Call::set_position(id, value),
        Action::SetRotation(value) => Call::set_rotation(id, value),
        Action::SetVelocity(value) => Call::set_velocity(id, value),
        Action::SetAngularVelocity(value) => Call::set_angular_velocity(id, value),
        Action::Impulse(value) => Call::apply_impulse(id, value),
        Action::AngularImpulse(value) => Call::apply_angular_impulse(id, value),
        Action::Force(value) => Call::apply_force(id, value),
        Action::Torque(value) => Call::apply_torque(id, value),
    }
}
