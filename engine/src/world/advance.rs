//! Lending the world's parts to the step's graph for one frame.

use isostep_schedule::Tasks;

use super::{Caches, World};
use crate::collision::Pairs;
use crate::step::{Frame, FrameParts};
use crate::tuning::shuffle;
use crate::{Counters, Error, input};

/// A step with less work than this many bodies and contacts is over before a helper could wake.
const WORTH_SHARING: usize = 768;

impl World {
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

    pub(super) fn drop_caches(&mut self) {
        let asleep = self.sleepers.contacts().map(|contact| &contact.link);
        let pairs =
            Pairs::with_contacts(self.contacts.links.iter().chain(asleep).map(|link| link.shapes));
        self.caches = Caches { pairs, ..Caches::default() };
        self.sets.all.iter_mut().for_each(|set| set.weave = None);
        self.collision.colliders.mark_all_stale();
    }
}
