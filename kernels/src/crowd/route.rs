//! The velocity that an agent would take if it were alone, and what others see of it.

use isostep_math::{Float32, Random};

use super::{Flat, ONE, Profile, RESPONSE, Stride, ZERO};
use crate::convert::float;

/// Steering takes no velocity for faster than this, which keeps its sums within their range.
const FASTEST: Float32 = float(100.0);
/// Within this many radii of its goal, one that has arrived gives way to all who walk. That is the
/// room which some hundreds need if they share a goal.
const RESTING: Float32 = float(24.0);

/// The length of a frame, in the forms that agents use.
#[derive(Clone, Copy, Debug)]
pub struct Pulse {
    /// In seconds.
    pub frame: Float32,
    /// Frames a second.
    pub rate: Float32,
    /// The share of the way to the velocity it wants that an agent goes in a frame.
    pub response: Float32,
    /// The frames in about half a second.
    pub moment: u16,
    /// The speed wanted for each metre that is left to a goal.
    braking: Float32,
    /// How many such half seconds have passed.
    spell: u64,
}

impl Pulse {
    /// For frame number `number`, at up to 10,000 a second.
    pub fn new(hz: u32, number: u64) -> Self {
        let rate = Float32::from_i32(hz as i32);
        let (frame, moment) = (ONE / rate, hz.div_ceil(2));
        // Twice the time of response brings it in with a slight overshoot and no crawl.
        let braking = ONE / (RESPONSE + RESPONSE).max(frame);
        Self {
            frame,
            rate,
            response: (frame / RESPONSE).min(ONE),
            moment: moment as u16,
            braking,
            spell: number / u64::from(moment),
        }
    }
}

impl Profile {
    /// The fastest that it walks of its own accord.
    #[inline(always)]
    pub fn pace(&self) -> Float32 {
        if self.preferred == [0; 2] {
            return self.speed;
        }
        self.speed.max(Flat::from_raw(self.preferred).length())
    }

    /// How far ahead it looks: 2.5 m for a person.
    #[inline(always)]
    pub fn sight(&self) -> Float32 {
        self.radius * float(6.0) + self.pace() * float(0.5)
    }
}

/// An agent as its neighbours see it: one cache line.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub struct Walker {
    /// The low bits of its raw position, which give exact differences of up to 2,048 m.
    pub(super) at: [i32; 3],
    pub(super) radius: Float32,
    pub(super) height: Float32,
    /// Midway between its velocity and the preferred one, so that it shows even while it is held up.
    pub(super) intent: Flat,
    pub(super) velocity: Flat,
    /// The velocity that it would take if it were alone.
    pub preferred: Flat,
    /// The unit vector along that, or zero if it stands or has arrived.
    pub heading: Flat,
    /// How far it looks, which is never far beyond its goal.
    pub(super) sight: Float32,
    /// Where its records are.
    pub slot: u32,
    /// Its cell in the grid.
    pub cell: u32,
}

impl Walker {
    /// The agent in `slot` and `cell`.
    #[inline]
    pub fn new(stride: &Stride, profile: &Profile, [cell, slot]: [u32; 2], pulse: &Pulse) -> Self {
        let (at, [x, _, z]) = (stride.position.raw(), stride.velocity.raw());
        let mut velocity = Flat::from_raw([x, z]);
        if velocity.dot(velocity) > FASTEST * FASTEST {
            velocity = velocity.capped(FASTEST);
        }
        let mut sight = profile.sight();
        let (preferred, heading) = if stride.has(Stride::ROUTED) {
            let way = Flat::between(at, profile.target);
            let distance = way.length();
            let mut heading = way * (ONE / distance.max(float(1e-9)));
            if stride.stalled > pulse.moment {
                heading = sidestep(heading, profile.id, pulse.spell);
            }
            let last = stride.has(Stride::LAST_LEG);
            let speed = profile.speed.min(distance * if last { pulse.braking } else { pulse.rate });
            if last {
                sight = sight.min(distance + profile.radius);
            }
            let rests = stride.has(Stride::ARRIVED) && distance < profile.radius * RESTING;
            (heading * speed, if rests || speed == ZERO { Flat::zero() } else { heading })
        } else {
            let preferred = Flat::from_raw(profile.preferred);
            (preferred, preferred.unit())
        };
        Self {
            at: at.map(|raw| raw as i32),
            radius: profile.radius,
            height: profile.height,
            intent: (velocity + preferred) * float(0.5),
            velocity,
            preferred,
            heading,
            sight,
            slot,
            cell,
        }
    }
}

/// The way that an agent tries in one spell of being held up: from a little left to hard right.
/// Exact arithmetic would keep a standoff for ever, and this breaks it.
#[cold]
fn sidestep(heading: Flat, id: u64, spell: u64) -> Flat {
    let draw = Float32::from_i32(Random::for_frame(id, spell).below(1024) as i32);
    (heading + heading.right() * (draw * float(3.0 / 1024.0) - ONE)).unit()
}

/// The way in which an agent leaves another that is exactly where it is.
#[cold]
pub(super) fn parting(id: u64) -> Flat {
    let mut random = Random::new(id);
    let [x, z] =
        [(); 2].map(|()| Float32::from_i32(random.below(1 << 20) as i32 * 2 + 1 - (1 << 20)));
    Flat::new(x, z).unit()
}
