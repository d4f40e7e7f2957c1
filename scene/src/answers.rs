//! Puts a scene's queries to a world.

use isostep::{BodyId, Hit, Rules, World};

use crate::building::{Builder, Workshop, filter, refusal, shape_refusal};
use crate::description::{Query, Question};
use crate::place::Fault;

/// What one of a scene's queries found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Answer {
    /// The nearest hit of a `ray`, `cast` or `closest` query, if there is one.
    Nearest(Option<Hit>),
    /// The bodies that an `overlap` or `point` query meets, by ascending id.
    Bodies(Vec<BodyId>),
}

/// A query as the engine takes it.
pub(crate) struct Asking {
    query: isostep::Query,
    wants_all: bool,
}

/// Tries each query on an empty world, so that a bad one is found now and not after a long run.
pub(crate) fn prepare(queries: &[Query], workshop: &Workshop) -> Result<Vec<Asking>, Fault> {
    if queries.is_empty() {
        return Ok(Vec::new());
    }
    let empty = World::new(Rules::default()).map_err(|error| refusal(&error))?;
    let prepare = |(index, query): (usize, &Query)| {
        Asking::new(query, workshop, &empty).map_err(|fault| fault.within_entry("query", index))
    };
    queries.iter().enumerate().map(prepare).collect()
}

impl Asking {
    fn new(query: &Query, workshop: &Workshop, empty: &World) -> Result<Self, Fault> {
        // Tried alone, because the shape and the query both have a `position`.
        let probe = |shape| {
            let def = workshop.shape_def(shape).map_err(|fault| fault.within("shape"))?;
            match empty.collision().nearest(&isostep::Query::overlap(def.clone(), [0; 3])) {
                Ok(_) => Ok(def),
                Err(error) => Err(shape_refusal(&error, shape).within("shape")),
            }
        };
        let (def, wants_all) = match query.question {
            Question::Ray { origin, direction, max_distance } => {
                (isostep::Query::ray(origin, direction, max_distance), false)
            }
            Question::Cast { ref shape, origin, direction, max_distance } => {
                (isostep::Query::cast(probe(shape)?, origin, direction, max_distance), false)
            }
            Question::Overlap { ref shape, position } => {
                (isostep::Query::overlap(probe(shape)?, position), true)
            }
            Question::Point { position } => (isostep::Query::point(position), true),
            Question::Closest { position, max_distance } => {
                (isostep::Query::closest(position, max_distance), false)
            }
        };
        let def = def
            .sensors(query.sensors)
            .maybe(
                (query.sieve != Default::default()).then(|| filter(query.sieve)),
                isostep::Query::filter,
            )
            .maybe(query.ignore.map(BodyId::new), isostep::Query::ignore);
        let asking = Self { query: def, wants_all };
        asking.ask(empty).map(|_| asking)
    }

    pub fn ask(&self, world: &World) -> Result<Answer, Fault> {
        let answer = if self.wants_all {
            world.collision().all(&self.query).map(|hits| {
                let mut bodies: Vec<_> = hits.iter().map(|hit| hit.shape.body()).collect();
                bodies.sort_unstable();
                bodies.dedup();
                Answer::Bodies(bodies)
            })
        } else {
            world.collision().nearest(&self.query).map(Answer::Nearest)
        };
        answer.map_err(|error| refusal(&error))
    }
}
