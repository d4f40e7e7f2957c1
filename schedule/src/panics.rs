//! Panics caught in tasks and nodes, kept until nobody uses the publisher's stack any more.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use parking_lot::Mutex;

/// Keeps every payload, because dropping one runs foreign code that could itself unwind.
#[derive(Default)]
pub(crate) struct Panics(Mutex<Vec<(usize, Box<dyn Any + Send>)>>);

impl Panics {
    /// Runs item `index` and tells whether it returned normally. Never unwinds.
    pub(crate) fn catch(&self, index: usize, item: impl FnOnce()) -> bool {
        catch_unwind(AssertUnwindSafe(item))
            .map_err(|payload| self.0.lock().push((index, payload)))
            .is_ok()
    }

    /// Resumes the panic with the lowest index, which is the one that a serial run would have met.
    pub(crate) fn resume(self) {
        if let Some((_, payload)) = self.0.into_inner().into_iter().min_by_key(|(index, _)| *index)
        {
            resume_unwind(payload);
        }
    }
}

/// Runs the host's code at a point where unwinding is not allowed. The panic hook has already
/// reported a failure.
pub(crate) fn contain<R>(f: impl FnOnce() -> R) -> Option<R> {
    catch_unwind(AssertUnwindSafe(f)).map_err(std::mem::forget).ok()
}
