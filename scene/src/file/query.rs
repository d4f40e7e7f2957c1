//! The `query` table.

use super::library::Library;
use super::node::Node;
use super::shape::{self, SIEVE_KEYS};
use super::table::{Table, missing_key};
use super::values::{choice, flag, id, number, numbers};
use crate::description::{Query, Question, Shape};
use crate::place::Fault;

const COMMON_KEYS: &[&str] = &["type", "sensors", "ignore"];

#[derive(Clone, Copy)]
enum Type {
    Ray,
    Cast,
    Overlap,
    Point,
    Closest,
}

const TYPES: &[(&str, Type)] = &[
    ("ray", Type::Ray),
    ("cast", Type::Cast),
    ("overlap", Type::Overlap),
    ("point", Type::Point),
    ("closest", Type::Closest),
];

pub(super) fn read(node: Node<'_>, library: &mut Library) -> Result<Query, Fault> {
    let table = Table::open(node)?;
    let allow = |owner, keys| table.allow_only(owner, &[keys, COMMON_KEYS, SIEVE_KEYS]);
    let vector = |key| table.required(key, numbers);
    let max_distance = || table.required("max_distance", number);
    let mut shape = || table.required("shape", |node| probe(node, library));
    let question = match table.optional("type", |node| choice(node, TYPES))? {
        Some(Type::Ray) => {
            allow("a ray", &["origin", "direction", "max_distance"])?;
            let (origin, direction) = (vector("origin")?, vector("direction")?);
            Question::Ray { origin, direction, max_distance: max_distance()? }
        }
        Some(Type::Cast) => {
            allow("a cast", &["origin", "direction", "max_distance", "shape"])?;
            let (origin, direction) = (vector("origin")?, vector("direction")?);
            Question::Cast { shape: shape()?, origin, direction, max_distance: max_distance()? }
        }
        Some(Type::Overlap) => {
            allow("an overlap", &["position", "shape"])?;
            Question::Overlap { shape: shape()?, position: vector("position")? }
        }
        Some(Type::Point) => {
            allow("a point query", &["position"])?;
            Question::Point { position: vector("position")? }
        }
        Some(Type::Closest) => {
            allow("a closest-point query", &["position", "max_distance"])?;
            Question::Closest { position: vector("position")?, max_distance: max_distance()? }
        }
        None => {
            allow("a query", &["origin", "direction", "max_distance", "position", "shape"])?;
            return Err(missing_key("type"));
        }
    };
    Ok(Query {
        question,
        sensors: table.optional("sensors", flag)?.unwrap_or(false),
        ignore: table.optional("ignore", id)?,
        sieve: shape::sieve(&table)?,
    })
}

/// A material is harmless here, but a filter that did nothing would mislead.
fn probe(node: Node<'_>, library: &mut Library) -> Result<Box<Shape>, Fault> {
    let table = Table::open(node)?;
    if let Some(key) = SIEVE_KEYS.iter().find(|key| table.has(key)) {
        return Err(Fault::new("this key belongs to the query, and not to its shape").within(*key));
    }
    shape::read(node, library).map(Box::new)
}
