//! Finds states for the clients that need one, without holding up the frames.
//!
//! A client that finds a wrong hash stops at that very frame, so its side of the comparison is its
//! true state. The server has moved on by the time it hears. It runs the past again on a spare
//! simulation, one frame a call, and the recorded hash tells whether that gave its true state too.
//! If the fault was the server's own it does not, and the earliest true state after is sent.

use std::time::Duration;

use super::Server;
use super::history::{History, State};
use super::link::Want;
use crate::simulation::Simulation;

/// A past frame that is being made again.
pub(super) struct Inquiry<S> {
    frame: u64,
    spare: S,
}

enum Finding {
    Pending,
    Reproduced(State),
    Failed,
}

impl<S: Simulation> Inquiry<S> {
    fn open(frame: u64, history: &History, simulation: &S) -> Option<Self> {
        let start = history.state_until(frame)?;
        let mut spare = simulation.spare().ok()?;
        spare.load(&start.bytes).ok()?;
        Some(Self { frame, spare })
    }

    fn step(&mut self, history: &History) -> Finding {
        if self.spare.frame() >= self.frame {
            let state = State::of(&self.spare);
            let is_true = state.frame == self.frame && history.hash(self.frame) == Some(state.hash);
            return if is_true { Finding::Reproduced(state) } else { Finding::Failed };
        }
        match history.frame(self.spare.frame() + 1).map(|frame| frame.apply(&mut self.spare)) {
            Some(Ok(())) => Finding::Pending,
            Some(Err(_)) | None => Finding::Failed,
        }
    }
}

impl<S: Simulation> Server<S> {
    pub(super) fn supply(&mut self, now: Duration) {
        // While no frames are being made, one save serves all comers.
        let spacing = if self.is_finished() { 0 } else { self.config.hz.div_ceil(4).into() };
        let (history, simulation) = (&mut self.history, &self.simulation);
        let mut first_wanted = None;
        let mut is_wanted = false;
        for seat in self.seats.values_mut() {
            let Some(link) = &mut seat.link else { continue };
            if link.want.is_none() && link.is_stranded(now, history) {
                link.want = Some(Want::Start);
            }
            match &mut link.want {
                None => {}
                Some(Want::Start) => {
                    let recent = history.newest().saturating_sub(spacing);
                    if let Some(state) = history.state_from(recent, spacing, simulation) {
                        link.set_course(seat.role, history, state.frame, Some(state));
                    }
                }
                &mut Some(Want::Evidence { at, exact, ref mut later }) => {
                    if later.is_none() {
                        *later = history.state_from(at, spacing, simulation);
                    }
                    if let Some(state) = later.take_if(|state| !exact || state.frame == at) {
                        link.set_course(seat.role, history, at, Some(state));
                    } else if exact {
                        first_wanted = Some(first_wanted.map_or(at, |first| at.min(first)));
                        is_wanted |= self.inquiry.as_ref().is_some_and(|open| open.frame == at);
                    }
                }
            }
        }
        if !is_wanted {
            self.inquiry = None;
        }
        if let Some(frame) = self.inquiry.as_ref().map(|open| open.frame).or(first_wanted) {
            self.inquire(frame);
        }
    }

    fn inquire(&mut self, frame: u64) {
        if self.inquiry.is_none() {
            self.inquiry = Inquiry::open(frame, &self.history, &self.simulation);
        }
        let state = match self.inquiry.as_mut().map(|inquiry| inquiry.step(&self.history)) {
            Some(Finding::Pending) => return,
            Some(Finding::Reproduced(state)) => Some(state),
            Some(Finding::Failed) | None => None,
        };
        self.inquiry = None;
        for seat in self.seats.values_mut() {
            let Some(link) = &mut seat.link else { continue };
            if let Some(Want::Evidence { at, exact, .. }) = &mut link.want
                && *at == frame
            {
                *exact = false;
                if state.is_some() {
                    link.set_course(seat.role, &self.history, frame, state.clone());
                }
            }
        }
    }
}
