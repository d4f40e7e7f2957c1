//! What a caller can get wrong.

use isostep_kernels::target::Refusal;

use crate::{BodyId, JointId, ParticleId, ShapeId};

/// Why a call was refused. The world is as it was before the call.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A value is not finite, is out of range, or does not suit the body.
    #[error("{field}: {reason}")]
    #[non_exhaustive]
    Invalid {
        /// The argument or setting.
        field: &'static str,
        /// What is wrong with it.
        reason: String,
    },
    /// No body has this id.
    #[error("body: no body has id {0}")]
    UnknownBody(BodyId),
    /// No shape has this id.
    #[error("shape: there is no {0}")]
    UnknownShape(ShapeId),
    /// A body or a set of particles already has this id.
    #[error("id: a body already has id {0}")]
    RepeatedId(BodyId),
    /// No joint has this id.
    #[error("joint: no joint has id {0}")]
    UnknownJoint(JointId),
    /// A joint already has this id.
    #[error("id: a joint already has id {0}")]
    RepeatedJointId(JointId),
    /// No set of particles has this id.
    #[error("set: no set of particles has id {0}")]
    UnknownParticleSet(BodyId),
    /// No particle has this id.
    #[error("particle: there is no {0}")]
    UnknownParticle(ParticleId),
    /// No character has this id.
    #[error("character: no character has id {0}")]
    UnknownCharacter(BodyId),
    /// The calling thread would round differently from every other.
    #[error(
        "this thread flushes subnormal floats to zero or does not round to nearest, which would \
         change the results; restore the default floating-point mode before calling"
    )]
    FloatEnvironment,
}

impl Error {
    /// The name of the argument or setting at fault, if one is.
    pub fn field(&self) -> Option<&str> {
        match self {
            Self::Invalid { field, .. } => Some(field),
            Self::UnknownBody(_) => Some("body"),
            Self::UnknownShape(_) => Some("shape"),
            Self::UnknownParticleSet(_) => Some("set"),
            Self::UnknownParticle(_) => Some("particle"),
            Self::UnknownCharacter(_) => Some("character"),
            Self::UnknownJoint(_) => Some("joint"),
            Self::RepeatedId(_) | Self::RepeatedJointId(_) => Some("id"),
            Self::FloatEnvironment => None,
        }
    }

    #[cold]
    pub(crate) fn invalid(field: &'static str, reason: impl Into<String>) -> Self {
        Self::Invalid { field, reason: reason.into() }
    }
}

#[doc(hidden)]
impl From<Refusal> for Error {
    fn from(Refusal { field, reason }: Refusal) -> Self {
        Self::Invalid { field, reason }
    }
}
