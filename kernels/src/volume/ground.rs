//! A distance field on a mesh or a height field.
//!
//! The field's surface points meet the faces of the triangles and take their normals, so flat
//! ground has no bumps. Edges and corners at which the ground bends are then tested against the
//! field, which keeps ridges and spikes from passing between the points.

use isostep_math::lanes::{Lanes, Vec3};
use isostep_math::{Float32, Offset};

use super::field::Field;
use super::skin::{Facing, Slack};
use super::solid::{Sample, Solid};
use super::spots::{Mover, Pass, TOUCHING};
use super::{UP, clip, features, flatten, split, unit};
use crate::convert::{direction_vector, float, metres, offset_vector, vector_offset};
use crate::form::Form;
use crate::triangles::Triangles;

/// Neighbours that bend by less than this sine are one face.
const FLAT: Float32 = float(4e-3);
/// Floats place the plane of a triangle to a few micrometres while no side is longer than this.
const SMALL: Float32 = float(16.0);
/// How deep a body is taken to sink in the course of things, as a share of its size.
const SINKING: Float32 = float(0.03);
/// How many of the triangles around one edge are compared.
const MOST_NEIGHBOURS: usize = 8;
/// The least upward part of the normal at an edge of a height field.
const UPWARD: Float32 = float(0.05);

#[derive(Default)]
pub(super) struct Scratch {
    found: Vec<(u32, [Offset; 3])>,
    facets: Vec<Facet>,
    /// A hash of each edge's ends, and three times its facet plus its place there.
    edges: Vec<(u64, u32)>,
    /// The facets near each ball on the way down the hierarchy.
    lists: Vec<u32>,
    /// Each end of a bend, its triangle, and two directions in which that triangle leaves it.
    corners: Vec<([i64; 3], u32, [Vec3; 2])>,
}

struct Facet {
    number: u32,
    corners: [Offset; 3],
    /// Towards the body's inner ball, or upwards.
    normal: Vec3,
    height: Float32,
    /// Edge `i` runs from corner `i` to the next.
    edges: [Edge; 3],
}

#[derive(Clone, Copy)]
struct Edge {
    /// Square to the edge, into the triangle.
    inward: Vec3,
    /// The same for its flattest neighbour, or zero if it has none.
    beyond: Vec3,
    /// A point is over the triangle if it is this far along `fence`, for every edge.
    offset: Float32,
    fence: Vec3,
    /// Several triangles meet here, and this one branches off.
    branch: bool,
    /// Its neighbour does not stand for it.
    owned: bool,
    /// The neighbour's plane lies between the triangle and the body's inner ball.
    screened: bool,
}

impl Edge {
    /// Square to the neighbour, on the side where this triangle is.
    fn apex_side(&self) -> Vec3 {
        flatten(self.inward, self.beyond)
    }

    fn bends(&self) -> bool {
        let level = self.inward.dot(self.beyond) < Float32::ZERO
            && self.inward.cross(self.beyond).length() < FLAT;
        !level && !self.branch
    }
}

impl Facet {
    /// `core` is the body's inner centre, or `None` for a height field.
    fn new(number: u32, corners: [Offset; 3], core: Option<Vec3>) -> Option<Self> {
        let sides = [0, 1, 2].map(|i| offset_vector(corners[(i + 1) % 3] - corners[i]));
        let longest = sides.map(Vec3::length_squared).into_iter().fold(Float32::ZERO, Float32::max);
        let (normal, height) = match split(sides[0].cross(sides[1])) {
            Some((normal, area)) if longest <= SMALL * SMALL && area > longest * float(0.05) => {
                (normal, normal.dot(offset_vector(corners[0])))
            }
            _ => {
                let normal = (corners[1] - corners[0]).normal_with(corners[2] - corners[0])?;
                (direction_vector(normal), metres(corners[0].along(normal).raw()))
            }
        };
        let edges = [0, 1, 2].map(|i| {
            let inward = unit(normal.cross(sides[i])).unwrap_or_else(Vec3::zero);
            // Upright fences share out all the space beneath a height field.
            let upright = || unit(UP.cross(sides[i]) * normal.y).unwrap_or(inward);
            let fence = if core.is_some() { inward } else { upright() };
            let corner = offset_vector(corners[i]);
            let rounding = corner.abs().dot(Vec3::all(float(5e-7))) + float(1e-5);
            let offset = fence.dot(corner) - rounding;
            let beyond = Vec3::zero();
            Edge { inward, beyond, offset, fence, branch: false, owned: true, screened: false }
        });
        let behind = core.map_or(normal.y, |core| normal.dot(core) - height) < Float32::ZERO;
        let (normal, height) = if behind { (-normal, -height) } else { (normal, height) };
        Some(Self { number, corners, normal, height, edges })
    }

