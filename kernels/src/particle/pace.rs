//! A particle in a solve: how it is taken in, stepped and committed.

use isostep_math::lanes::{Float32x4, Lanes, Vec3};
use isostep_math::{Float32, Position, Velocity};

use crate::body::{Notes, POSITION_LIMIT};
use crate::convert::{RAW_PER_UNIT, UNIT_PER_RAW, float, rate_chunk};
use crate::solver::{Settings, cap, decay};

/// A particle as constraints see it. Both fourth values are its inverse mass.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(32))]
pub struct Grain {
    /// How far it will have moved since the solve began, once this step is over.
    pub at: Float32x4,
    /// How far it had when this step began.
    pub from: Float32x4,
}

impl Grain {
    /// Zero if it is pinned.
    #[inline]
    pub fn inverse_mass(&self) -> Float32 {
        self.at.to_array()[3]
    }

    #[inline]
    pub(super) fn step(&self) -> Vec3 {
        (self.at - self.from).into()
    }

    #[inline]
    pub(super) fn push(&mut self, impulse: Vec3) {
        self.at += (impulse * self.inverse_mass()).with(Float32::ZERO);
    }
}

/// A particle's speed. It is kept apart from the grain, whose sums would round gravity away.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pace {
    /// The displacement in a step, before constraints.
    step: Float32x4,
    /// What that added to the grain, as rounded there.
    taken: Float32x4,
    /// What gravity and air add to it in each step.
    pub(super) kick: Float32x4,
}

/// A particle's motion over one solve.
#[derive(Clone, Copy, Debug, Default)]
pub struct ParticleMotion {
    /// In metres; then one if its speed was capped.
    pub shift: Float32x4,
    velocity: Float32x4,
}

impl Pace {
    /// A particle at the start of a solve, pulled by `gravity` unless it is pinned.
    #[inline]
    pub fn begin(
        velocity: Velocity,
        inverse_mass: Float32,
        gravity: Vec3,
        step: Float32,
    ) -> (Self, Grain) {
        let start = Vec3::zero().with(inverse_mass);
        let mut pace =
            Self { step: rate_chunk(velocity.raw(), step * UNIT_PER_RAW), ..Self::default() };
        if inverse_mass > Float32::ZERO {
            pace.kick = (gravity * (step * step)).with(Float32::ZERO);
        }
        (pace, Grain { at: start, from: start })
    }

    /// The share of its speed that a particle with this damping loses in a step.
    pub fn loss(damping: Float32, step: Float32) -> Float32 {
        decay(damping * step)
    }

    /// The displacement of the last step.
    #[inline]
    pub fn step(&self) -> Vec3 {
        self.step.into()
    }

    /// Ends a substep: takes in what constraints did, and holds the speed to its cap. Returns
    /// whether it had to.
    #[inline]
    pub fn settle(&mut self, grain: &mut Grain, most: Float32) -> bool {
        let (step, over) =
            cap(Vec3::from(self.step + ((grain.at - grain.from) - self.taken)), most);
        if over {
            grain.at = cap(Vec3::from(grain.at), float(2047.0)).0.with(grain.from.to_array()[3]);
        }
        (self.step, self.taken, grain.from) = (step.with(Float32::ZERO), Float32x4::ZERO, grain.at);
        over
    }
}

/// Takes particles into their next step, in which they lose `loss` of their speed unless pinned.
pub fn advance(grains: &mut [Grain], paces: &mut [Pace], loss: Float32) {
    for (grain, pace) in grains.iter_mut().zip(paces) {
        let mut step = pace.step + ((grain.at - grain.from) - pace.taken) + pace.kick;
        if loss > Float32::ZERO && grain.at.to_array()[3] > Float32::ZERO {
            step -= step * Float32x4::splat(loss);
        }
        (grain.from, grain.at) = (grain.at, grain.at + step);
        (pace.step, pace.taken) = (step, grain.at - grain.from);
    }
}

impl ParticleMotion {
    /// Notes where a [settled](Pace::settle) particle has got to, and whether it was ever `capped`.
    #[inline]
    pub fn record(&mut self, (pace, grain): (&Pace, &Grain), capped: bool, step: Float32) {
        let capped = if capped { Float32::ONE } else { self.shift.to_array()[3] };
        *self = Self {
            shift: Vec3::from(grain.at).with(capped),
            velocity: pace.step / Float32x4::splat(step),
        };
    }

    /// Applies it. `pull` is the particle's gravity, or nothing if it is pinned.
    #[inline]
    pub fn commit(
        &self,
        (position, velocity): (&mut Position, &mut Velocity),
        pull: Option<Vec3>,
        settings: &Settings,
    ) -> Notes {
        let (shift, too_far) = cap(Vec3::from(self.shift), float(2047.0));
        let mut notes = if too_far { Notes::POSITION.0 } else { 0 };
        if self.shift.to_array()[3] > Float32::ZERO {
            notes |= Notes::VELOCITY.0;
        }
        let mut raw = position.raw();
        for (coordinate, shift) in
            raw.iter_mut().zip((shift * RAW_PER_UNIT).with(Float32::ZERO).round_to_i32())
        {
            *coordinate += i64::from(shift);
            if coordinate.abs() > POSITION_LIMIT {
                *coordinate = coordinate.signum() * POSITION_LIMIT;
                notes |= Notes::POSITION.0;
            }
        }
        *position = Position::from_raw(raw);

        let time = settings.substep * Float32::from_i32(settings.substeps as i32);
        let calm = pull.map_or(*velocity == Velocity::ZERO, |pull| {
            // However slowly it falls, a particle that nothing holds up has not come to rest.
            let gained = Vec3::from(self.velocity - rate_chunk(velocity.raw(), UNIT_PER_RAW));
            let falling = (gained - pull * time).length_squared()
                < (pull * time).length_squared() * float(0.01);
            let fastest = (shift.length_squared() / (time * time))
                .max(Vec3::from(self.velocity).length_squared());
            !falling && fastest < settings.sleep_speed * settings.sleep_speed
        });
        if pull.is_some() || notes != 0 {
            let [x, y, z, _] = (self.velocity * Float32x4::splat(RAW_PER_UNIT)).round_to_i32();
            *velocity = Velocity::from_raw([x, y, z]);
        }
        Notes(notes | if calm { Notes::CALM.0 } else { 0 })
    }
}
