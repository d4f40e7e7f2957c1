//! Describing a joint, and the checked form in which the description is kept.
#![allow(clippy::disallowed_types, reason = "the ranges are compared with the caller's numbers")]

use std::f64::consts::PI;

use isostep_kernels::convert::{canonical, direction_vector, float, offset_vector, rotation_quat};
use isostep_kernels::solver::joint::{JointSpec, Mechanism, UNLIMITED};
use isostep_math::lanes::{Float32x4, Quat, Vec3};
use isostep_math::{Float32, Number, Offset, Pose, Rotation, Vector};

use super::{Bodies, Motor};
use crate::codec::{record, variants};
use crate::hash::Digest;
use crate::{BodyId, Error, JointId, input};

/// The greatest force, torque or damping.
pub(super) const LOAD_LIMIT: f64 = 1e18;
/// The greatest limit or target, in metres or radians.
pub(super) const COORDINATE_LIMIT: f64 = 1e5;
/// Pi as an `f32` is a little more than pi.
const HALF_TURN: f64 = PI + 1e-6;

/// Twist has no meaning at half a turn of swing, and changes wildly near it.
const WIDEST_SWING: f64 = 2.75;

/// How a joint lets its bodies move against each other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum JointKind {
    /// The anchors keep their distance: a rod, a spring or a rope.
    Distance,
    /// The anchors stay together, and the bodies turn freely.
    #[default]
    Ball,
    /// The anchors stay together, and the bodies turn about the axis.
    Hinge,
    /// The bodies do not turn, and `b`'s anchor travels along the axis through `a`'s.
    Slider,
    /// The bodies move as one.
    Fixed,
}

variants!(JointKind { 0 => Ball, 1 => Distance, 2 => Hinge, 3 => Slider, 4 => Fixed });

/// A joint to be added. The pose in which its bodies lie then is its starting pose.
///
/// ```
/// # use isostep::{BodyDef, JointDef, Rules, ShapeDef, World};
/// # let mut world = World::new(Rules::default())?;
/// let post = world.add_body(BodyDef::fixed())?;
/// let door = world.add_body(BodyDef::dynamic().at([0.5, 0.0, 0.0]))?;
/// world.add_shape(door, ShapeDef::cuboid([0.5, 1.0, 0.02]))?;
/// world.add_joint(JointDef::hinge(post, door).anchor_a([0, 0, 0]).axis([0, 1, 0]).limits(0, 2))?;
/// # Ok::<(), isostep::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct JointDef {
    pub(crate) id: Option<JointId>,
    pub(crate) kind: JointKind,
    pub(crate) bodies: [BodyId; 2],
    anchors: [Option<Vector>; 2],
    axis: Vector,
    limits: Option<[Number; 2]>,
    swing_limit: Option<Number>,
    length: Option<Number>,
    /// Compliance and damping, then the angular ones.
    yielding: [Number; 4],
    pub(crate) motor: Option<Motor>,
    breaks: [Option<Number>; 2],
    collide: bool,
}

record!(JointDef {
    kind,
    bodies,
    anchors,
    axis,
    limits,
    swing_limit,
    length,
    yielding,
    motor,
    breaks,
    collide,
    id,
});

impl JointDef {
    /// A rigid joint between two bodies, with no limits.
    pub fn new(kind: JointKind, a: BodyId, b: BodyId) -> Self {
        Self {
            id: None,
            kind,
            bodies: [a, b],
            anchors: [None; 2],
            axis: [0, 1, 0].into(),
            limits: None,
            swing_limit: None,
            length: None,
            yielding: [Number::new(0.0); 4],
            motor: None,
            breaks: [None; 2],
            collide: false,
        }
    }

    /// See [`JointKind::Distance`].
    pub fn distance(a: BodyId, b: BodyId) -> Self {
        Self::new(JointKind::Distance, a, b)
    }

    /// See [`JointKind::Ball`].
    pub fn ball(a: BodyId, b: BodyId) -> Self {
        Self::new(JointKind::Ball, a, b)
    }

    /// See [`JointKind::Hinge`].
    pub fn hinge(a: BodyId, b: BodyId) -> Self {
        Self::new(JointKind::Hinge, a, b)
    }

    /// See [`JointKind::Slider`].
    pub fn slider(a: BodyId, b: BodyId) -> Self {
        Self::new(JointKind::Slider, a, b)
    }

    /// See [`JointKind::Fixed`].
    pub fn fixed(a: BodyId, b: BodyId) -> Self {
        Self::new(JointKind::Fixed, a, b)
    }

    /// From 1 to 2^63 − 1. The default is one more than the largest joint id so far.
    pub fn id(self, id: JointId) -> Self {
        Self { id: Some(id), ..self }
    }

