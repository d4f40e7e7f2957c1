//! Scene files: from bytes, through TOML or JSON, to one schema.

mod body;
mod command;
mod ids;
mod node;
mod schema;
mod source;
mod table;
mod text;
mod toml_pieces;
mod values;

pub use source::Format;
pub(crate) use source::Source;
