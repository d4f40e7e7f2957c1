//! How a command ends: 0 on success, 1 if it found a difference, and 2 on any error.

use std::fmt;
use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;

use crate::verify;

/// There was a desync, first at this frame.
#[derive(Debug)]
pub struct Desynced(pub u64);

impl Desynced {
    /// A desync decides the exit status, whatever went wrong after it.
    pub fn over(first: Option<u64>, outcome: Result<()>) -> Result<()> {
        match (first.map(Self), outcome) {
            (None, outcome) => outcome,
            (Some(desynced), Ok(())) => Err(desynced.into()),
            (Some(desynced), Err(error)) => Err(anyhow::anyhow!("{error:#}").context(desynced)),
        }
    }
}

impl fmt::Display for Desynced {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "there was a desync at frame {}", self.0)
    }
}

impl std::error::Error for Desynced {}

/// Two files differ. That is an answer, which has been printed, rather than a fault.
#[derive(Debug)]
pub struct Differs;

impl fmt::Display for Differs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the files differ")
    }
}

impl std::error::Error for Differs {}

pub fn conclude(outcome: Result<()>) -> ExitCode {
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if reader_has_left(&error) => ExitCode::SUCCESS,
        Err(error) => {
            if !error.is::<Differs>() {
                // If standard error is gone too, the exit status is all that is left to say it with.
                let _ = writeln!(io::stderr(), "error: {error:#}");
            }
            ExitCode::from(of(&error))
        }
    }
}

/// As in `isostep ... | head`, which is an ordinary way to end.
pub fn reader_has_left(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

pub fn of(error: &anyhow::Error) -> u8 {
    let differs =
        error.is::<verify::Difference>() || error.is::<Desynced>() || error.is::<Differs>();
    if differs { 1 } else { 2 }
}

/// Tells the user something that does not stop the command.
pub fn note(text: impl fmt::Display) {
    let _ = writeln!(io::stderr(), "note: {text}");
}
