//! Convex hulls, built exactly in fixed point.
//!
//! The exact hull of the points gives the bounds, the mass and the hash. Rounding to raw units has
//! broken its flat sides into slivers, which contacts could not be clipped against, so the vertices
//! that only rounding made are then pruned, and sides that are nearly coplanar are merged.

mod exact;
mod extremes;
mod merge;
mod polytope;
mod prune;
mod quickhull;
mod width;

use isostep_math::lanes::Vec3;
use isostep_math::{Fixed64, Float32, Offset};
use xxhash_rust::xxh3::Xxh3;

use self::exact::{Point, UNIT_BITS, square, step};
use self::extremes::Extremes;
use self::polytope::Polytope;
use self::quickhull::Flat;
use crate::convert::{float, metres, offset_vector};
use crate::polyhedron;
use crate::target::{Bulk, Refusal, Summary};

/// The most points of a cloud, repeats included.
pub const MOST_POINTS: usize = 1 << 22;
/// 100 km, in raw units.
const FARTHEST: i64 = 100_000 << 20;
/// 4 km. Contacts use the vertices as floats, whose step at that size is already 0.1 mm.
const WIDEST: i64 = 4_000 << 20;
/// 0.1 mm, less what rounding both faces of a turned plate can take from it.
const THINNEST: i64 = 103;
/// 7.6 µm. Rounding moves a point by up to 0.87 raw units, and a plane through three such points
/// misses the others of its side by several times that.
const FLATNESS: i64 = 8;

/// A convex polyhedron around the middle of its bounding box. Coplanar triangles are one face.
#[derive(Debug)]
pub struct Hull {
    /// Its size and hash.
    pub summary: Summary,
    /// Its mass properties.
    pub bulk: Bulk,
    /// Its corners, exactly, in rising order of coordinates.
    pub corners: Vec<Offset>,
    /// The same in floats.
    pub vertices: Vec<Vec3>,
    /// Its faces.
    pub faces: Vec<Face>,
    /// The vertices of every face in turn, counter-clockwise from outside.
    pub rings: Vec<u32>,
    /// The corners of the exact hull, if it has any more.
    exact: Vec<Offset>,
    by_vertex: Extremes,
    by_normal: Extremes,
}

/// A side of a hull: a convex polygon, flat to within a few micrometres.
#[derive(Clone, Copy, Debug)]
pub struct Face {
    /// The outward unit normal.
    pub normal: Vec3,
    /// The height of its plane above the origin: that of the highest vertex of the whole hull.
    pub height: Float32,
    /// Where its vertices start and end in [`Hull::rings`].
    pub ring: [u32; 2],
}

impl Hull {
    /// The hull of up to [`MOST_POINTS`] points within 100 km of the origin. It does not depend on
    /// their order or on repeats. It must be at least 0.1 mm thick, and at most 4 km across.
    ///
    /// Detail below 8 µm plus 2^-22 of the hull's size is taken for rounding, so a point may lie
    /// outside by up to three times that. The bounds and the mass are those of the exact hull.
    pub fn new(points: &[Offset]) -> Result<Self, Refusal> {
        let (centre, half) = frame(points)?;
        let local: Vec<_> = points.iter().map(|point| step(centre, point.raw())).collect();
        let exact = Polytope::hull(&local).map_err(|flat| match flat {
            Flat::Line => refusal("are collinear, so they enclose no volume"),
            Flat::Plane => refusal("are coplanar, so they enclose no volume"),
        })?;
        drop(local);
        let too_thin = || refusal("are nearly flat: their hull is thinner than 0.1 mm");
        let bulk = polyhedron::bulk_of(exact.triangles()).ok_or_else(too_thin)?;
        let clearance = exact.clearance(bulk.centre.raw());
        if 2 * clearance < THINNEST && width::is_below(&exact, THINNEST) {
            return Err(too_thin());
        }

        // Points that were once floats were rounded in proportion to the size. The two caps leave a
        // tiny hull its shape and a thin one its volume.
        let size = 2 * half.into_iter().fold(0, i64::max);
        let tolerance = (FLATNESS + (size >> 22)).min(size / 256).min(clearance / 4);
        let (digest, outer_radius) = (digest(centre, &exact.points), outer_radius(&exact.points));
        let corners = prune::corners(&exact, tolerance);
        let all: Vec<_> = exact.points.iter().copied().map(Offset::from_raw).collect();
        let pruned = if corners.len() == exact.points.len() {
            exact
        } else {
            Polytope::hull(&corners).map_err(|_| too_thin())?
        };
        let summary = Summary {
            centre: Offset::from_raw(centre),
            half: Offset::from_raw(half),
            outer_radius,
            inner_centre: bulk.centre,
            inner_radius: metres(pruned.clearance(bulk.centre.raw())),
            digest,
        };
        let hull = Self::in_floats(merge::faces(&pruned, tolerance), summary, bulk);
        Ok(if all == hull.corners { hull } else { Self { exact: all, ..hull } })
    }

