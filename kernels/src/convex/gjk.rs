//! The distance between two cores, by the method of Gilbert, Johnson and Keerthi.

use isostep_math::Float32;
use isostep_math::lanes::Vec3;

use super::difference::{Axis, Corner, Estimate, Pair, crossing};
use super::{UP, ZERO, direction_of};
use crate::convert::float;

/// Polyhedra need a handful of steps, and two curved rims about twenty.
const MOST_STEPS: usize = 64;

pub(super) enum Outcome {
    /// The cores are farther apart than the limit.
    Beyond,
    /// They are apart, or touch.
    Apart(Estimate),
    /// The origin is in this tetrahedron. The axis is the best that was seen.
    Overlap([Corner; 4], Axis),
}

/// `hint` is a unit vector.
pub(super) fn search(pair: &Pair<'_>, limit: Float32, hint: Vec3) -> Outcome {
    let normal = direction_of(-pair.shapes[0].centre).unwrap_or(hint);
    let mut simplex = Simplex { corners: [pair.corner(normal); 3], count: 1 };
    let mut best = Axis { normal, gap: simplex.corners[0].height(normal) };
    for _ in 0..MOST_STEPS {
        if best.gap > limit {
            return Outcome::Beyond;
        }
        let normal = simplex.direction(hint);
        let corner = pair.corner(normal);
        let gap = corner.height(normal);
        let done = simplex.corners[0].height(normal) - gap <= pair.tolerance;
        // Within rounding, the simplex gives a truer direction than an earlier one.
        if gap >= best.gap - if done { pair.noise } else { ZERO } {
            best = Axis { normal, gap };
        }
        if done {
            break;
        }
        if !simplex.add(corner) {
            let [a, b, c] = simplex.corners;
            return Outcome::Overlap([a, b, c, corner], best);
        }
    }
    if best.gap > limit { Outcome::Beyond } else { Outcome::Apart(simplex.estimate(best)) }
}

/// A point, a segment or a triangle, whose nearest point to the origin needs all its corners.
struct Simplex {
    corners: [Corner; 3],
    count: usize,
}

impl Simplex {
    /// The unit vector from the origin to the nearest point. If the origin is on the simplex, any
    /// direction square to it will do. A triangle is left counter-clockwise about the answer.
    #[inline(always)]
    fn direction(&mut self, hint: Vec3) -> Vec3 {
        /// Keeps the square of a product of three lengths within a float.
        const SHRINK: Float32 = float(1.0 / 268_435_456.0);
        let (a, b, c) = (self.corners[0].at, self.corners[1].at, self.corners[2].at);
        match self.count {
            1 => direction_of(a.floats()).unwrap_or(hint),
            2 => {
                let edge = (b - a).floats();
                direction_of((edge * SHRINK).cross(a.cross(b).floats())).unwrap_or_else(|| {
                    let edge = direction_of(edge).unwrap_or(UP);
                    let [first, second] = edge.tangents();
                    direction_of(first * first.dot(hint) + second * second.dot(hint))
                        .unwrap_or(first)
                })
            }
            _ => {
                let normal = (b - a).cross(c - a);
                let (height, normal) = (normal.dot(a), normal.floats());
                let backwards = height < 0 || (height == 0 && normal.dot(hint) < ZERO);
                if backwards {
                    self.corners.swap(1, 2);
                }
                direction_of(if backwards { -normal } else { normal }).unwrap_or(hint)
            }
        }
    }

    /// Takes a corner that is nearer the origin's side, and keeps those that the new nearest point
    /// needs. The new corner is always one of them. False, with no change, if the four corners
    /// hold the origin.
    #[inline(always)]
    fn add(&mut self, new: Corner) -> bool {
        let (old, a) = (self.corners, new.at);
        let leads_nearer = |index: usize| a.dot(old[index].at - a) < 0;
        // The weights of two old corners, in the triangle that they make with the new one.
        let weights = |first: usize, second: usize| {
            let (b, c) = (old[first].at, old[second].at);
            let normal = (b - a).cross(c - a);
            [normal.dot(c.cross(a)), normal.dot(a.cross(b))]
        };
        let edge = match self.count {
            1 => leads_nearer(0).then_some(0),
            2 => {
                let weights = weights(0, 1);
                if weights[0] >= 0 && weights[1] >= 0 {
                    return self.keep([new, old[0], old[1]], 3);
                }
                (0..2).find(|&index| weights[1 - index] < 0 && leads_nearer(index))
            }
            _ => {
                let (mut faces, mut outside) = ([[0; 2]; 3], false);
                let sees =
                    |first: usize, second: usize| a.dot(old[first].at.cross(old[second].at)) > 0;
                let beyond = [sees(0, 1), sees(1, 2), sees(2, 0)];
                for first in (0..3).filter(|&first| beyond[first]) {
                    let second = (first + 1) % 3;
                    (faces[first], outside) = (weights(first, second), true);
                    if faces[first][0] >= 0 && faces[first][1] >= 0 {
                        return self.keep([new, old[first], old[second]], 3);
                    }
                }
                if !outside {
                    return false;
                }
                for first in (0..3).filter(|&first| !beyond[first]) {
                    faces[first] = weights(first, (first + 1) % 3);
                }
                (0..3).find(|&index| {
                    faces[index][1] <= 0 && faces[(index + 2) % 3][0] <= 0 && leads_nearer(index)
                })
            }
        };
        match edge {
            Some(index) => self.keep([new, old[index], new], 2),
            None => self.keep([new; 3], 1),
        }
    }

    #[inline(always)]
    fn keep(&mut self, corners: [Corner; 3], count: usize) -> bool {
        *self = Self { corners, count };
        true
    }

    fn estimate(&self, axis: Axis) -> Estimate {
        let [a, b, c] = self.corners.map(|corner| corner.at);
        let weights = match self.count {
            1 => [1, 0, 0],
            2 => [b.dot(b - a), a.dot(a - b), 0],
            _ => crossing([a, b, c], (b - a).cross(c - a)),
        };
        Estimate::blend(axis, self.corners, weights)
    }
}
