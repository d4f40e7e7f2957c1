//! A deterministic 3D physics engine: the same bits on any thread count and platform.
