//! The plain data of a joint and its motor.

use std::sync::Arc;

use isostep::JointKind;

/// One joint as the scene starts.
#[derive(Clone, Debug, PartialEq)]
pub struct Joint {
    /// Positive, and unique among the scene's joints.
    pub id: u64,
    /// How it lets its bodies move.
    pub kind: JointKind,
    /// The ids of its bodies, `a` and `b`.
    pub bodies: [u64; 2],
    /// Each in its own body's frame. The engine places one that is left out.
    pub anchors: [Option<[f64; 3]>; 2],
    /// Joints that are alike may share these.
    pub(crate) terms: Arc<Terms>,
}

impl Joint {
    /// Whether its coordinate is an angle.
    pub(crate) fn turns(kind: JointKind) -> bool {
        matches!(kind, JointKind::Ball | JointKind::Hinge)
    }
}

/// What a joint allows, how it gives, and when it breaks.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Terms {
    pub axis: Option<[f64; 3]>,
    pub limits: Option<[f64; 2]>,
    pub swing_limit: Option<f64>,
    pub length: Option<f64>,
    pub compliance: f64,
    pub damping: f64,
    pub angular_compliance: f64,
    pub angular_damping: f64,
    pub motor: Option<Motor>,
    pub break_force: Option<f64>,
    pub break_torque: Option<f64>,
    pub collide: bool,
    pub degrees: Degrees,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Motor {
    pub goal: Goal,
    pub max_force: f64,
    pub max_speed: Option<f64>,
    pub compliance: f64,
    pub damping: f64,
    pub degrees: Degrees,
}

impl Motor {
    pub fn new(goal: Goal, max_force: f64) -> Self {
        let degrees = Degrees::default();
        Self { goal, max_force, max_speed: None, compliance: 0.0, damping: 0.0, degrees }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Goal {
    Speed(f64),
    Target(f64),
}

/// Which keys of one table were written in degrees, so that an error can name the key as written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Degrees([bool; Self::KEYS.len()]);

impl Degrees {
    const KEYS: [&'static str; 5] = [
        "limits_degrees",
        "swing_limit_degrees",
        "speed_degrees",
        "target_degrees",
        "max_speed_degrees",
    ];

    pub fn among(is_given: impl FnMut(&'static str) -> bool) -> Self {
        Self(Self::KEYS.map(is_given))
    }

    pub fn keys(self) -> impl Iterator<Item = &'static str> {
        Self::KEYS.into_iter().zip(self.0).filter_map(|(key, given)| given.then_some(key))
    }
}
