//! Joints and their motors.

use std::mem::MaybeUninit;

use isostep::{BodyId, JointDef, JointId, JointKind, Motor};

use crate::status::{IsostepStatus, Outcome, fill, given, no_such, offer};
use crate::values::{IsostepBodyId, IsostepVec3, When};
use crate::world::{IsostepWorld, change, read};

/// The id of a joint. Zero names nothing.
pub type IsostepJointId = u64;

/// The anchors stay together.
pub const ISOSTEP_JOINT_BALL: u32 = 0;
/// The anchors keep their distance.
pub const ISOSTEP_JOINT_DISTANCE: u32 = 1;
/// The bodies turn about the axis.
pub const ISOSTEP_JOINT_HINGE: u32 = 2;
/// The bodies slide along the axis.
pub const ISOSTEP_JOINT_SLIDER: u32 = 3;
/// The bodies move as one.
pub const ISOSTEP_JOINT_FIXED: u32 = 4;

/// No motor.
pub const ISOSTEP_MOTOR_NONE: u32 = 0;
/// It holds a speed.
pub const ISOSTEP_MOTOR_VELOCITY: u32 = 1;
/// It goes to a position.
pub const ISOSTEP_MOTOR_POSITION: u32 = 2;

/// What drives a joint's coordinate. Start from `isostep_motor`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct IsostepMotor {
    /// A speed or a position.
    pub target: f64,
    pub max_force: f64,
    /// For a position motor. Zero is no limit.
    pub max_speed: f64,
    /// Makes a position motor a spring.
    pub compliance: f64,
    pub damping: f64,
    /// One of `ISOSTEP_MOTOR_*`.
    pub kind: u32,
}

/// Describes a joint. Start from `isostep_joint_def_default`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct IsostepJointDef {
    /// Zero takes the next of the world's counter.
    pub id: IsostepJointId,
    pub a: IsostepBodyId,
    pub b: IsostepBodyId,
    /// In `a`'s frame, if `has_anchor_a`. One that is left out is put where the other is, and with
    /// neither they are at `b`'s origin. Those of a distance joint are then at their bodies'
    /// origins.
    pub anchor_a: IsostepVec3,
    /// In `b`'s frame, if `has_anchor_b`.
    pub anchor_b: IsostepVec3,
    /// In `a`'s frame.
    pub axis: IsostepVec3,
    /// The range of the coordinate, if `has_limits`.
    pub low: f64,
    pub high: f64,
    /// For a ball, if `has_swing_limit`.
    pub swing_limit: f64,
    /// For a distance joint, if `has_length`. Otherwise it keeps the one that it starts with.
    pub length: f64,
    /// In m/N. Zero is rigid.
    pub compliance: f64,
    pub damping: f64,
    pub angular_compliance: f64,
    pub angular_damping: f64,
    /// Zero never breaks.
    pub break_force: f64,
    /// Likewise.
    pub break_torque: f64,
    pub motor: IsostepMotor,
    /// One of `ISOSTEP_JOINT_*`.
    pub kind: u32,
    pub has_anchor_a: bool,
    pub has_anchor_b: bool,
    pub has_limits: bool,
    pub has_swing_limit: bool,
    pub has_length: bool,
    /// Whether its two bodies still collide.
    pub collide: bool,
}

/// A joint as it is now.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct IsostepJoint {
    pub a: IsostepBodyId,
    pub b: IsostepBodyId,
    /// A hinge's angle, a ball's twist, a slider's travel, or a distance less its length.
    pub coordinate: f64,
    /// What it last put on `b`, in world axes.
    pub force: IsostepVec3,
    pub torque: IsostepVec3,
}

impl IsostepMotor {
    fn get(&self) -> Outcome<Option<Motor>> {
        let motor = match self.kind {
            ISOSTEP_MOTOR_NONE => return Ok(None),
            ISOSTEP_MOTOR_VELOCITY => Motor::velocity(self.target, self.max_force),
            ISOSTEP_MOTOR_POSITION => Motor::position(self.target, self.max_force),
            kind => return Err(no_such("motor", kind, "ISOSTEP_MOTOR_")),
        };
        Ok(Some(
            motor
                .when(self.max_speed != 0.0, |def| def.max_speed(self.max_speed))
                .when(self.compliance != 0.0, |def| def.compliance(self.compliance))
                .when(self.damping != 0.0, |def| def.damping(self.damping)),
        ))
    }
}

