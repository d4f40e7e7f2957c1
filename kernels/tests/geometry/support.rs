//! The crossings between the kernels' numbers and binary64.

use glam::{DQuat, DVec3};
use isostep_kernels::shape::{Extents, Kind};
use isostep_math::lanes::{Float32x4, Vec3};
use isostep_math::{Float32, Rotation};

pub use crate::draw::Draw;

pub const KINDS: [Kind; 3] = [Kind::Sphere, Kind::Capsule, Kind::Box];
const RAW_PER_METRE: f64 = 1_048_576.0;

pub fn single(value: f64) -> Float32 {
    Float32::new(value as f32)
}

pub fn to_floats(vector: DVec3) -> Vec3 {
    vector.to_array().map(single).into()
}

pub fn from_floats(vector: impl Into<Vec3>) -> DVec3 {
    vector.into().to_array().map(Float32::to_f64).into()
}

pub fn to_chunk(rotation: DQuat) -> Float32x4 {
    Float32x4::new(rotation.to_array().map(single))
}

pub fn from_chunk(rotation: impl Into<Float32x4>) -> DQuat {
    DQuat::from_array(rotation.into().to_array().map(Float32::to_f64)).normalize()
}

/// A box-shaped core grown by a radius, turned about its centre.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub kind: Kind,
    pub core: DVec3,
    pub radius: f64,
    pub rotation: DQuat,
}

impl Shape {
    pub fn sphere(radius: f64) -> Self {
        Self { kind: Kind::Sphere, core: DVec3::ZERO, radius, rotation: DQuat::IDENTITY }
    }

    pub fn capsule(half: f64, radius: f64) -> Self {
        Self { kind: Kind::Capsule, core: DVec3::Y * half, ..Self::sphere(radius) }
    }

    pub fn cuboid(half: impl Into<DVec3>) -> Self {
        Self { kind: Kind::Box, core: half.into(), ..Self::sphere(0.0) }
    }

    pub fn turned(self, rotation: DQuat) -> Self {
        Self { rotation: rotation * self.rotation, ..self }
    }

    pub fn axes(&self) -> [DVec3; 3] {
        DVec3::AXES.map(|axis| self.rotation * axis)
    }

    pub fn outer_radius(&self) -> f64 {
        self.core.length() + self.radius
    }

    pub fn inner_radius(&self) -> f64 {
        self.core.min_element() + self.radius
    }

    /// How far the core reaches along a unit direction.
    pub fn core_reach(&self, direction: DVec3) -> f64 {
        (self.rotation.inverse() * direction).abs().dot(self.core)
    }

    /// The signed distance from the core to a point that is measured from the centre.
    pub fn core_distance(&self, point: DVec3) -> f64 {
        let beyond = (self.rotation.inverse() * point).abs() - self.core;
        beyond.max(DVec3::ZERO).length() + beyond.max_element().min(0.0)
    }

    pub fn distance(&self, point: DVec3) -> f64 {
        self.core_distance(point) - self.radius
    }

    pub fn extents(&self) -> Extents {
        Extents(to_floats(self.core).with(single(self.radius)))
    }
}

impl Draw {
    /// A rotation that takes axes to axes.
    pub fn quarter_turns(&mut self) -> DQuat {
        DVec3::AXES.into_iter().fold(DQuat::IDENTITY, |turns, axis| {
            turns * DQuat::from_axis_angle(axis, self.below(4) as f64 * std::f64::consts::FRAC_PI_2)
        })
    }

    /// An unturned shape whose half extents and radius lie in the range: either all alike, or each
    /// drawn alone, which gives needles and sheets.
    pub fn shape(&mut self, kind: Kind, low: f64, high: f64) -> Shape {
        let common = self.magnitude(2.0 * low, high);
        let (low, high) = self.pick(&[(low, high), (0.5 * common, common)]);
        let [x, y, z] = [(); 3].map(|()| self.magnitude(low, high));
        match kind {
            Kind::Sphere => Shape::sphere(x),
            Kind::Capsule => Shape::capsule(x, y),
            _ => Shape::cuboid([x, y, z]),
        }
    }
}

/// The nearest raw lengths.
pub fn to_raw(metres: DVec3) -> [i64; 3] {
    metres.to_array().map(|part| (part * RAW_PER_METRE).round() as i64)
}

/// The stored rotation nearest a quaternion, which is not normalised on the way.
pub fn to_stored(rotation: DQuat) -> Rotation {
    Rotation::from_raw(rotation.to_array().map(|part| (part * f64::from(1 << 30)).round() as i32))
}

pub fn from_stored(rotation: Rotation) -> DQuat {
    DQuat::from_array(rotation.to_f64()).normalize()
}
