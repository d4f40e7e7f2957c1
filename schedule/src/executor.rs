//! The executor: which threads may work, and the two ways in, a graph or a few loose loops.

use std::fmt;
use std::sync::Arc;

use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

use crate::board::{Board, CALLER_SEAT, Worker};
use crate::census::Census;
use crate::flow::Progress;
use crate::helper::Crew;
use crate::probe::Probe;
use crate::{Graph, Helper, Tasks, Trace};

const HAS_THREADS: bool = !cfg!(target_family = "wasm");

/// Why [`Executor::with_threads`] failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PoolError {
    /// The count was zero or above [`Executor::MAX_THREADS`].
    #[error("threads must be from 1 to {max}, not {0}", max = Executor::MAX_THREADS)]
    ThreadCount(usize),
    /// The operating system refused a thread.
    #[error("could not start the worker threads: {0}")]
    Spawn(#[from] ThreadPoolBuildError),
}

/// Runs graphs and loops on the calling thread, and on whichever helpers turn up.
///
/// The caller waits for work to be done and never for a helper to arrive, so a busy pool costs
/// speed but cannot hang a run. On wasm there are no helpers: every constructor gives a serial
/// executor.
#[derive(Default)]
pub struct Executor {
    /// Absent with one thread.
    board: Option<Arc<Board>>,
    progress: Progress,
    census: Arc<Census>,
}

impl Executor {
    /// The most threads that an executor uses.
    pub const MAX_THREADS: usize = 1024;

    /// Runs everything on the calling thread.
    pub fn serial() -> Self {
        Self::default()
    }

    /// The caller and `threads - 1` helpers on a pool of its own, even if the machine has fewer
    /// cores.
    ///
    /// # Errors
    /// If `threads` is not from 1 to [`Self::MAX_THREADS`], or a thread cannot be started.
    pub fn with_threads(threads: usize) -> Result<Self, PoolError> {
        if !(1..=Self::MAX_THREADS).contains(&threads) {
            return Err(PoolError::ThreadCount(threads));
        }
        if threads == 1 || !HAS_THREADS {
            return Ok(Self::serial());
        }
        let builder = ThreadPoolBuilder::new()
            .num_threads(threads - 1)
            .thread_name(|i| format!("isostep-{}", i + 1));
        let pool = builder.build()?;
        // The pool's threads may run where this one may. Of a host's, nothing is known.
        let cores = std::thread::available_parallelism().ok().map(|cores| cores.get() - 1);
        let spawn = move |helper: Helper| pool.spawn(|| helper.run());
        Ok(Self::with_crew(
            threads,
            Crew::new(Arc::new(spawn), cores.filter(|&it| it < threads - 1)),
        ))
    }

    /// The caller and up to `threads - 1` helpers on the host's pool. The caller may itself be a
    /// job of that pool. `threads` is brought into the range from 1 to [`Self::MAX_THREADS`].
    pub fn on_pool(pool: Arc<ThreadPool>, threads: usize) -> Self {
        Self::on_spawner(threads, move |helper| pool.spawn(|| helper.run()))
    }

    /// As [`Self::on_pool`], on rayon's global pool, or on the pool that the caller is a job of.
    pub fn on_global_pool(threads: usize) -> Self {
        Self::on_spawner(threads, |helper| rayon::spawn(|| helper.run()))
    }

    /// As [`Self::on_pool`], on any job system. `spawn` should have another thread call
    /// [`Helper::run`].
    pub fn on_spawner(threads: usize, spawn: impl Fn(Helper) + Send + Sync + 'static) -> Self {
        Self::with_crew(threads, Crew::new(Arc::new(spawn), None))
    }

    fn with_crew(threads: usize, crew: Crew) -> Self {
        let mut executor = Self::serial();
        if threads > 1 && HAS_THREADS {
            executor.board = Some(Board::new(
                threads.min(Self::MAX_THREADS),
                crew,
                Arc::clone(&executor.census),
            ));
        }
        executor
    }

    /// The most threads that work at once, the caller included.
    pub fn threads(&self) -> usize {
        self.board.as_ref().map_or(1, |board| board.threads())
    }

    /// How many distinct OS threads have run nodes or tasks so far, callers included, up to
    /// [`Self::MAX_THREADS`].
    pub fn threads_used(&self) -> usize {
        self.census.count()
    }

    /// Has each helper call `check` on its own thread when it arrives, and take no work unless that
    /// returns true. A helper that refuses is not asked for again until the next run. This
    /// allocates: call it once, not every run.
    pub fn set_helper_check(&mut self, check: fn() -> bool) {
        // Helpers that passed the old check may still be lingering. They are left behind with the
        // old board.
        if let Some(board) = &mut self.board {
            *board =
                Board::new(board.threads(), board.crew.with_check(check), Arc::clone(&self.census));
        }
    }

    /// Calls `node(kind, tasks)` for each node of `graph`, after the nodes that it depends on.
    /// Independent nodes may run at once. Unless `parallel` is set, all run on the calling thread
    /// in program order, with serial `tasks`.
    ///
    /// # Panics
    /// A node's panic resumes here once the nodes that were running have ended. Nodes that depend
    /// on it do not run, and the executor stays usable.
    pub fn run(&mut self, graph: &Graph, parallel: bool, node: impl Fn(usize, &Tasks) + Sync) {
        self.run_nodes(graph, parallel, &|index, tasks| node(graph.kind(index), tasks));
    }

    /// As [`Self::run`], and times every node and task. One thread cuts its loops as
    /// 64 threads would, so that the trace can be replayed on more.
    pub fn run_traced(
        &mut self,
        graph: &Graph,
        parallel: bool,
        node: impl Fn(usize, &Tasks) + Sync,
    ) -> Trace {
        let spread = match self.threads() {
            _ if !parallel => 1,
            1 => Trace::MOST_CORES,
            threads => threads,
        };
        let probe = Probe::new(self.threads(), spread);
        self.run_nodes(graph, parallel, &|index, tasks| {
            tasks.timed(&probe, index, |tasks| node(graph.kind(index), tasks));
        });
        probe.finish(graph)
    }

    fn run_nodes(&mut self, graph: &Graph, parallel: bool, node: &(dyn Fn(usize, &Tasks) + Sync)) {
        match enter(self.board.as_ref().filter(|_| parallel), &self.census) {
            // SAFETY: `&mut self` rules out another run on this board, and orders this one after
            // the last.
            Some(caller) => unsafe {
                caller.board().flow.run(&caller, graph, &mut self.progress, node)
            },
            None => (0..graph.len()).for_each(|index| node(index, &Tasks::serial())),
        }
    }

    /// Lends the threads to loops outside any graph. They run serially if another call is using the
    /// threads.
    pub fn tasks<R>(&self, f: impl FnOnce(&Tasks) -> R) -> R {
        let caller = enter(self.board.as_ref(), &self.census);
        f(&caller.as_ref().map_or(Tasks::serial(), Tasks::on))
    }
}

/// Takes the caller's seat, if there is a board and nobody else is calling.
fn enter<'a>(board: Option<&'a Arc<Board>>, census: &Census) -> Option<Worker<'a>> {
    census.add_this_thread();
    let board = board?;
    let caller = board.try_sit(CALLER_SEAT)?;
    board.crew.reopen_refused(board);
    Some(caller)
}

impl fmt::Debug for Executor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Executor").field("threads", &self.threads()).finish_non_exhaustive()
    }
}
