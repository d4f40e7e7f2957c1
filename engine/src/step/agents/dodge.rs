//! Stepping out of the way of a character, who does not see agents.

use isostep_kernels::convert::float;
use isostep_kernels::crowd::level::Wall;
use isostep_kernels::crowd::{Flat, Profile, Pulse};
use isostep_math::Float32;

/// An agent notices a character within this gap, in metres.
pub(super) const NOTICE: Float32 = float(0.5);
/// Scales the sidestep.
const URGENCY: Float32 = float(2.0);
/// The sine of the angle to the right within which a character counts as dead ahead.
const KEEP_RIGHT: Float32 = float(0.1);

/// The new velocity of an agent that would close on a character, whose near side is `wall`, at
/// `closing`.
pub(super) fn dodge(
    velocity: Flat,
    (wall, closing): (&Wall, Flat),
    profile: &Profile,
    pulse: &Pulse,
) -> Flat {
    let (way, pace) = (closing.unit(), profile.pace());
    let ahead = way.dot(wall.normal).max(Float32::ZERO);
    let near = (Float32::ONE - wall.gap / NOTICE).max(Float32::ZERO).min(Float32::ONE);
    let speed = closing.length().min(pace) * ahead * near * URGENCY * pulse.response;
    let side = if way.right().dot(wall.normal) < KEEP_RIGHT { way.right() } else { -way.right() };
    (velocity + side * speed).capped(velocity.length().max(pace))
}
