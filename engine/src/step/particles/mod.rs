//! The nodes that serve particles, and their part of a solve.

mod bundle;
pub(super) mod commit;
mod mutual;
pub(super) mod reach;
mod stencils;

pub(super) use bundle::{BundleSolver, Movers};
