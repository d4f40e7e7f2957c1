//! Finding a height field's triangles by place, through its hierarchy of height ranges.
//!
//! Floats only choose the cells to look at, and always err towards more of them.

use isostep_math::{Direction, Float32};

use super::Surface;
use super::exact::{Corners, Raw, add, floats, scaled};
use super::field::{BLOCK_BITS, HeightField};
use super::ray::DIRECTION;
use crate::convert::{RAW_PER_ROTATION, float};

/// Covers the rounding of a few float operations, as a share of their largest term.
const DOUBT: Float32 = float(1e-6);
/// A box with no more cells than this is searched without the hierarchy.
const FEW_CELLS: usize = 64;

impl Surface for HeightField {
    const ONE_SIDED: bool = true;

    #[inline]
    fn corners(&self, part: u32) -> Corners {
        let (cell, columns, mut found) = (part / 2, self.cells[0] as u32, [[0; 3]; 3]);
        self.halves((cell % columns) as usize, (cell / columns) as usize, |half, corners| {
            if half == part {
                found = *corners;
            }
        });
        found
    }

    #[inline]
    fn boxed(&self, low: Raw, high: Raw, mut found: impl FnMut(u32, &Corners)) {
        let (Some(x), Some(z)) = (self.span(0, low[0], high[0]), self.span(1, low[2], high[2]))
        else {
            return;
        };
        let mut cells = |x: [usize; 2], z: [usize; 2]| {
            for k in z[0]..z[1] {
                for i in x[0]..x[1] {
                    self.halves(
                        i,
                        k,
                        #[inline(always)]
                        |part, corners| {
                            let [a, b, c] = [corners[0][1], corners[1][1], corners[2][1]];
                            if a.min(b).min(c) <= high[1] && low[1] <= a.max(b).max(c) {
                                found(part, corners);
                            }
                        },
                    );
                }
            }
        };
        if (x[1] - x[0]) * (z[1] - z[0]) <= FEW_CELLS {
            cells(x, z);
        } else {
            let heights = [low[1] >> self.shift, high[1] >> self.shift];
            self.blocks(self.levels.len(), [x, z], heights, &mut cells);
        }
    }

    /// Marches along the axis on which the path crosses more cells, in strips that widen while
    /// they are clear.
    #[inline]
    fn along(
        &self,
        origin: Raw,
        direction: Direction,
        grow: Raw,
        limit: i64,
        mut visit: impl FnMut(u32, &Corners) -> i64,
    ) {
        let Some((start, length, [x, y, z])) = self.tracks(origin, direction, grow, limit) else {
            return;
        };
        let swap = z.rate.abs() > x.rate.abs();
        let (mut main, side) = if swap { (z, x) } else { (x, z) };
        let strips = self.cells[usize::from(swap)] as i32;
        let rows = self.cells[usize::from(!swap)] as i32;
        // Backwards, strip `n` is numbered `!n`, so that the numbers always rise.
        let flip = -i32::from(main.rate < Float32::ZERO);
        if flip != 0 {
            (main.start, main.rate) = (-main.start, -main.rate);
        }
        let [first, last] = main.between(Float32::ZERO, length).map(floor);
        let (mut strip, last) =
            (first.max(flip & -strips), last.min((flip & -strips) + strips - 1));
        if strip > last {
            return;
        }
        let per_strip = Float32::ONE / main.rate.max(float(1e-25));
        let mut level =
            (((last - strip) / 2 + 1).ilog2() as usize / BLOCK_BITS).min(self.levels.len());
        let mut reach = length;
        while strip <= last {
            let bits = level * BLOCK_BITS;
            let next = ((strip >> bits) + 1) << bits;
            let from = (Float32::from_i32(strip) - main.pad - main.start) * per_strip;
            let to = (Float32::from_i32(next) + main.pad - main.start) * per_strip;
            let (from, to) = (from.max(Float32::ZERO), to.min(reach));
            if from > reach {
                return;
            }
            let ([near, far], [low, high]) = (side.between(from, to), y.between(from, to));
            let crossed = floor(near).max(0) >> bits..(floor(far).min(rows - 1) >> bits) + 1;
            let column = ((strip ^ flip) >> bits) as usize;
            let mut places = crossed
                .map(|row| if swap { (row as usize, column) } else { (column, row as usize) });
            let meets = |[least, most]: [i32; 2]| {
                (Float32::from_i32(least) <= high) & (low <= Float32::from_i32(most))
            };
            if level == 0 {
                for (i, k) in places.filter(|&(i, k)| meets(self.range(i, k))) {
                    let mut limit = None;
                    self.halves(i, k, |part, corners| limit = Some(visit(part, corners)));
                    if let Some(limit) = limit {
                        reach = length.min(above(Float32::from_i64(limit - start)));
                    }
                }
            } else if places.any(|(i, k)| meets(self.levels[level - 1].range(i, k))) {
                level -= 1;
                continue;
            }
            strip = next;
            if level < self.levels.len() && strip.trailing_zeros() as usize >= bits + BLOCK_BITS {
                level += 1;
            }
        }
    }

