//! One direction of a seeded network that delays, drops, repeats and reorders packets.

use std::collections::BTreeMap;

use isostep::math::Random;

/// Times are in ticks, each a frame long.
#[derive(Clone, Copy, Default)]
pub struct Weather {
    pub delay: u64,
    /// Each packet takes up to this much longer, which reorders them.
    pub jitter: u32,
    pub loss_percent: u32,
    pub repeat_percent: u32,
    /// The bytes that get through in a tick. What cannot leave within six ticks is dropped.
    pub capacity: Option<u64>,
}

impl Weather {
    pub const CALM: Self =
        Self { delay: 1, jitter: 0, loss_percent: 0, repeat_percent: 0, capacity: None };
    pub const STORM: Self =
        Self { delay: 3, jitter: 6, loss_percent: 30, repeat_percent: 10, capacity: None };
}

pub struct Wire {
    pub weather: Weather,
    /// A partition: everything sent is lost.
    pub is_cut: bool,
    pub bytes_sent: u64,
    random: Random,
    /// By the tick of arrival, and then at random.
    in_flight: BTreeMap<(u64, u64), Vec<u8>>,
    /// When the link will have sent what is queued, in ticks times the capacity.
    busy_until: u64,
}

impl Wire {
    pub fn new(weather: Weather, seed: u64) -> Self {
        let (random, in_flight) = (Random::new(seed), BTreeMap::new());
        Self { weather, is_cut: false, bytes_sent: 0, random, in_flight, busy_until: 0 }
    }

    pub fn send(&mut self, tick: u64, packet: &[u8]) {
        assert!((1..=isostep_sync::MAX_PACKET_BYTES).contains(&packet.len()));
        self.bytes_sent += packet.len() as u64;
        let Weather { delay, jitter, loss_percent, repeat_percent, capacity } = self.weather;
        let mut leaves = tick;
        if let Some(capacity) = capacity {
            let end = self.busy_until.max(tick * capacity) + packet.len() as u64;
            leaves = end / capacity;
            if leaves > tick + 6 {
                return;
            }
            self.busy_until = end;
        }
        if self.is_cut || self.random.below(100) < loss_percent {
            return;
        }
        for _ in 0..1 + u32::from(self.random.below(100) < repeat_percent) {
            let arrives = leaves + delay + u64::from(self.random.below(jitter + 1));
            self.in_flight.insert((arrives, self.random.next_u64()), packet.to_vec());
        }
    }

    pub fn arrival(&mut self, tick: u64) -> Option<Vec<u8>> {
        self.in_flight.first_entry().filter(|entry| entry.key().0 <= tick).map(|e| e.remove())
    }

    /// As a transport does with the packets of a connection that has ended.
    pub fn forget(&mut self) {
        self.in_flight.clear();
    }
}
