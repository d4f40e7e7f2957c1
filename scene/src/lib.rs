//! Scene files and built-in scenes for Isostep.
//!
//! A [`Scene`] is a plain description, read from TOML or JSON or made by a [`Builtin`].

#![forbid(unsafe_code)]

mod builtin;
mod description;
mod error;
mod file;
mod place;
mod scene;
mod spelling;

pub use builtin::Builtin;
pub use description::{Body, Geometry, Kind, Shape};
pub use error::Error;
pub use file::Format;
pub use scene::Scene;
