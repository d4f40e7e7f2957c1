//! Calling a builder with values that may be missing.

/// Lets a chain of builder calls skip the values that a scene leaves to the engine.
pub(crate) trait Builder: Sized {
    fn maybe<T>(self, value: Option<T>, set: impl FnOnce(Self, T) -> Self) -> Self {
        match value {
            Some(value) => set(self, value),
            None => self,
        }
    }
}

impl<B> Builder for B {}
