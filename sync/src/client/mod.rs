//! The client: it sends actions, and applies frames in order and with no gap.

mod receive;
mod step;

use std::collections::VecDeque;
use std::time::Duration;

pub use self::step::Step;
use crate::desync::Desync;
use crate::error::Error;
use crate::frame::Role;
use crate::pace::Pulse;
use crate::simulation::{Identity, Simulation};
use crate::window::{ACTION_WINDOW, FRAME_WINDOW, Inbox, Outbox, STATE_WINDOW};
use crate::wire::{ClientStatus, Course, Hash, Hello, MAX_ACTION_BYTES, PROTOCOL_VERSION};
use crate::wire::{Packer, Progress, StateHeader, ToServer};

const MAX_BACKLOG: usize = 1024;
const DEFAULT_STATE_LIMIT: u64 = 1 << 30;
/// The bytes of actions that one call may send.
const ACTION_BURST: usize = 8 << 10;

/// Follows a [`Server`](crate::Server), and checks its own hash at every frame.
///
/// In a loop, pass it what has arrived with [`Client::receive`], call [`Client::step`] for as many
/// frames as there is time for, and then [`Client::transmit`]. `now` is the time since any fixed
/// moment.
pub struct Client<S> {
    simulation: S,
    identity: Identity,
    role: Role,
    state_limit: u64,
    /// The hash on reaching the present frame. Damage done since then shows at the next frame.
    hash: u64,
    /// The actions that are not known to be in a frame, each with the frame that it was made at.
    actions: VecDeque<(u64, Vec<u8>)>,
    /// The number of the first of those. The server gives it, as it may have met this player before.
    first_action: Option<u64>,
    /// One more than the highest action number ever sent.
    sent_actions: u64,
    /// A desync whose states have yet to be compared.
    mismatch: Option<Desync>,
    /// A desync that the server has yet to acknowledge, with the details as they are sent.
    report: Option<(Desync, String)>,
    link: Link,
    has_failed: bool,
}

/// What lasts for one connection.
#[derive(Default)]
struct Link {
    pulse: Pulse,
    route: Option<Route>,
    actions: Option<Outbox>,
    server_frame: Option<u64>,
    last_frame: Option<u64>,
    /// The last frame that the server knows us to agree on.
    agreed: Option<u64>,
    report_is_due: bool,
}

/// What lasts for one course.
struct Route {
    id: u64,
    /// Pieces, and whether each ends a frame.
    frames: Inbox<(Vec<u8>, bool)>,
    /// The start of a frame whose other pieces have not come.
    partial_frame: Vec<u8>,
    /// The frame that the next one to come follows.
    from: u64,
    state_pieces: Inbox<Vec<u8>>,
    state_header: Option<StateHeader>,
    /// What has come of the state, until it is loaded. It grows only as pieces arrive.
    state: Option<Vec<u8>>,
}

impl Route {
    fn new(course: &Course) -> Self {
        Self {
            id: course.id,
            frames: Inbox::new(FRAME_WINDOW, course.first_piece),
            partial_frame: Vec::new(),
            from: course.from,
            state_pieces: Inbox::new(STATE_WINDOW, 0),
            state_header: course.state,
            state: course.state.map(|_| Vec::new()),
        }
    }
}

impl<S: Simulation> Client<S> {
    /// A client for a connection that is new to the server.
    ///
    /// The simulation may be at any frame. If the server cannot go on from there, it sends a state.
    pub fn new(simulation: S, role: Role) -> Self {
        Self {
            identity: simulation.identity(),
            hash: simulation.hash(),
            simulation,
            role,
            state_limit: DEFAULT_STATE_LIMIT,
            actions: VecDeque::new(),
            first_action: None,
            sent_actions: 0,
            mismatch: None,
            report: None,
            link: Link::default(),
            has_failed: false,
        }
    }

    /// The largest state to accept from the server, in bytes. Default: 1 GiB.
    pub fn set_state_limit(&mut self, bytes: u64) {
        self.state_limit = bytes;
    }

    /// The simulation, at the last frame applied.
    pub fn simulation(&self) -> &S {
        &self.simulation
    }

    /// The simulation, for what is not part of its state. Any change to that is a desync.
    pub fn simulation_mut(&mut self) -> &mut S {
        &mut self.simulation
    }

    /// Starts over on a new connection to the same server, keeping the simulation and the actions.
    /// No packet of an earlier connection may be passed in afterwards.
    pub fn reconnect(&mut self) {
        self.link = Link::default();
    }

