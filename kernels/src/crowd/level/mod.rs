//! What the shapes around an agent are to it: walls, ground or ceiling.
//!
//! Whatever reaches into the slab from a step above its footing up to its head is a wall, at the
//! horizontal distance of that part. Whatever lies lower and within its radius is ground, on which
//! it stands as a cylinder with a tip of 45°. So its feet are exactly on any slope that it can
//! walk, and it takes a step as a ramp.

mod facets;
mod probed;
mod upright;

use isostep_math::{Float32, Position};

use super::{Flat, ZERO};
use crate::convert::{float, metres};
use crate::form::{Form, Placed};
use crate::shape::Kind;

/// The least y of the unit normal of ground that can be walked: a hair under that of 45°.
const WALKABLE: Float32 = float(0.706);
/// Ground must be this many metres inside the rim, so that a wall that it leans on is never ground.
const RIM: Float32 = float(2e-3);

/// An agent's body, with heights measured from its feet.
#[derive(Clone, Copy, Debug)]
pub struct Stance {
    /// Where they are.
    pub feet: Position,
    /// Its radius.
    pub radius: Float32,
    /// The top of the highest step that it can mount.
    pub low: Float32,
    /// Its head, which is above that.
    pub top: Float32,
    /// A surface that crosses its axis below this height lifts it out.
    pub waist: Float32,
}

/// The nearest side of something that is in the way.
#[derive(Clone, Copy, Debug)]
pub struct Wall {
    /// The unit vector towards it.
    pub normal: Flat,
    /// From the agent's side; negative if they overlap.
    pub gap: Float32,
}

/// How high some ground holds an agent.
#[derive(Clone, Copy, Debug)]
pub struct Support {
    /// The height of its feet.
    pub feet: Float32,
    /// The highest ground within its radius that can be walked.
    pub footing: Float32,
}

impl Support {
    /// Nothing at all. Ground that is too steep has this footing too.
    pub const NONE: Self = Self { feet: float(-1e30), footing: float(-1e30) };

    /// Both together.
    #[inline(always)]
    pub fn with(self, other: Self) -> Self {
        Self { feet: self.feet.max(other.feet), footing: self.footing.max(other.footing) }
    }

    /// Of ground that has `height` and `slope` at `distance` from the axis, and rises no higher than
    /// `crest`. It is nothing if that would leave the feet more than `drop` lower.
    #[inline(always)]
    fn of(stance: &Stance, drop: Float32, [distance, height, slope, crest]: [Float32; 4]) -> Self {
        let feet = height - distance;
        if distance >= stance.radius - RIM || feet < -drop {
            return Self::NONE;
        }
        Self { feet, footing: (height + (stance.radius - distance) * slope).min(crest.max(height)) }
    }
}

/// A shape near an agent.
#[derive(Clone, Copy, Debug)]
pub struct Obstacle<'a> {
    placed: Placed<'a>,
    /// The raw height above which it has no part.
    crest: i64,
    method: Method,
}

#[derive(Clone, Copy, Debug)]
enum Method {
    /// A box that is turned only about y, with its half extents.
    Upright([i64; 3]),
    Facets,
    Probed,
}

impl<'a> Obstacle<'a> {
    /// A shape that is nowhere above the raw height `crest`.
    #[inline]
    pub fn new(placed: Placed<'a>, crest: i64) -> Self {
        let [x, _, z, _] = placed.pose.rotation.raw();
        let method = match placed.form {
            Form::Primitive(geometry) if geometry.kind == Kind::Box && x == 0 && z == 0 => {
                Method::Upright(geometry.core.raw())
            }
            Form::Mesh(_) | Form::HeightField(_) => Method::Facets,
            _ => Method::Probed,
        };
        let crest = match method {
            Method::Upright(half) => placed.pose.position.raw()[1] + half[1],
            _ => crest,
        };
        Self { placed, crest, method }
    }

    /// Whether it may be higher than an agent's feet.
    #[inline(always)]
    pub fn rises_into(&self, stance: &Stance) -> bool {
        self.crest - stance.feet.raw()[1] > 0
    }

    /// Calls `found`, in no defined order, with each wall that has a gap under `reach`.
    #[inline]
    pub fn walls(&self, stance: &Stance, reach: Float32, mut found: impl FnMut(Wall)) {
        if metres(self.crest - stance.feet.raw()[1]) <= stance.low {
            return;
        }
        let mut near = |wall: Wall| {
            if wall.gap < reach {
                found(wall);
            }
        };
        match self.method {
            Method::Upright(half) => {
                upright::wall(&self.placed.pose, half, stance).into_iter().for_each(near);
            }
            Method::Facets => facets::walls(&self.placed, stance, reach, &mut near),
            Method::Probed => probed::walls(&self.placed, stance, reach, &mut near),
        }
    }

    /// How it holds the agent, unless that is more than `drop` below its feet.
    #[inline]
    pub fn support(&self, stance: &Stance, drop: Float32) -> Support {
        match self.method {
            Method::Upright(half) => upright::support(&self.placed.pose, half, stance, drop),
            Method::Facets => facets::support(&self.placed, stance, drop),
            Method::Probed => {
                let crest = metres(self.crest - stance.feet.raw()[1]);
                probed::support(&self.placed, stance, drop, crest)
            }
        }
    }

    /// How far the agent can rise before its head meets it, up to `rise`. What it is sunk into is no
    /// ceiling.
    #[inline]
    pub fn headroom(&self, stance: &Stance, rise: Float32) -> Float32 {
        if matches!(self.placed.form, Form::HeightField(_))
            || metres(self.crest - stance.feet.raw()[1]) <= stance.waist
        {
            return rise;
        }
        let found = probed::ray(
            &self.placed,
            stance,
            Flat::zero().at(stance.waist),
            true,
            stance.top - stance.waist + rise,
        );
        found
            .filter(|hit| hit.0 > ZERO)
            .map_or(rise, |(distance, _)| (stance.waist + distance - stance.top).max(ZERO))
    }
}
