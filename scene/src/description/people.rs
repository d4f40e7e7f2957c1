//! The plain data of characters and crowd agents, and of the door that a crowd presses through.

use super::{Sieve, UNNUMBERED};

/// One character as the scene starts.
#[derive(Clone, Debug, PartialEq)]
pub struct Character {
    /// Positive, and unique among the scene's bodies, characters, agents and sets.
    pub id: u64,
    /// Where its feet are.
    pub position: [f64; 3],
    /// Of its capsule.
    pub radius: f64,
    /// From its feet to the top of its head.
    pub height: f64,
    /// The steepest slope that it climbs.
    pub max_slope_degrees: f64,
    /// The highest step that it climbs.
    pub step_height: f64,
    /// The velocity along x and z at which it tries to walk.
    pub walk: [f64; 2],
    pub(crate) snap_distance: Option<f64>,
    pub(crate) skin: Option<f64>,
    pub(crate) mass: Option<f64>,
    pub(crate) strength: Option<f64>,
    pub(crate) sieve: Sieve,
}

impl Character {
    pub(crate) fn new(position: [f64; 3], walk: [f64; 2]) -> Self {
        Self {
            id: UNNUMBERED,
            position,
            radius: 0.3,
            height: 1.8,
            max_slope_degrees: 45.0,
            step_height: 0.3,
            walk,
            snap_distance: None,
            skin: None,
            mass: None,
            strength: None,
            sieve: Sieve::default(),
        }
    }
}

/// One crowd agent as the scene starts.
#[derive(Clone, Debug, PartialEq)]
pub struct Agent {
    /// Positive, and unique among the scene's bodies, characters, agents and sets.
    pub id: u64,
    /// Where its feet are.
    pub position: [f64; 3],
    /// Its radius.
    pub radius: f64,
    /// Its height.
    pub height: f64,
    /// How fast it walks.
    pub speed: f64,
    /// The x and z that it walks to. With none, it stands.
    pub goal: Option<[f64; 2]>,
    /// The waypoints before that.
    pub via: Box<[[f64; 2]]>,
    /// Boxed because few agents have any, and a scene may have millions.
    pub(crate) traits: Option<Box<Traits>>,
}

/// The keys of an agent that are seldom given.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Traits {
    pub step_height: Option<f64>,
    pub mass: Option<f64>,
    pub sieve: Sieve,
}

impl Agent {
    pub(crate) fn new(position: [f64; 3], goal: Option<[f64; 2]>) -> Self {
        let (id, via) = (UNNUMBERED, Box::default());
        Self { id, position, radius: 0.3, height: 1.8, speed: 1.4, goal, via, traits: None }
    }
}

/// The only way through a wall that lies across x. Agents pass it towards higher x.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Door {
    /// The middle of its threshold.
    pub position: [f64; 3],
    /// Along z.
    pub width: f64,
}
