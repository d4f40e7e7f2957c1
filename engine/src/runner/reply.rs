//! [`Reply`]: the answer that a runner's thread will give.

use crossbeam::channel::{Receiver, Sender, TryRecvError, bounded};

use crate::Error;

/// The answer to a request to an [`AsyncRunner`](crate::AsyncRunner). Dropping it does not take the
/// request back.
#[derive(Debug)]
pub struct Reply<T>(Receiver<Result<T, Error>>);

impl<T> Reply<T> {
    pub(super) fn new() -> (Sender<Result<T, Error>>, Self) {
        let (sender, receiver) = bounded(1);
        (sender, Self(receiver))
    }

    /// Waits for the answer. A runner that is paused before the frame of the request gives none.
    ///
    /// # Errors
    /// If the request was refused, or [`Error::Stopped`].
    pub fn wait(self) -> Result<T, Error> {
        self.0.recv().unwrap_or(Err(Error::Stopped))
    }

    /// What [`wait`](Self::wait) gives, if that takes no waiting. Otherwise the reply comes back, to
    /// be asked again.
    ///
    /// # Errors
    /// If there is no answer yet.
    pub fn poll(self) -> Result<Result<T, Error>, Self> {
        match self.0.try_recv() {
            Ok(answer) => Ok(answer),
            Err(TryRecvError::Disconnected) => Ok(Err(Error::Stopped)),
            Err(TryRecvError::Empty) => Err(self),
        }
    }
}
