//! The plain data of a timed command.

use super::Motor;

/// Something done when the world has reached `frame`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Command {
    pub frame: u64,
    pub order: Order,
}

/// An id, and what is done to its owner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Order {
    /// Characters, agents and sets of particles take some of these too.
    Body(u64, Action),
    Joint(u64, JointAction),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum JointAction {
    Remove,
    SetMotor(Option<Motor>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Action {
    Remove,
    SetPosition([f64; 3]),
    SetRotation([f64; 4]),
    SetVelocity([f64; 3]),
    SetAngularVelocity([f64; 3]),
    Impulse([f64; 3]),
    AngularImpulse([f64; 3]),
    Force([f64; 3]),
    Torque([f64; 3]),
}
