//! The scheduler on real threads. `loom_tests` checks its interleavings exhaustively on small
//! cases.

mod bulk;
mod graphs;
mod loops;
mod pools;
mod splits;
mod support;