    /// The anchor in `a`'s frame. An anchor that is left out is put where the other one is, and if
    /// both are, they are at `b`'s origin. For a distance joint, each defaults to its body's origin.
    pub fn anchor_a(self, anchor: impl Into<Vector>) -> Self {
        Self { anchors: [Some(anchor.into()), self.anchors[1]], ..self }
    }

    /// The anchor in `b`'s frame. See [`anchor_a`](Self::anchor_a).
    pub fn anchor_b(self, anchor: impl Into<Vector>) -> Self {
        Self { anchors: [self.anchors[0], Some(anchor.into())], ..self }
    }

    /// In `a`'s frame, and normalised: what a hinge turns about, a slider travels along, or a ball
    /// twists about and swings from. Default `[0, 1, 0]`.
    pub fn axis(self, axis: impl Into<Vector>) -> Self {
        Self { axis: axis.into(), ..self }
    }

    /// The range of the [`coordinate`](crate::Joint::coordinate), which is zero in the starting
    /// pose. It lies within ±100,000, or within ±π for a ball. A rope of length `l` is a distance
    /// joint with limits `(-l, 0)`.
    pub fn limits(self, low: impl Into<Number>, high: impl Into<Number>) -> Self {
        Self { limits: Some([low.into(), high.into()]), ..self }
    }

    /// How far a ball's axis may swing, up to 2.75 rad. With limits or a motor that is the default,
    /// because twist has no meaning near half a turn of swing.
    pub fn swing_limit(self, radians: impl Into<Number>) -> Self {
        Self { swing_limit: Some(radians.into()), ..self }
    }

    /// The length of a distance joint, up to 100,000 m. The default is the starting one.
    pub fn length(self, length: impl Into<Number>) -> Self {
        Self { length: Some(length.into()), ..self }
    }

    /// How far it gives under a force, in m/N: the inverse of stiffness. Default 0, which is rigid.
    pub fn compliance(mut self, compliance: impl Into<Number>) -> Self {
        self.yielding[0] = compliance.into();
        self
    }

    /// The damping of what [`compliance`](Self::compliance) lets give, in N s/m. Default 0.
    pub fn damping(mut self, damping: impl Into<Number>) -> Self {
        self.yielding[1] = damping.into();
        self
    }

    /// How far it gives under a torque, in rad/(N m). Default 0, which is rigid.
    pub fn angular_compliance(mut self, compliance: impl Into<Number>) -> Self {
        self.yielding[2] = compliance.into();
        self
    }

    /// The damping of what [`angular_compliance`](Self::angular_compliance) lets give, in
    /// N m s/rad. Default 0.
    pub fn angular_damping(mut self, damping: impl Into<Number>) -> Self {
        self.yielding[3] = damping.into();
        self
    }

    /// Drives the coordinate. A fixed joint has none.
    pub fn motor(self, motor: Motor) -> Self {
        Self { motor: Some(motor), ..self }
    }

    /// It breaks at the end of a step in which its force passes this, up to 1e18 N.
    pub fn break_force(self, force: impl Into<Number>) -> Self {
        Self { breaks: [Some(force.into()), self.breaks[1]], ..self }
    }

    /// It breaks at the end of a step in which its torque passes this, up to 1e18 N m.
    pub fn break_torque(self, torque: impl Into<Number>) -> Self {
        Self { breaks: [self.breaks[0], Some(torque.into())], ..self }
    }

    /// Whether its two bodies still collide with each other. Default false.
    pub fn collide(self, collide: bool) -> Self {
        Self { collide, ..self }
    }

