//! Points under a hierarchy of balls.
//!
//! A ball can be culled by a distance field or a turned shape, which a box cannot. The order of the
//! points depends only on their values, so contacts can be gathered in it.

use std::ops::Range;

use isostep_math::lanes::{Mat3, Vec3};
use isostep_math::{Float32, Offset, Rotation};

use super::{bounds, middle_and_half};
use crate::convert::{float, offset_vector, rotation_quat};

/// The most points under a ball that has no children.
const LEAF: usize = 8;
/// Covers the rounding of a distance.
const ROUNDING: Float32 = float(1.000_01);

/// How a shape's stored frame lies in the frame of the work.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    /// The origin of the work, in the stored frame.
    pub origin: Offset,
    /// The stored axes.
    pub axes: Mat3,
}

impl Frame {
    pub fn new(origin: Offset, rotation: Rotation) -> Self {
        Self { origin, axes: rotation_quat(rotation).to_matrix() }
    }

    /// With the stored axes.
    pub fn around(origin: Offset) -> Self {
        Self::new(origin, Rotation::IDENTITY)
    }

    #[inline]
    pub fn place(&self, point: Offset) -> Vec3 {
        self.axes * offset_vector(point - self.origin)
    }
}

pub(super) struct Ball {
    pub centre: Offset,
    pub radius: Float32,
    /// The first ball that is not beneath this one. Its own children follow it.
    next: u32,
    points: [u32; 2],
}

impl Ball {
    pub fn points(&self) -> Range<usize> {
        self.points[0] as usize..self.points[1] as usize
    }
}

/// Points, each with its place in the list that was given.
pub(super) struct Cloud {
    pub points: Vec<(Offset, u32)>,
    /// The root first.
    pub balls: Vec<Ball>,
}

impl Cloud {
    /// There must be at least one point.
    pub fn new(points: impl Iterator<Item = Offset>) -> Self {
        let mut cloud = Self { points: points.zip(0..).collect(), balls: Vec::new() };
        cloud.divide(0..cloud.points.len());
        cloud.balls.shrink_to_fit();
        cloud
    }

    fn divide(&mut self, range: Range<usize>) {
        let points = &mut self.points[range.clone()];
        let (centre, half) = middle_and_half(bounds(points.iter().map(|point| point.0)));
        let squared = |point: &(Offset, u32)| offset_vector(point.0 - centre).length_squared();
        let radius = points.iter().map(squared).fold(Float32::ZERO, Float32::max).sqrt() * ROUNDING;
        let index = self.balls.len();
        let ends = [range.start as u32, range.end as u32];
        self.balls.push(Ball { centre, radius, next: 0, points: ends });
        if points.len() <= LEAF {
            points.sort_unstable_by_key(|point| point.1);
        } else {
            let axis = (0..3).max_by_key(|&axis| half.raw()[axis]).unwrap_or(0);
            let middle = points.len() / 2;
            points.select_nth_unstable_by_key(middle, |point| (point.0.raw()[axis], point.1));
            self.divide(range.start..range.start + middle);
            self.divide(range.start + middle..range.end);
        }
        self.balls[index].next = self.balls.len() as u32;
    }

    #[inline]
    pub fn children(&self, ball: usize) -> Option<[usize; 2]> {
        let first = ball + 1;
        (self.balls[ball].next as usize > first).then(|| [first, self.balls[first].next as usize])
    }

    /// The leaves whose balls, and all balls above them, are accepted by `near`.
    #[inline]
    fn leaves(
        &self,
        frame: &Frame,
        mut near: impl FnMut(Vec3, Float32) -> bool,
    ) -> impl Iterator<Item = &Ball> {
        let mut index = 0;
        std::iter::from_fn(move || {
            loop {
                let ball = self.balls.get(index)?;
                let accepted = near(frame.place(ball.centre), ball.radius);
                index = if accepted { index + 1 } else { ball.next as usize };
                if accepted && ball.next as usize == index {
                    return Some(ball);
                }
            }
        })
    }

    /// Calls `found` with the number and place of each point under the balls that `near` accepts.
    #[inline]
    pub fn visit(
        &self,
        frame: &Frame,
        near: impl FnMut(Vec3, Float32) -> bool,
        mut found: impl FnMut(u32, Vec3),
    ) {
        for leaf in self.leaves(frame, near) {
            for &(point, number) in &self.points[leaf.points()] {
                found(number, frame.place(point));
            }
        }
    }

    /// Whether any point may be within `reach` of `centre`.
    pub fn comes_within(&self, frame: &Frame, centre: Vec3, reach: Float32) -> bool {
        self.leaves(frame, within(centre, reach)).next().is_some()
    }

    /// The point of least `distance`, a function that changes no faster than its argument.
    pub fn nearest(&self, frame: &Frame, distance: &impl Fn(Vec3) -> Float32) -> (u32, Vec3) {
        let mut best = (Float32::INFINITY, 0, Vec3::zero());
        self.descend(0, frame, distance, &mut best);
        (best.1, best.2)
    }

    fn descend(
        &self,
        ball: usize,
        frame: &Frame,
        distance: &impl Fn(Vec3) -> Float32,
        best: &mut (Float32, u32, Vec3),
    ) {
        let Some(children) = self.children(ball) else {
            for &(point, number) in &self.points[self.balls[ball].points()] {
                let place = frame.place(point);
                let distance = distance(place);
                if distance < best.0 {
                    *best = (distance, number, place);
                }
            }
            return;
        };
        let [first, second] = children.map(|child| {
            let ball = &self.balls[child];
            (distance(frame.place(ball.centre)) - ball.radius, child)
        });
        for (bound, child) in if second.0 < first.0 { [second, first] } else { [first, second] } {
            if bound < best.0 {
                self.descend(child, frame, distance, best);
            }
        }
    }
}

/// Accepts the balls that come within `reach` of `centre`.
#[inline]
pub(super) fn within(centre: Vec3, reach: Float32) -> impl Fn(Vec3, Float32) -> bool {
    move |other, radius| (other - centre).length_squared() <= (radius + reach) * (radius + reach)
}
