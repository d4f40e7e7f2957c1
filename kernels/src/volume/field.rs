//! A distance field placed in the frame of the work, and the search for its nearest point.

use isostep_math::Float32;
use isostep_math::lanes::Vec3;

use super::cloud::Frame;
use super::grid::{View, is_trusted};
use super::sdf::Sdf;
use super::solid::{Sample, Solid};
use super::{flatten, split};
use crate::convert::float;

/// A point is on the surface within this share of a voxel.
const ON_SURFACE: Float32 = float(1e-3);
/// A point is straight above its foot within this angle.
const UPRIGHT: Float32 = float(1e-3);
/// A mesh's corner stands in for the interpolated surface if it is nearer by this share of a voxel.
const PROUD: Float32 = float(0.05);
const MOST_PROJECTIONS: usize = 6;
const MOST_SLIDES: usize = 14;

#[derive(Clone, Copy)]
pub(super) struct Field<'a> {
    pub sdf: &'a Sdf,
    pub frame: Frame,
    pub view: View<'a>,
}

/// A point of the surface, and the outward normal there.
#[derive(Clone, Copy)]
pub(super) struct Foot {
    pub point: Vec3,
    pub normal: Vec3,
}

impl Solid for Field<'_> {
    #[inline]
    fn sample(&self, point: Vec3) -> Sample {
        self.outward(self.view.sample(self.inward(point)))
    }

    #[inline]
    fn bound(&self, point: Vec3) -> Float32 {
        // A mesh's corners stand a little proud of the interpolated surface.
        self.view.bound(self.inward(point)) - self.view.voxel * float(0.5)
    }

    #[inline]
    fn stride(&self) -> Option<Float32> {
        Some(self.view.voxel)
    }
}

impl<'a> Field<'a> {
    pub fn new(sdf: &'a Sdf, frame: Frame) -> Self {
        Self { sdf, frame, view: View::new(&sdf.grid, frame.origin) }
    }

    /// A vector in the grid's axes.
    #[inline]
    pub fn inward(&self, vector: Vec3) -> Vec3 {
        self.frame.axes.transpose_mul(vector)
    }

    #[inline]
    fn outward(&self, sample: Sample) -> Sample {
        Sample { normal: self.frame.axes * sample.normal, ..sample }
    }

    /// The nearest point of the surface, with the normal that leads from it to `point` or away.
    pub fn nearest(&self, point: Vec3) -> Foot {
        // The distance less that from the origin, which stays precise for a point far away.
        let length = point.length();
        let distance = |other: Vec3| {
            other.dot(other - point - point) / ((point - other).length() + length + float(1e-12))
        };
        let (number, corner) = self.sdf.skin.cloud.nearest(&self.frame, &distance);
        let normal = self.frame.axes * self.sdf.skin.facings[number as usize].normal;
        let mut best = Foot { point: corner, normal };
        let mut least = distance(corner) + self.view.voxel * PROUD;
        // Flat ground has few points, so the field itself suggests another start.
        let inside = self.frame.axes * self.view.clamp(self.inward(point));
        for start in [inside, corner] {
            if let Some(foot) = self.slide(start, point, &distance)
                && distance(foot.point) < least
            {
                (best, least) = (foot, distance(foot.point));
            }
        }
        if let Some((direction, length)) = split(point - best.point)
            && length > self.view.voxel * PROUD
            && flatten(direction, best.normal).length() > UPRIGHT
        {
            best.normal = if self.holds(point) { -direction } else { direction };
        }
        best
    }

    /// Whether a point is in the solid.
    pub fn holds(&self, point: Vec3) -> bool {
        let local = self.inward(point);
        self.view.clamp(local) == local && self.view.interpolate(local).0 <= Float32::ZERO
    }

    /// Newton's steps down to the surface, if they get there.
    fn project(&self, mut point: Vec3) -> Option<Foot> {
        for _ in 0..MOST_PROJECTIONS {
            let Sample { gap, normal } = self.sample(point);
            point -= normal * gap;
            if gap.abs() <= self.view.voxel * ON_SURFACE {
                return Some(Foot { point, normal });
            }
        }
        None
    }

    /// Slides over the surface from near `start` for as long as that brings `goal` nearer.
    fn slide(&self, start: Vec3, goal: Vec3, distance: &impl Fn(Vec3) -> Float32) -> Option<Foot> {
        let pull = |foot: &Foot| flatten(goal - foot.point, foot.normal);
        let (mut foot, mut rate) = (self.project(start)?, Float32::ONE);
        for _ in 0..MOST_SLIDES {
            let step = pull(&foot);
            let length = step.length();
            if length <= (goal - foot.point).length() * UPRIGHT + float(1e-6) {
                break;
            }
            rate = rate.min(self.sdf.skin.spacing * float(2.0) / length);
            match self.project(foot.point + step * rate) {
                Some(next) if distance(next.point) < distance(foot.point) => {
                    // The share of the pull that the step removed shows how the surface curves.
                    let removed = Float32::ONE - pull(&next).dot(step) / (length * length);
                    (foot, rate) = (next, rate / removed.max(float(0.25)));
                }
                _ => rate *= float(0.25),
            }
        }
        Some(foot)
    }
}

/// A field as the centre of a ball sees it: right far from the surface too, at a higher cost.
pub(super) struct Distant<'a>(pub &'a Field<'a>);

impl Solid for Distant<'_> {
    fn sample(&self, point: Vec3) -> Sample {
        let (field, view) = (self.0, &self.0.view);
        let local = field.inward(point);
        let inside = view.clamp(local);
        let (value, gradient) = view.interpolate(inside);
        let trusted = is_trusted(gradient);
        if inside == local {
            if trusted && value > view.voxel {
                return field.outward(Sample { gap: value, normal: view.smooth(local, gradient) });
            }
            if value <= view.voxel {
                return field.sample(point);
            }
        } else if value <= Float32::ZERO
            || (trusted && {
                let beyond = local - inside;
                beyond.cross(gradient).length() <= beyond.dot(gradient) * UPRIGHT
            })
        {
            return field.sample(point);
        }
        let foot = field.nearest(point);
        Sample { gap: (point - foot.point).length(), normal: foot.normal }
    }

    fn stride(&self) -> Option<Float32> {
        self.0.stride()
    }
}
