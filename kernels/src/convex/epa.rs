//! The depth of two cores that overlap, by van den Bergen's expanding polytope algorithm.

use isostep_math::Float32;
use isostep_math::lanes::Vec3;
use smallvec::SmallVec;

use super::difference::{Axis, Corner, Estimate, Exact, Pair, crossing};
use super::polish::polish;
use super::{ONE, UP, direction_of};

/// Only round shapes that are nearly concentric need as many. Their depth is then much the same
/// in every direction, so the best one that was tried is close.
const MOST_CORNERS: usize = 128;

#[derive(Clone, Copy)]
struct Face {
    /// Counter-clockwise from outside.
    corners: [u8; 3],
    /// Outward.
    normal: Exact,
    /// From the origin to its plane, in grid steps.
    depth: Float32,
}

/// The exact hull of the corners, so by Euler's formula the buffers never spill. They are
/// borrowed, because moving them would copy all their room.
struct Polytope<'a> {
    corners: &'a mut SmallVec<[Corner; MOST_CORNERS]>,
    faces: &'a mut SmallVec<[Face; 2 * MOST_CORNERS]>,
}

/// Starts from a tetrahedron that holds the origin, and the best axis so far. The answer is
/// polished, with a `preference` for faces.
pub(super) fn search(
    pair: &Pair<'_>,
    mut start: [Corner; 4],
    mut best: Axis,
    preference: Float32,
) -> Estimate {
    let [a, b, c, d] = start.map(|corner| corner.at);
    match (b - a).cross(c - a).dot(d - a) {
        0 => return Estimate::blend(best, [start[0], start[1], start[2]], [1; 3]),
        1.. => start.swap(0, 1),
        _ => {}
    }
    let mut polytope = Polytope { corners: &mut SmallVec::new(), faces: &mut SmallVec::new() };
    polytope.corners.extend_from_slice(&start);
    for corners in [[0, 1, 2], [1, 0, 3], [2, 1, 3], [0, 2, 3]] {
        polytope.add_face(corners);
    }
    let step = ONE / pair.grid;
    loop {
        let nearest = polytope.nearest();
        let normal = -direction_of(nearest.normal.floats()).unwrap_or(UP);
        let corner = pair.corner(normal);
        let gap = corner.height(normal);
        // The true depth is at least that of the nearest face, and at most that along any axis.
        let most = -nearest.depth * step;
        if gap > best.gap || gap >= most - pair.noise {
            best = Axis { normal, gap };
        }
        let done = best.gap >= most - pair.tolerance;
        if done || polytope.corners.len() == MOST_CORNERS || !polytope.grow(corner) {
            let mut estimate = polytope.estimate(best, nearest);
            polish(pair, &mut estimate, preference);
            // Where directions tie, the polished one may lead to quite another place.
            if (estimate.axis.normal - best.normal).length() * best.gap.abs() > pair.level() {
                return polytope.estimate(estimate.axis, nearest);
            }
            return estimate;
        }
    }
}

impl Polytope<'_> {
    #[inline(always)]
    fn points(&self, [a, b, c]: [u8; 3]) -> [Exact; 3] {
        let corners = self.corners.as_slice();
        [corners[usize::from(a)].at, corners[usize::from(b)].at, corners[usize::from(c)].at]
    }

    #[inline(always)]
    fn add_face(&mut self, corners: [u8; 3]) {
        let [a, b, c] = self.points(corners);
        let normal = (b - a).cross(c - a);
        let floats: Vec3 = normal.floats();
        self.faces.push(Face { corners, normal, depth: floats.dot(a.floats()) / floats.length() });
    }

    #[inline(always)]
    fn nearest(&self) -> Face {
        let faces = self.faces.as_slice();
        *faces
            .iter()
            .fold(&faces[0], |best, face| if face.depth < best.depth { face } else { best })
    }

    /// Replaces the faces that `corner` lies beyond with a fan around it. False if there are none.
    #[inline(always)]
    fn grow(&mut self, corner: Corner) -> bool {
        let mut horizon = SmallVec::<[[u8; 2]; 4 * MOST_CORNERS]>::new();
        let (corners, faces) = (self.corners.as_slice(), self.faces.as_mut_slice());
        let mut count = faces.len();
        for index in (0..count).rev() {
            let [a, b, c] = faces[index].corners;
            if faces[index].normal.dot(corner.at - corners[usize::from(a)].at) <= 0 {
                continue;
            }
            for [from, to] in [[a, b], [b, c], [c, a]] {
                match horizon.iter().position(|&edge| edge == [to, from]) {
                    Some(shared) => _ = horizon.swap_remove(shared),
                    None => horizon.push([from, to]),
                }
            }
            count -= 1;
            faces[index] = faces[count];
        }
        self.faces.truncate(count);
        let apex = self.corners.len() as u8;
        self.corners.push(corner);
        for &[from, to] in &horizon {
            self.add_face([from, to, apex]);
        }
        !horizon.is_empty()
    }

    /// The points where the axis leaves the polytope. That may be beside the nearest face, when
    /// others lie in its plane.
    fn estimate(&self, axis: Axis, nearest: Face) -> Estimate {
        let outward = Exact::along(-axis.normal);
        let weights = |face: &Face| crossing(self.points(face.corners), outward);
        let crossed = |face: &&Face| {
            face.normal.dot(outward) > 0 && weights(face).iter().all(|&weight| weight >= 0)
        };
        let face =
            [&nearest].into_iter().chain(self.faces.iter()).find(crossed).unwrap_or(&nearest);
        let corners = face.corners.map(|index| self.corners[usize::from(index)]);
        Estimate::blend(axis, corners, weights(face))
    }
}
