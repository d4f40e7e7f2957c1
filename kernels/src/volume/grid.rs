//! The samples of a distance field, and their trilinear interpolation.

use isostep_math::lanes::{Lanes, Vec3};
use isostep_math::{Float32, Offset};

use super::solid::{Sample, cuboid};
use super::{AXES, UP, split, unit};
use crate::convert::{float, metres, offset_vector};

/// A true distance has a slope of one, and interpolation seldom makes it more than this.
const TRUE_SLOPE: Float32 = float(1.2);

/// Whether a gradient is near enough to unit length that one surface is nearest, and lies that way.
#[inline]
pub(super) fn is_trusted(gradient: Vec3) -> bool {
    (gradient.length_squared() - Float32::ONE).abs() <= float(0.04)
}

pub(super) struct Grid {
    pub counts: [usize; 3],
    /// In raw units.
    pub voxel: i64,
    /// Where the first sample is.
    pub low: Offset,
    pub samples: Vec<Float32>,
    /// The solid reaches the border, which closes it.
    pub closed: bool,
    /// One over the steepest slope, about one for true distances.
    pub scale: Float32,
}

impl Grid {
    pub fn new(counts: [usize; 3], voxel: i64, low: Offset, samples: Vec<Float32>) -> Self {
        let mut grid = Self { counts, voxel, low, samples, closed: false, scale: Float32::ONE };
        let (strides, size) = (grid.strides(), metres(voxel));
        let mut steepest = size * size;
        for (index, at) in cells(counts).enumerate() {
            let value = grid.samples[index];
            grid.closed |= value <= Float32::ZERO && grid.on_border(at);
            let mut central = Float32::ZERO;
            for axis in (0..3).filter(|&axis| at[axis] + 1 < counts[axis]) {
                let next = grid.samples[index + strides[axis]];
                steepest = steepest.max((next - value) * (next - value));
                if at[axis] > 0 {
                    let rise = (next - grid.samples[index - strides[axis]]) * float(0.5);
                    central += rise * rise;
                }
            }
            steepest = steepest.max(central);
        }
        grid.scale = size / steepest.sqrt();
        grid
    }

    #[inline]
    pub fn strides(&self) -> [usize; 3] {
        [1, self.counts[0], self.counts[0] * self.counts[1]]
    }

    pub fn on_border(&self, at: [usize; 3]) -> bool {
        (0..3).any(|axis| at[axis] == 0 || at[axis] + 1 == self.counts[axis])
    }

    /// Where a sample is.
    #[inline]
    pub fn place(&self, at: [usize; 3]) -> Offset {
        self.low + Offset::from_raw(at.map(|index| index as i64 * self.voxel))
    }

    /// Where the last sample is.
    pub fn high(&self) -> Offset {
        self.place(self.counts.map(|count| count - 1))
    }

    /// The nearest point of the grid's box.
    pub fn clamp(&self, point: Offset) -> Offset {
        let (point, low, high) = (point.raw(), self.low.raw(), self.high().raw());
        Offset::from_raw([0, 1, 2].map(|axis| point[axis].clamp(low[axis], high[axis])))
    }

    /// The voxel whose lowest corner is a sample.
    #[inline]
    pub fn cell(&self, [i, j, k]: [usize; 3]) -> Cell {
        let [_, row, layer] = self.strides();
        let samples = &self.samples[i + j * row + k * layer..][..layer + row + 2];
        Cell([0, row, layer, layer + row].map(|start| [samples[start], samples[start + 1]]))
    }
}

/// Every index below `counts`, in the order of the samples.
pub(super) fn cells([nx, ny, nz]: [usize; 3]) -> impl Iterator<Item = [usize; 3]> {
    (0..nz).flat_map(move |k| (0..ny).flat_map(move |j| (0..nx).map(move |i| [i, j, k])))
}

/// The corners of a voxel, as its four edges along x.
pub(super) struct Cell(pub [[Float32; 2]; 4]);

impl Cell {
    /// The value at shares of the way across, and how much it rises across the voxel there.
    #[inline]
    pub fn at(&self, share: Vec3) -> (Float32, Vec3) {
        let mix = |from: Float32, to: Float32, share: Float32| from + (to - from) * share;
        let plane = |[a, b, c, d]: [Float32; 4]| [mix(a, b, share.y), mix(c, d, share.y)];
        let edges = self.0.map(|[from, to]| mix(from, to, share.x));
        let ([near, far], rises) = (plane(edges), plane(self.0.map(|[from, to]| to - from)));
        let rise = Vec3::new(
            mix(rises[0], rises[1], share.z),
            mix(edges[1] - edges[0], edges[3] - edges[2], share.z),
            far - near,
        );
        (mix(near, far, share.z), rise)
    }
}

/// A grid in floats around one point, near which it is precise however large the grid.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub grid: &'a Grid,
    /// The origin is `phase` voxels beyond sample `base`.
    base: [i64; 3],
    phase: Vec3,
    /// The grid's box.
    pub corners: [Vec3; 2],
    pub voxel: Float32,
    inverse: Float32,
}