    fn ends(&self, edge: usize) -> [Offset; 2] {
        [self.corners[edge], self.corners[(edge + 1) % 3]]
    }
}

/// Tests `field` against the triangles of `target`, in whose frame the work is around `origin`.
pub(super) fn field_on_triangles(
    field: &Field<'_>,
    target: Form<'_>,
    origin: Offset,
    scratch: &mut Scratch,
    pass: &mut Pass<'_>,
) {
    let (triangles, two_sided): (&dyn Triangles, _) = match target {
        Form::Mesh(mesh) => (mesh, true),
        Form::HeightField(heights) => (heights, false),
        _ => return,
    };
    let summary = &field.sdf.summary;
    let half = field.frame.axes.abs() * offset_vector(summary.half) + Vec3::all(pass.margin);
    let ahead = pass.travel * float(0.5);
    let room = [ahead - ahead.abs() - half, ahead + ahead.abs() + half];
    let [low, high] = room.map(|corner| origin + vector_offset(corner));
    scratch.found.clear();
    triangles.within(low, high, &mut |number, corners| {
        let [a, b, c] = corners.map(|corner| offset_vector(corner - origin));
        let middle = (a + b + c) * float(1.0 / 3.0);
        let squared = [a, b, c].map(|corner| (corner - middle).length_squared());
        let radius = squared.into_iter().fold(Float32::ZERO, Float32::max).sqrt();
        if field.bound(middle) - radius <= pass.reach {
            scratch.found.push((number, corners));
        }
    });
    scratch.found.sort_unstable_by_key(|found| found.0);

    let core = two_sided.then(|| field.frame.place(summary.inner_centre));
    scratch.facets.clear();
    scratch.facets.extend(scratch.found.iter().filter_map(|&(number, corners)| {
        Facet::new(number, corners.map(|corner| corner - origin), core)
    }));
    join(&mut scratch.facets, &mut scratch.edges, core.unwrap_or_default());

    scratch.lists.clear();
    scratch.lists.extend(0..scratch.facets.len() as u32);
    let sinking = summary.outer_radius * SINKING;
    let faces = Faces { field, facets: &scratch.facets, two_sided, sinking };
    faces.descend(0, 0, &mut scratch.lists, pass);
    bends(field, scratch, room, two_sided, &mut pass.reversed());
}

/// Tells each edge of its neighbour.
fn join(facets: &mut [Facet], edges: &mut Vec<(u64, u32)>, core: Vec3) {
    let hash = |corner: Offset| {
        let mix = |hash: u64, raw: i64| (hash ^ raw as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        // Without the folding, sums of hashes would often be equal on a regular grid.
        let fold = |hash: u64| hash ^ hash >> 31;
        fold(mix(corner.raw().into_iter().fold(0, |hash, raw| fold(mix(hash, raw))), 0))
    };
    edges.clear();
    for (index, facet) in (0..).zip(facets.iter()) {
        let hashes = facet.corners.map(hash);
        edges.extend(
            (0..3).map(|i| (hashes[i].wrapping_add(hashes[(i + 1) % 3]), 3 * index + i as u32)),
        );
    }
    edges.sort_unstable();
    let place = |number: u32| (number as usize / 3, number as usize % 3);
    for run in edges.chunk_by(|a, b| a.0 == b.0).filter(|run| run.len() > 1) {
        for &(_, number) in run {
            let (facet, side) = place(number);
            let ([from, to], mut edge) = (facets[facet].ends(side), facets[facet].edges[side]);
            let (mut neighbours, mut flattest) = (0, Float32::MAX);
            for &(_, other) in run.iter().filter(|other| other.1 != number).take(MOST_NEIGHBOURS) {
                let (neighbour, side) = (&facets[place(other).0], place(other).1);
                let (ends, beyond) = (neighbour.ends(side), neighbour.edges[side].inward);
                let cosine = edge.inward.dot(beyond);
                // A second copy of the triangle is no neighbour.
                if (ends == [from, to] || ends == [to, from]) && cosine < Float32::ONE - FLAT * FLAT
                {
                    neighbours += 1;
                    if cosine < flattest {
                        edge.branch = neighbours > 1 && beyond.dot(edge.beyond) < Float32::ZERO;
                        (flattest, edge.beyond, edge.owned) = (cosine, beyond, number < other);
                    } else {
                        edge.branch |= beyond.dot(edge.beyond) < float(-0.9);
                    }
                }
            }
            edge.branch &= flattest > float(-0.9);
            edge.screened = edge.apex_side().dot(core - offset_vector(from)) < Float32::ZERO;
            facets[facet].edges[side] = edge;
        }
    }
}

struct Faces<'a> {
    field: &'a Field<'a>,
    facets: &'a [Facet],
    two_sided: bool,
    sinking: Float32,
}

