//! One connection, as the server sees it, and what is sent on it.

use std::time::Duration;

use super::history::{History, State};
use crate::frame::Role;
use crate::pace::{Credit, Pulse};
use crate::simulation::Identity;
use crate::window::{ACTION_WINDOW, FRAME_WINDOW, Inbox, Outbox, STATE_WINDOW};
use crate::wire::{Course, PROTOCOL_VERSION, Packer, ServerStatus, ToClient};

pub(super) struct Link {
    pub stage: Stage,
    pub pulse: Pulse,
    pub credit: Credit,
    pub actions: Inbox<Action>,
    /// The course that the client is on, or is being told of.
    pub route: Option<Route>,
    /// A state that the client is waiting to be given.
    pub want: Option<Want>,
    /// The last frame agreed on this connection.
    pub agreed: Option<u64>,
    /// The frame of the last report on this connection.
    pub reported: Option<u64>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    AwaitingHello,
    Refused,
    Admitted,
}

pub(super) struct Action {
    pub due: u64,
    pub bytes: Vec<u8>,
}

pub(super) struct Route {
    pub course: Course,
    /// The client has named this course in a status. Pieces would be wasted before that.
    pub is_known: bool,
    pub frames: Outbox,
    pub state_pieces: Outbox,
    /// Dropped once the client has all of it.
    pub state: Option<State>,
}

pub(super) enum Want {
    /// Any recent state.
    Start,
    /// A state to compare with the client's, which is stopped at frame `at`.
    Evidence {
        at: u64,
        /// Whether to run the past again to get that very frame.
        exact: bool,
        /// The server's true state soon after, in case that fails.
        later: Option<State>,
    },
}

impl Link {
    pub fn new(next_action: u64) -> Self {
        Self {
            stage: Stage::AwaitingHello,
            pulse: Pulse::default(),
            credit: Credit::new(),
            actions: Inbox::new(ACTION_WINDOW, next_action),
            route: None,
            want: None,
            agreed: None,
            reported: None,
        }
    }

    pub fn is_refused(&self) -> bool {
        self.stage == Stage::Refused
    }

    /// Sends the client the frames after `from`, and a state to load on reaching that state's
    /// frame. If those frames are gone, the state is loaded at once.
    pub fn set_course(&mut self, role: Role, history: &History, from: u64, state: Option<State>) {
        let mut starts = [from].into_iter().chain(state.as_ref().map(|state| state.frame));
        let Some((from, first_piece)) = starts.find_map(|at| Some((at, history.piece_after(at)?)))
        else {
            self.want = Some(Want::Start);
            return;
        };
        let id = self.route.as_ref().map_or(1, |route| route.course.id + 1);
        let header = state.as_ref().map(State::header);
        self.route = Some(Route {
            course: Course { id, may_act: role == Role::Player, from, first_piece, state: header },
            is_known: false,
            frames: Outbox::new(FRAME_WINDOW, first_piece),
            state_pieces: Outbox::new(STATE_WINDOW, 0),
            state,
        });
        self.want = None;
        self.pulse.has_news = true;
    }

    /// Whether the client needs frames that are no longer kept. One that is silent, or is busy
    /// with a state, is left alone: another state would be stale before it was of use.
    pub fn is_stranded(&self, now: Duration, history: &History) -> bool {
        self.pulse.is_heard(now)
            && self.route.as_ref().is_some_and(|route| {
                route.is_known
                    && route.state.is_none()
                    && route.frames.needed() < history.pieces().start
            })
    }

    pub fn transmit(
        &mut self,
        now: Duration,
        identity: Identity,
        last_frame: Option<u64>,
        history: &History,
        out: &mut Packer<impl FnMut(&[u8])>,
    ) {
        if self.is_refused() && std::mem::take(&mut self.pulse.has_news) {
            out.push(&ToClient::Protocol(PROTOCOL_VERSION));
            out.push(&ToClient::Refusal(identity.into()));
        }
        let Some(route) = &mut self.route else { return };
        let course = route.course.id;
        let frame_piece = |sequence| {
            let (bytes, ends_frame) = history.piece(sequence)?;
            Some(ToClient::FramePiece { course, sequence, ends_frame, bytes })
        };

        self.credit.begin_turn(now);
        let flows = route.is_known && self.pulse.is_heard(now);
        if flows {
            let patience = self.pulse.patience();
            route.frames.send(now, patience, history.pieces().end, |sequence| {
                self.credit.spend(|| Some(out.push(&frame_piece(sequence)?)))
            });
            if let Some(state) = &route.state {
                route.state_pieces.send(now, patience, state.header().pieces(), |sequence| {
                    let bytes = state.piece(sequence)?;
                    let piece = ToClient::StatePiece { course, sequence, bytes };
                    self.credit.spend(|| Some(out.push(&piece)))
                });
            }
        }
        self.credit.end_turn();
        if out.is_empty() && !self.pulse.is_due(now) {
            return;
        }
        if !route.is_known {
            out.push(&ToClient::Course(route.course));
        }
        out.push(&ToClient::Status(ServerStatus {
            stamp: self.pulse.speak(now),
            frame: history.newest(),
            last_frame,
            agreed: self.agreed,
            reported: self.reported,
            actions: self.actions.ack(),
        }));
        if flows {
            route.frames.repeat(now, |sequence| out.fit(&frame_piece(sequence)?));
        }
    }
}
