//! Snapshots, and checkpoints for rollback.

use std::mem::MaybeUninit;

use isostep::{Checkpoint, Snapshot, World};

use crate::lists::list;
use crate::status::{IsostepStatus, fill, given, guard};
use crate::world::{IsostepWorld, change, destroy, read};

/// Bytes that Isostep made, and has to free.
pub struct IsostepBytes(Vec<u8>);

/// A place to keep one frame of a world, in this process. It keeps its buffers from use to use.
pub struct IsostepCheckpoint(Checkpoint);

/// Saves the whole state as a portable file. Without `embed_geometry`, large geometry is only
/// named, and the file restores into a world that has it.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_world_save(
    world: Option<&IsostepWorld>,
    embed_geometry: bool,
    bytes: Option<&mut MaybeUninit<Box<IsostepBytes>>>,
) -> IsostepStatus {
    read(world, |world| {
        fill("bytes", bytes, || {
            let whole = world.snapshot();
            let snapshot = if embed_geometry { whole } else { whole.without_geometry() };
            Ok(Box::new(IsostepBytes(snapshot.to_bytes())))
        })
    })
}

/// The first byte, or null for null.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_bytes_data(bytes: Option<&IsostepBytes>) -> *const u8 {
    bytes.map_or(std::ptr::null(), |bytes| bytes.0.as_ptr())
}

/// How many there are, or zero for null.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_bytes_size(bytes: Option<&IsostepBytes>) -> usize {
    bytes.map_or(0, |bytes| bytes.0.len())
}

/// Frees bytes, which may be null.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_bytes_destroy(bytes: Option<Box<IsostepBytes>>) {
    destroy(bytes);
}

/// Makes a world from a file that holds its geometry.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isostep_world_load(
    data: *const u8,
    size: usize,
    world: Option<&mut MaybeUninit<Box<IsostepWorld>>>,
) -> IsostepStatus {
    guard(|| {
        // SAFETY: the caller keeps the rule for lists.
        let data = unsafe { list("data", data, size) }?;
        let snapshot = Snapshot::from_bytes(data)?;
        fill("world", world, || Ok(IsostepWorld::boxed(World::from_snapshot(&snapshot)?)))
    })
}

/// Takes on the state in a file. Threads stay.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isostep_world_restore(
    world: Option<&mut IsostepWorld>,
    data: *const u8,
    size: usize,
) -> IsostepStatus {
    change(world, |world| {
        // SAFETY: the caller keeps the rule for lists.
        let data = unsafe { list("data", data, size) }?;
        Ok(world.restore(&Snapshot::from_bytes(data)?)?)
    })
}

/// Makes an empty checkpoint.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_checkpoint_create() -> Box<IsostepCheckpoint> {
    Box::new(IsostepCheckpoint(Checkpoint::default()))
}

/// Frees a checkpoint, which may be null.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_checkpoint_destroy(checkpoint: Option<Box<IsostepCheckpoint>>) {
    destroy(checkpoint);
}

/// Copies the whole state into a checkpoint. That is far quicker than saving it.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_world_checkpoint(
    world: Option<&IsostepWorld>,
    checkpoint: Option<&mut IsostepCheckpoint>,
) -> IsostepStatus {
    read(world, |world| {
        world.checkpoint(&mut given("checkpoint", checkpoint)?.0);
        Ok(())
    })
}

/// Takes on the state in a checkpoint.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_world_roll_back(
    world: Option<&mut IsostepWorld>,
    checkpoint: Option<&IsostepCheckpoint>,
) -> IsostepStatus {
    change(world, |world| Ok(world.roll_back(&given("checkpoint", checkpoint)?.0)?))
}
