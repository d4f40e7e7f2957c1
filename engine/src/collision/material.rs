//! What a surface is made of, and how two surfaces combine.

use isostep_kernels::contact::Surface;
use isostep_math::{Float32, Number};

use crate::codec::{record, variants};
use crate::{Error, input};

/// How two shapes' values make the pair's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Combine {
    /// The larger.
    #[default]
    Max,
    /// The smaller.
    Min,
}

variants!(Combine { 0 => Max, 1 => Min });

/// How a shape, or a pair of shapes, grips and bounces.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// The coefficient while sliding, up to 1,000.
    pub friction: Number,
    /// The coefficient while stuck, from the sliding one to 1,000.
    pub static_friction: Number,
    /// The share of the approach speed that returns, from 0 to 1.
    pub restitution: Number,
}

record!(Material { friction, static_friction, restitution });

impl Material {
    /// With the same friction whether it slides or sticks.
    pub fn new(friction: impl Into<Number>, restitution: impl Into<Number>) -> Self {
        let friction = friction.into();
        Self { friction, static_friction: friction, restitution: restitution.into() }
    }

    pub(crate) fn of(Surface { friction, static_friction, restitution }: Surface) -> Self {
        Self { static_friction: static_friction.into(), ..Self::new(friction, restitution) }
    }

    pub(crate) fn check(&self) -> Result<Surface, Error> {
        let friction = input::scalar("friction", self.friction, 0.0..=1000.0)?;
        let static_friction = input::scalar("static_friction", self.static_friction, 0.0..=1000.0)?;
        if static_friction < friction {
            let reason = format!("must be at least the friction, which is {}", self.friction.get());
            return Err(Error::invalid("static_friction", reason));
        }
        let restitution = input::scalar("restitution", self.restitution, 0.0..=1.0)?;
        Ok(Surface { friction, static_friction, restitution })
    }
}

/// The friction of a pair.
#[inline]
pub(crate) fn mean_friction(a: Float32, b: Float32) -> Float32 {
    if a == b { a } else { (a * b).sqrt() }
}

/// The surface of a pair.
#[inline]
pub(crate) fn combined(a: Surface, b: Surface, restitution: Combine) -> Surface {
    let friction = mean_friction(a.friction, b.friction);
    Surface {
        friction,
        static_friction: mean_friction(a.static_friction, b.static_friction).max(friction),
        restitution: match restitution {
            Combine::Max => a.restitution.max(b.restitution),
            Combine::Min => a.restitution.min(b.restitution),
        },
    }
}
