//! The two ends of a numbered stream, with selective acknowledgement and flow control.
//!
//! Actions, frames and states each travel in one. The sender never runs more than a window ahead
//! of what the receiver has used, so both ends take bounded memory.

use std::collections::VecDeque;
use std::time::Duration;

use crate::error::{Error, require};
use crate::wire::Ack;

pub(crate) const ACTION_WINDOW: u64 = 256;
pub(crate) const FRAME_WINDOW: u64 = 1024;
/// Wide, as one unlucky piece holds up the window for several round trips.
pub(crate) const STATE_WINDOW: u64 = 4096;

/// A small item rides along in the packets that follow its own, so that a loss costs a frame's wait
/// instead of a round trip. It goes at most this many times, and in at most this many bytes.
const COPIES: u8 = 8;
const RIDER_BYTES: usize = 768;

/// Puts items back in order, and drops the repeats.
pub(crate) struct Inbox<T> {
    window: u64,
    taken: u64,
    slots: VecDeque<Option<T>>,
}

impl<T> Inbox<T> {
    pub fn new(window: u64, first: u64) -> Self {
        Self { window, taken: first, slots: VecDeque::new() }
    }

    /// The number of the next item to be used.
    pub fn taken(&self) -> u64 {
        self.taken
    }

    pub fn check(&self, sequence: u64) -> Result<(), Error> {
        require(sequence < self.taken + self.window, "a sequence number is beyond the window")
    }

    /// The sequence number has passed [`Inbox::check`].
    pub fn insert(&mut self, sequence: u64, item: impl FnOnce() -> T) {
        let Some(index) = sequence.checked_sub(self.taken) else { return };
        let index = index as usize;
        if self.slots.len() <= index {
            self.slots.resize_with(index + 1, || None);
        }
        self.slots[index].get_or_insert_with(item);
    }

    pub fn take_if(&mut self, wanted: impl FnOnce(&T) -> bool) -> Option<T> {
        let item = self.slots.pop_front_if(|slot| slot.as_ref().is_some_and(wanted))?;
        self.taken += 1;
        item
    }

    pub fn take(&mut self) -> Option<T> {
        self.take_if(|_| true)
    }

    /// The items that can be taken now.
    pub fn ready(&self) -> impl Iterator<Item = &T> {
        self.slots.iter().map_while(Option::as_ref)
    }

    pub fn ack(&self) -> Ack {
        let held = self.ready().count();
        let mut bits = vec![0; (self.slots.len() - held).div_ceil(8)];
        for (index, slot) in self.slots.range(held..).enumerate() {
            bits[index / 8] |= u8::from(slot.is_some()) << (index % 8);
        }
        Ack { taken: self.taken, held: held as u16, bits }
    }
}

/// Decides which items to send. It keeps their fates, and the caller their contents.
pub(crate) struct Outbox {
    window: u64,
    taken: u64,
    /// One for each item that has been sent and not taken.
    slots: VecDeque<Slot>,
}

struct Slot {
    sent_at: Duration,
    bytes: usize,
    copies: u8,
    arrived: bool,
}

impl Outbox {
    pub fn new(window: u64, first: u64) -> Self {
        Self { window, taken: first, slots: VecDeque::new() }
    }

    pub fn taken(&self) -> u64 {
        self.taken
    }

    fn unsent(&self) -> u64 {
        self.taken + self.slots.len() as u64
    }

    /// The first item that may yet have to be sent.
    pub fn needed(&self) -> u64 {
        self.taken + self.slots.iter().take_while(|slot| slot.arrived).count() as u64
    }

    pub fn check(&self, ack: &Ack) -> Result<(), Error> {
        let span = match ack.bits.last() {
            Some(0) => return Err(Error::Packet("an acknowledgement ends in a zero")),
            Some(last) => 8 * ack.bits.len() as u64 - u64::from(last.leading_zeros()),
            None => 0,
        };
        let end = ack.taken + u64::from(ack.held) + span;
        require(end <= self.unsent(), "it acknowledges what was never sent")
    }

    /// Takes in an acknowledgement that has passed [`Outbox::check`], however old it is. Returns
    /// the bytes that it is the first to vouch for.
    pub fn acknowledge(&mut self, ack: &Ack) -> usize {
        let gap = ack.taken + u64::from(ack.held);
        let mut bytes = 0;
        for (sequence, slot) in (self.taken..).zip(&mut self.slots) {
            let arrived = match sequence.checked_sub(gap) {
                None => true,
                Some(bit) => match ack.bits.get(bit as usize / 8) {
                    Some(byte) => byte >> (bit % 8) & 1 == 1,
                    None => break,
                },
            };
            if arrived && !slot.arrived {
                slot.arrived = true;
                bytes += slot.bytes;
            }
        }
        self.slots.drain(..ack.taken.saturating_sub(self.taken) as usize);
        self.taken = self.taken.max(ack.taken);
        bytes
    }

    /// Offers the overdue items and then the new ones before `end`, until `put` declines one.
    /// `put` returns the size of what it has sent.
    pub fn send(
        &mut self,
        now: Duration,
        patience: Duration,
        end: u64,
        mut put: impl FnMut(u64) -> Option<usize>,
    ) {
        for (sequence, slot) in (self.taken..).zip(&mut self.slots) {
            if !slot.arrived && now.saturating_sub(slot.sent_at) >= patience {
                if put(sequence).is_none() {
                    return;
                }
                (slot.sent_at, slot.copies) = (now, 1);
            }
        }
        for sequence in self.unsent()..end.min(self.taken + self.window) {
            let Some(bytes) = put(sequence) else { return };
            self.slots.push_back(Slot { sent_at: now, bytes, copies: 1, arrived: false });
        }
    }

    /// Offers the items that are worth a spare corner of a packet, the least sent first, until `put`
    /// declines one.
    pub fn repeat(&mut self, now: Duration, mut put: impl FnMut(u64) -> Option<usize>) {
        let rides = |slot: &Slot| {
            let is_cheap = usize::from(slot.copies + 1) * slot.bytes <= RIDER_BYTES;
            !slot.arrived && slot.sent_at < now && slot.copies < COPIES && is_cheap
        };
        let mut riders: Vec<(u64, &mut Slot)> =
            (self.taken..).zip(&mut self.slots).filter(|(_, slot)| rides(slot)).collect();
        riders.sort_by_key(|(_, slot)| slot.copies);
        for (sequence, slot) in riders {
            if put(sequence).is_none() {
                return;
            }
            slot.copies += 1;
        }
    }
}
