//! One frame of a character: from its state to the move that it tries, and from how that ended to
//! its next state.

use isostep_kernels::body::POSITION_LIMIT;
use isostep_kernels::character::{Outcome, Wish, flat};
use isostep_kernels::convert::{
    RAW_PER_UNIT, UNIT_PER_RAW, float, offset_vector, rate_chunk, vector_offset,
};
use isostep_math::lanes::Vec3;
use isostep_math::{Float32, Offset, Pose, Position, Velocity};

use super::Walker;
use super::walker::Stand;
use crate::ShapeId;

/// The terms of a frame.
#[derive(Clone, Copy)]
pub(crate) struct Pace {
    pub seconds: Float32,
    pub gravity: Vec3,
    pub max_speed: Float32,
    /// The fastest that it leaves other characters and dynamic bodies.
    pub push_speed: Float32,
}

/// Which of a character's values were held at their limits.
#[derive(Clone, Copy, Default)]
pub(crate) struct Held {
    pub position: bool,
    pub velocity: bool,
}

#[inline]
pub(crate) fn velocity_vector(velocity: Velocity) -> Vec3 {
    rate_chunk(velocity.raw(), UNIT_PER_RAW).into()
}

/// The nearest velocity that can be stored, and whether it was beyond them.
#[inline]
pub(crate) fn stored_velocity(vector: Vec3) -> (Velocity, bool) {
    let held = vector.clamp_to(Vec3::all(float(2047.0)));
    let raw = held.to_array().map(|part| (part * RAW_PER_UNIT).round_to_i32());
    (Velocity::from_raw(raw), held != vector)
}

/// A vector no longer than `limit`, and whether it was.
#[inline]
fn capped(vector: Vec3, limit: Float32) -> (Vec3, bool) {
    let length = vector.length();
    if length > limit { (vector * (limit / length), true) } else { (vector, false) }
}

impl Walker {
    /// The move that it tries apart from being carried, and whether its speed was capped.
    #[inline]
    pub fn wish(&self, pace: &Pace) -> (Wish, bool) {
        let (before, zero) = (velocity_vector(self.momentum), Float32::ZERO);
        let stays = self.is_grounded() && before.y <= zero && pace.gravity.y <= zero;
        let (before, after) = if stays {
            // A shove along the ground dies away as it would by friction.
            let before = flat(before);
            (before, before - capped(before, -pace.gravity.y * pace.seconds).0)
        } else {
            (before, before + pace.gravity * pace.seconds)
        };
        let mean = velocity_vector(self.walk_velocity()) + (before + after) * float(0.5);
        let (velocity, too_fast) = capped(mean, pace.max_speed);
        let (momentum, too_much) = capped(after, pace.max_speed);
        let wish = Wish {
            motion: velocity * pace.seconds,
            level: stays.then_some(self.stand.point[1]),
            room: pace.push_speed * pace.seconds,
            momentum,
        };
        (wish, too_fast || too_much)
    }

    /// How far its ground carries it by coming to `pose`.
    #[inline]
    pub fn shift(&self, pose: Pose, is_loose: bool) -> Offset {
        let Stand { position, rotation, point, .. } = self.stand;
        if rotation == pose.rotation {
            return pose.position - position;
        }
        // The centre of the round foot keeps its gap however the ground turns. But a small body that
        // tumbles would swing that round like a sling, so there it follows the point that it touches.
        let foot = if is_loose {
            self.centre() + vector_offset(point.into())
        } else {
            self.feet + Offset::from_raw([0, self.build.radius.into(), 0])
        };
        let before = Pose { position, rotation };
        let local = before.to_local(foot);
        pose.to_world(local) - before.to_world(local)
    }

    /// How far it drifts in a frame in the air. Like being carried, that comes before its own move, so
    /// that what travels with it does not run into it.
    #[inline]
    pub fn coast(&self, pace: &Pace) -> Offset {
        vector_offset(velocity_vector(self.airborne_drift()) * pace.seconds)
    }

    /// Takes the outcome of a move, before which it was to be carried by `shift` and went as far as
    /// `carried`. `ground_of` gives the id of a shape of the level and the pose by which it carries.
    /// `ground_speed` is the most that the velocity of the ground it began on accounts for.
    #[inline]
    pub fn arrive(
        &mut self,
        pace: &Pace,
        (wish, outcome): (&Wish, &Outcome),
        ([shift, carried], ground_speed): ([Offset; 2], Float32),
        ground_of: impl FnOnce(u32) -> (ShapeId, Pose),
    ) -> Held {
        let rate = |offset: Offset| offset_vector(offset) * (Float32::ONE / pace.seconds);
        let wanted = (outcome.centre - self.build.waist()).raw();
        let feet = Position::from_raw(wanted.map(|raw| raw.clamp(-POSITION_LIMIT, POSITION_LIMIT)));
        let (mut velocity, mut momentum) = (rate(feet - self.feet), outcome.momentum);
        let mut drift =
            if self.is_grounded() { rate(carried) } else { velocity_vector(self.drift) };
        if let Some(footing) = &outcome.footing {
            if wish.level.is_none() {
                (momentum, drift) = (Vec3::zero(), Vec3::zero());
            }
            let (shape, pose) = ground_of(footing.source.shape);
            self.stand_on(footing, shape, pose);
        } else {
            // Ground that is placed frame after frame has a speed. One nudge is not a speed.
            let steady = ground_speed.max(velocity_vector(self.drift).length());
            drift = capped(drift, steady * float(1.25)).0;
            if carried != shift {
                (momentum, drift) = (momentum + drift, Vec3::zero());
            } else if outcome.free && wish.level.is_none() {
                // As a body's, it is the velocity at the end of the frame.
                velocity.y = momentum.y + drift.y;
            }
            self.leave_ground();
        }
        let [velocity, momentum, drift] = [velocity, momentum, drift].map(stored_velocity);
        (self.feet, self.velocity, self.momentum, self.drift) =
            (feet, velocity.0, momentum.0, drift.0);
        self.touches =
            (u32::from(outcome.wall) * Self::WALL) | (u32::from(outcome.ceiling) * Self::CEILING);
        Held { position: feet.raw() != wanted, velocity: velocity.1 || momentum.1 || drift.1 }
    }
}
