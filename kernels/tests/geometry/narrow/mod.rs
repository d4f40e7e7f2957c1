//! The narrow phase.

mod accuracy;
mod batches;
mod oracle;
mod pair;
mod poses;
mod resting;
mod window;