    fn around(&self, point: Raw, mut limit: i64, mut visit: impl FnMut(u32, &Corners) -> i64) {
        let [x, _, z] = self.summary.centre.raw();
        self.nearest(self.levels.len(), [0, 0], add(point, [x, 0, z]), &mut limit, &mut visit);
    }
}

/// One coordinate of a moving box, in cells or coarse heights, against distance in raw units.
#[derive(Clone, Copy)]
struct Track {
    start: Float32,
    rate: Float32,
    /// The box's half size, and all rounding.
    pad: Float32,
}

impl Track {
    /// The least and greatest values that the box takes between two distances.
    #[inline(always)]
    fn between(&self, from: Float32, to: Float32) -> [Float32; 2] {
        let (first, second) = (self.start + self.rate * from, self.start + self.rate * to);
        [first.min(second) - self.pad, first.max(second) + self.pad]
    }
}

/// The whole number below a value. A whole number may give the one before, which padding covers.
#[inline(always)]
fn floor(value: Float32) -> i32 {
    (value - float(0.5)).round_to_i32()
}

/// A distance in raw units, raised past its rounding.
#[inline(always)]
fn above(distance: Float32) -> Float32 {
    distance + distance.abs() * DOUBT + float(2.0)
}

impl HeightField {
    /// The cells along x or z that meet the stretch from `low` to `high`: the first, and the one
    /// after the last.
    #[inline(always)]
    fn span(&self, axis: usize, low: i64, high: i64) -> Option<[usize; 2]> {
        let (middle, size) = (self.summary.centre.raw()[2 * axis], self.cell[axis]);
        let (low, high) = (low.saturating_add(middle), high.saturating_add(middle));
        let first = (low.max(1) - 1) as u64 / size as u64;
        let end = (u64::try_from(high).ok()? / size as u64 + 1).min(self.cells[axis] as u64);
        (first < end).then_some([first as usize, end as usize])
    }

    /// Calls `cells` with the parts of a rectangle of cells that may reach the coarse `heights`.
    fn blocks(
        &self,
        level: usize,
        [x, z]: [[usize; 2]; 2],
        heights: [i64; 2],
        cells: &mut dyn FnMut([usize; 2], [usize; 2]),
    ) {
        if level == 0 {
            return cells(x, z);
        }
        let bits = level * BLOCK_BITS;
        let part = |[first, end]: [usize; 2], block: usize| {
            [first.max(block << bits), end.min((block + 1) << bits)]
        };
        for k in z[0] >> bits..=(z[1] - 1) >> bits {
            for i in x[0] >> bits..=(x[1] - 1) >> bits {
                let [least, most] = self.levels[level - 1].range(i, k).map(i64::from);
                if least <= heights[1] && heights[0] <= most {
                    self.blocks(level - 1, [part(x, i), part(z, k)], heights, cells);
                }
            }
        }
    }

