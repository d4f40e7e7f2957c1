//! Characters: upright capsules that walk by sweeping and sliding.

/// What `isostep` exports of this module.
pub(crate) mod public {}

/// The controller of every character in the world. Each character is also a body.
#[derive(Clone, Default)]
pub(crate) struct Characters {}

impl Characters {
    pub fn len(&self) -> usize {
        0
    }

    /// To be called before the body in `slot` is removed.
    pub fn forget(&mut self, _slot: usize) {}

    /// Zero if there are none.
    pub fn hash(&self, _bodies: &crate::dynamics::Bodies) -> u64 {
        0
    }
}