impl Faces<'_> {
    /// Tests the points under a ball against those of the facets in `lists[start..]` that are near.
    fn descend(&self, ball: usize, start: usize, lists: &mut Vec<u32>, pass: &mut Pass<'_>) {
        let (skin, frame, end) = (&self.field.sdf.skin, &self.field.frame, lists.len());
        let bounds = &skin.cloud.balls[ball];
        let (centre, radius) = (frame.place(bounds.centre), bounds.radius);
        for index in start..end {
            let facet = &self.facets[lists[index] as usize];
            let over = |edge: &Edge| {
                let gain = edge.fence.dot(pass.travel).max(Float32::ZERO);
                edge.fence.dot(centre) + gain + radius + self.sinking >= edge.offset
            };
            if facet.normal.dot(centre) - facet.height - radius <= pass.reach
                && facet.edges.iter().all(over)
            {
                lists.push(lists[index]);
            }
        }
        if lists.len() == end {
            return;
        }
        if let Some(children) = skin.cloud.children(ball) {
            children.into_iter().for_each(|child| self.descend(child, end, lists, pass));
        } else {
            for &(point, number) in &skin.cloud.points[bounds.points()] {
                let (point, facing) = (frame.place(point), &skin.facings[number as usize]);
                for &facet in &lists[end..] {
                    self.test(point, facing, &self.facets[facet as usize], pass);
                }
            }
        }
        lists.truncate(end);
    }

    #[inline]
    fn test(&self, point: Vec3, facing: &Facing, facet: &Facet, pass: &mut Pass<'_>) {
        let height = facet.normal.dot(point) - facet.height;
        if height > pass.reach {
            return;
        }
        let local = self.field.inward(facet.normal);
        // A limb may reach past a triangle and touch its far side.
        let (normal, gap, near_side) = if facing.fits(-local, Slack::LOOSE) {
            (facet.normal, height, true)
        } else if self.two_sided && -height <= pass.reach && facing.fits(local, Slack::LOOSE) {
            (-facet.normal, -height, false)
        } else {
            return;
        };
        let closing = -normal.dot(pass.travel);
        let across = if gap > TOUCHING && closing > gap {
            flatten(pass.travel, normal) * (gap / closing)
        } else {
            Vec3::zero()
        };
        let (depth, outward) = ((-gap).max(Float32::ZERO), self.field.frame.axes * facing.normal);
        // With upright fences it matters how high the point is when it lands.
        let landing = point + across - normal * gap.max(Float32::ZERO);
        let over = |edge: &Edge| {
            let inset = if self.two_sided {
                self.inset(edge, normal, outward, depth)
            } else {
                Float32::ZERO
            };
            edge.fence.dot(landing) - edge.offset >= inset
        };
        let shallow = if near_side { self.field.view.voxel } else { TOUCHING };
        if facet.edges.iter().all(over)
            && (!self.two_sided
                || depth <= shallow
                || self.has_crossed(point, outward, normal, depth)
                || (near_side && self.is_impaled(point, facet, depth)))
        {
            let mover = Mover { parts: [facet.number, 0], ..Mover::point(point) };
            pass.emit(mover, Sample { gap, normal }, across);
        }
    }

    /// How far inside an edge a point must be, at `depth` behind a triangle, to be pushed by it.
    #[inline]
    fn inset(&self, edge: &Edge, normal: Vec3, outward: Vec3, depth: Float32) -> Float32 {
        let (rise, cosine) = (edge.beyond.dot(normal), edge.beyond.dot(edge.inward));
        // A body that has sunk a little into a table sees its sides from within, beneath the top.
        let hidden =
            rise > FLAT && (edge.screened || edge.apex_side().dot(outward) > Float32::ZERO);
        if edge.branch || hidden {
            self.sinking + depth
        } else if rise > FLAT {
            // A corner in a valley is behind both sides, and over neither.
            -self.sinking
        } else if edge.beyond == Vec3::zero() {
            depth
        } else {
            // The plane that halves the angle of a ridge.
            depth * (-rise / (Float32::ONE - cosine).max(float(0.2)))
        }
    }

    /// Whether the body passes through a plane above a point, and has more of itself in front.
    fn has_crossed(&self, point: Vec3, outward: Vec3, normal: Vec3, depth: Float32) -> bool {
        let voxel = self.field.view.voxel;
        let inside = point - flatten(outward, normal) * voxel;
        [depth, depth + depth]
            .into_iter()
            .all(|rise| self.field.sample(inside + normal * rise).gap <= voxel * float(0.25))
    }

    /// Whether the way from a point to the body's inner ball meets a triangle within the body. That
    /// finds a slender body which went in at a slant, and has nothing straight above its tip.
    #[cold]
    fn is_impaled(&self, point: Vec3, facet: &Facet, depth: Float32) -> bool {
        let core = self.field.frame.place(self.field.sdf.summary.inner_centre);
        let above = facet.normal.dot(core) - facet.height;
        let crossing = point + (core - point) * (depth / (depth + above));
        let holds = |other: &Facet| {
            (other.normal.dot(crossing) - other.height).abs() <= self.field.view.voxel
                && other.edges.iter().all(|edge| edge.fence.dot(crossing) >= edge.offset)
        };
        self.field.sample(crossing).gap < Float32::ZERO && self.facets.iter().any(holds)
    }
}

