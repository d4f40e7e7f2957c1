//! What the client does with a packet. All of it is checked before any of it takes effect.

use std::time::Duration;

use super::{Client, Route};
use crate::error::{Error, Incompatibility, require};
use crate::frame::Role;
use crate::simulation::{Identity, Simulation};
use crate::window::{ACTION_WINDOW, Outbox};
use crate::wire::{self, Course, PIECE_BYTES, PROTOCOL_VERSION, ServerStatus, ToClient};

impl<S: Simulation> Client<S> {
    /// Takes in a packet from the server. The simulation is not touched.
    ///
    /// # Errors
    /// [`Error::Packet`], which changes nothing. Any other error is final, such as
    /// [`Error::Incompatible`] from the handshake.
    pub fn receive(&mut self, now: Duration, packet: &[u8]) -> Result<(), Error> {
        if self.has_failed {
            return Err(Error::Stopped);
        }
        let messages = wire::decode(packet)?;
        match self.check(&messages) {
            Ok(()) => messages.iter().for_each(|message| self.obey(now, message)),
            Err(error @ Error::Packet(_)) => return Err(error),
            Err(error) => return Err(self.fail(error)),
        }
        Ok(())
    }

    fn check(&self, messages: &[ToClient<'_>]) -> Result<(), Error> {
        match *messages {
            [ToClient::Protocol(server)] if server != PROTOCOL_VERSION => {
                Err(Incompatibility::Protocol { client: PROTOCOL_VERSION, server }.into())
            }
            [ToClient::Protocol(_), ToClient::Refusal(server)] => {
                let cause = Identity::compare(self.identity, server.into());
                Err(cause.map_or(Error::Packet("a refusal has no cause"), Error::from))
            }
            // These are all that may change what the rest of a packet is checked against.
            [ToClient::Course(course), ToClient::Status(ref status)] => {
                self.check_course(&course)?;
                self.check_status(status)
            }
            _ => {
                let statuses = messages.iter().filter(|m| matches!(m, ToClient::Status(_)));
                require(statuses.count() <= 1, "it has two statuses")?;
                messages.iter().try_for_each(|message| self.check_on_course(message))
            }
        }
    }

    fn check_course(&self, course: &Course) -> Result<(), Error> {
        if self.link.route.as_ref().is_some_and(|route| course.id <= route.id) {
            return Ok(());
        }
        let loads_at_once = course.state.is_some_and(|state| state.frame == course.from);
        let continues = course.from == self.simulation.frame();
        require(loads_at_once || continues, "a course begins at another frame than the client's")?;
        let bytes = course.state.map_or(0, |state| state.bytes);
        if bytes > self.state_limit {
            Err(Error::StateTooLarge { bytes, limit: self.state_limit })
        } else if self.role == Role::Player && !course.may_act {
            Err(Incompatibility::Role.into())
        } else {
            Ok(())
        }
    }

    fn check_status(&self, status: &ServerStatus) -> Result<(), Error> {
        if let Some(outbox) = &self.link.actions {
            return outbox.check(&status.actions);
        }
        let taken = status.actions.taken;
        Outbox::new(ACTION_WINDOW, taken).check(&status.actions)?;
        match self.first_action.is_none_or(|first| (first..=self.sent_actions).contains(&taken)) {
            true => Ok(()),
            false => Err(Error::Protocol(
                "its count of actions is not this client's: it is another server, \
                 or another client has played in this seat",
            )),
        }
    }

    fn check_on_course(&self, message: &ToClient<'_>) -> Result<(), Error> {
        let route = self.link.route.as_ref().ok_or(Error::Packet("it comes before a handshake"))?;
        match *message {
            ToClient::Protocol(_) | ToClient::Refusal(_) | ToClient::Course(_) => {
                Err(Error::Packet("a refusal or course is incomplete, or has other messages"))
            }
            ToClient::Status(ref status) => self.check_status(status),
            ToClient::FramePiece { course, .. } | ToClient::StatePiece { course, .. }
                if course != route.id =>
            {
                require(course < route.id, "it names a course not yet set")
            }
            ToClient::FramePiece { sequence, .. } => route.frames.check(sequence),
            ToClient::StatePiece { sequence, bytes, .. } => {
                let header = route.state_header.filter(|header| sequence < header.pieces());
                let header = header.ok_or(Error::Packet("a piece is beyond the state's end"))?;
                let left = header.bytes - sequence * PIECE_BYTES as u64;
                let is_whole = bytes.len() as u64 == left.min(PIECE_BYTES as u64);
                require(is_whole, "a piece of a state has the wrong length")?;
                route.state_pieces.check(sequence)
            }
        }
    }

    fn obey(&mut self, now: Duration, message: &ToClient<'_>) {
        match (message, &mut self.link.route) {
            (ToClient::Status(status), _) => return self.hear(now, status),
            (ToClient::Course(course), route) => {
                if route.as_ref().is_none_or(|route| route.id < course.id) {
                    *route = Some(Route::new(course));
                }
            }
            (&ToClient::FramePiece { course, sequence, ends_frame, bytes }, Some(route))
                if course == route.id =>
            {
                route.frames.insert(sequence, || (bytes.to_vec(), ends_frame));
            }
            (&ToClient::StatePiece { course, sequence, bytes }, Some(route))
                if course == route.id =>
            {
                route.state_pieces.insert(sequence, || bytes.to_vec());
                while let Some(state) = &mut route.state
                    && let Some(piece) = route.state_pieces.take()
                {
                    state.extend_from_slice(&piece);
                }
            }
            _ => return,
        }
        self.link.pulse.has_news = true;
    }

    fn hear(&mut self, now: Duration, status: &ServerStatus) {
        let outbox = self.open_actions(status.actions.taken);
        outbox.acknowledge(&status.actions);
        let taken = outbox.taken();
        let first = self.first_action.replace(taken).unwrap_or(taken);
        self.actions.drain(..(taken - first) as usize);

        let link = &mut self.link;
        link.pulse.hear(now, status.stamp);
        link.server_frame = link.server_frame.max(Some(status.frame));
        link.last_frame = status.last_frame;
        link.agreed = link.agreed.max(status.agreed);
        self.report.take_if(|(desync, _)| status.reported == Some(desync.frame));
        link.report_is_due = self.report.is_some();
    }
}
