//! What the server keeps of a client from one connection to the next.

use std::collections::VecDeque;

use super::Event;
use super::link::Link;
use crate::frame::{Entry, Frame, PlayerId, Role};
use crate::wire::MAX_ACTION_BYTES;

/// What an action costs a frame besides its bytes: the player, a tag and a length.
const ACTION_OVERHEAD: usize = 8;
/// Each seat has its own queue, so that one client's events cannot push out another's.
const MAX_EVENTS: usize = 32;

pub(super) struct Seat {
    pub role: Role,
    pub link: Option<Link>,
    pub journal: Journal,
    /// The number of the first action that is in no frame. It is what makes each apply once.
    pub next_action: u64,
    /// The frames so far say that the player has joined.
    is_present: bool,
    /// The bytes of actions that the player may put into the next frame.
    allowance: usize,
}

/// What the client has told the server.
#[derive(Default)]
pub(super) struct Journal {
    pub events: VecDeque<Event>,
    /// The frame of the last report.
    pub reported: Option<u64>,
    /// The last frame that the client said it agrees on.
    pub agreed: Option<u64>,
    /// Until this frame, the past is not run again for this client.
    pub next_inquiry: u64,
}

impl Journal {
    pub fn note(&mut self, event: Event) {
        if self.events.len() == MAX_EVENTS {
            self.events.pop_front();
        }
        self.events.push_back(event);
    }
}

impl Seat {
    pub fn new(role: Role) -> Self {
        let journal = Journal::default();
        Self { role, link: None, journal, next_action: 0, is_present: false, allowance: 0 }
    }

    /// Whether this is a player who has the server's state and follows its frames.
    pub fn is_playing(&self) -> bool {
        self.role == Role::Player && self.link.as_ref().is_some_and(|link| link.agreed.is_some())
    }

    /// Adds the player's arrival or departure, and the actions that are due and within the share.
    pub fn contribute(&mut self, player: PlayerId, share: usize, frame: &mut Frame) {
        // One who is replacing a connection stays in the game meanwhile.
        let stays = self.is_present
            && self.role == Role::Player
            && self.link.as_ref().is_some_and(|link| !link.is_refused());
        let is_present = stays || self.is_playing();
        if is_present != self.is_present {
            self.is_present = is_present;
            frame.push(player, if is_present { Entry::Join } else { Entry::Leave });
        }

        let most = share.max(MAX_ACTION_BYTES + ACTION_OVERHEAD);
        self.allowance = (self.allowance + share).min(most);
        let Some(link) = self.link.as_mut().filter(|_| is_present) else { return };
        while let Some(action) = link.actions.take_if(|action| {
            action.due <= frame.number() && action.bytes.len() + ACTION_OVERHEAD <= self.allowance
        }) {
            self.allowance -= action.bytes.len() + ACTION_OVERHEAD;
            self.next_action = link.actions.taken();
            link.pulse.has_news = true;
            frame.push(player, Entry::Action(action.bytes));
        }
    }
}