/// Tests the edges and corners at which the ground bends. `pass` is for the ground's points.
///
/// Beyond `room` an edge's neighbour may not have been gathered.
fn bends(
    field: &Field<'_>,
    Scratch { facets, corners, .. }: &mut Scratch,
    room: [Vec3; 2],
    two_sided: bool,
    pass: &mut Pass<'_>,
) {
    // The field's normal points into the ground, which must fall away on every side.
    let falls = |normal: Vec3, away: Vec3| normal.dot(away) >= -Slack::TIGHT.sine;
    let upward = |normal: Vec3| two_sided || normal.y < -UPWARD;
    corners.clear();
    for facet in facets.iter() {
        for (index, edge) in facet.edges.iter().enumerate().filter(|(_, edge)| edge.bends()) {
            let [from, to] = facet.ends(index);
            let (start, along) = (offset_vector(from), offset_vector(to - from));
            let Some([enter, leave]) = clip(start, along, room) else { continue };
            if edge.owned {
                let mover =
                    Mover { parts: [0, facet.number], ..Mover::point(start + along * enter) };
                let fits = |_, normal| {
                    upward(normal) && falls(normal, edge.inward) && falls(normal, edge.beyond)
                };
                features::edge(mover, along * (leave - enter), field, pass, &fits);
            }
            let third = facet.corners[(index + 2) % 3];
            for (end, other, inside) in
                [(from, to, enter <= Float32::zero()), (to, from, leave >= Float32::ONE)]
            {
                if inside {
                    let away =
                        |to: Offset| unit(offset_vector(to - end)).unwrap_or_else(Vec3::zero);
                    corners.push((end.raw(), facet.number, [away(other), away(third)]));
                }
            }
        }
    }
    // Entries that tie differ only in directions, all of which are tested.
    corners.sort_unstable_by_key(|corner| (corner.0, corner.1));
    for run in corners.chunk_by(|a, b| a.0 == b.0) {
        let point = offset_vector(Offset::from_raw(run[0].0));
        let fits = |normal| {
            upward(normal) && run.iter().flat_map(|corner| corner.2).all(|away| falls(normal, away))
        };
        pass.test(Mover { parts: [0, run[0].1], ..Mover::point(point) }, field, fits);
    }
}
