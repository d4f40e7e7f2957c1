//! Lists of ids, and poses in bulk.

use std::mem::MaybeUninit;

use isostep::math::Pose;
use isostep::{BodyId, Transform, World};

use crate::lists::{Room, list};
use crate::status::IsostepStatus;
use crate::values::{IsostepBodyId, IsostepQuat, IsostepVec3};
use crate::world::{IsostepWorld, change, read};

/// Where a body's origin or an agent's feet are, exactly.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct IsostepPose {
    pub position: IsostepVec3,
    pub rotation: IsostepQuat,
}

/// A pose to draw, measured from some origin near the camera.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct IsostepTransform {
    pub position: [f32; 3],
    /// x, y, z and w.
    pub rotation: [f32; 4],
}

pub fn ids(numbers: &[IsostepBodyId]) -> Vec<BodyId> {
    numbers.iter().copied().map(BodyId::new).collect()
}

unsafe fn write_ids(
    world: Option<&IsostepWorld>,
    listed: fn(&World) -> Vec<BodyId>,
    (ids, capacity): (*mut IsostepBodyId, usize),
    count: Option<&mut MaybeUninit<usize>>,
) -> IsostepStatus {
    read(world, |world| {
        // SAFETY: the caller keeps the rule for lists.
        let room = unsafe { Room::new("ids", ids, capacity) }?;
        room.write_counted(listed(world).into_iter().map(BodyId::get), count)
    })
}

/// Lists the bodies and characters, by rising id. It writes as many as `capacity` allows, and sets
/// `count` to the number in all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isostep_world_body_ids(
    world: Option<&IsostepWorld>,
    ids: *mut IsostepBodyId,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> IsostepStatus {
    // SAFETY: the caller keeps the rule for lists.
    unsafe { write_ids(world, World::body_ids, (ids, capacity), count) }
}

/// Lists the agents, by rising id. It writes as many as `capacity` allows, and sets `count` to the
/// number in all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isostep_world_agent_ids(
    world: Option<&IsostepWorld>,
    ids: *mut IsostepBodyId,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> IsostepStatus {
    // SAFETY: the caller keeps the rule for lists.
    unsafe { write_ids(world, World::agent_ids, (ids, capacity), count) }
}

/// Lists the bodies that the last step, or a call since the step before it, may have moved. It
/// writes as many as `capacity` allows, and sets `count` to the number in all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isostep_world_moved_bodies(
    world: Option<&IsostepWorld>,
    ids: *mut IsostepBodyId,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> IsostepStatus {
    // SAFETY: the caller keeps the rule for lists.
    unsafe { write_ids(world, World::moved_bodies, (ids, capacity), count) }
}

/// Reads the poses of `count` bodies, characters or agents.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isostep_world_read_poses(
    world: Option<&IsostepWorld>,
    bodies: *const IsostepBodyId,
    count: usize,
    poses: *mut IsostepPose,
) -> IsostepStatus {
    read(world, |world| {
        // SAFETY: the caller keeps the rule for lists.
        let bodies = unsafe { list("bodies", bodies, count) }?;
        // SAFETY: the caller keeps the rule for lists.
        let room = unsafe { Room::new("poses", poses, count) }?;
        let mut found = vec![Pose::IDENTITY; count];
        world.read_poses(&ids(bodies), &mut found)?;
        room.write(found.iter().map(|pose| IsostepPose {
            position: pose.position.to_f64().into(),
            rotation: pose.rotation.to_f64().into(),
        }))
    })
}

/// Whether each step keeps the poses that it began with, for `isostep_world_interpolate`.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_world_set_keep_poses(
    world: Option<&mut IsostepWorld>,
    keep: bool,
) -> IsostepStatus {
    change(world, |world| {
        world.set_keep_poses(keep);
        Ok(())
    })
}

/// Blends the poses of `count` bodies, characters or agents across the last step: 0 is its start
/// and 1 its end, and more extrapolates. What was added or placed since is shown where it is, and
/// so is everything if poses are not kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isostep_world_interpolate(
    world: Option<&IsostepWorld>,
    bodies: *const IsostepBodyId,
    count: usize,
    blend: f32,
    origin: IsostepVec3,
    transforms: *mut IsostepTransform,
) -> IsostepStatus {
    read(world, |world| {
        // SAFETY: the caller keeps the rule for lists.
        let bodies = unsafe { list("bodies", bodies, count) }?;
        // SAFETY: the caller keeps the rule for lists.
        let room = unsafe { Room::new("transforms", transforms, count) }?;
        let mut found = vec![Transform::default(); count];
        world.interpolate(&ids(bodies), blend, origin, &mut found)?;
        room.write(
            found
                .iter()
                .map(|it| IsostepTransform { position: it.position, rotation: it.rotation }),
        )
    })
}
