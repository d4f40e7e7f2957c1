//! The patches of one pair of shapes, which may touch in several places and directions.

use isostep_math::Float32;
use isostep_math::lanes::{Float32x4, Vec3};

use super::Patch;
use crate::convert::float;

/// The most patches that a pair keeps.
pub const MOST_PATCHES: usize = 8;

/// The cosines of 45°, 14° and 0.8°. Directions are chosen this far apart in turn, so that many
/// touches on a floor cannot crowd out one on a wall. Closer than the last they are one plane.
const SPACINGS: [Float32; 3] = [float(0.7), float(0.97), float(0.9999)];
/// With no patch to spare, a touch joins one within 26° of it, and is otherwise left out.
const JOINS: Float32 = float(0.9);
/// Points whose separations differ by less than this, in metres, are equally deep.
const LEVEL: Float32 = float(2e-5);
/// A point this far above the deepest, in metres, counts for a quarter as support.
const FLOATING: Float32 = float(2e-3);
/// Points closer than this share of their distance from the centre are one but for rounding.
const SAME_POINT: Float32 = float(1e-4);

/// A patch, and where it came from.
#[derive(Clone, Copy, Debug)]
pub struct Touch {
    /// Its points are measured from the centre of the second shape.
    pub patch: Patch,
    /// How far the second shape will have moved across the normal when they meet.
    pub across: Vec3,
    /// The part of each shape that gave the deepest point.
    pub parts: [u32; 2],
}

/// Where a touch stands among the directions chosen so far.
#[derive(Clone, Copy)]
struct Standing {
    separation: Float32,
    /// The nearest direction, and the cosine with it.
    group: usize,
    cosine: Float32,
}

/// Collects touches, and merges those that share a plane. It is reused from pair to pair.
#[derive(Default)]
pub struct Patches {
    pub(crate) volume: Option<Box<crate::volume::Scratch>>,
    touches: Vec<Touch>,
    merged: Vec<Touch>,
    standings: Vec<Standing>,
    points: Vec<Float32x4>,
    triangles: crate::triangles::Scratch,
}

impl Patches {
    /// Forgets every touch.
    #[inline]
    pub fn clear(&mut self) {
        self.touches.clear();
    }

    /// Takes a touch with at least one point. Any number may be added, in a defined order.
    #[inline]
    pub fn add(&mut self, touch: Touch) {
        debug_assert!(touch.patch.count > 0);
        self.touches.push(touch);
    }

    /// The touches, and the buffers of the triangle routines.
    #[inline]
    pub(crate) fn for_triangles(&mut self) -> (&mut Vec<Touch>, &mut crate::triangles::Scratch) {
        (&mut self.touches, &mut self.triangles)
    }

    /// Merges the touches down to at most [`MOST_PATCHES`] of at most four points. A single touch
    /// comes back unchanged.
    #[inline]
    pub fn finish(&mut self) -> &mut [Touch] {
        let touches = &self.touches;
        let distinct = |(index, touch): (usize, &Touch)| {
            let apart = |other: &Touch| other.patch.normal.dot(touch.patch.normal) < SPACINGS[2];
            touches[..index].iter().all(apart)
        };
        if touches.len() > MOST_PATCHES || !touches.iter().enumerate().all(distinct) {
            self.merge();
        }
        &mut self.touches
    }

    fn merge(&mut self) {
        self.choose_directions();
        if self.merged.len() < self.touches.len() {
            for group in 0..self.merged.len() {
                self.gather(group);
            }
        }
        std::mem::swap(&mut self.touches, &mut self.merged);
    }

    /// Starts each patch as the deepest touch that is far enough from those before it.
    fn choose_directions(&mut self) {
        let Self { touches, merged, standings, .. } = self;
        merged.clear();
        standings.clear();
        standings.extend(touches.iter().map(|touch| Standing {
            separation: touch.patch.least(),
            group: 0,
            cosine: -Float32::ONE,
        }));
        for spacing in SPACINGS {
            while merged.len() < MOST_PATCHES {
                let apart = standings.iter().zip(&*touches).filter(|(at, _)| at.cosine < spacing);
                let deepest =
                    apart.reduce(
                        |best, next| {
                            if next.0.separation < best.0.separation { next } else { best }
                        },
                    );
                let Some((_, &first)) = deepest else { break };
                for (standing, touch) in standings.iter_mut().zip(&*touches) {
                    let cosine = touch.patch.normal.dot(first.patch.normal);
                    if cosine > standing.cosine {
                        (standing.group, standing.cosine) = (merged.len(), cosine);
                    }
                }
                merged.push(first);
            }
        }
    }

