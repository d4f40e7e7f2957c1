//! When to send: the round trip, heartbeats, and the rate that a link has shown it can carry.

use std::time::Duration;

use crate::wire::Stamp;

/// A status goes at least this often, and so does each step of the handshake.
const HEARTBEAT: Duration = Duration::from_millis(100);
/// A peer that has been silent for this long is sent nothing but heartbeats.
const SILENCE: Duration = Duration::from_secs(1);
/// A peer may answer only once a frame, so an acknowledgement can lag by this much.
const ACK_DELAY: Duration = Duration::from_millis(35);
const FIRST_PATIENCE: Duration = Duration::from_millis(300);
const MAX_PATIENCE: Duration = Duration::from_secs(2);
/// A longer round trip is taken for a stray packet.
const MAX_ROUND_TRIP_MS: u32 = 10_000;

/// One end's view of the timing of a connection.
#[derive(Default)]
pub(crate) struct Pulse {
    /// The peer's last stamp, and when it came.
    heard: Option<(u32, Duration)>,
    /// The smoothed round trip and its mean deviation, with the gains of RFC 6298.
    round_trip: Option<(Duration, Duration)>,
    spoke_at: Option<Duration>,
    /// There is news for the peer, which should not wait for a heartbeat.
    pub has_news: bool,
}

/// Stamps are meant to wrap.
fn milliseconds(time: Duration) -> u32 {
    time.as_millis() as u32
}

impl Pulse {
    pub fn hear(&mut self, now: Duration, stamp: Stamp) {
        self.heard = Some((stamp.sent, now));
        let sample = stamp.echo.map(|echo| milliseconds(now).wrapping_sub(echo));
        let Some(sample) = sample.filter(|&sample| sample <= MAX_ROUND_TRIP_MS) else { return };
        let sample = Duration::from_millis(sample.into());
        self.round_trip = Some(match self.round_trip {
            None => (sample, sample / 2),
            Some((mean, spread)) => {
                ((mean * 7 + sample) / 8, (spread * 3 + mean.abs_diff(sample)) / 4)
            }
        });
    }

    pub fn is_due(&self, now: Duration) -> bool {
        self.has_news || self.spoke_at.is_none_or(|at| now.saturating_sub(at) >= HEARTBEAT)
    }

    /// Notes that a status is being sent, and gives its stamp.
    pub fn speak(&mut self, now: Duration) -> Stamp {
        (self.spoke_at, self.has_news) = (Some(now), false);
        let echo = |(sent, at): (u32, _)| sent.wrapping_add(milliseconds(now.saturating_sub(at)));
        Stamp { sent: milliseconds(now), echo: self.heard.map(echo) }
    }

    pub fn is_heard(&self, now: Duration) -> bool {
        self.heard.is_some_and(|(_, at)| now.saturating_sub(at) < SILENCE)
    }

    pub fn round_trip(&self) -> Option<Duration> {
        self.round_trip.map(|(mean, _)| mean)
    }

    /// How long to wait for an acknowledgement before sending again.
    pub fn patience(&self) -> Duration {
        let patience = |(mean, spread): (Duration, Duration)| mean + spread * 4 + ACK_DELAY;
        self.round_trip.map_or(FIRST_PATIENCE, patience).min(MAX_PATIENCE)
    }
}

/// The bytes that may be sent now: a trickle, and twice what has been acknowledged.
///
/// Backing off at each loss would starve a link that loses a third of its packets at any rate.
/// This grows while over half get through, and on a full link settles at twice what it carries.
pub(crate) struct Credit {
    bytes: isize,
    /// What is left of this turn's burst.
    burst: isize,
    topped_up_at: Option<Duration>,
}

impl Credit {
    /// The most sent in one turn, which is well within the receive buffer of a socket.
    const BURST: isize = 64 << 10;
    /// Acknowledgements that are lost or overtaken come in lumps, which several turns can spend.
    const SAVINGS: isize = 8 * Self::BURST;
    const TRICKLE_BYTES_PER_SECOND: u128 = 32 << 10;

    pub fn new() -> Self {
        Self { bytes: Self::BURST, burst: 0, topped_up_at: None }
    }

    pub fn begin_turn(&mut self, now: Duration) {
        self.burst = Self::BURST;
        let since = now.saturating_sub(*self.topped_up_at.get_or_insert(now));
        let bytes = since.as_micros() * Self::TRICKLE_BYTES_PER_SECOND / 1_000_000;
        if bytes > 0 {
            self.topped_up_at = Some(now);
            let trickled = self.bytes + bytes.min(Self::BURST as u128) as isize;
            self.bytes = self.bytes.max(trickled.min(Self::BURST));
        }
    }

    /// Credit that was not needed says nothing of what the link can carry.
    pub fn end_turn(&mut self) {
        if self.burst > 0 {
            self.bytes = self.bytes.min(Self::BURST);
        }
    }

    pub fn earn(&mut self, acknowledged: usize) {
        self.bytes = (self.bytes + 2 * acknowledged as isize).min(Self::SAVINGS);
    }

    /// Sends something if any credit is left. `send` returns its size.
    pub fn spend(&mut self, send: impl FnOnce() -> Option<usize>) -> Option<usize> {
        let size = (self.bytes.min(self.burst) > 0).then(send)??;
        self.bytes -= size as isize;
        self.burst -= size as isize;
        Some(size)
    }
}
