//! Describing a body, and the checked form in which the description is kept.

use std::ops::BitOr;

use isostep_kernels::body::BodyState;
use isostep_math::lanes::Vec3;
use isostep_math::{
    AngularVelocity, Float32, Number, Offset, Quaternion, Rotation, Vector, Velocity,
};

use super::mass::{MASS_RANGE, MOMENT_RANGE};
use crate::codec::{record, stored_as, variants};
use crate::hash::Digest;
use crate::{BodyId, Error, input};

/// What moves a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum BodyKind {
    /// Nothing: it has no velocity, though the caller may move it.
    Static,
    /// Its velocity alone. It pushes dynamic bodies and nothing pushes it.
    Kinematic,
    /// Gravity, forces, contacts and joints.
    #[default]
    Dynamic,
}

variants!(BodyKind { 0 => Dynamic, 1 => Kinematic, 2 => Static });

/// A set of world axes. Combine them with `|`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Axes(u8);

impl Axes {
    /// No axis.
    pub const NONE: Self = Self(0);
    /// The x axis.
    pub const X: Self = Self(1);
    /// The y axis.
    pub const Y: Self = Self(2);
    /// The z axis.
    pub const Z: Self = Self(4);
    /// All three.
    pub const ALL: Self = Self(7);

    /// Whether it has every one of these axes.
    pub const fn contains(self, axes: Self) -> bool {
        self.0 & axes.0 == axes.0
    }

    /// `inside` for the axes in the set, and the given components for the rest.
    #[inline]
    pub(crate) fn replace<T: Copy>(self, components: [T; 3], inside: T) -> [T; 3] {
        std::array::from_fn(|axis| if self.0 >> axis & 1 == 1 { inside } else { components[axis] })
    }
}

stored_as!(Axes, [bool; 3], |axes| axes.replace([false; 3], true), |[x, y, z]| {
    Ok(Self(u8::from(x) | u8::from(y) << 1 | u8::from(z) << 2))
});

impl BitOr for Axes {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// Overrides for the mass properties that a dynamic body takes from its shapes. Each is optional.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct MassDef {
    mass: Option<Number>,
    center: Option<Vector>,
    inertia: Option<Vector>,
    inertia_rotation: Option<Quaternion>,
}

record!(MassDef { mass, center, inertia, inertia_rotation });

impl MassDef {
    /// From 1e-9 to 1e15 kg. The shapes' inertia is scaled to match.
    pub fn mass(self, mass: impl Into<Number>) -> Self {
        Self { mass: Some(mass.into()), ..self }
    }

    /// The centre of mass in the body's frame. The inertia moves with it unchanged.
    pub fn center(self, center: impl Into<Vector>) -> Self {
        Self { center: Some(center.into()), ..self }
    }

    /// The principal moments about the centre of mass, each from 1e-20 to 1e28 kg m².
    pub fn inertia(self, moments: impl Into<Vector>) -> Self {
        Self { inertia: Some(moments.into()), ..self }
    }

    /// The rotation of the axes of [`inertia`](Self::inertia), which must be given too, in the
    /// body's frame.
    pub fn inertia_rotation(self, rotation: impl Into<Quaternion>) -> Self {
        Self { inertia_rotation: Some(rotation.into()), ..self }
    }

    /// Nothing if no override is set.
    pub(crate) fn check(&self) -> Result<Option<Box<MassOverride>>, Error> {
        let axes = self
            .inertia_rotation
            .map(|axes| input::rotation("inertia_rotation", axes))
            .transpose()?;
        let moments = self
            .inertia
            .map(|moments| input::vector("inertia", moments, MOMENT_RANGE))
            .transpose()?;
        if axes.is_some() && moments.is_none() {
            return Err(Error::invalid("inertia_rotation", "has no effect without inertia"));
        }
        let checked = MassOverride {
            mass: self.mass.map(|mass| input::scalar("mass", mass, MASS_RANGE)).transpose()?,
            centre: self.center.map(|center| input::local("center", center)).transpose()?,
            inertia: moments.map(|moments| (moments, axes.unwrap_or_default())),
        };
        Ok((checked != MassOverride::default()).then(|| Box::new(checked)))
    }
}

/// A checked [`MassDef`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct MassOverride {
    pub mass: Option<Float32>,
    pub centre: Option<Offset>,
    pub inertia: Option<(Vec3, Rotation)>,
}

record!(MassOverride { mass, centre, inertia });

