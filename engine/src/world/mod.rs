//! The world: what it holds, and its settings. The files beside this one add its other methods.

mod advance;
mod agents;
mod bodies;
mod capture;
mod characters;
mod checkpoint;
mod digest;
mod forces;
mod islands;
mod joints;
mod load;
mod merge;
mod particle_view;
mod particles;
mod poses;
mod shapes;
mod validate;
mod view;

use std::fmt;
use std::sync::Arc;

pub use agents::Agent;
pub use checkpoint::Checkpoint;
pub use islands::Island;
use isostep_math::{Random, Vector};
use isostep_schedule::Graph;
use isostep_schedule::rayon::ThreadPool;
pub use joints::Joint;
pub use merge::IdMap;
pub use particle_view::ParticleSet;
pub use view::Body;

use crate::agents::Agents;
use crate::characters::Characters;
use crate::collision::{CollisionWorld, Pairs, Proxies, Sensors};
use crate::dynamics::{Bodies, Contacts, Joints, Sleepers};
use crate::events::Events;
use crate::particles::Sets;
use crate::rules::Constants;
use crate::step::{
    self, AgentGrid, AgentMoves, AgentPushes, BoundsCache, CharacterCache, CommandCache,
    CommitCache, Findings, Plan, ReachCache, Solved, Starts, SupportCache,
};
use crate::{Counters, Error, Event, Poses, Rules, Trace, Tuning};

/// Bodies, their shapes and joints, particles, agents, and the rules by which they move.
///
/// The same calls give the same bits whatever the thread count, tuning or platform. So does adding
/// bodies with given ids in another order, or moving everything by the same offset.
///
/// ```
/// use isostep::{BodyDef, Rules, ShapeDef, World};
///
/// let mut world = World::new(Rules::default())?;
/// let ball = world.add_body(BodyDef::dynamic().at([0, 100, 0]))?;
/// world.add_shape(ball, ShapeDef::sphere(0.5))?;
///
/// let mut twin = world.clone();
/// twin.set_threads(4)?;
/// for _ in 0..world.hz() {
///     world.step()?;
///     twin.step()?;
/// }
/// assert_eq!(world.hash(), twin.hash());
/// assert!((world.body(ball)?.velocity().y.to_f64() + 9.81).abs() < 0.001);
/// # Ok::<(), isostep::Error>(())
/// ```
pub struct World {
    rules: Rules,
    constants: Constants,
    frame: u64,
    random: Random,
    bodies: Bodies,
    collision: CollisionWorld,
    contacts: Contacts,
    joints: Joints,
    sets: Sets,
    characters: Characters,
    agents: Agents,
    sleepers: Sleepers,
    sensors: Sensors,
    events: Events,
    caches: Caches,
    tuning: Tuning,
    graph: Graph,
    records: Records,
}

/// What the host has asked to be kept of each step. No result depends on it.
#[derive(Default)]
struct Records {
    poses: Option<Box<Poses>>,
    tracing: bool,
    trace: Option<Trace>,
}

/// What can be dropped between any two steps without changing a result.
#[derive(Default)]
struct Caches {
    proxies: Proxies,
    pairs: Pairs,
    characters: CharacterCache,
    commands: CommandCache,
    bounds: BoundsCache,
    findings: Findings,
    supports: SupportCache,
    reach: ReachCache,
    starts: Starts,
    plan: Plan,
    solved: [Solved; 3],
    commit: CommitCache,
    agents: (AgentGrid, AgentMoves, AgentPushes),
}

impl World {
    /// An empty world at frame 0, which steps on the calling thread alone.
    ///
    /// # Errors
    /// If a rule is out of range.
    pub fn new(rules: Rules) -> Result<Self, Error> {
        let constants = rules.resolve()?;
        Ok(Self::empty(rules, constants))
    }

    fn empty(rules: Rules, constants: Constants) -> Self {
        let mut collision = CollisionWorld::new();
        collision.restitution_combine = constants.restitution_combine;
        Self {
            graph: step::compile(constants.passes),
            rules,
            constants,
            frame: 0,
            random: Random::new(0),
            bodies: Bodies::default(),
            collision,
            contacts: Contacts::default(),
            joints: Joints::default(),
            sets: Sets::default(),
            characters: Characters::default(),
            agents: Agents::default(),
            sleepers: Sleepers::default(),
            sensors: Sensors::default(),
            events: Events::default(),
            caches: Caches::default(),
            tuning: Tuning::default(),
            records: Records::default(),
        }
    }

    /// The rules in force, to change and pass to [`set_rules`](Self::set_rules).
    pub fn rules(&self) -> Rules {
        self.rules.clone()
    }

