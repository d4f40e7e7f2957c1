//! The state of one character, and the commands that change it.
#![allow(clippy::disallowed_types, reason = "the ranges are compared with stored numbers")]

use bytemuck::{Pod, Zeroable};
use isostep_kernels::character::Footing;
use isostep_kernels::convert::{canonical, vector_offset};
use isostep_math::lanes::Vec3;
use isostep_math::{Direction, Float32, Pose, Position, Rotation, Velocity};

use super::def::{Build, check_stored};
use super::{stored_velocity, velocity_vector};
use crate::dynamics::Bodies;
use crate::{BodyId, Error, ShapeId, input};

/// What a character stands on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ground {
    /// The shape. Its [`body`](ShapeId::body) is the ground's.
    pub shape: ShapeId,
    /// Where it bears the character.
    pub point: Position,
    /// The surface's normal there. On the edge of a step it is the tread's.
    pub normal: Direction,
    /// How fast it carried the character in the last step.
    pub velocity: Velocity,
}

/// What a walker stands on. It is all zero in the air.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Stand {
    pub body: u64,
    /// The ground's pose when the last step ended. The character follows any change of it.
    pub position: Position,
    pub rotation: Rotation,
    pub ordinal: u32,
    pub normal: [Float32; 3],
    /// From the capsule's centre.
    pub point: [Float32; 3],
    /// Zero.
    pub padding: u32,
}

/// All that is saved of a character beside its body: whole words with no padding.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Walker {
    pub build: Build,
    pub stand: Stand,
    /// Its body's position between steps.
    pub feet: Position,
    /// Likewise its velocity.
    pub velocity: Velocity,
    /// How fast the ground carried it in the last step. That goes on in the air.
    pub drift: Velocity,
    /// Its velocity apart from walking and drifting.
    pub momentum: Velocity,
    /// The velocity `[x, z]` that it is asked to walk at, in raw units.
    pub walk: [i32; 2],
    /// What the last step left it against: [`WALL`](Self::WALL) and [`CEILING`](Self::CEILING).
    pub touches: u32,
}

impl Walker {
    pub const WALL: u32 = 1;
    pub const CEILING: u32 = 2;

    pub fn new(build: Build, feet: Position, walk: [i32; 2]) -> Self {
        Self { build, feet, walk, ..Self::zeroed() }
    }

    #[inline]
    pub fn centre(&self) -> Position {
        self.feet + self.build.waist()
    }

    #[inline]
    pub fn walk_velocity(&self) -> Velocity {
        Velocity::from_raw([self.walk[0], 0, self.walk[1]])
    }

    #[inline]
    pub fn is_grounded(&self) -> bool {
        self.stand.body != 0
    }

    pub fn ground_shape(&self) -> Option<ShapeId> {
        self.is_grounded().then(|| ShapeId::new(BodyId::new(self.stand.body), self.stand.ordinal))
    }

    #[inline]
    pub fn ground_slot(&self, bodies: &Bodies) -> Option<usize> {
        self.is_grounded().then(|| bodies.slot(BodyId::new(self.stand.body)).ok())?
    }

    pub fn ground(&self) -> Option<Ground> {
        Some(Ground {
            shape: self.ground_shape()?,
            point: self.centre() + vector_offset(self.stand.point.into()),
            normal: input::direction_of(self.stand.normal.into()),
            velocity: self.drift,
        })
    }

    /// Stands on a shape that is at `pose`.
    #[inline]
    pub fn stand_on(&mut self, footing: &Footing, shape: ShapeId, pose: Pose) {
        let stored = |vector: Vec3| vector.to_array().map(canonical);
        self.stand = Stand {
            body: shape.body().get(),
            position: pose.position,
            rotation: pose.rotation,
            ordinal: shape.ordinal(),
            normal: stored(footing.normal),
            point: stored(footing.point),
            padding: 0,
        };
    }

    /// Its drift, if it is in the air.
    #[inline]
    pub fn airborne_drift(&self) -> Velocity {
        if self.is_grounded() { Velocity::ZERO } else { self.drift }
    }

    pub fn leave_ground(&mut self) {
        self.stand = Stand::zeroed();
    }

    pub fn teleport(&mut self, feet: Position) {
        self.leave_ground();
        (self.feet, self.touches) = (feet, 0);
    }

    /// Throws it. As much of its walk as the velocity holds is taken to be that walk. To take off the
    /// whole would send one that is stopped backwards, as soon as it ceased to walk.
    pub fn launch(&mut self, velocity: Velocity) {
        if !self.is_grounded() {
            self.drift = Velocity::ZERO;
        }
        let (own, walk) = (
            velocity_vector(velocity) - velocity_vector(self.drift),
            velocity_vector(self.walk_velocity()),
        );
        let (along, whole) = (own.dot(walk).max(Float32::ZERO), walk.length_squared());
        let held = if along < whole { walk * (along / whole) } else { walk };
        (self.momentum, self.velocity) = (stored_velocity(own - held).0, velocity);
    }

    pub fn jump(&mut self, speed: i32) {
        let [x, _, z] = self.momentum.raw();
        self.momentum = Velocity::from_raw([x, speed, z]);
    }

    /// Refuses a record that no step or command leaves. It need not name a ground that exists.
    pub fn check(&self) -> Result<(), Error> {
        /// Deep inside a shape, the footing is on its surface. No shape is as wide as this.
        const FARTHEST: f64 = 1e6;
        self.build.check()?;
        input::position("position", self.feet.into())?;
        input::rate("walk", self.walk_velocity().into())?;
        input::rate("velocity", self.velocity.into())?;
        input::rate("momentum", self.momentum.into())?;
        input::rate("drift", self.drift.into())?;
        input::count("touches", self.touches.into(), 0..=3)?;
        let stand = &self.stand;
        if !self.is_grounded() {
            let blank = bytemuck::bytes_of(stand).iter().all(|&byte| byte == 0);
            return blank
                .then_some(())
                .ok_or_else(|| Error::invalid("ground", "is set in the air"));
        }
        input::count("ground", stand.body, 1..=u64::MAX >> 1)?;
        // A body's origin may lie some way beyond the range of its centre of mass.
        let near = Position::from_raw(stand.position.raw().map(|raw| raw / 2));
        input::position("ground", near.into())?;
        stand.normal.iter().try_for_each(|&part| check_stored("ground", part, -2.0..=2.0))?;
        stand
            .point
            .iter()
            .try_for_each(|&part| check_stored("ground", part, -FARTHEST..=FARTHEST))?;
        let turned = stand.rotation.is_normalized();
        turned
            .then_some(())
            .ok_or_else(|| Error::invalid("ground", "has a rotation that is not unit"))
    }
}