    /// The stretch of a path that is near the field's box: where it starts, its length and its
    /// coordinates.
    #[inline(always)]
    fn tracks(
        &self,
        origin: Raw,
        direction: Direction,
        grow: Raw,
        limit: i64,
    ) -> Option<(i64, Float32, [Track; 3])> {
        let direction = direction.raw().map(i64::from);
        let rates = (floats(direction) * (Float32::ONE / RAW_PER_ROTATION)).to_array();
        let (mut enter, mut leave) = (Float32::ZERO, Float32::from_i64(limit));
        for axis in 0..3 {
            let half = self.summary.half.raw()[axis] + grow[axis] + 1;
            if direction[axis] == 0 {
                if origin[axis].abs() > half {
                    return None;
                }
                continue;
            }
            let first = Float32::from_i64(-half - origin[axis]) / rates[axis];
            let second = Float32::from_i64(half - origin[axis]) / rates[axis];
            (enter, leave) = (enter.max(first.min(second)), leave.min(first.max(second)));
        }
        let (enter, leave) = ((-above(-enter)).max(Float32::ZERO), above(leave));
        if enter > leave {
            return None;
        }
        let (start, length) = (enter.round_to_i64(), leave - enter + Float32::ONE);
        let [x, _, z] = self.summary.centre.raw();
        let from = add(add(origin, scaled(direction, start, DIRECTION)), [x, 0, z]);
        let per_height = Float32::from_bits((127 - self.shift) << 23);
        let track = |axis: usize, scale: Float32, slack: Float32| {
            let (start, rate) = (Float32::from_i64(from[axis]) * scale, rates[axis] * scale);
            let half = Float32::from_i64(grow[axis] + 2) * scale;
            let largest = start.abs() + rate.abs() * length + half;
            Track { start, rate, pad: half + largest * DOUBT + slack }
        };
        let y = track(1, per_height, Float32::ONE);
        Some((
            start,
            length,
            [track(0, self.per_cell[0], DOUBT), y, track(2, self.per_cell[1], DOUBT)],
        ))
    }

    /// Visits the cells of a block that are within `limit` of `point`, the nearer ones first. The
    /// point's x and z are measured from the first sample.
    fn nearest(
        &self,
        level: usize,
        block: [usize; 2],
        point: Raw,
        limit: &mut i64,
        visit: &mut dyn FnMut(u32, &Corners) -> i64,
    ) {
        let Some(level) = level.checked_sub(1) else {
            return self.halves(block[0], block[1], |part, corners| *limit = visit(part, corners));
        };
        let below = level.checked_sub(1).map(|index| &self.levels[index]);
        let counts = below.map_or(self.cells, |below| below.counts);
        let inside = |axis: usize| {
            block[axis] << BLOCK_BITS..((block[axis] + 1) << BLOCK_BITS).min(counts[axis])
        };
        let gap =
            |axis: usize, low: i64, high: i64| (low - point[axis]).max(point[axis] - high).max(0);
        let gap_across = |axis: usize, index: usize| {
            let edge = |index: usize| {
                (index << (level * BLOCK_BITS)).min(self.cells[axis]) as i64 * self.cell[axis]
            };
            gap(2 * axis, edge(index), edge(index + 1))
        };
        let (mut children, mut count) = ([(0, [0; 2]); 1 << (2 * BLOCK_BITS)], 0);
        for k in inside(1) {
            for i in inside(0) {
                let range = below.map_or_else(|| self.range(i, k), |below| below.range(i, k));
                let [least, most] = range.map(i64::from);
                let height = gap(1, least << self.shift, (most + 1) << self.shift);
                let length = floats([gap_across(0, i), height, gap_across(1, k)]).length();
                let distance = (-above(-length)).round_to_i64();
                if least <= most && distance <= *limit {
                    children[count] = (distance, [i, k]);
                    count += 1;
                }
            }
        }
        children[..count].sort_unstable();
        for &(distance, child) in &children[..count] {
            if distance <= *limit {
                self.nearest(level, child, point, limit, visit);
            }
        }
    }
}
