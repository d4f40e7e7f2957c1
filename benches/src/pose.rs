//! A position and a rotation in `f64`: the common currency of the engines and the judge.

use glam::{DQuat, DVec3};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Pose {
    pub position: DVec3,
    /// Of unit length.
    pub rotation: DQuat,
}

impl Pose {
    /// `rotation` is `[x, y, z, w]`, of any length but zero.
    pub fn new(position: [f64; 3], rotation: [f64; 4]) -> Self {
        Self { position: position.into(), rotation: DQuat::from_array(rotation).normalize() }
    }

    pub fn is_finite(self) -> bool {
        self.position.is_finite() && self.rotation.is_finite()
    }

    pub fn to_world(self, local: DVec3) -> DVec3 {
        self.position + self.rotation * local
    }

    pub fn to_local(self, world: DVec3) -> DVec3 {
        self.rotation.inverse() * (world - self.position)
    }

    /// Where something is whose pose within this one is `inner`.
    pub fn compose(self, inner: Self) -> Self {
        Self { position: self.to_world(inner.position), rotation: self.rotation * inner.rotation }
    }
}
