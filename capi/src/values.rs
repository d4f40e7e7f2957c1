//! Small values, and their conversions.

use isostep::math::{Quaternion, Vector};
use isostep::{BodyId, Filter, ShapeId};

/// The id of a body, a character or an agent. Zero names nothing.
pub type IsostepBodyId = u64;

/// A point or a vector. Every stored one converts to this without loss.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct IsostepVec3 {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

/// A point or a vector on the ground.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct IsostepFlat {
    pub x: f64,
    pub z: f64,
}

/// A rotation. The identity is {0, 0, 0, 1}.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct IsostepQuat {
    pub x: f64,
    pub y: f64,
    pub z: f64,
    pub w: f64,
}

/// The id of a shape.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct IsostepShapeId {
    pub body: IsostepBodyId,
    /// How many shapes the body had been given before it.
    pub ordinal: u32,
}

/// Two shapes collide if each is in a layer of the other's mask, and they share no group.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct IsostepFilter {
    pub layers: u32,
    pub mask: u32,
    /// Zero is no group.
    pub group: u32,
}

impl Default for IsostepQuat {
    fn default() -> Self {
        [0.0, 0.0, 0.0, 1.0].into()
    }
}

impl Default for IsostepFilter {
    fn default() -> Self {
        Self { layers: 1, mask: u32::MAX, group: 0 }
    }
}

impl IsostepFlat {
    pub fn get(self) -> [f64; 2] {
        [self.x, self.z]
    }
}

impl From<[f64; 3]> for IsostepVec3 {
    fn from([x, y, z]: [f64; 3]) -> Self {
        Self { x, y, z }
    }
}

impl From<IsostepVec3> for Vector {
    fn from(IsostepVec3 { x, y, z }: IsostepVec3) -> Self {
        Self::new([x, y, z])
    }
}

impl From<[f64; 4]> for IsostepQuat {
    fn from([x, y, z, w]: [f64; 4]) -> Self {
        Self { x, y, z, w }
    }
}

impl From<IsostepQuat> for Quaternion {
    fn from(IsostepQuat { x, y, z, w }: IsostepQuat) -> Self {
        Self::new([x, y, z, w])
    }
}

impl From<ShapeId> for IsostepShapeId {
    fn from(id: ShapeId) -> Self {
        Self { body: id.body().get(), ordinal: id.ordinal() }
    }
}

impl From<IsostepShapeId> for ShapeId {
    fn from(id: IsostepShapeId) -> Self {
        Self::new(BodyId::new(id.body), id.ordinal)
    }
}

impl From<IsostepFilter> for Filter {
    fn from(IsostepFilter { layers, mask, group }: IsostepFilter) -> Self {
        Self::default().layers(layers).mask(mask).group(group)
    }
}

/// Applies a builder's method if its field is set.
pub trait When: Sized {
    fn when(self, is_set: bool, change: impl FnOnce(Self) -> Self) -> Self {
        if is_set { change(self) } else { self }
    }
}

impl<T> When for T {}
