//! Which OS threads have really worked, so that a test of thread counts can prove that it tested
//! something.

use std::thread::{self, ThreadId};

use parking_lot::Mutex;

use crate::Executor;

#[derive(Default)]
pub(crate) struct Census(Mutex<Vec<ThreadId>>);

impl Census {
    pub(crate) fn add_this_thread(&self) {
        let id = thread::current().id();
        let mut seen = self.0.lock();
        // The cap keeps a host that steps from a new thread every frame from growing the list for
        // ever.
        if seen.len() < Executor::MAX_THREADS && !seen.contains(&id) {
            seen.push(id);
        }
    }

    pub(crate) fn count(&self) -> usize {
        self.0.lock().len()
    }
}
