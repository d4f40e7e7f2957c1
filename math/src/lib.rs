//! Exact fixed-point and software-defined float math for deterministic simulation.
