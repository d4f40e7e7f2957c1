//! Reading many poses at once, for a host that mirrors or draws the world.
#![allow(clippy::disallowed_types, reason = "nothing here reaches the simulation")]

use isostep_math::{Pose, Rotation, Vector};

use super::World;
use crate::poses::Blend;
use crate::{BodyId, Error, Poses, Transform, input};

impl World {
    /// The bodies that the last step may have moved, and those added or placed since the step before
    /// it, by rising id. A host that copies their poses after every step has them all.
    ///
    /// Sleepers and static bodies are left out and cost next to nothing. After a restore or a
    /// rollback every body is listed. Agents and particles never are.
    pub fn moved_bodies(&self) -> Vec<BodyId> {
        let mut ids: Vec<BodyId> = self.bodies.moved().map(|slot| self.bodies.ids[slot]).collect();
        ids.sort_unstable();
        ids
    }

    /// Fills `poses` with those of the bodies' origins, or the agents' feet.
    ///
    /// # Errors
    /// If the lengths differ, or an id is unknown. The slice may then be partly filled.
    pub fn read_poses(&self, ids: &[BodyId], poses: &mut [Pose]) -> Result<(), Error> {
        input::check_length("poses", poses.len(), ids.len(), "ids")?;
        ids.iter().zip(poses).try_for_each(|(&id, pose)| self.pose(id).map(|found| *pose = found))
    }

    /// Whether each step from now on keeps its [`poses`](Self::poses). That changes no result, and
    /// its cost follows the awake bodies, the agents and the particles. A [`Runner`](crate::Runner)
    /// turns it on.
    pub fn set_keep_poses(&mut self, keep: bool) {
        let new = || Box::new(Poses::new((&self.bodies, &self.agents, &self.sets), self.frame));
        self.records.poses = keep.then(|| self.records.poses.take().unwrap_or_else(new));
    }

    /// The poses at both ends of the last step, if they are [kept](Self::set_keep_poses).
    pub fn poses(&self) -> Option<&Poses> {
        self.records.poses.as_deref()
    }

    /// As [`Poses::interpolate`], but what was added or placed since the last step is shown where it
    /// is now. So is everything, if poses are not kept.
    ///
    /// # Errors
    /// As for `Poses::interpolate`.
    pub fn interpolate(
        &self,
        ids: &[BodyId],
        blend: f32,
        origin: impl Into<Vector>,
        transforms: &mut [Transform],
    ) -> Result<(), Error> {
        let ends = |id| {
            let now = self.pose(id)?;
            let kept = self.poses().and_then(|poses| poses.get(id)).unwrap_or([now; 2]);
            // Apart, so that a character who is turned by hand still glides.
            let position = start(kept.map(|pose| pose.position), now.position);
            let rotation = start(kept.map(|pose| pose.rotation), now.rotation);
            Ok([Pose { position, rotation }, now])
        };
        Blend::new(blend, origin.into())?.poses(ids, ends, transforms)
    }

    /// As [`interpolate`](Self::interpolate), for all the particles of a set.
    ///
    /// # Errors
    /// As for `interpolate`.
    pub fn interpolate_particles(
        &self,
        set: BodyId,
        blend: f32,
        origin: impl Into<Vector>,
        positions: &mut [[f32; 3]],
    ) -> Result<(), Error> {
        let kept = self.poses().and_then(|poses| poses.particles(set)).unwrap_or_default();
        let now = self.particle_set(set)?.positions().iter().enumerate();
        let ends =
            now.map(|(index, &now)| [kept.get(index).map_or(now, |&it| start(it, now)), now]);
        Blend::new(blend, origin.into())?.particles(ends, positions)
    }

    #[inline]
    fn pose(&self, id: BodyId) -> Result<Pose, Error> {
        self.bodies.slot(id).map(|slot| self.bodies.origin(slot)).or_else(|unknown| {
            let position = self.agent(id).map_err(|_| unknown)?.position();
            Ok(Pose { position, rotation: Rotation::IDENTITY })
        })
    }
}

/// Where to blend from: the start of the last step, unless the value has been set since.
fn start<T: PartialEq>([previous, current]: [T; 2], now: T) -> T {
    if current == now { previous } else { now }
}
