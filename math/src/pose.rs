//! [`Pose`]: where a frame is and which way it faces.

use crate::{Offset, Position, Rotation};
use bytemuck::{Pod, Zeroable};
use core::ops::Mul;

/// A rigid placement: rotate, then move to `position`.
///
/// `parent * child` places in the world a child whose pose is given in the parent's frame. Methods
/// panic if a result is beyond the range of a [`Position`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct Pose {
    /// The frame's origin.
    pub position: Position,
    /// Turns the frame's axes into the world's.
    pub rotation: Rotation,
}

impl Pose {
    /// At the origin, not rotated. This is the default.
    pub const IDENTITY: Self = Self { position: Position::ORIGIN, rotation: Rotation::IDENTITY };

    /// The world position of a point given in this frame.
    #[inline]
    #[track_caller]
    pub fn to_world(self, local: Offset) -> Position {
        self.position + self.rotation.rotate(local)
    }

    /// Where a world position lies in this frame. It subtracts first, so it is as exact far from
    /// the origin as near it.
    #[inline]
    #[track_caller]
    pub fn to_local(self, world: Position) -> Offset {
        self.rotation.inverse().rotate(world - self.position)
    }

    /// The pose that undoes this one.
    #[inline]
    #[track_caller]
    pub fn inverse(self) -> Self {
        Self::IDENTITY.relative_to(self)
    }

    /// This pose as seen from `frame`. Unlike `frame.inverse() * self`, the result does not depend
    /// on where in the world the two are.
    #[inline]
    #[track_caller]
    pub fn relative_to(self, frame: Self) -> Self {
        Self {
            position: Position::ORIGIN + frame.to_local(self.position),
            rotation: frame.rotation.inverse() * self.rotation,
        }
    }
}

impl Mul for Pose {
    type Output = Self;
    #[inline]
    #[track_caller]
    fn mul(self, child: Self) -> Self {
        Self {
            position: self.to_world(child.position - Position::ORIGIN),
            rotation: self.rotation * child.rotation,
        }
    }
}
