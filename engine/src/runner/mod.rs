//! Stepping a world in real time: in the host's own loop, or on a thread.
#![allow(clippy::disallowed_types, reason = "nothing here reaches the simulation")]

mod asynchronous;
mod fixed;
mod published;
mod reply;
mod worker;

pub use asynchronous::{AsyncDef, AsyncRunner, StepReport};
pub use fixed::Runner;
pub use published::{PoseReader, Published};
pub use reply::Reply;