impl<'a> View<'a> {
    pub fn new(grid: &'a Grid, origin: Offset) -> Self {
        let (from_low, voxel) = ((origin - grid.low).raw(), metres(grid.voxel));
        Self {
            grid,
            base: from_low.map(|raw| raw.div_euclid(grid.voxel)),
            phase: from_low.map(|raw| metres(raw.rem_euclid(grid.voxel)) / voxel).into(),
            corners: [grid.low, grid.high()].map(|corner| offset_vector(corner - origin)),
            voxel,
            inverse: Float32::ONE / voxel,
        }
    }

    /// The nearest point of the grid's box.
    #[inline]
    pub fn clamp(&self, point: Vec3) -> Vec3 {
        let [low, high] = self.corners;
        Vec3::new(
            point.x.clamp(low.x, high.x),
            point.y.clamp(low.y, high.y),
            point.z.clamp(low.z, high.z),
        )
    }

    /// The interpolated value and its gradient, for a point in the box.
    #[inline]
    pub fn interpolate(&self, point: Vec3) -> (Float32, Vec3) {
        let mut share = (point * self.inverse + self.phase).to_array();
        let mut at = [0; 3];
        for axis in 0..3 {
            let (base, last) = (self.base[axis], self.grid.counts[axis] as i64 - 2);
            let steps = (share[axis] - float(0.5)).round_to_i64().clamp(-base, last - base);
            share[axis] =
                (share[axis] - Float32::from_i64(steps)).clamp(Float32::ZERO, Float32::ONE);
            at[axis] = (base + steps) as usize;
        }
        let (value, rise) = self.grid.cell(at).at(share.into());
        (value, rise * self.inverse)
    }

    /// The normal by differences across a voxel, where that is as good as `gradient`. Unlike the
    /// gradient it has no jumps, in which a rolling ball would rattle.
    pub fn smooth(&self, point: Vec3, gradient: Vec3) -> Vec3 {
        let slope = |axis: Vec3| {
            let step = axis * (self.voxel * float(0.5));
            (self.interpolate(point + step).0 - self.interpolate(point - step).0) * self.inverse
        };
        let smooth = Vec3::from(AXES.map(slope));
        unit(if is_trusted(smooth) { smooth } else { gradient }).unwrap_or(UP)
    }

    /// As [`interpolate`](Self::interpolate), for the solid as the border closes it.
    #[inline]
    pub fn closed(&self, point: Vec3) -> (Float32, Vec3) {
        let (value, gradient) = self.interpolate(point);
        if self.grid.closed && value <= Float32::ZERO {
            // Each side is measured from its own face, which keeps a near one precise.
            let (below, above) = (point - self.corners[0], self.corners[1] - point);
            let (below, above) = (below.to_array(), above.to_array());
            let half = Vec3::from([0, 1, 2].map(|axis| below[axis].min(above[axis])));
            let Sample { gap, normal } = cuboid(Vec3::zero(), half);
            if gap > value {
                let lower = normal.dot(Vec3::from(below) - Vec3::from(above)) < Float32::ZERO;
                return (gap, if lower { -normal } else { normal });
            }
        }
        (value, gradient)
    }

    /// The distance and normal that a value and its gradient suggest.
    #[inline]
    pub fn estimate(&self, (value, gradient): (Float32, Vec3)) -> Sample {
        let Some((normal, slope)) = split(gradient) else {
            return Sample { gap: value, normal: UP };
        };
        if value.abs() > self.voxel && slope <= TRUE_SLOPE {
            return Sample { gap: value, normal };
        }
        // Interpolation flattens the field at an edge of the solid, and the slope undoes that.
        let most = value.abs().max(self.voxel * float(0.5));
        Sample { gap: (value / slope).clamp(-most, most), normal }
    }

    /// The distance from the surface. Outside the box it is that to the point of the surface
    /// nearest the box's nearest point: exact over flat ground, and otherwise too great.
    #[inline]
    pub fn sample(&self, point: Vec3) -> Sample {
        let inside = self.clamp(point);
        if inside == point {
            return self.estimate(self.closed(point));
        }
        let border = self.estimate(self.interpolate(inside));
        let foot = self.clamp(inside - border.normal * border.gap.max(Float32::ZERO));
        Sample::from_point(point - foot, border.normal)
    }

    /// No more than the distance from the surface, for a point outside the solid.
    #[inline]
    pub fn bound(&self, point: Vec3) -> Float32 {
        /// Interpolation can be √3 times as steep as the samples are along any axis.
        const SAFE_SHARE: Float32 = float(0.577);
        let inside = self.clamp(point);
        let value = self.interpolate(inside).0.max(Float32::ZERO) * self.grid.scale;
        let clear = (value * SAFE_SHARE).max(value - self.voxel);
        ((point - inside).length_squared() + clear * clear).sqrt()
    }
}
