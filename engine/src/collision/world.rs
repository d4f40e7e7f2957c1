//! [`CollisionWorld`]: shapes with places and no dynamics. The files beside this one add its
//! queries, pairs and contacts.

use std::fmt;
use std::sync::Arc;

use isostep_kernels::shape::Geometry;
use isostep_math::{
    Aabb, Distance, Offset, Pose, Position, Quaternion, Rotation, Vector,
    float_environment_is_standard,
};
use isostep_schedule::Executor;
use isostep_schedule::rayon::ThreadPool;
use rustc_hash::FxHashMap;

use super::{CAPACITY, Colliders, Combine, Index, Owner, Shape};
use crate::tuning::BroadPhase;
use crate::{BodyId, Error, ShapeDef, ShapeId, input};

/// What a box is widened by, in raw units, to hold points that were rounded on their way to it.
const ROUNDING: i64 = 2;

/// Shapes, the contacts between them, and queries against them.
///
/// It works alone, for a program that moves things itself. Every [`World`](crate::World) also keeps
/// its shapes in one, and lends it through [`World::collision`](crate::World::collision). Whatever
/// takes `&self` sees every change so far, and may be called from many threads at once.
///
/// ```
/// use isostep::{CollisionWorld, ShapeDef};
///
/// let mut world = CollisionWorld::new();
/// let floor = world.add([0, -1, 0], ShapeDef::cuboid([50, 1, 50]))?;
/// let ball = world.add([0, 5, 0], ShapeDef::sphere(0.5))?;
/// assert!(world.contacts(0)?.is_empty());
///
/// world.set_position(ball, [0.0, 0.25, 0.0])?;
/// let contact = world.contacts(0)?[0];
/// assert_eq!((contact.a, contact.b), (floor, ball));
/// assert_eq!(contact.separation.to_f64(), -0.25);
/// # Ok::<(), isostep::Error>(())
/// ```
pub struct CollisionWorld {
    pub(crate) colliders: Colliders,
    pub(crate) executor: Executor,
    pub(crate) broad_phase: BroadPhase,
    pub(crate) restitution_combine: Combine,
    /// By slot, the pose of each shape that was added directly. A world's bodies hold their own.
    poses: Vec<Pose>,
    slots: FxHashMap<ShapeId, u32>,
    last_id: u64,
}

impl Default for CollisionWorld {
    fn default() -> Self {
        Self::new()
    }
}

impl CollisionWorld {
    /// With no shapes, working on the calling thread alone.
    pub fn new() -> Self {
        Self {
            colliders: Colliders::default(),
            executor: Executor::serial(),
            broad_phase: BroadPhase::default(),
            restitution_combine: Combine::default(),
            poses: Vec::new(),
            slots: FxHashMap::default(),
            last_id: 0,
        }
    }

    /// Adds a shape with a frame of its own at `position`. Ids rise, and are never used again.
    ///
    /// # Errors
    /// If a value is out of range.
    pub fn add(&mut self, position: impl Into<Vector>, def: ShapeDef) -> Result<ShapeId, Error> {
        input::check_float_environment()?;
        let (position, shape) = (input::position("position", position.into())?, def.check()?);
        if self.colliders.count >= CAPACITY {
            return Err(Error::invalid(
                "shape",
                format!("a world holds at most {CAPACITY} shapes"),
            ));
        }
        self.last_id += 1;
        let id = ShapeId::new(BodyId::new(self.last_id), 0);
        let owner = owner(self.colliders.next_slot(), &shape);
        let slot = self.colliders.add(id, shape, owner, Offset::ZERO);
        self.poses.resize(self.colliders.hot.len(), Pose::IDENTITY);
        self.poses[slot as usize] = Pose { position, rotation: Rotation::IDENTITY };
        self.slots.insert(id, slot);
        self.colliders.finish_step();
        Ok(id)
    }

    /// Removes a shape.
    ///
    /// # Errors
    /// If no shape has the id.
    pub fn remove(&mut self, shape: ShapeId) -> Result<(), Error> {
        self.colliders.remove(self.slots.remove(&shape).ok_or(Error::UnknownShape(shape))?);
        self.colliders.finish_step();
        Ok(())
    }

    /// The number of shapes.
    pub fn shape_count(&self) -> usize {
        self.colliders.count
    }

    /// The pose of the frame of a shape that was added with [`add`](Self::add).
    ///
    /// # Errors
    /// If no such shape has the id.
    pub fn pose(&self, shape: ShapeId) -> Result<Pose, Error> {
        Ok(self.poses[self.slot(shape)? as usize])
    }

    /// Moves a shape's frame.
    ///
    /// # Errors
    /// If no shape has the id, or the position is out of range.
    pub fn set_position(
        &mut self,
        shape: ShapeId,
        position: impl Into<Vector>,
    ) -> Result<(), Error> {
        let position = input::position("position", position.into())?;
        self.change_pose(shape, |pose| pose.position = position)
    }

    /// Turns a shape's frame to `[x, y, z, w]`, which is normalised.
    ///
    /// # Errors
    /// If no shape has the id, or the quaternion is zero or not finite.
    pub fn set_rotation(
        &mut self,
        shape: ShapeId,
        rotation: impl Into<Quaternion>,
    ) -> Result<(), Error> {
        let rotation = input::rotation("rotation", rotation.into())?;
        self.change_pose(shape, |pose| pose.rotation = rotation)
    }

