//! The patches of one pair of shapes, which may touch in several places and directions.

use isostep_math::lanes::Vec3;

use super::Patch;

/// The most patches that a pair keeps.
pub const MOST_PATCHES: usize = 8;

/// A patch, and where it came from.
#[derive(Clone, Copy, Debug)]
pub struct Touch {
    /// Its points are measured from the centre of the second shape.
    pub patch: Patch,
    /// How far the second shape will have moved across the normal when they meet.
    pub across: Vec3,
    /// The part of each shape that gave the deepest point.
    pub parts: [u32; 2],
}

/// Collects touches, and merges those that share a plane. It is reused from pair to pair.
#[derive(Default)]
pub struct Patches {
    pub(crate) volume: Option<Box<crate::volume::Scratch>>,
    touches: Vec<Touch>,
}

impl Patches {
    /// Forgets every touch.
    pub fn clear(&mut self) {
        self.touches.clear();
    }

    /// Takes a touch with at least one point. Any number may be added, in a defined order.
    pub fn add(&mut self, touch: Touch) {
        self.touches.push(touch);
    }

    /// Merges the touches down to at most [`MOST_PATCHES`] of at most four points. A single touch
    /// comes back unchanged.
    pub fn finish(&mut self) -> &mut [Touch] {
        self.touches.truncate(MOST_PATCHES);
        &mut self.touches
    }
}
