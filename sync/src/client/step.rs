//! How the client moves its simulation on: by a frame, or by a state.

use super::{Client, Route};
use crate::desync::Desync;
use crate::error::Error;
use crate::frame::Frame;
use crate::simulation::Simulation;
use crate::wire::StateHeader;

/// More than 1,024 players can put into a frame at the largest share.
const MAX_FRAME_BYTES: usize = 5 << 20;

/// What [`Client::step`] did.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Step {
    /// Nothing: what comes next has not arrived.
    Waiting,
    /// It applied the next frame.
    Advanced,
    /// It loaded a state from the server, in place of frames that it had missed.
    Loaded,
    /// It applied the next frame, and the hash is not the server's. It has asked for the server's
    /// state, and [`Step::Desync`] will follow.
    Mismatch,
    /// It compared its state with the server's, and then loaded the server's. It is in step again.
    Desync(Desync),
}

impl Route {
    fn take_frame(&mut self) -> Result<Option<(Frame, u64)>, Error> {
        while let Some((piece, ends_frame)) = self.frames.take() {
            self.partial_frame.extend_from_slice(&piece);
            if self.partial_frame.len() > MAX_FRAME_BYTES {
                return Err(Error::Protocol("a frame is over 5 MiB"));
            }
            if ends_frame {
                self.from += 1;
                let frame = Frame::decode(&self.partial_frame);
                self.partial_frame.clear();
                let frame = frame.filter(|(frame, _)| frame.number() == self.from);
                return frame.map(Some).ok_or(Error::Protocol("a frame is malformed or misplaced"));
            }
        }
        Ok(None)
    }
}

impl<S: Simulation> Client<S> {
    /// Applies the next frame or loads the next state, if it has arrived.
    ///
    /// # Errors
    /// [`Error::Simulation`] or [`Error::Protocol`], and [`Error::Stopped`] ever after.
    pub fn step(&mut self) -> Result<Step, Error> {
        if self.has_failed {
            return Err(Error::Stopped);
        }
        self.try_step().map_err(|error| self.fail(error))
    }

    fn try_step(&mut self) -> Result<Step, Error> {
        let Some(route) = &mut self.link.route else { return Ok(Step::Waiting) };
        match route.state_header.filter(|_| route.state.is_some()) {
            Some(header) if header.frame == route.from => {
                return match route.state.take_if(|state| state.len() as u64 == header.bytes) {
                    Some(state) => self.load(header, &state),
                    None => Ok(Step::Waiting),
                };
            }
            // The wrong state is run on, to the frame of the one that it will be compared with.
            Some(_) => {}
            None if self.mismatch.is_some() => return Ok(Step::Waiting),
            None => {}
        }

        let Some((frame, server_hash)) = route.take_frame()? else { return Ok(Step::Waiting) };
        self.link.pulse.has_news = true;
        frame.apply(&mut self.simulation)?;
        self.hash = self.simulation.hash();
        if self.hash == server_hash || self.mismatch.is_some() {
            return Ok(Step::Advanced);
        }
        self.mismatch = Some(Desync {
            frame: frame.number(),
            client_hash: self.hash,
            server_hash,
            compared_at: None,
            details: String::new(),
        });
        Ok(Step::Mismatch)
    }

    fn load(&mut self, header: StateHeader, state: &[u8]) -> Result<Step, Error> {
        let failed = |cause| Error::Simulation { frame: header.frame, cause };
        if let Some(desync) = &mut self.mismatch
            && self.simulation.frame() == header.frame
        {
            desync.details = self.simulation.diff(state).map_err(failed)?;
            desync.compared_at = Some(header.frame);
        }
        self.simulation.load(state).map_err(failed)?;
        self.hash = self.simulation.hash();
        if (self.simulation.frame(), self.hash) != (header.frame, header.hash.0) {
            return Err(failed("a state, once loaded, has another frame or hash".into()));
        }
        self.link.pulse.has_news = true;
        let Some(desync) = self.mismatch.take() else { return Ok(Step::Loaded) };
        self.report = Some((desync.clone(), desync.summary()));
        self.link.report_is_due = true;
        Ok(Step::Desync(desync))
    }
}
