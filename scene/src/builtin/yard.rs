//! A square of ground with exhibits on it, which a scene repeats to reach its size.

use std::f64::consts::FRAC_1_SQRT_2;
use std::sync::Arc;

use isostep::JointKind;

use crate::description::{
    Action, Body, Character, Command, Contents, JointAction, Kind, Order, ParticleSet, Shape, Terms,
};

/// Half the side of a yard's ground, in metres.
const HALF_YARD: f64 = 25.0;

/// Yards in a row, before the next row starts. It keeps the largest size within a few kilometres.
const YARDS_A_ROW: usize = 100;

/// Turns y to x.
pub(super) const LYING: [f64; 4] = [0.0, 0.0, -FRAC_1_SQRT_2, FRAC_1_SQRT_2];

/// Turns y to z.
pub(super) const ACROSS: [f64; 4] = [FRAC_1_SQRT_2, 0.0, 0.0, FRAC_1_SQRT_2];

pub(super) struct Yard<'a> {
    scene: &'a mut Contents,
    /// Along x and z.
    centre: [f64; 2],
}

impl<'a> Yard<'a> {
    /// Lays the ground of the yard with this index, with its top at zero.
    pub fn new(scene: &'a mut Contents, index: usize) -> Self {
        let centre = [index % YARDS_A_ROW, index / YARDS_A_ROW].map(|i| i as f64 * 2.5 * HALF_YARD);
        let mut yard = Self { scene, centre };
        let ground = Shape::cuboid([HALF_YARD, 1.0, HALF_YARD]);
        yard.add(Body::new(Kind::Static, [0.0, -1.0, 0.0], [ground]));
        yard
    }

    pub fn to_world(&self, [x, y, z]: [f64; 3]) -> [f64; 3] {
        [x + self.centre[0], y, z + self.centre[1]]
    }

    pub fn add(&mut self, body: Body) -> u64 {
        self.scene.add(Body { position: self.to_world(body.position), ..body })
    }

    pub fn add_character(&mut self, feet: [f64; 3], walk: [f64; 2]) {
        self.scene.characters.push(Character::new(self.to_world(feet), walk));
    }

    /// The set must be placed in the world already.
    pub fn add_set(&mut self, set: ParticleSet) {
        self.scene.add_set(set);
    }

    /// A static body with no shape, to hang things from.
    pub fn post(&mut self, position: [f64; 3]) -> u64 {
        self.add(Body::new(Kind::Static, position, []))
    }

    /// Joins two bodies at a point in the second one's frame.
    pub fn join(&mut self, kind: JointKind, bodies: [u64; 2], at: [f64; 3], terms: Terms) -> u64 {
        self.scene.join(kind, bodies, [None, Some(at)], &Arc::new(terms))
    }

    pub fn command(&mut self, frame: u64, body: u64, action: Action) {
        self.scene.commands.push(Command { frame, order: Order::Body(body, action) });
    }

    pub fn command_joint(&mut self, frame: u64, joint: u64, action: JointAction) {
        self.scene.commands.push(Command { frame, order: Order::Joint(joint, action) });
    }
}

pub(super) fn dynamic(position: [f64; 3], shape: Shape) -> Body {
    Body::new(Kind::Dynamic, position, [shape])
}
