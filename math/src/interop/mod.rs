//! Optional support for other crates' types and traits.

#[cfg(feature = "serde")]
mod serialization;
#[cfg(any(feature = "glam", feature = "mint"))]
mod vectors;
