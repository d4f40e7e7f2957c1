//! The world: what it holds, and its step. The files beside this one add its other methods.

mod agents;
mod bodies;
mod capture;
mod characters;
mod checkpoint;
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
use std::sync::atomic::{AtomicU64, Ordering};

pub use agents::Agent;
pub use checkpoint::Checkpoint;
pub use islands::Island;
use isostep_math::Random;
use isostep_schedule::rayon::ThreadPool;
use isostep_schedule::{Graph, Partition, Tasks};
pub use joints::Joint;
pub use merge::IdMap;
pub use particle_view::ParticleSet;
pub use view::Body;

use crate::agents::Agents;
use crate::characters::Characters;
use crate::collision::{CollisionWorld, Pairs, Proxies, Sensors};
use crate::dynamics::{Bodies, Contacts, Joints, Sleepers};
use crate::events::Events;
use crate::hash::{self, Digest};
use crate::particles::Sets;
use crate::rules::Constants;
use crate::step::{
    self, AgentGrid, AgentMoves, AgentPushes, BoundsCache, CharacterCache, CommandCache,
    CommitCache, Findings, Frame, FrameParts, Plan, ReachCache, Solved, Starts, SupportCache,
};
use crate::tuning::shuffle;
use crate::{Counters, Error, Event, Poses, Rules, StateHash, Trace, Tuning, input};

/// A step with less work than this many bodies and contacts is over before a helper could wake.
const WORTH_SHARING: usize = 768;

/// Bodies, their shapes and joints, particles, agents, and the rules by which they move.
///
/// The same calls give the same bits whatever the thread count, tuning or platform. So does adding
/// bodies with given ids in another order, or moving everything by the same offset.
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

    /// Advances by one frame.
    ///
    /// # Errors
    /// If the calling thread is not in the default floating-point mode.
    pub fn step(&mut self) -> Result<(), Error> {
        input::check_float_environment()?;
        if let Some(poses) = &mut self.records.poses {
            poses.begin_step((&self.bodies, &self.agents, &self.sets));
        }
        let mut tune = self.tuning.for_frame(self.frame);
        if tune.drop_caches {
            self.drop_caches();
        }
        self.bodies.tidy();
        if let Some(seed) = tune.packing.shuffle {
            shuffle(self.contacts.len(), seed, |first, second| self.contacts.swap(first, second));
            shuffle(self.bodies.awake.len(), seed, |first, second| {
                self.bodies.swap_awake(first, second)
            });
            shuffle(self.agents.len(), seed, |first, second| self.agents.swap(first, second));
        }
        let Counters { joints, particles, .. } = self.counters();
        let work = self.bodies.awake.len() + self.contacts.len() + 2 * (joints + particles);
        let work = work + 16 * self.characters.len();
        let work = work + self.agents.len();
        let parallel = work >= tune.grain(WORTH_SHARING);
        let Caches {
            proxies,
            pairs,
            commands,
            characters: character_cache,
            bounds,
            findings,
            supports,
            reach,
            starts,
            plan,
            solved,
            commit,
            agents: (agent_grid, agent_moves, agent_pushes),
        } = &mut self.caches;
        let [free_motion, pack_motion, large_motion] = solved;
        let frame = Frame::new(FrameParts {
            rules: &mut self.constants,
            tuning: &mut tune,
            frame: &mut self.frame,
            bodies: &mut self.bodies,
            colliders: &mut self.collision.colliders,
            contacts: &mut self.contacts,
            joints: &mut self.joints,
            sets: &mut self.sets,
            characters: &mut self.characters,
            character_cache,
            sleepers: &mut self.sleepers,
            sensors: &mut self.sensors,
            events: &mut self.events,
            proxies,
            pairs,
            command_cache: commands,
            bounds_cache: bounds,
            findings,
            support_cache: supports,
            reach_cache: reach,
            starts,
            plan,
            free_motion,
            pack_motion,
            large_motion,
            commit_cache: commit,
            agents: &mut self.agents,
            agent_grid,
            agent_moves,
            agent_pushes,
        });
        let node = |kind: usize, tasks: &Tasks| frame.run(kind, tasks);
        if self.records.tracing {
            self.records.trace =
                Some(self.collision.executor.run_traced(&self.graph, parallel, node));
        } else {
            self.collision.executor.run(&self.graph, parallel, node);
        }
        self.collision.colliders.index.note_step();
        self.frame += 1;
        self.bodies.moves.finish_step();
        if let Some(poses) = &mut self.records.poses {
            poses.end_step((&self.bodies, &self.agents, &self.sets), self.frame);
        }
        Ok(())
    }

    fn drop_caches(&mut self) {
        let asleep = self.sleepers.contacts().map(|contact| &contact.link);
        let pairs =
            Pairs::with_contacts(self.contacts.links.iter().chain(asleep).map(|link| link.shapes));
        self.caches = Caches { pairs, ..Caches::default() };
        self.sets.all.iter_mut().for_each(|set| set.weave = None);
        self.collision.colliders.mark_all_stale();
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

    /// The hash of the whole state. Its cost follows the awake bodies, and is shared among threads.
    pub fn hash(&self) -> StateHash {
        let Self { bodies, collision: CollisionWorld { colliders, .. }, contacts, joints, .. } =
            self;
        let sensed = self.sensors.hash(&colliders.digests);
        let walkers = self.characters.hash(bodies);
        let (of_bodies, of_contacts) = (
            AtomicU64::new(
                bodies
                    .hash_of_the_rest()
                    .wrapping_add(self.sets.hash(bodies))
                    .wrapping_add(walkers),
            ),
            AtomicU64::new(self.sleepers.hash.wrapping_add(sensed).wrapping_add(joints.hash)),
        );
        self.collision.executor.tasks(|tasks| {
            of_bodies.fetch_add(self.agents.hash(tasks), Ordering::Relaxed);
            let count = tasks.split(bodies.awake.len() + contacts.len(), 4096).count();
            let share = |len: usize, task: usize| Partition::even(len, count).range(task);
            tasks.for_each(count, (), |task, ()| {
                let awake = bodies.awake[share(bodies.awake.len(), task)].iter();
                of_bodies.fetch_add(
                    hash::sum(awake.clone().map(|&slot| bodies.hash_of(slot as usize))),
                    Ordering::Relaxed,
                );
                let hashes = share(contacts.len(), task)
                    .map(|index| contacts.hash_of(index, &colliders.digests));
                let led = awake.map(|&slot| joints.hash_of_led(slot));
                of_contacts.fetch_add(hash::sum(hashes.chain(led)), Ordering::Relaxed);
            });
        });
        let mut digest = Digest::default();
        digest.plain([self.constants.digest, self.frame, bodies.last_id]);
        digest.plain(self.random.to_words());
        digest.plain([of_bodies.into_inner(), colliders.hash(), of_contacts.into_inner()]);
        if joints.last_id > 0 {
            digest.plain(joints.last_id);
        }
        StateHash(digest.finish())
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
