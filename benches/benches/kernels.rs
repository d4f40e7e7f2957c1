//! Criterion benchmarks of the kernels crate.

fn main() {
    criterion::Criterion::default().configure_from_args().final_summary();
}
