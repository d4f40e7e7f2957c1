//! Colours: no body has two contacts or joints of one colour, so a colour can be solved at once.
//!
//! Each body meets them in rising colour; within an overflow colour, joints by id and then contacts
//! by key.
//! Contacts with bodies that do not yield have the last colours, so the floor has the last word.

use crate::Error;
use crate::codec::require;

/// Colours for contacts between two dynamic bodies. A heap of mixed shapes needs about fifteen.
const PAIRED: u8 = 24;
/// Colours for contacts with a body that does not yield.
const ONE_SIDED: u8 = 8;

/// The paired colours, their overflow, the one-sided colours, and theirs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Colour(pub u8);

impl Colour {
    pub const COUNT: usize = (PAIRED + ONE_SIDED) as usize + 2;

    /// The first colour that is not among `taken`, a set of [`bit`](Self::bit)s.
    pub fn first_free(paired: bool, taken: u32) -> Self {
        if paired {
            Self((taken.trailing_ones() as u8).min(PAIRED))
        } else {
            Self(PAIRED + 1 + (taken >> PAIRED).trailing_ones() as u8)
        }
    }

    /// Whether a body with these colours has more than one contact or joint with bodies that do not yield.
    #[inline]
    pub fn several_one_sided(taken: u32) -> bool {
        (taken >> PAIRED).count_ones() > 1
    }

    #[inline]
    pub fn is_paired(self) -> bool {
        self.0 <= PAIRED
    }

    #[inline]
    pub fn is_overflow(self) -> bool {
        self.0 == PAIRED || self.0 == PAIRED + ONE_SIDED + 1
    }

    /// Its bit in a body's set of colours; none for an overflow, which any number may share.
    pub fn bit(self) -> u32 {
        if self.is_overflow() { 0 } else { 1 << (self.0 - u8::from(!self.is_paired())) }
    }

    /// Takes a stored colour on the one or two bodies that it moves, unless it cannot be theirs.
    pub fn claim(self, moved: &[u32], colours: &mut [u32]) -> Result<(), Error> {
        let suits = usize::from(self.0) < Self::COUNT && self.is_paired() == (moved.len() == 2);
        let free = |&body: &u32| colours[body as usize] & self.bit() == 0;
        require!(suits && moved.iter().all(free), "it cannot have colour {}", self.0);
        moved.iter().for_each(|&body| colours[body as usize] |= self.bit());
        Ok(())
    }

    /// The bodies, of sides `a` and `b`, that a contact of this colour moves.
    #[inline]
    pub fn moved(self, bodies: &[u32; 2]) -> &[u32] {
        &bodies[usize::from(!self.is_paired())..]
    }
}
