//! The plain data of a query.

use super::{Shape, Sieve};

/// Something asked of the world after the last step.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Query {
    pub question: Question,
    pub sensors: bool,
    pub ignore: Option<u64>,
    pub sieve: Sieve,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Question {
    Ray { origin: [f64; 3], direction: [f64; 3], max_distance: f64 },
    Cast { shape: Box<Shape>, origin: [f64; 3], direction: [f64; 3], max_distance: f64 },
    Overlap { shape: Box<Shape>, position: [f64; 3] },
    Point { position: [f64; 3] },
    Closest { position: [f64; 3], max_distance: f64 },
}
