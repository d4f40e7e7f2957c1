//! A static job graph and its executor, internal to Isostep. It knows no physics.
//!
//! A [`Graph`] is compiled once from the sets that each node reads and writes (see [`nodes!`]), and
//! an [`Executor`] runs it. Inside a node, [`Tasks`] runs fork-join loops in which a [`Split`]
//! hands each task its own piece of the data. Results that are gathered in [`Outputs`] merge in
//! task order, so they never depend on who ran what.
//!
//! ```
//! use isostep_schedule::{Executor, Outputs, chunks};
//!
//! let executor = Executor::with_threads(2)?;
//! let mut values: Vec<u64> = (0..1000).collect();
//! let mut sums = Outputs::<u64>::default();
//! executor.tasks(|tasks| {
//!     let partition = tasks.split(values.len(), 100);
//!     let parts = (chunks(&mut values, partition), sums.lend(partition.count()));
//!     tasks.for_each(partition.count(), parts, |_, (values, sum)| {
//!         values.iter_mut().for_each(|value| *value *= 2);
//!         *sum = values.iter().sum();
//!     });
//! });
//! assert_eq!(sums.iter().sum::<u64>(), 999_000);
//! # Ok::<(), isostep_schedule::PoolError>(())
//! ```

mod board;
mod bulk;
mod census;
mod executor;
mod flow;
mod graph;
mod helper;
mod latest;
mod model;
mod nodes;
mod outputs;
mod panics;
mod partition;
mod probe;
mod ranges;
mod scatter;
mod signal;
mod slot;
mod split;
mod sync;
mod tasks;
mod trace;
mod words;

pub use bulk::Buckets;
pub use executor::{Executor, PoolError};
pub use graph::{Graph, NodeDecl};
pub use helper::Helper;
pub use latest::{Publisher, Subscriber, latest};
pub use outputs::{Lent, Outputs};
#[doc(hidden)]
pub use parking_lot;
pub use partition::Partition;
pub use ranges::{Ranges, ranges};
pub use rayon;
pub use scatter::{Scatter, ScatterPlan, Scattered, ScatteredRanges, scatter, scatter_ranges};
pub use split::{Chunks, Each, PerWorker, Split, chunks, each, per_worker, scaled_chunks};
pub use tasks::Tasks;
pub use trace::{NodeTrace, Span, Trace};
pub use words::{Words, words};
