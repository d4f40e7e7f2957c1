//! Sets `cfg(unoptimised)` at optimisation level 0, where the lanes must not be forced inline.
//!
//! There, every inlined temporary keeps a stack slot of its own, and one solver kernel's frame
//! would take 3 MiB. `debug_assertions` cannot stand in for this: an optimised build that keeps
//! them would call each AVX2 instruction as a function.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(unoptimised)");
    if std::env::var("OPT_LEVEL").is_ok_and(|level| level == "0") {
        println!("cargo::rustc-cfg=unoptimised");
    }
}