    /// The description of a shape that was added with [`add`](Self::add), to change and pass to
    /// [`set_shape`](Self::set_shape).
    ///
    /// # Errors
    /// If no such shape has the id.
    pub fn shape(&self, shape: ShapeId) -> Result<ShapeDef, Error> {
        Ok(ShapeDef::of(&self.colliders.shapes[self.slot(shape)? as usize]))
    }

    /// Replaces a shape's geometry, local pose, material and filter.
    ///
    /// # Errors
    /// If no shape has the id, or a value is out of range.
    pub fn set_shape(&mut self, shape: ShapeId, def: ShapeDef) -> Result<(), Error> {
        input::check_float_environment()?;
        let (slot, shape) = (self.slot(shape)?, def.check()?);
        let owner = owner(slot, &shape);
        self.colliders.replace(slot, shape, owner, Offset::ZERO);
        self.colliders.finish_step();
        Ok(())
    }

    /// Chooses how [`pairs`](Self::pairs) searches, which never changes what it finds.
    pub fn set_broad_phase(&mut self, broad_phase: BroadPhase) {
        self.broad_phase = broad_phase;
    }

    /// As [`World::set_threads`](crate::World::set_threads), for contacts and batches of queries.
    ///
    /// # Errors
    /// If the count is out of range, or the system refuses the threads.
    pub fn set_threads(&mut self, threads: usize) -> Result<(), Error> {
        check_threads(threads)?;
        let executor = Executor::with_threads(threads)
            .map_err(|error| Error::invalid("threads", error.to_string()))?;
        self.set_executor(executor);
        Ok(())
    }

    /// As [`World::set_thread_pool`](crate::World::set_thread_pool).
    ///
    /// # Errors
    /// If the count is out of range.
    pub fn set_thread_pool(
        &mut self,
        pool: Option<Arc<ThreadPool>>,
        threads: usize,
    ) -> Result<(), Error> {
        check_threads(threads)?;
        self.set_executor(match pool {
            Some(pool) => Executor::on_pool(pool, threads),
            None => Executor::on_global_pool(threads),
        });
        Ok(())
    }

    fn set_executor(&mut self, executor: Executor) {
        self.executor = executor;
        self.executor.set_helper_check(float_environment_is_standard);
    }

    pub(super) fn slot(&self, shape: ShapeId) -> Result<u32, Error> {
        self.slots.get(&shape).copied().ok_or(Error::UnknownShape(shape))
    }

    fn change_pose(&mut self, shape: ShapeId, change: impl FnOnce(&mut Pose)) -> Result<(), Error> {
        let slot = self.slot(shape)?;
        change(&mut self.poses[slot as usize]);
        self.colliders.index.note_change(slot);
        Ok(())
    }

    /// Where every shape is now.
    #[inline]
    pub(crate) fn index(&self) -> &Index {
        self.index_with(|slot| self.poses[slot as usize], std::iter::empty())
    }

    /// As [`index`](Self::index), given each owner's pose and the shapes that steps move.
    #[inline]
    pub(crate) fn index_with(
        &self,
        pose_of: impl Fn(u32) -> Pose,
        moving: impl Iterator<Item = u32>,
    ) -> &Index {
        self.colliders.indexed(pose_of, moving)
    }
}

impl Colliders {
    /// Where every shape is now, given each owner's pose and the shapes that steps move.
    #[inline]
    pub(crate) fn indexed(
        &self,
        pose_of: impl Fn(u32) -> Pose,
        moving: impl Iterator<Item = u32>,
    ) -> &Index {
        let pose = |slot: u32| {
            let collider = self.hot.get(slot as usize).filter(|it| !it.removed)?;
            Some(self.pose(slot, pose_of(collider.owner.slot)))
        };
        let bounds = |slot: u32, pose: Pose| {
            // In fixed point, so that it does not matter on what thread this happens.
            let Geometry { core, radius, .. } = self.shapes[slot as usize].geometry;
            let bounds = Aabb::around(Position::ORIGIN, core).transformed(pose);
            bounds.expanded(Distance::from_raw(radius + ROUNDING))
        };
        self.index.get(|index, outdated, stepped| {
            for slot in moving.take_while(|_| stepped) {
                if let Some(pose) = pose(slot) {
                    index.follow(slot, pose, || bounds(slot, pose));
                }
            }
            let place = |slot: u32| pose(slot).map(|pose| (pose, bounds(slot, pose)));
            index.update(outdated.iter().map(|&slot| (slot, place(slot))));
        })
    }
}

/// With no bodies, a shape owns itself, and only triangles cannot meet each other.
fn owner(slot: u32, shape: &Shape) -> Owner {
    Owner { slot, yields: !shape.is_surface(), ..Owner::default() }
}

fn check_threads(threads: usize) -> Result<(), Error> {
    input::count("threads", threads as u64, 1..=1024)
}

impl fmt::Debug for CollisionWorld {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("CollisionWorld");
        fields.field("shapes", &self.shape_count()).finish_non_exhaustive()
    }
}