    /// Queues an action. It will be in exactly one frame, after this client's earlier actions,
    /// however often the connection is replaced.
    ///
    /// # Errors
    /// [`Error::Spectator`], [`Error::ActionTooLarge`], or [`Error::Backlog`] if 1,024 are waiting.
    pub fn act(&mut self, action: &[u8]) -> Result<(), Error> {
        if self.has_failed {
            Err(Error::Stopped)
        } else if self.role != Role::Player {
            Err(Error::Spectator)
        } else if action.len() > MAX_ACTION_BYTES {
            Err(Error::ActionTooLarge(action.len()))
        } else if self.actions.len() >= MAX_BACKLOG {
            Err(Error::Backlog(self.actions.len()))
        } else {
            self.actions.push_back((self.simulation.frame(), action.to_vec()));
            Ok(())
        }
    }

    /// The actions that are not yet known to be in a frame.
    pub fn pending_actions(&self) -> usize {
        self.actions.len()
    }

    /// The frames that have arrived with no gap and are yet to be applied. To ride out jitter,
    /// keep a few in hand.
    pub fn ready_frames(&self) -> usize {
        let ready = |route: &Route| route.frames.ready().filter(|(_, ends)| *ends).count();
        self.link.route.as_ref().map_or(0, ready)
    }

    /// The newest frame that the server is known to have made, once it has answered.
    pub fn server_frame(&self) -> Option<u64> {
        self.link.server_frame
    }

    /// The smoothed round trip, once it is known.
    pub fn round_trip(&self) -> Option<Duration> {
        self.link.pulse.round_trip()
    }

    /// Whether the server has admitted this client, and the simulation has the state that the
    /// server had at the same frame.
    pub fn is_in_step(&self) -> bool {
        !self.has_failed && matches!(self.progress(), Progress::Agrees(_))
    }

    /// Whether the simulation is in step at the server's last frame.
    pub fn is_finished(&self) -> bool {
        self.is_in_step() && self.link.last_frame == Some(self.simulation.frame())
    }

    /// Whether the server has acknowledged the frame reached and any report of a desync. Wait for
    /// this before hanging up at the end.
    pub fn is_acknowledged(&self) -> bool {
        self.report.is_none() && self.link.agreed == Some(self.simulation.frame())
    }

    fn progress(&self) -> Progress {
        let at = self.simulation.frame();
        match (&self.link.route, &self.mismatch) {
            (None | Some(Route { state: Some(_), .. }), _) => Progress::Loading,
            (_, Some(mismatch)) => Progress::Differs { first: mismatch.frame, at },
            (_, None) => Progress::Agrees(at),
        }
    }

    /// Hands over the packets to be sent now.
    pub fn transmit(&mut self, now: Duration, send: impl FnMut(&[u8])) {
        if self.has_failed {
            return;
        }
        let mut out = Packer::new(send);
        if self.link.route.is_some() {
            self.converse(now, &mut out);
        } else if self.link.pulse.is_due(now) {
            self.link.pulse.speak(now);
            out.push(&ToServer::Protocol(PROTOCOL_VERSION));
            out.push(&ToServer::Hello(Hello {
                identity: self.identity.into(),
                frame: self.simulation.frame(),
                hash: Hash(self.hash),
                differs: self.mismatch.is_some(),
            }));
        }
        out.flush();
    }

    fn converse(&mut self, now: Duration, out: &mut Packer<impl FnMut(&[u8])>) {
        let progress = self.progress();
        let link = &mut self.link;
        let Some(route) = &link.route else { return };
        let first = self.first_action.unwrap_or(0);
        let action = |sequence: u64| {
            let (seen, bytes) = &self.actions[(sequence - first) as usize];
            ToServer::Action { sequence, seen: *seen, bytes }
        };

        let mut outbox = link.actions.as_mut().filter(|_| link.pulse.is_heard(now));
        if let Some(outbox) = &mut outbox {
            let mut sent = 0;
            let end = first + self.actions.len() as u64;
            outbox.send(now, link.pulse.patience(), end, |sequence| {
                let size = (sent < ACTION_BURST).then(|| out.push(&action(sequence)))?;
                sent += size;
                self.sent_actions = self.sent_actions.max(sequence + 1);
                Some(size)
            });
        }
        if out.is_empty() && !link.pulse.is_due(now) {
            return;
        }
        if let Some((desync, summary)) = &self.report
            && std::mem::take(&mut link.report_is_due)
        {
            out.push(&ToServer::Report(desync.to_report(summary)));
        }
        out.push(&ToServer::Status(ClientStatus {
            stamp: link.pulse.speak(now),
            course: route.id,
            progress,
            frames: route.frames.ack(),
            state: route.state_pieces.ack(),
        }));
        if let Some(outbox) = outbox {
            outbox.repeat(now, |sequence| out.fit(&action(sequence)));
        }
    }

    /// Numbers the actions on from where the server says that this player has got to.
    fn open_actions(&mut self, taken: u64) -> &mut Outbox {
        if self.first_action.is_none() {
            (self.first_action, self.sent_actions) = (Some(taken), taken);
        }
        self.link.actions.get_or_insert_with(|| Outbox::new(ACTION_WINDOW, taken))
    }

    fn fail(&mut self, error: Error) -> Error {
        self.has_failed = true;
        error
    }
}
