//! Queries.

use std::mem::MaybeUninit;

use isostep::{BodyId, Hit, Query};

use crate::lists::{Room, list};
use crate::shapes::IsostepShapeDef;
use crate::status::{Failure, IsostepStatus, Outcome, fill, given, no_such};
use crate::values::{IsostepBodyId, IsostepFilter, IsostepShapeId, IsostepVec3, When};
use crate::world::{IsostepWorld, read};

/// Where a ray first meets each shape.
pub const ISOSTEP_QUERY_RAY: u32 = 0;
/// Where a convex shape first touches each, as it moves without turning.
pub const ISOSTEP_QUERY_CAST: u32 = 1;
/// The shapes that a convex shape touches.
pub const ISOSTEP_QUERY_OVERLAP: u32 = 2;
/// The shapes that a point is in.
pub const ISOSTEP_QUERY_POINT: u32 = 3;
/// The nearest point on the surface of each shape.
pub const ISOSTEP_QUERY_CLOSEST: u32 = 4;

/// A question about a world's shapes. Start from `isostep_query_default`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct IsostepQuery {
    /// The convex shape of a cast or an overlap.
    pub shape: Option<&'static IsostepShapeDef>,
    pub origin: IsostepVec3,
    /// For a ray or a cast, of any length but zero.
    pub direction: IsostepVec3,
    /// For a ray, a cast or a closest point.
    pub max_distance: f64,
    /// A body to pass over, or zero.
    pub ignore: IsostepBodyId,
    /// If `has_filter`, it sees only what a shape with this filter would collide with.
    pub filter: IsostepFilter,
    /// One of `ISOSTEP_QUERY_*`.
    pub kind: u32,
    pub has_filter: bool,
    /// Whether it sees sensors too.
    pub sensors: bool,
}

/// An answer. All of it is zero for a miss.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct IsostepHit {
    pub shape: IsostepShapeId,
    pub distance: f64,
    pub point: IsostepVec3,
    pub normal: IsostepVec3,
    /// The triangle or the sphere of a cluster, or else zero.
    pub part: u32,
    pub found: bool,
}

impl IsostepQuery {
    fn get(&self) -> Outcome<Query> {
        let Self { origin, direction, max_distance, .. } = *self;
        let shape = || given("shape", self.shape)?.get();
        let query = match self.kind {
            ISOSTEP_QUERY_RAY => Query::ray(origin, direction, max_distance),
            ISOSTEP_QUERY_CAST => Query::cast(shape()?, origin, direction, max_distance),
            ISOSTEP_QUERY_OVERLAP => Query::overlap(shape()?, origin),
            ISOSTEP_QUERY_POINT => Query::point(origin),
            ISOSTEP_QUERY_CLOSEST => Query::closest(origin, max_distance),
            kind => return Err(no_such("kind", kind, "ISOSTEP_QUERY_")),
        };
        Ok(query
            .sensors(self.sensors)
            .when(self.has_filter, |query| query.filter(self.filter.into()))
            .when(self.ignore != 0, |query| query.ignore(BodyId::new(self.ignore))))
    }
}

fn convert(hit: Hit) -> IsostepHit {
    IsostepHit {
        shape: hit.shape.into(),
        distance: hit.distance.to_f64(),
        point: hit.point.to_f64().into(),
        normal: hit.normal.to_f64().into(),
        part: hit.part,
        found: true,
    }
}

/// A query of one of `ISOSTEP_QUERY_*` that sees every solid shape.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_query_default(kind: u32, origin: IsostepVec3) -> IsostepQuery {
    IsostepQuery {
        shape: None,
        origin,
        direction: IsostepVec3::default(),
        max_distance: 0.0,
        ignore: 0,
        filter: IsostepFilter::default(),
        kind,
        has_filter: false,
        sensors: false,
    }
}

/// Finds the nearest hit.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_query_nearest(
    world: Option<&IsostepWorld>,
    query: Option<&IsostepQuery>,
    hit: Option<&mut MaybeUninit<IsostepHit>>,
) -> IsostepStatus {
    read(world, |world| {
        let nearest = world.collision().nearest(&given("query", query)?.get()?)?;
        fill("hit", hit, || Ok(nearest.map(convert).unwrap_or_default()))
    })
}

/// Finds whether there is any hit, which is quicker.
#[unsafe(no_mangle)]
pub extern "C" fn isostep_query_any(
    world: Option<&IsostepWorld>,
    query: Option<&IsostepQuery>,
    found: Option<&mut MaybeUninit<bool>>,
) -> IsostepStatus {
    read(world, |world| {
        let query = given("query", query)?.get()?;
        fill("found", found, || Ok(world.collision().any(&query)?))
    })
}

/// Lists the nearest hit on each shape, by rising distance. It writes as many as `capacity` allows,
/// and sets `count` to the number in all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isostep_query_all(
    world: Option<&IsostepWorld>,
    query: Option<&IsostepQuery>,
    hits: *mut IsostepHit,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> IsostepStatus {
    read(world, |world| {
        // SAFETY: the caller keeps the rule for lists.
        let room = unsafe { Room::new("hits", hits, capacity) }?;
        let all = world.collision().all(&given("query", query)?.get()?)?;
        room.write_counted(all.into_iter().map(convert), count)
    })
}

/// Finds the nearest hit of each of `count` queries, on the world's threads.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn isostep_query_nearest_each(
    world: Option<&IsostepWorld>,
    queries: *const IsostepQuery,
    count: usize,
    hits: *mut IsostepHit,
) -> IsostepStatus {
    read(world, |world| {
        // SAFETY: the caller keeps the rule for lists.
        let queries = unsafe { list("queries", queries, count) }?;
        // SAFETY: the caller keeps the rule for lists.
        let room = unsafe { Room::new("hits", hits, count) }?;
        let checked = queries.iter().enumerate().map(|(index, query)| {
            query
                .get()
                .map_err(|Failure(status, why)| Failure(status, format!("{why} (item {index})")))
        });
        let found = world.collision().nearest_each(&checked.collect::<Outcome<Vec<_>>>()?)?;
        room.write(found.into_iter().map(|hit| hit.map(convert).unwrap_or_default()))
    })
}
