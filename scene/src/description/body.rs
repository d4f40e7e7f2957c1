//! The plain data of a body.

use std::sync::Arc;

use super::{IDENTITY, Shape, UNNUMBERED};

/// What moves a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Nothing.
    Static,
    /// Only its own velocity.
    Kinematic,
    /// Gravity, forces and contacts.
    Dynamic,
}

/// One body as the scene starts.
#[derive(Clone, Debug, PartialEq)]
pub struct Body {
    /// Positive, and unique in the scene.
    pub id: u64,
    /// What moves it.
    pub kind: Kind,
    /// Where its origin is.
    pub position: [f64; 3],
    /// A quaternion as `[x, y, z, w]`, not necessarily of unit length.
    pub rotation: [f64; 4],
    /// The velocity of its centre of mass.
    pub velocity: [f64; 3],
    /// In radians a second.
    pub angular_velocity: [f64; 3],
    /// Whether it is kept from turning about x, y and z.
    pub lock_rotation: [bool; 3],
    /// The velocity along x and z that it is given before each step.
    pub steer: Option<[f64; 2]>,
    /// Its shapes. Bodies that are alike may share one list.
    pub shapes: Arc<[Shape]>,
    pub(crate) ccd: bool,
    pub(crate) lock_translation: [bool; 3],
    pub(crate) linear_damping: f64,
    pub(crate) angular_damping: f64,
    pub(crate) gravity_scale: f64,
    pub(crate) gyroscopic: Option<bool>,
    /// Boxed because few bodies have one.
    pub(crate) mass: Option<Box<Mass>>,
}

impl Body {
    pub(crate) fn new(kind: Kind, position: [f64; 3], shapes: impl Into<Arc<[Shape]>>) -> Self {
        Self {
            id: UNNUMBERED,
            kind,
            position,
            rotation: IDENTITY,
            velocity: [0.0; 3],
            angular_velocity: [0.0; 3],
            lock_rotation: [false; 3],
            steer: None,
            shapes: shapes.into(),
            ccd: false,
            lock_translation: [false; 3],
            linear_damping: 0.0,
            angular_damping: 0.0,
            gravity_scale: 1.0,
            gyroscopic: None,
            mass: None,
        }
    }
}

/// Replacements for the mass properties that a body's shapes would give.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Mass {
    pub mass: Option<f64>,
    pub center: Option<[f64; 3]>,
    pub inertia: Option<[f64; 3]>,
    pub inertia_rotation: Option<[f64; 4]>,
}
