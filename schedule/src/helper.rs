//! A helper's life: enlisted for a vacancy, checked, seated, and retired once it has been idle for
//! a while.
//!
//! A helper fills its vacancy from the moment it is spawned, whether or not it ever starts. A pool
//! therefore never holds more jobs of one executor than that executor has helpers.

use std::sync::Arc;
use std::time::Duration;

use crate::board::{Board, Worker};
use crate::panics::contain;
use crate::signal::Epoch;
use crate::sync::{AtomicUsize, Ordering, Wait};

/// How long an idle helper that has no core of its own sleeps before it looks for work again.
const NAP: Duration = Duration::from_millis(4);

pub(crate) type Spawner = Arc<dyn Fn(Helper) + Send + Sync>;

/// Where a board's helpers come from, and which of them may work.
pub(crate) struct Crew {
    spawner: Spawner,
    check: fn() -> bool,
    /// Helpers that failed the check. Their vacancies stay closed for the rest of the run, or every
    /// loop would pay to spawn them again.
    refused: AtomicUsize,
    /// How many helpers may spin for work, if not all may, and how many do.
    cores: Option<usize>,
    spinning: AtomicUsize,
}

impl Crew {
    /// `cores` is how many are left for helpers, if that is too few.
    pub(crate) fn new(spawner: Spawner, cores: Option<usize>) -> Self {
        let [refused, spinning] = [0; 2].map(AtomicUsize::new);
        Self { spawner, check: || true, refused, cores, spinning }
    }

    pub(crate) fn with_check(&self, check: fn() -> bool) -> Self {
        Self { check, ..Self::new(Arc::clone(&self.spawner), self.cores) }
    }

    pub(crate) fn enlist(&self, board: &Arc<Board>) {
        contain(|| (self.spawner)(Helper { board: Arc::clone(board) }));
    }

    /// Whether the caller may spin, until it calls [`Self::leave_core`].
    fn take_core(&self) -> bool {
        self.cores.is_none_or(|cores| {
            let take = |taken: usize| (taken < cores).then_some(taken + 1);
            self.spinning.fetch_update(Ordering::Relaxed, Ordering::Relaxed, take).is_ok()
        })
    }

    fn leave_core(&self) {
        if self.cores.is_some() {
            self.spinning.fetch_sub(1, Ordering::Relaxed);
        }
    }

    /// Gives the helpers that refused another chance. The pool may well run them on other threads.
    pub(crate) fn reopen_refused(&self, board: &Board) {
        if self.refused.load(Ordering::Relaxed) != 0 {
            board.signal.reopen(self.refused.swap(0, Ordering::Relaxed));
        }
    }
}

/// A request for one more thread, as given to the closure of
/// [`Executor::on_spawner`](crate::Executor::on_spawner).
///
/// It may be run at any time, even after its executor is gone. If it is dropped instead, the
/// executor goes on with one helper fewer.
pub struct Helper {
    board: Arc<Board>,
}

impl Helper {
    /// Works for the executor, and returns once there has been nothing to do for a fraction of a
    /// millisecond.
    pub fn run(self) {
        let board = &self.board;
        if contain(board.crew.check) != Some(true) {
            board.crew.refused.fetch_add(1, Ordering::Relaxed);
            return;
        }
        loop {
            // The seat is given up before the vacancy opens, so that a successor always finds one.
            let seen = serve(self.sit());
            if board.signal.try_retire(seen) {
                return;
            }
        }
    }

    /// A pool thread tries the same seat first on every visit, to meet the data that is still in
    /// its core's cache.
    fn sit(&self) -> Worker<'_> {
        let helpers = self.board.threads() - 1;
        let usual = rayon::current_thread_index().unwrap_or(0);
        let mut wait = Wait::default();
        loop {
            if let Some(worker) =
                (0..helpers).find_map(|offset| self.board.try_sit(1 + (usual + offset) % helpers))
            {
                return worker;
            }
            wait.pause();
        }
    }
}

/// Works until no work has been announced for a while, and returns the last epoch.
fn serve(worker: Worker) -> Epoch {
    let Board { crew, signal, .. } = &**worker.board();
    while !crew.take_core() {
        let seen = worker.work_until_idle();
        std::thread::sleep(NAP);
        if signal.epoch() == seen {
            return seen;
        }
    }
    loop {
        let seen = worker.work_until_idle();
        let mut wait = Wait::default();
        while signal.epoch() == seen {
            if wait.has_expired() {
                crew.leave_core();
                return seen;
            }
            wait.pause();
        }
    }
}