    /// Changes the rules, and wakes every body.
    ///
    /// # Errors
    /// If a rule is out of range.
    pub fn set_rules(&mut self, rules: Rules) -> Result<(), Error> {
        let constants = rules.resolve()?;
        self.sleepers.wake_all(&mut self.bodies, &mut self.contacts);
        self.bodies.calm.fill(0);
        // A multiplier is a force times the square of the substep.
        let ratio = constants.solver.substep / self.constants.solver.substep;
        self.contacts.impulses.iter_mut().for_each(|impulses| impulses.scale(ratio * ratio));
        self.joints.impulses.iter_mut().for_each(|impulses| impulses.scale(ratio * ratio));
        self.joints.version += 1;
        (0..self.contacts.len())
            .for_each(|index| self.contacts.revise(index).1.allowance = Default::default());
        self.collision.colliders.mark_all_stale();
        self.collision.restitution_combine = constants.restitution_combine;
        self.graph = step::compile(constants.passes);
        (self.rules, self.constants) = (rules, constants);
        Ok(())
    }

    /// A digest of the rules in force, for peers to compare.
    pub fn rules_hash(&self) -> u64 {
        self.constants.digest
    }

    /// Frames a second.
    pub fn hz(&self) -> u32 {
        self.constants.hz
    }

    /// Gravity in m/s², as the rules give it.
    pub fn gravity(&self) -> Vector {
        self.rules.gravity
    }

    /// Steps on `threads` threads from now on: the caller's, and helpers in a pool of the world's
    /// own. Any count from 1 to 1,024 is honoured, even above the number of cores. WebAssembly has
    /// no helpers.
    ///
    /// # Errors
    /// If the count is out of range, or the system refuses the threads.
    pub fn set_threads(&mut self, threads: usize) -> Result<(), Error> {
        self.collision.set_threads(threads)
    }

    /// As [`set_threads`](Self::set_threads), with helpers from the host's pool, or from rayon's
    /// global one for `None`. A step never waits for a helper to arrive, so the pool may be busy,
    /// and the step may itself be one of its jobs.
    ///
    /// # Errors
    /// If the count is out of range.
    pub fn set_thread_pool(
        &mut self,
        pool: Option<Arc<ThreadPool>>,
        threads: usize,
    ) -> Result<(), Error> {
        self.collision.set_thread_pool(pool, threads)
    }

    /// The most threads that a step uses.
    pub fn threads(&self) -> usize {
        self.collision.executor.threads()
    }

    /// How many threads have really done work since the count was last set.
    pub fn threads_used(&self) -> usize {
        self.collision.executor.threads_used()
    }

    /// Changes how work is divided, which never changes a result.
    pub fn set_tuning(&mut self, tuning: Tuning) {
        self.collision.set_broad_phase(tuning.broad_phase);
        self.tuning = tuning;
    }

    /// How many steps have been taken.
    pub fn frame(&self) -> u64 {
        self.frame
    }

    /// A generator for game logic that is part of the world's state and of its hash. It starts from
    /// seed 0, and the engine itself never draws from it.
    ///
    /// ```
    /// # use isostep::{Rules, World, math::Random};
    /// # let mut world = World::new(Rules::default())?;
    /// *world.random() = Random::for_frame(42, world.frame());
    /// let roll = 1 + world.random().below(6);
    /// # assert!(roll <= 6);
    /// # Ok::<(), isostep::Error>(())
    /// ```
    pub fn random(&mut self) -> &mut Random {
        &mut self.random
    }

    /// The world's shapes as they lie now, for queries and contacts. No step is needed for it to see
    /// a change. The first call after one brings its trees up to date.
    pub fn collision(&self) -> &CollisionWorld {
        let Bodies { states, awake, records, .. } = &self.bodies;
        let moving = awake.iter().flat_map(|&slot| &records[slot as usize].shapes).copied();
        self.collision.index_with(|slot| states[slot as usize].pose(), moving);
        &self.collision
    }

    /// What happened in the last step.
    pub fn events(&self) -> &[Event] {
        self.events.merged()
    }

    /// What the last step worked on.
    pub fn counters(&self) -> Counters {
        self.caches.plan.counters
    }

    /// Whether to time each node and task of every step from now on, for [`trace`](Self::trace). That
    /// changes no result, and costs a few percent.
    pub fn set_tracing(&mut self, tracing: bool) {
        self.records.tracing = tracing;
        self.records.trace.take_if(|_| !tracing);
    }

    /// The times of the last step, if it was traced.
    ///
    /// ```
    /// # use isostep::{Rules, World};
    /// # let mut world = World::new(Rules::default())?;
    /// world.set_tracing(true);
    /// world.step()?;
    /// for node in world.trace().expect("tracing is on").nodes() {
    ///     println!("{}: {:?} in {} tasks", node.name(), node.work(), node.tasks().count());
    /// }
    /// # Ok::<(), isostep::Error>(())
    /// ```
    pub fn trace(&self) -> Option<&Trace> {
        self.records.trace.as_ref()
    }

    /// The step's compiled graph in Graphviz's DOT language.
    pub fn graph_dot(&self) -> String {
        self.graph.to_dot()
    }
}

impl fmt::Debug for World {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("World");
        fields
            .field("frame", &self.frame)
            .field("bodies", &self.body_count())
            .finish_non_exhaustive()
    }
}
