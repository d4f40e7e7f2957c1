//! The geometry of a walking capsule.
//!
//! A move is cut into legs no longer than the radius. Each leg gathers the convex pieces of the
//! level near it, in floats around its start, so no answer depends on the place in the world. The
//! capsule then alternates between finding the motion that its contacts allow and sweeping along it.
//! Pieces are taken in the order of their ids, so no answer depends on how they were found.

mod contour;
mod footing;
mod gather;
mod piece;
mod press;
mod recover;
mod scout;
mod slide;
mod stride;

pub use gather::{Gatherer, Level, Scratch};
use isostep_math::Float32;
use isostep_math::lanes::Vec3;
pub use press::{Press, clearance, presses};
pub use stride::{Outcome, Wish, carry, stride};

use crate::convert::float;

const ZERO: Float32 = Float32::ZERO;
const ONE: Float32 = Float32::ONE;
const UP: Vec3 = Vec3::new(ZERO, ONE, ZERO);

/// An upright capsule, and the gap that it keeps around itself.
#[derive(Clone, Copy, Debug)]
pub struct Capsule {
    /// Its radius.
    pub radius: Float32,
    /// Half the length of its axis.
    pub half: Float32,
    /// The gap.
    pub skin: Float32,
}

impl Capsule {
    /// The half extents of a box around it and its skin.
    #[inline]
    pub fn extents(&self) -> Vec3 {
        let side = self.radius + self.skin;
        Vec3::new(side, side + self.half, side)
    }
}

/// A character's size, and what it can walk on.
#[derive(Clone, Copy, Debug)]
pub struct Gait {
    /// Its shape.
    pub capsule: Capsule,
    /// The cosine of the steepest slope that it stands on.
    pub slope_cosine: Float32,
    /// The highest step that it climbs.
    pub step: Float32,
    /// The farthest that it is drawn down to keep its footing.
    pub snap: Float32,
}

impl Gait {
    /// Whether a surface with this unit normal can be stood on.
    #[inline]
    pub fn is_walkable(&self, normal: Vec3) -> bool {
        /// Lets a slope of exactly the limit pass, though its corners were rounded.
        const ROUNDING: Float32 = float(2e-5);
        normal.y >= self.slope_cosine - ROUNDING
    }
}

/// Which of two things wins when a character is caught between them: the later.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Firmness {
    /// Another character.
    Character,
    /// A dynamic body.
    Loose,
    /// A body that moves and does not yield.
    Driven,
    /// A body that stays where it is.
    #[default]
    Firm,
}

/// The shape that a piece of the level belongs to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Source {
    /// The level's own number for it.
    pub shape: u32,
    /// How it takes being pressed.
    pub firmness: Firmness,
}

/// What a character stands on.
#[derive(Clone, Copy, Debug)]
pub struct Footing {
    /// The surface's unit normal. On the edge of a step it is the tread's.
    pub normal: Vec3,
    /// A point of that surface, from which steps are measured.
    pub point: Vec3,
    /// Whose surface it is.
    pub source: Source,
}

/// The horizontal part of a vector.
#[inline]
pub fn flat(vector: Vec3) -> Vec3 {
    Vec3::new(vector.x, ZERO, vector.z)
}

/// The unit vector along one that is not lost in rounding.
#[inline]
fn unit(vector: Vec3) -> Option<Vec3> {
    let length = vector.length();
    (length > float(1e-7))
        .then(|| Vec3::new(vector.x / length, vector.y / length, vector.z / length))
}