/// Describes a body. Its shapes are added afterwards.
///
/// ```
/// # use isostep::{Axes, BodyDef};
/// let walker = BodyDef::dynamic().at([0.0, 0.9, 0.0]).lock_rotation(Axes::ALL);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct BodyDef {
    pub(crate) id: Option<BodyId>,
    kind: BodyKind,
    position: Vector,
    rotation: Quaternion,
    velocity: Vector,
    angular_velocity: Vector,
    lock_translation: Axes,
    lock_rotation: Axes,
    linear_damping: Number,
    angular_damping: Number,
    gravity_scale: Number,
    gyroscopic: bool,
    ccd: bool,
    mass: MassDef,
    pub(crate) user_data: u64,
}

record!(BodyDef {
    id,
    kind,
    position,
    rotation,
    velocity,
    angular_velocity,
    lock_translation,
    lock_rotation,
    linear_damping,
    angular_damping,
    gravity_scale,
    gyroscopic,
    ccd,
    mass,
    user_data,
});

impl BodyDef {
    /// A body of the given kind, at rest at the origin.
    pub fn new(kind: BodyKind) -> Self {
        Self {
            id: None,
            kind,
            position: Vector::ZERO,
            rotation: Quaternion::IDENTITY,
            velocity: Vector::ZERO,
            angular_velocity: Vector::ZERO,
            lock_translation: Axes::NONE,
            lock_rotation: Axes::NONE,
            linear_damping: Number::new(0.0),
            angular_damping: Number::new(0.0),
            gravity_scale: Number::new(1.0),
            gyroscopic: true,
            ccd: false,
            mass: MassDef::default(),
            user_data: 0,
        }
    }

    /// A dynamic body. Until it has mass it moves as 1 kg that torque does not turn.
    pub fn dynamic() -> Self {
        Self::new(BodyKind::Dynamic)
    }

    /// A kinematic body.
    pub fn kinematic() -> Self {
        Self::new(BodyKind::Kinematic)
    }

    /// A static body.
    pub fn fixed() -> Self {
        Self::new(BodyKind::Static)
    }

    /// An id from 1 to 2^63 - 1. By default the body gets one more than the largest given so far.
    pub fn id(self, id: BodyId) -> Self {
        Self { id: Some(id), ..self }
    }

    /// The body's origin, within ±8e9 m.
    pub fn at(self, position: impl Into<Vector>) -> Self {
        Self { position: position.into(), ..self }
    }

    /// As `[x, y, z, w]`, which is normalised.
    pub fn rotation(self, rotation: impl Into<Quaternion>) -> Self {
        Self { rotation: rotation.into(), ..self }
    }

    /// Of the centre of mass, each component within ±2,047 m/s.
    pub fn velocity(self, velocity: impl Into<Vector>) -> Self {
        Self { velocity: velocity.into(), ..self }
    }

    /// In world axes, each component within ±2,047 rad/s.
    pub fn angular_velocity(self, angular_velocity: impl Into<Vector>) -> Self {
        Self { angular_velocity: angular_velocity.into(), ..self }
    }

    /// World axes along which the body's velocity is always zero, whatever is set or applied.
    pub fn lock_translation(self, axes: Axes) -> Self {
        Self { lock_translation: axes, ..self }
    }

    /// World axes about which its angular velocity is always zero, whatever is set or applied.
    pub fn lock_rotation(self, axes: Axes) -> Self {
        Self { lock_rotation: axes, ..self }
    }

    /// A dynamic body's velocity decays as `exp(-damping × t)`. Up to 1e6 a second; default 0.
    pub fn linear_damping(self, damping: impl Into<Number>) -> Self {
        Self { linear_damping: damping.into(), ..self }
    }

    /// As [`linear_damping`](Self::linear_damping), for the angular velocity.
    pub fn angular_damping(self, damping: impl Into<Number>) -> Self {
        Self { angular_damping: damping.into(), ..self }
    }

    /// Multiplies gravity for this body, within ±1,000. Default 1.
    pub fn gravity_scale(self, scale: impl Into<Number>) -> Self {
        Self { gravity_scale: scale.into(), ..self }
    }

    /// Whether a free body keeps its angular momentum, and so tumbles, rather than its angular
    /// velocity. It has no effect while any rotation is locked. Default true.
    pub fn gyroscopic(self, gyroscopic: bool) -> Self {
        Self { gyroscopic, ..self }
    }

    /// Keeps it from passing through kinematic and dynamic bodies, and them through it, even if one
    /// is struck in mid-frame. Static bodies stop every body without this. Default false.
    pub fn ccd(self, ccd: bool) -> Self {
        Self { ccd, ..self }
    }

    /// Overrides for its mass properties.
    pub fn mass(self, mass: MassDef) -> Self {
        Self { mass, ..self }
    }

