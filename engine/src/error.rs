//! What a caller can get wrong.

use isostep_kernels::target::Refusal;

use crate::{BodyId, JointId, ParticleId, ShapeId, StateHash};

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
    /// A body, an agent or a set of particles already has this id.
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
    /// No agent has this id.
    #[error("agent: no agent has id {0}")]
    UnknownAgent(BodyId),
    /// The calling thread would round differently from every other.
    #[error(
        "this thread flushes subnormal floats to zero or does not round to nearest, which would \
         change the results; restore the default floating-point mode before calling"
    )]
    FloatEnvironment,
    /// Stored data is of another kind, cut short, damaged, or from a newer release.
    #[error("{reason}")]
    #[non_exhaustive]
    Unreadable {
        /// Which of those it is.
        reason: String,
    },
    /// A snapshot names large geometry that it does not hold, and that was not supplied.
    #[error("it needs geometry {hash:016x}, which it does not hold and which was not supplied")]
    #[non_exhaustive]
    MissingGeometry {
        /// The content hash.
        hash: u64,
    },
    /// A replay did not reach the state that it recorded.
    #[error("frame {frame} differs: {recorded} was recorded, but {reached} was reached")]
    #[non_exhaustive]
    Desync {
        /// The first frame that differs.
        frame: u64,
        /// Its hash in the recording.
        recorded: StateHash,
        /// Its hash here.
        reached: StateHash,
    },
    /// An [`AsyncRunner`](crate::AsyncRunner) stopped before it came to a request.
    #[error("the runner has stopped")]
    Stopped,
    /// The reader or the writer failed.
    #[error("{reason}")]
    #[non_exhaustive]
    Io {
        /// The kind of failure.
        kind: std::io::ErrorKind,
        /// Its message.
        reason: String,
    },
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
            Self::UnknownAgent(_) => Some("agent"),
            Self::UnknownJoint(_) => Some("joint"),
            Self::RepeatedId(_) | Self::RepeatedJointId(_) => Some("id"),
            Self::FloatEnvironment
            | Self::Unreadable { .. }
            | Self::MissingGeometry { .. }
            | Self::Desync { .. }
            | Self::Stopped
            | Self::Io { .. } => None,
        }
    }

    #[cold]
    pub(crate) fn invalid(field: &'static str, reason: impl Into<String>) -> Self {
        Self::Invalid { field, reason: reason.into() }
    }

    #[cold]
    pub(crate) fn unreadable(reason: impl Into<String>) -> Self {
        Self::Unreadable { reason: reason.into() }
    }

    #[cold]
    pub(crate) fn damaged(reason: impl std::fmt::Display) -> Self {
        Self::unreadable(format!("{DAMAGED}{reason}"))
    }

    #[cold]
    pub(crate) fn unknown(what: &str) -> Self {
        Self::unreadable(format!("it has a {what} that only a newer release knows"))
    }

    /// As damage to a part of some stored data, unless the fault lies elsewhere.
    #[cold]
    pub(crate) fn within(self, part: impl std::fmt::Display) -> Self {
        match &self {
            Self::FloatEnvironment | Self::MissingGeometry { .. } | Self::Io { .. } => self,
            Self::Unreadable { reason } => match reason.strip_prefix(DAMAGED) {
                Some(cause) => Self::damaged(format!("{part}: {cause}")),
                None => self,
            },
            _ => Self::damaged(format!("{part}: {self}")),
        }
    }
}

const DAMAGED: &str = "it is damaged: ";

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::Io { kind: error.kind(), reason: error.to_string() }
    }
}

#[doc(hidden)]
impl From<Refusal> for Error {
    fn from(Refusal { field, reason }: Refusal) -> Self {
        Self::Invalid { field, reason }
    }
}
