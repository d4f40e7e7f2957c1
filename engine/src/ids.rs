//! The names of bodies, joints, shapes and particles. Every order in the engine comes from them.

use std::fmt;

macro_rules! numbered {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[cfg_attr(feature = "serde", serde(transparent))]
        pub struct $name(u64);

        impl $name {
            /// The id with this number.
            pub const fn new(number: u64) -> Self {
                Self(number)
            }

            /// The id's number.
            pub const fn get(self) -> u64 {
                self.0
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(formatter)
            }
        }
    };
}

numbered! {
    /// Names a body, an agent or a set of particles. Ids are positive, and are given by the caller or
    /// by the world's counter.
    BodyId
}

numbered! {
    /// Names a joint. Joints are numbered as bodies are, but apart from them.
    JointId
}

/// Names a shape by its body and its ordinal: a body numbers its shapes from zero as they are
/// added, and never uses a number twice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ShapeId {
    body: BodyId,
    ordinal: u32,
}

impl ShapeId {
    /// The id of a body's shape.
    pub const fn new(body: BodyId, ordinal: u32) -> Self {
        Self { body, ordinal }
    }

    /// The body that has the shape.
    pub const fn body(self) -> BodyId {
        self.body
    }

    /// How many shapes the body had been given before this one.
    pub const fn ordinal(self) -> u32 {
        self.ordinal
    }
}

impl fmt::Display for ShapeId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "shape {} of body {}", self.ordinal, self.body)
    }
}

/// Names a particle by its set and its ordinal: a set numbers its particles from zero as they are
/// added, and never uses a number twice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ParticleId {
    set: BodyId,
    ordinal: u32,
}

impl ParticleId {
    /// The id of a set's particle.
    pub const fn new(set: BodyId, ordinal: u32) -> Self {
        Self { set, ordinal }
    }

    /// The set that has the particle.
    pub const fn set(self) -> BodyId {
        self.set
    }

    /// How many particles the set had been given before this one.
    pub const fn ordinal(self) -> u32 {
        self.ordinal
    }
}

impl fmt::Display for ParticleId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "particle {} of set {}", self.ordinal, self.set)
    }
}