    /// Gives a patch the best four points of all the touches that joined it.
    fn gather(&mut self, group: usize) {
        let merged = &mut self.merged[group];
        let (mut least, mut spread, mut members) = (merged.patch.least(), Float32::ZERO, 0);
        self.points.clear();
        for (standing, touch) in self.standings.iter().zip(&self.touches) {
            if standing.group != group || standing.cosine < JOINS {
                continue;
            }
            members += 1;
            self.points.extend_from_slice(&touch.patch.points[..touch.patch.count]);
            merged.patch.clearance = merged.patch.clearance.min(touch.patch.clearance);
            if standing.cosine >= SPACINGS[2] {
                spread = spread.max((touch.patch.normal - merged.patch.normal).length_squared());
            }
            if standing.separation < least {
                (least, merged.parts) = (standing.separation, touch.parts);
            }
        }
        if members > 1 {
            // One ball has a point for each of several normals, and they are no wider a support.
            merged.patch.keep_widest(&self.points, spread.sqrt() * float(1.1));
        }
    }
}

impl Patch {
    /// Replaces the points by the deepest of `points` and up to three that span most with it.
    /// Points within `blur` times their distance from the centre count as one.
    pub(crate) fn keep_widest(&mut self, points: &[Float32x4], blur: Float32) {
        let (normal, gap) = (self.normal, |point: Float32x4| point.to_array()[3]);
        self.count = 0;
        let Some(least) = points.iter().map(|&point| gap(point)).reduce(Float32::min) else {
            return;
        };
        let flat = |vector: Vec3| vector - normal * normal.dot(vector);
        let sum = points.iter().fold(Vec3::zero(), |sum, &point| sum + point.into());
        let middle = sum * (Float32::ONE / Float32::from_i64(points.len() as i64));
        // Of the deepest take the outermost, or a level face would lose one of its corners.
        let first = best(points, |point| {
            let reach = flat(Vec3::from(point) - middle).length_squared();
            if gap(point) <= least + LEVEL { reach + LEVEL * LEVEL } else { Float32::ZERO }
        });
        let first = first.unwrap_or(points[0]);
        let (a, floor) = (Vec3::from(first), least.max(Float32::ZERO));
        let same = a.length() * (blur + SAME_POINT);
        let widest = |least_width: Float32, width: &dyn Fn(Vec3) -> Float32| {
            best(points, |point| {
                let lift = (gap(point) - floor).max(Float32::ZERO) + FLOATING;
                (width(point.into()) - least_width) / (lift * lift)
            })
        };
        self.push(first);

        let Some(second) = widest(same, &|point| flat(point - a).length()) else { return };
        self.push(second);
        let b = Vec3::from(second);
        let left = |from: Vec3, to: Vec3, point: Vec3| normal.cross(to - from).dot(point - from);
        let sliver = same * flat(b - a).length();
        let Some(third) = widest(sliver, &|point| left(a, b, point).abs()) else { return };
        self.push(third);
        let c = Vec3::from(third);
        let (b, c) = if left(a, b, c) > Float32::ZERO { (b, c) } else { (c, b) };
        let outside = |point| -left(a, b, point).min(left(b, c, point)).min(left(c, a, point));
        if let Some(fourth) = widest(sliver, &outside) {
            self.push(fourth);
        }
    }

    #[inline]
    fn push(&mut self, point: Float32x4) {
        self.points[self.count] = point;
        self.count += 1;
    }
}

/// The first point with the highest score, if that is above zero.
#[inline]
fn best(points: &[Float32x4], score: impl Fn(Float32x4) -> Float32) -> Option<Float32x4> {
    let (mut best, mut highest) = (None, Float32::ZERO);
    for &point in points {
        let score = score(point);
        if score > highest {
            (best, highest) = (Some(point), score);
        }
    }
    best
}