impl IsostepJointDef {
    fn get(&self) -> Outcome<JointDef> {
        let kind = match self.kind {
            ISOSTEP_JOINT_BALL => JointKind::Ball,
            ISOSTEP_JOINT_DISTANCE => JointKind::Distance,
            ISOSTEP_JOINT_HINGE => JointKind::Hinge,
            ISOSTEP_JOINT_SLIDER => JointKind::Slider,
            ISOSTEP_JOINT_FIXED => JointKind::Fixed,
            kind => return Err(no_such("kind", kind, "ISOSTEP_JOINT_")),
        };
        let def = JointDef::new(kind, BodyId::new(self.a), BodyId::new(self.b))
            .when(self.id != 0, |def| def.id(JointId::new(self.id)))
            .when(self.has_anchor_a, |def| def.anchor_a(self.anchor_a))
            .when(self.has_anchor_b, |def| def.anchor_b(self.anchor_b))
            .when(self.has_swing_limit, |def| def.swing_limit(self.swing_limit))
            .when(self.has_length, |def| def.length(self.length))
            .when(self.has_limits, |def| def.limits(self.low, self.high))
            .when(self.compliance != 0.0, |def| def.compliance(self.compliance))
            .when(self.damping != 0.0, |def| def.damping(self.damping))
            .when(self.angular_compliance != 0.0, |def| {
                def.angular_compliance(self.angular_compliance)
            })
            .when(self.angular_damping != 0.0, |def| def.angular_damping(self.angular_damping))
            .when(self.break_force != 0.0, |def| def.break_force(self.break_force))
            .when(self.break_torque != 0.0, |def| def.break_torque(self.break_torque))
            .axis(self.axis)
            .collide(self.collide);
        Ok(self.motor.get()?.into_iter().fold(def, JointDef::motor))
    }
}

/// A motor of one of `ISOSTEP_MOTOR_*`.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_motor(kind: u32, target: f64, max_force: f64) -> IsostepMotor {
    IsostepMotor { target, max_force, max_speed: 0.0, compliance: 0.0, damping: 0.0, kind }
}

/// A rigid joint of one of `ISOSTEP_JOINT_*`, with no limits.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_joint_def_default(
    kind: u32,
    a: IsostepBodyId,
    b: IsostepBodyId,
) -> IsostepJointDef {
    IsostepJointDef {
        id: 0,
        a,
        b,
        anchor_a: IsostepVec3::default(),
        anchor_b: IsostepVec3::default(),
        axis: [0.0, 1.0, 0.0].into(),
        low: 0.0,
        high: 0.0,
        swing_limit: 0.0,
        length: 0.0,
        compliance: 0.0,
        damping: 0.0,
        angular_compliance: 0.0,
        angular_damping: 0.0,
        break_force: 0.0,
        break_torque: 0.0,
        motor: isostep_motor(ISOSTEP_MOTOR_NONE, 0.0, 0.0),
        kind,
        has_anchor_a: false,
        has_anchor_b: false,
        has_limits: false,
        has_swing_limit: false,
        has_length: false,
        collide: false,
    }
}

/// Joins two bodies. The pose in which they lie is its starting pose.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_joint_add(
    world: Option<&mut IsostepWorld>,
    def: Option<&IsostepJointDef>,
    id: Option<&mut MaybeUninit<IsostepJointId>>,
) -> IsostepStatus {
    change(world, |world| offer(id, world.add_joint(given("def", def)?.get()?)?.get()))
}

/// Gives a joint new settings. It keeps its starting pose.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_joint_set(
    world: Option<&mut IsostepWorld>,
    joint: IsostepJointId,
    def: Option<&IsostepJointDef>,
) -> IsostepStatus {
    change(world, |world| Ok(world.set_joint(JointId::new(joint), given("def", def)?.get()?)?))
}

/// Replaces a joint's motor.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_joint_set_motor(
    world: Option<&mut IsostepWorld>,
    joint: IsostepJointId,
    motor: IsostepMotor,
) -> IsostepStatus {
    change(world, |world| Ok(world.set_motor(JointId::new(joint), motor.get()?)?))
}

/// Removes a joint.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_joint_remove(
    world: Option<&mut IsostepWorld>,
    joint: IsostepJointId,
) -> IsostepStatus {
    change(world, |world| Ok(world.remove_joint(JointId::new(joint))?))
}

/// Reads a joint.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_joint_get(
    world: Option<&IsostepWorld>,
    joint: IsostepJointId,
    state: Option<&mut MaybeUninit<IsostepJoint>>,
) -> IsostepStatus {
    read(world, |world| {
        let joint = world.joint(JointId::new(joint))?;
        let ([a, b], coordinate) = (joint.bodies().map(BodyId::get), joint.coordinate().to_f64());
        let [force, torque] = [joint.force().to_f64(), joint.torque().to_f64()].map(Into::into);
        fill("state", state, || Ok(IsostepJoint { a, b, coordinate, force, torque }))
    })
}
