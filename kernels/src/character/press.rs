//! The dynamic bodies that a character is about to walk into.

use isostep_math::lanes::Vec3;
use isostep_math::{Float32, Position};

use super::scout::Scout;
use super::slide::allowed_on_foot;
use super::{Firmness, Gait, Level, ONE, Scratch, ZERO, flat, unit};
use crate::convert::float;

/// A surface whose normal points down more than this lies on the character's head.
const OVERHEAD: Float32 = float(-0.9);

/// A character's push on a dynamic shape.
#[derive(Clone, Copy, Debug)]
pub struct Press {
    /// The level's number for the shape.
    pub shape: u32,
    /// Where they meet, from the capsule's centre.
    pub point: Vec3,
    /// The horizontal unit vector into the shape.
    pub direction: Vec3,
    /// How far along it the shape must go to be out of the way.
    pub distance: Float32,
}

/// Calls `found` for each piece of a dynamic body that stands in the way of walking by `across`, in
/// the order of their ids, unless something else stops the character first.
pub fn presses(
    (gait, level, scratch): (&Gait, &dyn Level, &mut Scratch),
    centre: Position,
    across: Vec3,
    mut found: impl FnMut(Press),
) {
    let mut scout = Scout::new((gait, level, scratch), centre, across, Vec3::zero());
    let (start, capsule) = (Vec3::zero(), &gait.capsule);
    let fixed = scout.look(start).touching.only(|contact| {
        contact.source.firmness != Firmness::Loose || gait.is_walkable(contact.normal)
    });
    let motion = allowed_on_foot(gait, across, &fixed, true);
    let clear = scout.sweep_with(capsule, start, motion, Firmness::Driven);
    for piece in scout.scratch.pieces.iter().filter(|it| it.source.firmness == Firmness::Loose) {
        let landing = piece.landing(level, capsule, start, motion);
        let Some(share) = landing.filter(|&share| share < clear) else { continue };
        let contact = piece.contact(level, capsule, motion * share);
        if !gait.is_walkable(contact.normal)
            && contact.normal.y > OVERHEAD
            && let Some(direction) = unit(-flat(contact.normal))
            && direction.dot(motion) > ZERO
        {
            let distance = direction.dot(motion) * (clear - share);
            found(Press { shape: piece.source.shape, point: contact.point, direction, distance });
        }
    }
}

/// The share of a motion that the capsule can make without meeting anything.
pub fn clearance(
    (gait, level, scratch): (&Gait, &dyn Level, &mut Scratch),
    centre: Position,
    motion: Vec3,
) -> Float32 {
    if motion == Vec3::zero() {
        return ONE;
    }
    Scout::new((gait, level, scratch), centre, motion, Vec3::zero()).sweep(Vec3::zero(), motion)
}
