//! Describing a link from a particle to another, or to a body.

use isostep_kernels::convert::offset_vector;
use isostep_kernels::particle::Strand;
use isostep_math::{Number, Offset, Vector};

use crate::codec::record;
use crate::dynamics::check_yielding;
use crate::{Error, input};

/// Keeps a particle at a distance from another, or from an anchor on a body. The default is rigid,
/// at the distance that they have.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct LinkDef {
    pub(crate) anchor: Option<Vector>,
    length: Option<Number>,
    compliance: Option<Number>,
    damping: Option<Number>,
    slack: bool,
}

record!(LinkDef { anchor, length, compliance, damping, slack });

impl LinkDef {
    /// For a link to a body, in that body's frame. The default is where the particle is.
    pub fn anchor(self, anchor: impl Into<Vector>) -> Self {
        Self { anchor: Some(anchor.into()), ..self }
    }

    /// Up to 100,000 m.
    pub fn length(self, length: impl Into<Number>) -> Self {
        Self { length: Some(length.into()), ..self }
    }

    /// How far it gives, in m/N.
    pub fn compliance(self, compliance: impl Into<Number>) -> Self {
        Self { compliance: Some(compliance.into()), ..self }
    }

    /// The damping of what its compliance lets give, in N s/m.
    pub fn damping(self, damping: impl Into<Number>) -> Self {
        Self { damping: Some(damping.into()), ..self }
    }

    /// Whether it only pulls, like a string.
    pub fn slack(self, slack: bool) -> Self {
        Self { slack, ..self }
    }

    /// As a link between `ends` that lie `between` apart.
    pub(crate) fn check(&self, ends: [u32; 2], between: Offset) -> Result<Strand, Error> {
        let (zero, apart) = (Number::new(0.0), offset_vector(between).length());
        input::derived(
            "length",
            "the distance between its ends, in m,",
            apart,
            0.0..=input::EXTENT_LIMIT,
        )?;
        let length = self.length.map_or(Ok(apart), |length| {
            input::scalar("length", length, 0.0..=input::EXTENT_LIMIT)
        })?;
        let [compliance, damping] = check_yielding(
            ("compliance", self.compliance.unwrap_or(zero)),
            ("damping", self.damping.unwrap_or(zero)),
        )?;
        Ok(Strand { ends, length, compliance, damping, slack: self.slack })
    }
}
