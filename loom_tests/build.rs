//! Turns on `cfg(loom)` for this package alone, so that a plain `cargo test` runs the models.

fn main() {
    println!("cargo::rustc-cfg=loom");
    println!("cargo::rerun-if-changed=build.rs");
}
