//! Scene files: from bytes, through TOML or JSON, to one schema.

mod advice;
mod body;
mod command;
mod geometry;
mod ids;
mod joint;
mod library;
mod limits;
mod node;
mod particles;
mod people;
mod query;
mod schema;
mod shape;
mod source;
mod table;
mod toml_pieces;
mod values;

pub(crate) use library::Library;
pub use source::Format;
pub(crate) use source::Source;
