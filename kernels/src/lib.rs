//! Collision and solver kernels on SIMD lanes, internal to Isostep.
