//! Rays, shape casts, overlaps, points and closest points.
//!
//! The index only proposes shapes. What a query finds on one shape depends on the query and that
//! shape alone, through their difference in position, and hits are ordered by distance and id. So
//! no answer depends on a tree, on the order of insertion, or on the place in the world.

mod def;
mod local;

use isostep_math::lanes::prefetch;
use isostep_math::{Direction, Distance, Offset, Position};
use isostep_schedule::{chunks, each};

pub use def::Query;
use def::Question;
use local::Found;

use super::{CollisionWorld, Index};
use crate::{Error, ShapeId, input};

/// The fewest queries that are worth handing to another thread.
const BATCH_GRAIN: usize = 64;

/// What a [`Query`] found on one shape.
///
/// | Query | `distance` | `point` | `normal` |
/// |---|---|---|---|
/// | Ray or cast | How far it went | Where it touches | The surface's, on the side that was hit |
/// | The same, starting inside or touching | Zero | Where it starts | Against its direction |
/// | Closest | To the surface; negative inside a solid | On the surface | Out of the solid, or from the triangle |
/// | Overlap or point | Zero | Where the query is | Zero |
///
/// A query with a shape starts, or is, at the middle of that shape's bounding box.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hit {
    /// The shape.
    pub shape: ShapeId,
    /// See the table.
    pub distance: Distance,
    /// In the world.
    pub point: Position,
    /// In world axes.
    pub normal: Direction,
    /// The triangle or the particle, or zero for a shape that has neither. Ties go to the lowest.
    pub part: u32,
}

impl CollisionWorld {
    /// The hit at the least distance. Ties go to the lowest [`ShapeId`].
    ///
    /// ```
    /// # use isostep::{CollisionWorld, Query, ShapeDef, math::Direction};
    /// let mut world = CollisionWorld::new();
    /// let floor = world.add([0, -1, 0], ShapeDef::cuboid([50, 1, 50]))?;
    ///
    /// let hit = world.nearest(&Query::ray([3, 10, 0], [0, -1, 0], 100))?.expect("it is in range");
    /// assert_eq!((hit.shape, hit.normal), (floor, Direction::Y));
    /// assert!((hit.distance.to_f64() - 10.0).abs() < 1e-5);
    /// # Ok::<(), isostep::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a value in the query is out of range, or its shape is not convex.
    pub fn nearest(&self, query: &Query) -> Result<Option<Hit>, Error> {
        self.answer(query, nearest)
    }

    /// Whether there is any hit. It stops at the first, so it is the quickest test of a line of
    /// sight.
    ///
    /// # Errors
    /// As for [`nearest`](Self::nearest).
    pub fn any(&self, query: &Query) -> Result<bool, Error> {
        self.answer(query, any)
    }

    /// The nearest hit on each shape, by rising distance and then [`ShapeId`].
    ///
    /// ```
    /// # use isostep::{CollisionWorld, Query, ShapeDef};
    /// let mut world = CollisionWorld::new();
    /// let far = world.add([8, 0, 0], ShapeDef::sphere(1))?;
    /// let near = world.add([4, 0, 0], ShapeDef::sphere(1))?;
    ///
    /// let hits = world.all(&Query::ray([0, 0, 0], [1, 0, 0], f64::INFINITY))?;
    /// assert!(hits.iter().map(|hit| hit.shape).eq([near, far]));
    /// # Ok::<(), isostep::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`nearest`](Self::nearest).
    pub fn all(&self, query: &Query) -> Result<Vec<Hit>, Error> {
        self.answer(query, all)
    }

    /// [`nearest`](Self::nearest) for each query, shared among the world's threads. Any number of
    /// threads gives the same answers.
    ///
    /// ```
    /// # use isostep::{CollisionWorld, Query, ShapeDef};
    /// let mut world = CollisionWorld::new();
    /// world.add([0, 0, 0], ShapeDef::cuboid([99.5, 1.0, 1.0]))?;
    /// world.set_threads(2)?;
    ///
    /// let rays: Vec<_> = (0..1000).map(|x| Query::ray([x, 5, 0], [0, -1, 0], 10)).collect();
    /// assert_eq!(world.nearest_each(&rays)?.iter().flatten().count(), 100);
    /// # Ok::<(), isostep::Error>(())
    /// ```
    ///
    /// # Errors
    /// That of the first bad query, with its index.
    pub fn nearest_each(&self, queries: &[Query]) -> Result<Vec<Option<Hit>>, Error> {
        self.answer_each(queries, nearest)
    }

    /// [`any`](Self::any) for each query, as in [`nearest_each`](Self::nearest_each).
    ///
    /// # Errors
    /// That of the first bad query, with its index.
    pub fn any_each(&self, queries: &[Query]) -> Result<Vec<bool>, Error> {
        self.answer_each(queries, any)
    }