    /// Checks every value. The starting pose is `earlier`, or else the bodies' present one.
    pub(crate) fn check(
        &self,
        bodies: &Bodies,
        earlier: Option<Start>,
    ) -> Result<(JointSpec, Terms), Error> {
        let slots = [bodies.slot(self.bodies[0])?, bodies.slot(self.bodies[1])?];
        if slots[0] == slots[1] {
            return Err(Error::invalid("b", "a joint needs two different bodies"));
        }
        let (origins, zero) = (slots.map(|slot| bodies.origin(slot)), Float32::ZERO);
        let anchors = self.check_anchors(origins)?;
        let between =
            offset_vector(origins[1].to_world(anchors[1]) - origins[0].to_world(anchors[0]));
        // The bodies of a joint that exists may have been moved any distance apart.
        if earlier.is_none() || (self.kind, self.length) == (JointKind::Distance, None) {
            let what = "its distance from anchor_a, in m,";
            input::derived("anchor_b", what, between.length(), 0.0..=1e5)?;
        }
        let axis = input::vector("axis", self.axis, -1e18..=1e18)?;
        let unit = direction_vector(input::direction("axis", axis.to_array().into())?);
        let (frame, turn) = (facing(unit), rotation_quat(origins[0].rotation));
        let start = earlier.unwrap_or_else(|| Start {
            rotation: origins[1].rotation.inverse() * origins[0].rotation,
            travel: canonical(turn.rotate(unit).dot(between)),
        });

        let [compliance, damping, angular_compliance, angular_damping] = self.yielding;
        let linear = check_yielding(("compliance", compliance), ("damping", damping))?;
        let angular = check_yielding(
            ("angular_compliance", angular_compliance),
            ("angular_damping", angular_damping),
        )?;
        let origin = match (self.kind, self.length) {
            (JointKind::Distance, None) => between.length(),
            (JointKind::Distance, Some(length)) => {
                input::scalar("length", length, 0.0..=COORDINATE_LIMIT)?
            }
            (_, Some(_)) => {
                return Err(Error::invalid("length", "applies only to a distance joint"));
            }
            (JointKind::Slider, None) => start.travel,
            (_, None) => zero,
        };
        let [low, high, swing] = self.check_limits()?;
        let [motor, motor_yielding] = self.check_motor(linear[0])?;
        let mut breaks = [Float32::INFINITY; 2];
        for ((field, given), load) in
            ["break_force", "break_torque"].into_iter().zip(self.breaks).zip(&mut breaks)
        {
            if let Some(given) = given {
                *load = input::scalar(field, given, 0.0..=LOAD_LIMIT)?;
            }
        }
        let spec = JointSpec {
            bodies: slots.map(|slot| slot as u32),
            anchors: [0, 1].map(|side| anchors[side] - bodies.records[slots[side]].mass.centre),
            frames: [frame, rotation_quat(start.rotation) * frame]
                .map(|frame| canonical(frame.into())),
            yielding: Float32x4::new([linear[0], linear[1], angular[0], angular[1]]),
            limits: Float32x4::new([low, high, swing, origin]),
            motor,
            motor_yielding,
        };
        let (kind, collide) = (self.kind, self.collide);
        let (limited, coned, driven) =
            (self.limits.is_some(), self.swing_limit.is_some(), self.motor.is_some());
        Ok((spec, Terms { kind, axis, start, breaks, limited, coned, driven, collide }))
    }

    /// In each body's own frame.
    fn check_anchors(&self, origins: [Pose; 2]) -> Result<[Offset; 2], Error> {
        const FIELDS: [&str; 2] = ["anchor_a", "anchor_b"];
        let check =
            |side: usize| self.anchors[side].map(|anchor| input::local(FIELDS[side], anchor));
        let given = [check(0).transpose()?, check(1).transpose()?];
        if self.kind == JointKind::Distance {
            return Ok(given.map(Option::unwrap_or_default));
        }
        let meet = |side: usize, other: Offset| {
            input::anchor_at(FIELDS[side], origins[side], origins[1 - side].to_world(other))
        };
        Ok(match given {
            [Some(a), Some(b)] => [a, b],
            [Some(a), None] => [a, meet(1, a)?],
            [None, b] => [meet(0, b.unwrap_or_default())?, b.unwrap_or_default()],
        })
    }

    /// The coordinate's lower and upper limit, and the swing's.
    fn check_limits(&self) -> Result<[Float32; 3], Error> {
        let swing = match (self.kind, self.swing_limit) {
            (JointKind::Ball, Some(limit)) => {
                input::scalar("swing_limit", limit, 0.0..=WIDEST_SWING)?
            }
            (JointKind::Ball, None) if self.limits.is_some() || self.motor.is_some() => {
                float(WIDEST_SWING as f32)
            }
            (_, None) => UNLIMITED,
            _ => return Err(Error::invalid("swing_limit", "applies only to a ball joint")),
        };
        let [low, high] = match (self.kind, self.limits) {
            (JointKind::Distance, None) => [Float32::ZERO; 2],
            (_, None) => [-UNLIMITED, UNLIMITED],
            (JointKind::Fixed, Some(_)) => {
                return Err(Error::invalid("limits", "a fixed joint has nothing to limit"));
            }
            (kind, Some([low, high])) => {
                let most = if kind == JointKind::Ball { HALF_TURN } else { COORDINATE_LIMIT };
                [
                    input::scalar("limits", low, -most..=most)?,
                    input::scalar("limits", high, -most..=most)?,
                ]
            }
        };
        if low > high {
            return Err(Error::invalid(
                "limits",
                format!("the low one, {low}, is above the high one, {high}"),
            ));
        }
        Ok([low, high, swing])
    }

