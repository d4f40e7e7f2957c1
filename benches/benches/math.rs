//! Criterion benchmarks of the math crate.

fn main() {
    criterion::Criterion::default().configure_from_args().final_summary();
}