    /// A number for the host's own use, such as an entity. Snapshots and checkpoints keep it, but it
    /// is no part of the hash or of a [`Diff`](crate::Diff), so peers may each have their own.
    /// Default 0.
    pub fn user_data(self, user_data: u64) -> Self {
        Self { user_data, ..self }
    }

    /// The state's position is the body's origin.
    pub(crate) fn check(&self) -> Result<(Properties, BodyState), Error> {
        let properties = Properties {
            kind: self.kind,
            lock_translation: self.lock_translation,
            lock_rotation: self.lock_rotation,
            gyroscopic: self.gyroscopic,
            ccd: self.ccd,
            damping: check_damping(self.linear_damping, self.angular_damping)?,
            gravity_scale: check_gravity_scale(self.gravity_scale)?,
            mass: self.mass.check()?,
        };
        let state = BodyState {
            position: input::position("position", self.position)?,
            rotation: input::rotation("rotation", self.rotation)?,
            velocity: properties.check_velocity(self.velocity)?,
            angular_velocity: properties.check_angular_velocity(self.angular_velocity)?,
        };
        Ok((properties, state))
    }
}

pub(crate) fn check_damping(linear: Number, angular: Number) -> Result<[Float32; 2], Error> {
    let check = |field: &'static str, damping: Number| input::scalar(field, damping, 0.0..=1e6);
    Ok([check("linear_damping", linear)?, check("angular_damping", angular)?])
}

pub(crate) fn check_gravity_scale(scale: Number) -> Result<Float32, Error> {
    input::scalar("gravity_scale", scale, -1000.0..=1000.0)
}

/// What a [`BodyDef`] says, other than the pose and velocities.
#[derive(Clone, Debug, Default)]
pub(crate) struct Properties {
    pub kind: BodyKind,
    pub lock_translation: Axes,
    pub lock_rotation: Axes,
    pub gyroscopic: bool,
    pub ccd: bool,
    /// Linear, then angular.
    pub damping: [Float32; 2],
    pub gravity_scale: Float32,
    pub mass: Option<Box<MassOverride>>,
}

record!(Properties {
    kind,
    gyroscopic,
    gravity_scale,
    lock_rotation,
    lock_translation,
    damping,
    ccd,
    mass,
});

impl Properties {
    /// Refuses what no [`BodyDef`] could have given.
    pub fn check(&self) -> Result<(), Error> {
        check_damping(self.damping[0].into(), self.damping[1].into())?;
        check_gravity_scale(self.gravity_scale.into())?;
        let MassOverride { mass, centre, inertia } =
            self.mass.as_deref().copied().unwrap_or_default();
        let def = MassDef {
            mass: mass.map(Number::from),
            center: centre.map(Vector::from),
            inertia: inertia.map(|(moments, _)| moments.to_array().into()),
            inertia_rotation: None,
        };
        def.check().map(drop)
    }

    #[inline]
    pub fn check_velocity(&self, velocity: Vector) -> Result<Velocity, Error> {
        self.check_rate("velocity", velocity, self.lock_translation).map(Velocity::from_raw)
    }

    #[inline]
    pub fn check_angular_velocity(&self, velocity: Vector) -> Result<AngularVelocity, Error> {
        self.check_rate("angular_velocity", velocity, self.lock_rotation)
            .map(AngularVelocity::from_raw)
    }

    #[inline]
    fn check_rate(
        &self,
        field: &'static str,
        rate: Vector,
        locks: Axes,
    ) -> Result<[i32; 3], Error> {
        let raw = input::rate(field, rate)?;
        if self.kind == BodyKind::Static && raw != [0; 3] {
            return Err(Error::invalid(field, "a static body cannot have one; make it kinematic"));
        }
        Ok(locks.replace(raw, 0))
    }

    pub fn write(&self, digest: &mut Digest) {
        let locks = [self.lock_translation, self.lock_rotation].map(|axes| u32::from(axes.0));
        let flags = u32::from(self.gyroscopic) | u32::from(self.ccd) << 1;
        digest.words([self.kind as u32, locks[0], locks[1], flags]);
        digest.floats([self.damping[0], self.damping[1], self.gravity_scale]);
        if let Some(MassOverride { mass, centre, inertia }) = self.mass.as_deref() {
            let (moments, axes) = inertia.unwrap_or_default();
            digest.floats([mass.unwrap_or_default(), moments.x, moments.y, moments.z]);
            digest.words([u32::from(centre.is_some())]);
            digest.plain(centre.unwrap_or_default());
            digest.plain(axes);
        }
    }
}