    /// The corners before any were pruned, from which the same hull can be built again.
    pub fn exact_corners(&self) -> &[Offset] {
        if self.exact.is_empty() { &self.corners } else { &self.exact }
    }

    fn in_floats(surface: Polytope, summary: Summary, bulk: Bulk) -> Self {
        let corners: Vec<_> = surface.points.iter().copied().map(Offset::from_raw).collect();
        let vertices: Vec<_> = corners.iter().copied().map(offset_vector).collect();
        let by_vertex = Extremes::new(vertices.iter().copied());
        let faces: Vec<_> = (surface.sides.iter())
            .map(|side| {
                let parts = side.normal.0.map(Fixed64::<UNIT_BITS>::from_raw);
                let normal = Vec3::from(parts.map(Fixed64::to_float32));
                let height = vertices[by_vertex.farthest(normal)].dot(normal);
                Face { normal, height, ring: side.ring }
            })
            .collect();
        let by_normal = Extremes::new(faces.iter().map(|face| face.normal));
        let (rings, exact) = (surface.rings, Vec::new());
        Self { summary, bulk, corners, vertices, faces, rings, exact, by_vertex, by_normal }
    }

    /// The vertices of a face.
    #[inline]
    pub fn ring(&self, face: &Face) -> &[u32] {
        &self.rings[face.ring[0] as usize..face.ring[1] as usize]
    }

    /// The lowest vertex that lies farthest along `direction`.
    #[inline]
    pub fn support(&self, direction: Vec3) -> usize {
        self.by_vertex.farthest(direction)
    }

    /// The first face whose normal is nearest to `direction`.
    #[inline]
    pub fn facing(&self, direction: Vec3) -> &Face {
        &self.faces[self.by_normal.farthest(direction)]
    }
}

fn refusal(reason: impl Into<String>) -> Refusal {
    Refusal::new("points", reason)
}

/// The middle and half extents of the box around a cloud that is within the limits.
fn frame(points: &[Offset]) -> Result<(Point, Point), Refusal> {
    if points.len() > MOST_POINTS {
        let count = points.len();
        return Err(refusal(format!("number {count}, and a hull takes at most {MOST_POINTS}")));
    }
    let (mut low, mut high, mut distinct) = ([i64::MAX; 3], [i64::MIN; 3], Vec::new());
    for (index, point) in points.iter().map(|point| point.raw()).enumerate() {
        if point.iter().any(|part| !(-FARTHEST..=FARTHEST).contains(part)) {
            let reason =
                format!("must lie within 100 km of the origin, and point {index} does not");
            return Err(refusal(reason));
        }
        for axis in 0..3 {
            (low[axis], high[axis]) = (low[axis].min(point[axis]), high[axis].max(point[axis]));
        }
        if distinct.len() < 4 && !distinct.contains(&point) {
            distinct.push(point);
        }
    }
    if distinct.len() < 4 {
        let count = distinct.len();
        return Err(refusal(format!("are too few: {count} distinct, and a hull needs at least 4")));
    }
    if step(low, high).iter().any(|&span| span > WIDEST) {
        return Err(refusal("are spread too widely: a hull is at most 4 km across"));
    }
    let centre = std::array::from_fn(|axis| (low[axis] + high[axis]) >> 1);
    Ok((centre, step(centre, high)))
}

fn outer_radius(points: &[Point]) -> Float32 {
    /// Makes up for rounding the radius, and the vertices, to floats.
    const ROUND_UP: Float32 = float(1.0 + 1.0 / 4_194_304.0);
    let farthest = points.iter().map(|&point| square(point)).fold(0, i128::max);
    metres(farthest.isqrt() as i64 + 1) * ROUND_UP
}

fn digest(centre: Point, points: &[Point]) -> u64 {
    let mut hasher = Xxh3::new();
    hasher.update(b"hull");
    centre.iter().chain(points.as_flattened()).for_each(|part| hasher.update(&part.to_le_bytes()));
    hasher.digest()
}
