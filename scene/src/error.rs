//! The one error type of this crate.

use std::fmt;

use crate::place::Fault;

/// Why a scene could not be read, built or run.
///
/// It prints as `file:line: place: cause`, without the parts that do not apply.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    scene: String,
    line: Option<usize>,
    place: String,
    cause: String,
}

impl Error {
    pub(crate) fn new(scene: &str, line: Option<usize>, fault: Fault) -> Self {
        Self { scene: scene.to_owned(), line, place: fault.place.to_string(), cause: fault.cause }
    }

    /// An error about a scene as a whole.
    pub(crate) fn whole(scene: &str, cause: impl Into<String>) -> Self {
        Self::new(scene, None, Fault::new(cause))
    }

    /// The line of the file, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    /// The path to the value at fault, such as `body[3].shape[0].radius`. Indices count from 0.
    pub fn place(&self) -> Option<&str> {
        (!self.place.is_empty()).then_some(&self.place)
    }

    /// What is wrong there.
    pub fn cause(&self) -> &str {
        &self.cause
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.scene)?;
        if let Some(line) = self.line {
            write!(f, ":{line}")?;
        }
        if let Some(place) = self.place() {
            write!(f, ": {place}")?;
        }
        write!(f, ": {}", self.cause)
    }
}

impl std::error::Error for Error {}
