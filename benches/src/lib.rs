//! Benchmarks of Isostep and its comparison with other engines.