    /// [`all`](Self::all) for each query, as in [`nearest_each`](Self::nearest_each).
    ///
    /// # Errors
    /// That of the first bad query, with its index.
    pub fn all_each(&self, queries: &[Query]) -> Result<Vec<Vec<Hit>>, Error> {
        self.answer_each(queries, all)
    }

    #[inline]
    fn answer<T>(&self, query: &Query, gather: Gather<T>) -> Result<T, Error> {
        input::check_float_environment()?;
        Search { world: self, index: self.index() }.run(query, gather)
    }

    fn answer_each<T: Default + Send>(
        &self,
        queries: &[Query],
        gather: Gather<T>,
    ) -> Result<Vec<T>, Error> {
        input::check_float_environment()?;
        let search = Search { world: self, index: self.index() };
        let mut answers: Vec<T> = queries.iter().map(|_| T::default()).collect();
        self.executor.tasks(|tasks| {
            let partition = tasks.split(queries.len(), BATCH_GRAIN);
            let mut outcomes = vec![Ok(()); partition.count()];
            let parts = (chunks(&mut answers, partition), each(&mut outcomes));
            tasks.for_each(partition.count(), parts, |task, (answers, outcome)| {
                *outcome = partition.range(task).zip(answers).try_for_each(|(number, answer)| {
                    let found = search.run(&queries[number], gather);
                    found.map(|found| *answer = found).map_err(|error| numbered(error, number))
                });
            });
            outcomes.into_iter().collect::<Result<(), Error>>()
        })?;
        Ok(answers)
    }
}

#[cold]
fn numbered(error: Error, number: usize) -> Error {
    match error {
        Error::Invalid { field, reason } => {
            Error::invalid(field, format!("{reason}, in query {number}"))
        }
        other => other,
    }
}

type Gather<T> = fn(Search<'_>, &Query, &Question<'_>) -> T;

/// A world whose index is up to date.
#[derive(Clone, Copy)]
struct Search<'a> {
    world: &'a CollisionWorld,
    index: &'a Index,
}

impl Search<'_> {
    #[inline]
    fn run<T>(self, query: &Query, gather: Gather<T>) -> Result<T, Error> {
        query.check(|question| gather(self, query, question))
    }

    /// Calls `found` with the hit on each shape. It returns the raw distance beyond which no more
    /// are wanted, or a negative one to stop.
    #[inline]
    fn each_hit(
        self,
        query: &Query,
        question: &Question<'_>,
        mut found: impl FnMut(ShapeId, Found) -> i64,
    ) {
        let (colliders, mut wanted) = (&self.world.colliders, question.path.length);
        let mut visit = |slot: u32| {
            let (shape, id) = (&colliders.shapes[slot as usize], &colliders.ids[slot as usize]);
            let pose = self.index.pose(slot);
            // These and the filter are seldom in the cache, and would otherwise be fetched one after another.
            prefetch(pose);
            prefetch(&shape.geometry);
            if query.sees(id, shape)
                && let Some(hit) = question.ask(slot, shape, pose, wanted)
            {
                wanted = found(*id, hit).min(wanted);
            }
            wanted
        };
        let path = &question.path;
        if question.is_ball() {
            self.index.around(path.origin, path.length, &mut visit);
        } else {
            let grow = question.probe().map_or(Offset::ZERO, |probe| probe.half);
            self.index.along(path, grow, &mut visit);
        }
    }

    fn hit(self, question: &Question<'_>, shape: ShapeId, found: &Found) -> Hit {
        question.report(shape, self.index.pose(found.slot), found)
    }
}

fn nearest(search: Search<'_>, query: &Query, question: &Question<'_>) -> Option<Hit> {
    let mut best: Option<(ShapeId, Found)> = None;
    search.each_hit(query, question, |shape, found| {
        if best.is_none_or(|(id, best)| (found.distance, shape) < (best.distance, id)) {
            best = Some((shape, found));
        }
        // A point may lie deeper inside any other shape that holds it.
        found.distance.max(0)
    });
    best.map(|(shape, found)| search.hit(question, shape, &found))
}

fn any(search: Search<'_>, query: &Query, question: &Question<'_>) -> bool {
    let mut any = false;
    search.each_hit(query, question, |_, _| {
        any = true;
        -1
    });
    any
}

fn all(search: Search<'_>, query: &Query, question: &Question<'_>) -> Vec<Hit> {
    let mut hits = Vec::new();
    search.each_hit(query, question, |shape, found| {
        hits.push(search.hit(question, shape, &found));
        i64::MAX
    });
    hits.sort_unstable_by_key(|hit| (hit.distance, hit.shape));
    hits
}
