//! Translates a scene's joints and motors into the engine's, and engine errors back.

use isostep::{BodyId, JointDef, JointId, World};

use super::builder::Builder;
use super::refusals::{reason, refusal};
use crate::description::{Degrees, Goal, Joint, Motor};
use crate::place::Fault;

pub(crate) fn add(world: &mut World, joint: &Joint) -> Result<(), Fault> {
    let ([a, b], terms) = (joint.bodies.map(BodyId::new), &*joint.terms);
    let def = JointDef::new(joint.kind, a, b)
        .id(JointId::new(joint.id))
        .maybe(joint.anchors[0], JointDef::anchor_a)
        .maybe(joint.anchors[1], JointDef::anchor_b)
        .maybe(terms.axis, JointDef::axis)
        .maybe(terms.limits, |def, [low, high]| def.limits(low, high))
        .maybe(terms.swing_limit, JointDef::swing_limit)
        .maybe(terms.length, JointDef::length)
        .compliance(terms.compliance)
        .damping(terms.damping)
        .angular_compliance(terms.angular_compliance)
        .angular_damping(terms.angular_damping)
        .maybe(terms.motor.map(motor_def), JointDef::motor)
        .maybe(terms.break_force, JointDef::break_force)
        .maybe(terms.break_torque, JointDef::break_torque)
        .collide(terms.collide);
    world.add_joint(def).map(drop).map_err(|error| {
        match (motor_refusal(&error, terms.motor), error.field()) {
            (Some(fault), _) => fault.within("motor"),
            (None, Some(field)) => at_key(&error, field, terms.degrees),
            (None, None) => refusal(&error),
        }
    })
}

/// A fault is placed within the motor's table.
pub(crate) fn motor_fault(error: &isostep::Error, motor: Option<Motor>) -> Fault {
    motor_refusal(error, motor).unwrap_or_else(|| reason(error))
}

pub(crate) fn motor_def(motor: Motor) -> isostep::Motor {
    let def = match motor.goal {
        Goal::Speed(speed) => isostep::Motor::velocity(speed, motor.max_force),
        Goal::Target(target) => isostep::Motor::position(target, motor.max_force),
    };
    def.maybe(motor.max_speed, isostep::Motor::max_speed)
        .compliance(motor.compliance)
        .damping(motor.damping)
}

/// The fault within the motor's table, if that is where it lies.
fn motor_refusal(error: &isostep::Error, motor: Option<Motor>) -> Option<Fault> {
    let key = match error.field()? {
        key @ ("speed" | "target" | "max_force" | "max_speed") => key,
        field => field.strip_prefix("motor_")?,
    };
    let mut fault = at_key(error, key, motor?.degrees);
    fault.cause = fault.cause.replace("motor_compliance", "compliance");
    Some(fault)
}

/// Places a refusal at `key`, or at its twin in degrees if that was the one written.
fn at_key(error: &isostep::Error, key: &str, degrees: Degrees) -> Fault {
    let fault = reason(error);
    match degrees.keys().find(|twin| twin.strip_suffix("_degrees") == Some(key)) {
        Some(twin) if fault.cause.contains(|c: char| c.is_ascii_digit()) => {
            Fault::new(fault.cause + " (in radians)").within(twin)
        }
        twin => fault.within(twin.unwrap_or(key)),
    }
}
