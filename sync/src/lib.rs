//! Lockstep over any deterministic simulation.
