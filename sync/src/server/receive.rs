//! What the server does with a packet. All of it is checked before any of it takes effect.

use std::time::Duration;

use super::config::Config;
use super::history::History;
use super::link::{Action, Link, Stage, Want};
use super::seat::Journal;
use super::{Event, Server};
use crate::desync::Desync;
use crate::error::{Error, Incompatibility, require};
use crate::frame::{PlayerId, Role};
use crate::simulation::{Identity, Simulation};
use crate::wire::{self, ClientStatus, Hello, PROTOCOL_VERSION, Progress, ToServer};

impl<S: Simulation> Server<S> {
    /// Takes in a packet from the present connection of `player`.
    ///
    /// Nothing in a packet says who sent it: that is for the transport to prove.
    ///
    /// # Errors
    /// [`Error::NotConnected`] or [`Error::Packet`]. Neither changes anything.
    pub fn receive(&mut self, now: Duration, player: PlayerId, packet: &[u8]) -> Result<(), Error> {
        let seat = self.seats.get_mut(&player).ok_or(Error::NotConnected(player))?;
        let mut sender = Sender {
            player,
            role: seat.role,
            link: seat.link.as_mut().ok_or(Error::NotConnected(player))?,
            journal: &mut seat.journal,
            config: &self.config,
            history: &self.history,
        };
        match wire::decode(packet)?.as_slice() {
            &[ToServer::Protocol(client)] if client != PROTOCOL_VERSION => {
                sender.refuse(Incompatibility::Protocol { client, server: PROTOCOL_VERSION });
            }
            [ToServer::Protocol(_), ToServer::Hello(hello)] => {
                match Identity::compare(hello.identity.into(), self.identity) {
                    Some(cause) => sender.refuse(cause),
                    None => sender.admit(hello),
                }
            }
            messages => {
                messages.iter().try_for_each(|message| sender.check(message))?;
                messages.iter().for_each(|message| sender.obey(now, message));
            }
        }
        Ok(())
    }
}

struct Sender<'a> {
    player: PlayerId,
    role: Role,
    link: &'a mut Link,
    journal: &'a mut Journal,
    config: &'a Config,
    history: &'a History,
}

impl Sender<'_> {
    fn refuse(&mut self, cause: Incompatibility) {
        if self.link.stage == Stage::AwaitingHello {
            self.link.stage = Stage::Refused;
            self.journal.note(Event::Refused { player: self.player, cause });
        }
        self.link.pulse.has_news = true;
    }

    fn admit(&mut self, hello: &Hello) {
        self.link.pulse.has_news = true;
        if self.link.stage != Stage::AwaitingHello {
            return;
        }
        self.link.stage = Stage::Admitted;
        self.journal.agreed = None;
        self.journal.note(Event::Admitted { player: self.player, role: self.role });
        let resumes = self.history.hash(hello.frame).is_some_and(|hash| {
            let is_near = self.history.newest() - hello.frame <= self.config.catch_up.into();
            hello.differs || (hash == hello.hash.0 && is_near)
        });
        match resumes {
            true => self.link.set_course(self.role, self.history, hello.frame, None),
            false => self.link.want = Some(Want::Start),
        }
    }

    fn check(&self, message: &ToServer<'_>) -> Result<(), Error> {
        let route = self.link.route.as_ref().ok_or(Error::Packet("it comes before a handshake"))?;
        let made = |frame| require(frame <= self.history.newest(), "it names a frame not yet made");
        match message {
            ToServer::Protocol(_) | ToServer::Hello(_) => {
                Err(Error::Packet("a hello is incomplete, or is mixed with other messages"))
            }
            ToServer::Status(status) => {
                require(status.course <= route.course.id, "it names a course not yet set")?;
                if status.course < route.course.id {
                    return Ok(());
                }
                route.frames.check(&status.frames)?;
                route.state_pieces.check(&status.state)?;
                match status.progress {
                    Progress::Loading => Ok(()),
                    Progress::Agrees(frame) => made(frame),
                    Progress::Differs { first, at } => {
                        require(first <= at, "a client has stopped before its desync")?;
                        made(at)
                    }
                }
            }
            ToServer::Action { sequence, .. } => {
                require(self.role == Role::Player, "a spectator cannot act")?;
                self.link.actions.check(*sequence)
            }
            ToServer::Report(report) => made(report.frame.max(report.compared_at.unwrap_or(0))),
        }
    }

    fn obey(&mut self, now: Duration, message: &ToServer<'_>) {
        match message {
            ToServer::Protocol(_) | ToServer::Hello(_) => {}
            ToServer::Status(status) => self.hear(now, status),
            &ToServer::Action { sequence, seen, bytes } => {
                // An action made before the handshake may name a frame of some other game.
                let due = seen.min(self.history.newest()) + 1 + u64::from(self.config.input_delay);
                self.link.actions.insert(sequence, || Action { due, bytes: bytes.to_vec() });
                self.link.pulse.has_news = true;
            }
            ToServer::Report(report) => {
                self.link.reported = Some(report.frame);
                self.link.pulse.has_news = true;
                if self.journal.reported.replace(report.frame) != Some(report.frame) {
                    let report = Desync::from_report(report);
                    self.journal.note(Event::Desync { player: self.player, report });
                }
            }
        }
    }

    fn hear(&mut self, now: Duration, status: &ClientStatus) {
        let link = &mut *self.link;
        link.pulse.hear(now, status.stamp);
        let route = link.route.as_mut().filter(|route| route.course.id == status.course);
        let Some(route) = route else { return };
        route.is_known = true;
        link.credit.earn(route.frames.acknowledge(&status.frames));
        link.credit.earn(route.state_pieces.acknowledge(&status.state));
        route.state.take_if(|state| route.state_pieces.needed() == state.header().pieces());

        match status.progress {
            Progress::Agrees(frame) => {
                link.agreed = link.agreed.max(Some(frame));
                self.journal.agreed = link.agreed;
            }
            Progress::Differs { first, at } if link.want.is_none() => {
                let exact = self.history.newest() >= self.journal.next_inquiry;
                if exact {
                    let rest = u64::from(self.config.history / 2);
                    self.journal.next_inquiry = self.history.newest() + rest;
                }
                link.want = Some(Want::Evidence { at, exact, later: None });
                self.journal.note(Event::Mismatch { player: self.player, frame: first });
            }
            Progress::Differs { .. } | Progress::Loading => {}
        }
    }
}
