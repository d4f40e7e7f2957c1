//! A convex polygon over a rectangular face: clipping it, and choosing four of its corners.
//!
//! x and y lie in the face, and z is the height above it.

use isostep_math::Float32;
use isostep_math::lanes::Vec3;

use super::FAR;

/// Four cuts of a quadrilateral leave at most eight corners.
const CAPACITY: usize = 8;

#[derive(Clone, Copy)]
pub(super) struct Polygon {
    corners: [Vec3; CAPACITY],
    count: usize,
}

impl Polygon {
    const EMPTY: Self = Self { corners: [Vec3::all(Float32::ZERO); CAPACITY], count: 0 };

    pub fn new(corners: [Vec3; 4]) -> Self {
        let mut polygon = Self::EMPTY;
        polygon.corners[..4].copy_from_slice(&corners);
        polygon.count = 4;
        polygon
    }

    pub fn points(&self) -> &[Vec3] {
        &self.corners[..self.count]
    }

    /// Rounding can make a sliver cross a side more than twice; the extra corners repeat others.
    fn push(&mut self, corner: Vec3) {
        if self.count < CAPACITY {
            self.corners[self.count] = corner;
            self.count += 1;
        }
    }

    /// Keeps the part over the rectangle, by Sutherland and Hodgman's method.
    pub fn clip_to(&mut self, half_x: Float32, half_y: Float32) {
        self.cut(|corner| corner.x - half_x);
        self.cut(|corner| -corner.x - half_x);
        self.cut(|corner| corner.y - half_y);
        self.cut(|corner| -corner.y - half_y);
    }

    #[inline(always)]
    fn cut(&mut self, beyond: impl Fn(Vec3) -> Float32) {
        if self.points().iter().all(|&corner| beyond(corner) <= Float32::ZERO) {
            return;
        }
        let whole = std::mem::replace(self, Self::EMPTY);
        let mut from = whole.corners[whole.count - 1];
        for &to in whole.points() {
            let (start, end) = (beyond(from), beyond(to));
            if (start > Float32::ZERO) != (end > Float32::ZERO) {
                self.push(from + (to - from) * (start / (start - end)));
            }
            if end <= Float32::ZERO {
                self.push(to);
            }
            from = to;
        }
    }

    /// Drops the corners higher than `height`, and returns the lowest of them.
    pub fn drop_above(&mut self, height: Float32) -> Float32 {
        let (whole, mut lowest) = (std::mem::replace(self, Self::EMPTY), FAR);
        for &corner in whole.points() {
            if corner.z <= height {
                self.push(corner);
            } else {
                lowest = lowest.min(corner.z);
            }
        }
        lowest
    }

    /// Keeps a corner within `level` of the deepest, the one farthest from it, and the farthest on
    /// each side of the line between them that is more than `width` from that line.
    pub fn reduce_to_four(&mut self, level: Float32, width: Float32) {
        if self.count <= 4 {
            return;
        }
        let whole = std::mem::replace(self, Self::EMPTY);
        // A slight twist puts a corner midway along each side, and starting there would lose one
        // of the true four. So of the deepest, take the outermost.
        let ceiling = level - whole.best(|corner| -corner.z).1;
        let sum = whole.points().iter().fold(Vec3::zero(), |sum, &corner| sum + corner);
        let middle = sum * (Float32::ONE / Float32::from_i32(whole.count as i32));
        let (first, _) = whole.best(|corner| {
            if corner.z <= ceiling { (corner - middle).length_squared() } else { -Float32::ONE }
        });
        let (opposite, square) = whole.best(|corner| (corner - first).length_squared());
        let line = opposite - first;
        let area = |corner: Vec3| line.cross(corner - first).z;
        let sliver = square.sqrt() * width;
        self.push(first);
        self.push(opposite);
        for (corner, area) in [whole.best(area), whole.best(|corner| -area(corner))] {
            if area > sliver {
                self.push(corner);
            }
        }
    }

    /// The first corner with the highest score.
    fn best(&self, score: impl Fn(Vec3) -> Float32) -> (Vec3, Float32) {
        let first = (self.corners[0], score(self.corners[0]));
        self.points()[1..].iter().fold(first, |best, &corner| {
            if score(corner) > best.1 { (corner, score(corner)) } else { best }
        })
    }
}
