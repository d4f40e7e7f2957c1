//! The geometry of a walking capsule.
