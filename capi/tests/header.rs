//! Holds the header to the source. To write it anew:
//!
//! ```text
//! ISOSTEP_REWRITE_HEADER=1 cargo test -p isostep-capi --features header --test header
//! ```

#[test]
fn the_header_is_what_cbindgen_makes_of_the_source() {
    let config = cbindgen::Config::from_file("cbindgen.toml").unwrap();
    let builder = cbindgen::Builder::new().with_config(config).with_src("src/lib.rs");
    let mut made = Vec::new();
    builder.generate().unwrap().write(&mut made);
    if std::env::var_os("ISOSTEP_REWRITE_HEADER").is_some() {
        std::fs::write("include/isostep.h", &made).unwrap();
    }
    assert!(std::fs::read("include/isostep.h").unwrap() == made, "the header is out of date");
}