    fn check_motor(&self, compliance: Float32) -> Result<[Float32x4; 2], Error> {
        let Some(motor) = &self.motor else { return Ok([Float32x4::ZERO; 2]) };
        match self.kind {
            JointKind::Fixed => Err(Error::invalid("motor", "a fixed joint has nothing to drive")),
            JointKind::Distance if self.limits.is_none() && compliance == Float32::ZERO => {
                Err(Error::invalid("motor", "a rigid distance joint needs limits to move between"))
            }
            _ => motor.check(),
        }
    }

    /// The description that [`check`](Self::check) made these from, with nothing left out.
    pub(crate) fn of(id: JointId, spec: &JointSpec, terms: &Terms, bodies: &Bodies) -> Self {
        let ([low, high, swing, origin], slots) =
            (spec.limits.to_array(), spec.bodies.map(|slot| slot as usize));
        let anchor = |side: usize| spec.anchors[side] + bodies.records[slots[side]].mass.centre;
        Self {
            id: Some(id),
            kind: terms.kind,
            bodies: slots.map(|slot| bodies.ids[slot]),
            anchors: [0, 1].map(|side| Some(anchor(side).into())),
            axis: terms.axis.to_array().into(),
            limits: terms.limited.then(|| [low.into(), high.into()]),
            swing_limit: terms.coned.then(|| swing.into()),
            length: (terms.kind == JointKind::Distance).then(|| origin.into()),
            yielding: spec.yielding.to_array().map(Number::from),
            motor: terms.driven.then(|| Motor::of(spec)),
            breaks: terms.breaks.map(|load| load.is_finite().then(|| load.into())),
            collide: terms.collide,
        }
    }
}

/// How a joint's bodies lay when it was added.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Start {
    /// From `a`'s frame to `b`'s.
    pub rotation: Rotation,
    /// The anchors' offset along the axis.
    pub travel: Float32,
}

record!(Start { rotation, travel });

/// The part of a checked joint that the solver does not read.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Terms {
    pub kind: JointKind,
    /// As it was given.
    axis: Vec3,
    pub start: Start,
    /// The force and the torque that break it.
    pub breaks: [Float32; 2],
    /// Whether it was given limits, a swing limit, and a motor.
    limited: bool,
    coned: bool,
    driven: bool,
    pub collide: bool,
}

impl Terms {
    pub fn mechanism(&self) -> Mechanism {
        let free = !(self.limited || self.coned || self.driven);
        match self.kind {
            JointKind::Distance => Mechanism::Distance,
            JointKind::Ball if free => Mechanism::Ball,
            JointKind::Ball => Mechanism::Cone,
            JointKind::Hinge => Mechanism::Hinge,
            JointKind::Slider => Mechanism::Slider,
            JointKind::Fixed => Mechanism::Fixed,
        }
    }

    pub fn digest(&self, spec: &JointSpec) -> u64 {
        let mut digest = Digest::default();
        digest.words([self.limited, self.coned, self.driven, self.collide].map(u32::from));
        digest.words([self.kind as u32]);
        digest
            .floats(self.axis.to_array().into_iter().chain(self.breaks).chain([self.start.travel]));
        digest.plain(self.start.rotation.raw());
        digest.plain(spec.anchors.map(Offset::raw));
        digest.plain([spec.yielding, spec.limits, spec.motor, spec.motor_yielding]);
        digest.finish()
    }
}

pub(crate) fn check_compliance(field: &'static str, compliance: Number) -> Result<Float32, Error> {
    input::zero_or(field, compliance, 1e-20..=1e12)
}

/// A compliance and a damping, each with the name of its field.
pub(crate) fn check_yielding(
    compliance: (&'static str, Number),
    damping: (&'static str, Number),
) -> Result<[Float32; 2], Error> {
    let gives = check_compliance(compliance.0, compliance.1)?;
    let damps = input::scalar(damping.0, damping.1, 0.0..=LOAD_LIMIT)?;
    if gives == Float32::ZERO && damps > Float32::ZERO {
        return Err(Error::invalid(damping.0, format!("has no effect without {}", compliance.0)));
    }
    Ok([gives, damps])
}

/// A rotation that takes z to a unit vector.
fn facing(axis: Vec3) -> Quat {
    let (zero, one) = (Float32::ZERO, Float32::ONE);
    let arc = |to: Vec3| Quat { v: Vec3::new(-to.y, to.x, zero), w: one + to.z }.normalized();
    if axis.z > float(-0.5) {
        return arc(axis);
    }
    arc(-axis) * Quat { v: Vec3::new(one, zero, zero), w: zero }
}
